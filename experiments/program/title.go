package program

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/internal/filehash"
)

// wrappers run the program that a later argument names.
var wrappers = strings.Fields("mpirun mpiexec srun aprun jsrun env nice taskset numactl setarch stdbuf time timeout flock valgrind xvfb-run wine")

// interpreter matches the programs that run a script.
var interpreter = regexp.MustCompile(`^((ba|da|z|k)?sh|[gmn]?awk|python|pypy|node|deno|bun|ruby|perl|julia|lua|luajit|Rscript|tclsh|java|dotnet|mono|wasmtime)[\d.]*(\.exe)?$`)

// title names the program for a reader: its script or executable, without any wrapper or interpreter.
// Reports show it, so it is never another argument.
func (p Program) title() string {
	p.Dir, _ = filepath.Abs(p.Dir) // without it nothing is found
	at := slices.IndexFunc(p.Command, func(argument string) bool {
		name, _, _ := strings.Cut(filepath.Base(argument), ".") // as in mpirun.openmpi
		_, err := p.findProgram(argument)
		return err == nil && !slices.Contains(wrappers, name)
	})
	if at < 0 {
		return genericName
	}
	name := filepath.Base(p.Command[at])
	if !interpreter.MatchString(name) {
		return name
	}
	for _, argument := range p.Command[at+1:] {
		if slices.Contains([]string{"-c", "-e", "-m"}, argument) { // what follows is code, and its own arguments
			break
		}
		if filehash.StampOf(from(p.Dir, argument)).IsFile() {
			return filepath.Base(argument)
		}
	}
	if strings.HasSuffix(name, "sh") {
		return "a shell command"
	}
	return name
}
