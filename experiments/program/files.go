package program

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/internal/filehash"
	"github.com/ulplab/ulplab/internal/words"
)

// launchers run the program that a later argument names.
var launchers = strings.Fields("mpirun mpiexec srun aprun jsrun env nice taskset numactl setarch stdbuf time timeout flock valgrind xvfb-run wine")

// scriptTypes are run by the program that they are given to.
var scriptTypes = strings.Fields(".py .sh .awk .js .mjs .ts .rb .pl .jl .lua .r .tcl .jar .dll .exe .wasm")

// resolved is a command line that works from a run's folder.
type resolved struct {
	line []string
	code map[string]string // the paths of its programs and scripts, by the argument as it was written
}

// resolve makes the paths of the program, and of the programs and scripts that it is given, absolute.
func (s *shared) resolve(written []string) (resolved, error) {
	r := resolved{slices.Clone(written), map[string]string{}}
	program, err := s.findProgram(written[0])
	if err != nil {
		return r, err
	}
	r.line[0], r.code[written[0]] = program, program
	launching := isLauncher(program)
	for i, argument := range written[1:] {
		copied := slices.IndexFunc(s.inputs, func(in input) bool { return in.given == argument })
		if copied >= 0 && !filepath.IsLocal(argument) {
			r.line[i+1] = s.inputs[copied].name
		}
		if copied >= 0 || s.isInInputs(argument) {
			continue
		}
		path, isCode := s.findCode(argument, launching)
		if isCode {
			r.line[i+1], r.code[argument] = path, path
			launching = launching && isLauncher(path)
		}
	}
	return r, nil
}

// Title names the program for a reader: its script or executable, without any launcher or interpreter.
func (p Program) Title() string {
	script := slices.IndexFunc(p.Command, isScript)
	if script >= 0 {
		return filepath.Base(p.Command[script])
	}
	if len(shellWords(p.Command)) > 0 {
		return "a shell command"
	}
	for _, argument := range p.Command {
		if plainName.MatchString(filepath.Base(argument)) && !isLauncher(argument) {
			return filepath.Base(argument)
		}
	}
	return Name
}

// plainName is no option, number, setting or placeholder.
var plainName = regexp.MustCompile(`^\pL[^={}]*$`)

func isScript(argument string) bool {
	return slices.Contains(scriptTypes, strings.ToLower(filepath.Ext(argument)))
}

func isLauncher(path string) bool {
	name, _, _ := strings.Cut(filepath.Base(path), ".") // as in mpirun.openmpi
	return slices.Contains(launchers, name)
}

func hasFolder(path string) bool { return filepath.Base(path) != path }

func (s *shared) findProgram(name string) (string, error) {
	sought := name
	if hasFolder(name) {
		sought = from(s.Dir, name)
	}
	path, err := exec.LookPath(sought)
	if err == nil {
		return path, nil
	}
	_, missing := os.Stat(from(s.Dir, name))
	switch {
	case missing != nil && hasFolder(name):
		return "", fmt.Errorf("the program %s does not exist", name)
	case missing != nil:
		return "", fmt.Errorf("the program %s is not on PATH", name)
	case hasFolder(name):
		return "", fmt.Errorf("%s is not a program that may be run", name)
	}
	return "", fmt.Errorf("the program %s is not on PATH; for the file of that name, write ./%[1]s", name)
}

// findCode returns the path of the program or script that an argument names. Any other file
// may be one that the program writes, which must not become the user's own.
func (s *shared) findCode(argument string, launching bool) (path string, isCode bool) {
	if argument == "" || argument[0] == '-' {
		return "", false
	}
	if isScript(argument) {
		return from(s.Dir, argument), isFile(from(s.Dir, argument))
	}
	if !launching && !hasFolder(argument) {
		return "", false
	}
	path, err := s.findProgram(argument)
	return path, err == nil && (launching || filepath.Ext(argument) == "")
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// isInInputs reports whether a run's folder has a copy at a relative path.
func (s *shared) isInInputs(path string) bool {
	path = filepath.Clean(path)
	return filepath.IsLocal(path) && slices.ContainsFunc(s.inputs, func(in input) bool {
		within, err := filepath.Rel(in.name, path)
		return path == filepath.Base(in.name) || err == nil && filepath.IsLocal(within) && isFile(filepath.Join(in.source, within))
	})
}

// HashInputs returns the hash of each input file, by its name in a run's folder.
func (j *job) HashInputs(hashes *filehash.Cache) (map[string]string, error) {
	files, err := j.inputFiles()
	sums := map[string]string{}
	for i := 0; i < len(files) && err == nil; i++ {
		if !files[i].mode.IsDir() {
			sums[filepath.ToSlash(files[i].name)], err = hashes.Sum(files[i].source)
		}
	}
	return sums, err
}

// HashCode returns the hash of each program and script that A or B names, by the argument
// as it is written, or by the word within one that a shell reads.
func (j *job) HashCode(hashes *filehash.Cache) (map[string]string, error) {
	sums := map[string]string{}
	for _, values := range j.sides() {
		line := j.template.Fill(values)
		r, err := j.resolve(line)
		if err != nil {
			return nil, err
		}
		for _, word := range shellWords(line) {
			for _, path := range programCalled(word) {
				r.code[word] = path
			}
		}
		for argument, path := range r.code {
			sums[argument], err = j.hashReach(path, hashes)
			if err != nil {
				return nil, err
			}
		}
	}
	return sums, nil
}

// otherFiles returns the arguments that name a file which is neither an input nor code.
func (s *shared) otherFiles(written []string) (files []string) {
	r, _ := s.resolve(written) // without a program, no file is code
	for i, argument := range written[1:] {
		isKnown := r.line[i+1] != argument || r.code[argument] != ""
		if strings.HasPrefix(argument, "-") {
			_, argument, _ = strings.Cut(argument, "=")
		}
		if !isKnown && !s.isInInputs(argument) && isFile(from(s.Dir, argument)) {
			files = append(files, argument)
		}
	}
	return files
}

// untrackedFiles returns a warning for each file that the runs may have read, unseen by the sweep.
func (j *job) untrackedFiles() (warnings []string) {
	for _, values := range j.sides() {
		for _, path := range j.otherFiles(j.template.Fill(values)) {
			const format = "The command names %s, which is no input, so the runs have no copy of it and an edit to it runs nothing again. --input %s makes it one."
			warnings = append(warnings, fmt.Sprintf(format, path, words.Shell(path)))
		}
	}
	slices.Sort(warnings)
	return slices.Compact(warnings)
}
