package program

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/internal/filehash"
)

// wrappers run the program that a later argument names.
var wrappers = strings.Fields("mpirun mpiexec srun aprun jsrun env nice taskset numactl setarch stdbuf time timeout flock valgrind xvfb-run wine")

// scriptTypes are run by the program that they are given to.
var scriptTypes = strings.Fields(".py .sh .awk .js .mjs .ts .rb .pl .jl .lua .r .tcl .jar .dll .exe .wasm")

// Title names the program for a reader: its script or executable, without any wrapper or interpreter.
// Reports show it, so it is never another argument.
func (p Program) Title() string {
	p.Dir, _ = filepath.Abs(p.Dir) // without it nothing is found
	for _, argument := range p.Command {
		isScript := slices.Contains(scriptTypes, strings.ToLower(filepath.Ext(argument)))
		if isScript && filehash.StampOf(from(p.Dir, argument)).Exists() {
			return filepath.Base(argument)
		}
	}
	for _, argument := range p.Command {
		name, _, _ := strings.Cut(filepath.Base(argument), ".") // as in mpirun.openmpi
		if _, err := p.findProgram(argument); err != nil || slices.Contains(wrappers, name) {
			continue
		}
		if slices.Contains([]string{"sh", "bash", "dash", "zsh"}, name) {
			return "a shell command"
		}
		return filepath.Base(argument)
	}
	return Name
}
