package program

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/ulplab/ulplab/experiments/internal/cmdline"
	"github.com/ulplab/ulplab/internal/filehash"
	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/launch/mirror"
	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/usage"
)

// maxInputFiles is the most that an input folder may hold.
const maxInputFiles = 100_000

// input is a file or a folder that decides every job, whether or not its runs are seen to read it.
type input struct {
	given string // as the user wrote it
	real  string // absolute, and without links
}

// name returns the name that it has in the top folder of a run's copy.
func (in input) name() string { return filepath.Base(in.given) }

func findInputs(dir string, paths []string) (inputs []input, err error) {
	for _, path := range paths {
		if path == "" {
			return nil, errors.New("an input has an empty name")
		}
		if len(cmdline.Parse([]string{path}).Names()) > 0 && !outdir.Exists(from(dir, path)) {
			return nil, fmt.Errorf("the input %s has a placeholder, but all jobs share their inputs; give each file, or their folder", path)
		}
		in := input{given: path}
		in.real, err = launch.RealPath(from(dir, path))
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("the input %s does not exist", path)
		}
		if err != nil {
			return nil, err
		}
		isRival := func(other input) bool {
			return !filepath.IsLocal(other.given) && other.name() == in.name() && other.real != in.real
		}
		if i := slices.IndexFunc(inputs, isRival); i >= 0 && !filepath.IsLocal(path) {
			return nil, fmt.Errorf("the inputs %s and %s would both be %s in a run's folder", inputs[i].given, path, in.name())
		}
		inputs = append(inputs, in)
	}
	return inputs, nil
}

// extras puts each input into the top folder under its last name. One in a subfolder gets there only if that name is free.
func extras(dir string, inputs []input) (list []mirror.Extra) {
	for _, in := range inputs {
		isRival := func(other input) bool { return other.name() == in.name() && other.real != in.real }
		isNested := filepath.IsLocal(in.given) && filepath.Clean(in.given) != in.name()
		isTaken := outdir.Exists(filepath.Join(dir, in.name())) || slices.ContainsFunc(inputs, isRival)
		if filepath.IsLocal(in.name()) && in.name() != "." && !(isNested && isTaken) {
			list = append(list, mirror.Extra{Name: in.name(), Original: in.real})
		}
	}
	return list
}

// from returns a path as it is seen from dir.
func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// withCopiedInputs returns a command line that names each input from elsewhere by its copy.
func (s *shared) withCopiedInputs(line []string) []string {
	line = slices.Clone(line)
	for _, in := range s.inputs {
		for i, argument := range line {
			if i > 0 && argument == in.given && !filepath.IsLocal(argument) && filepath.IsLocal(in.name()) {
				line[i] = in.name()
			}
		}
	}
	return line
}

// named lists the inputs, and the files in the folder that a command line names, as relative paths.
func (s *shared) named(line []string) (paths []string) {
	for _, in := range s.inputs {
		paths = append(paths, in.name(), in.given)
	}
	for _, argument := range line {
		if filehash.StampOf(from(s.Dir, argument)).IsFile() {
			paths = append(paths, argument)
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !filepath.IsLocal(path) })
}

// declaredUses returns all that the inputs hold. For a run that was not watched, it adds the files that its command names.
func (s *shared) declaredUses(unwatched []string) (looks []usage.Look, err error) {
	add := func(path string, how usage.How) {
		looks = append(looks, usage.Look{Path: path, How: how, Stamp: filehash.StampOf(path)})
	}
	for _, argument := range unwatched {
		path, errProgram := s.findProgram(argument)
		if errProgram != nil {
			path = from(s.Dir, argument)
		}
		if path, err := launch.RealPath(path); err == nil && filehash.StampOf(path).IsFile() {
			add(path, usage.Read)
		}
	}
	for _, in := range s.inputs {
		err = filepath.WalkDir(in.real, func(path string, e fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case len(looks) > maxInputFiles:
				return fmt.Errorf("it is past the limit of %d files", maxInputFiles)
			case e.IsDir() && (e.Name() == ".git" || usage.IsIncidental(path)):
				return fs.SkipDir
			case e.IsDir():
				add(path, usage.Listed)
			default:
				add(path, usage.Read)
			}
			return nil
		})
		if err != nil {
			return nil, fmt.Errorf("the input %s: %w", in.given, err)
		}
	}
	return looks, nil
}

// findProgram returns the path of the program that a command's first word names.
func (p Program) findProgram(name string) (string, error) {
	sought, hasFolder := name, filepath.Base(name) != name
	if hasFolder {
		sought = from(p.Dir, name)
	}
	path, err := exec.LookPath(sought)
	if err == nil {
		return path, nil
	}
	_, missing := os.Stat(from(p.Dir, name))
	switch {
	case missing != nil && hasFolder:
		return "", fmt.Errorf("the program %s does not exist", name)
	case missing != nil:
		return "", fmt.Errorf("the program %s is not on PATH", name)
	case hasFolder:
		return "", fmt.Errorf("%s is not a program that may be run", name)
	}
	return "", fmt.Errorf("the program %s is not on PATH; for the file of that name, write ./%[1]s", name)
}
