package program

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/ulplab/ulplab/internal/cmdline"
	"github.com/ulplab/ulplab/internal/outdir"
)

// The limits of an input folder. A link to a folder above it would never end.
const (
	maxInputFiles = 100_000
	maxInputDepth = 32
)

// input is a file or a folder that each run gets a copy of.
type input struct {
	given  string // as the user wrote it
	source string // absolute
	// name is its place in the run's folder: its relative path, or only its last
	// part if it lies outside the program's Dir.
	name string
}

func placeInputs(dir string, paths []string) ([]input, error) {
	var inputs []input
	for _, path := range paths {
		if path == "" {
			return nil, errors.New("an input has an empty name")
		}
		if len(cmdline.Parse([]string{path}).Names()) > 0 && !outdir.Exists(from(dir, path)) {
			return nil, fmt.Errorf("the input %s has a placeholder, but all jobs share their inputs; give each file, or their folder", path)
		}
		in := input{given: path, source: from(dir, path), name: filepath.Clean(path)}
		if !filepath.IsLocal(path) {
			in.name = filepath.Base(in.source)
		}
		_, err := os.Stat(in.source)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("the input %s does not exist", path)
		}
		same := slices.IndexFunc(inputs, func(other input) bool { return other.name == in.name && other.source != in.source })
		if same >= 0 {
			return nil, fmt.Errorf("the inputs %s and %s would both be %s in a run's folder", inputs[same].given, path, in.name)
		}
		inputs = append(inputs, in)
	}
	return inputs, nil
}

// from returns a path as it is seen from dir.
func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// inputFile is a file or a folder within an input.
type inputFile struct {
	source, name string
	mode         fs.FileMode
}

// inputFiles lists all that the inputs hold, each folder before its contents.
func (s *shared) inputFiles() (files []inputFile, err error) {
	for _, in := range s.inputs {
		files, err = appendTree(files, in.source, in.name, 0)
		if err != nil {
			return nil, fmt.Errorf("the input %s: %w", in.given, err)
		}
	}
	return files, nil
}

// appendTree follows links, since a run must not write through one to the user's own file.
func appendTree(files []inputFile, source, name string, depth int) ([]inputFile, error) {
	info, err := os.Stat(source)
	switch {
	case depth > 0 && errors.Is(err, fs.ErrNotExist): // a broken link, such as an editor's lock
		return files, nil
	case err != nil:
		return nil, err
	case len(files) >= maxInputFiles || depth > maxInputDepth:
		return nil, fmt.Errorf("it is past the limit of %d files, %d folders deep", maxInputFiles, maxInputDepth)
	case info.Mode().IsRegular():
		return append(files, inputFile{source, name, info.Mode()}), nil
	case !info.IsDir() && depth == 0:
		return nil, errors.New("it is neither a file nor a folder")
	case !info.IsDir(), depth > 0 && isGenerated(source):
		return files, nil
	}
	files = append(files, inputFile{source, name, info.Mode()})
	entries, err := os.ReadDir(source)
	for i := 0; i < len(entries) && err == nil; i++ {
		entry := entries[i].Name()
		files, err = appendTree(files, filepath.Join(source, entry), filepath.Join(name, entry), depth+1)
	}
	return files, err
}

// isGenerated reports whether a folder changes without an edit: a sweep's, or a tool's.
func isGenerated(dir string) bool {
	tools := []string{".git", "__pycache__", ".ipynb_checkpoints"}
	return slices.Contains(tools, filepath.Base(dir)) || outdir.Exists(filepath.Join(dir, "sweep.json"))
}

// copyInputs fills a run's folder. An input in a subfolder can also be opened by its last name alone.
func (s *shared) copyInputs(dir string) error {
	files, err := s.inputFiles()
	for i := 0; i < len(files) && err == nil; i++ {
		err = files[i].copyTo(filepath.Join(dir, files[i].name))
	}
	for _, in := range s.inputs {
		short := filepath.Base(in.name)
		isAmbiguous := slices.ContainsFunc(s.inputs, func(other input) bool { return other.name != in.name && filepath.Base(other.name) == short })
		if short != in.name && !isAmbiguous {
			os.Symlink(in.name, filepath.Join(dir, short)) // the name may be taken, or the system may have no links
		}
	}
	return err
}

func (f inputFile) copyTo(path string) error {
	if f.mode.IsDir() {
		return os.MkdirAll(path, 0o777)
	}
	source, err := os.Open(f.source)
	if err != nil {
		return err
	}
	defer source.Close()
	err = os.MkdirAll(filepath.Dir(path), 0o777)
	if err != nil {
		return err
	}
	const ownerWrites = 0o200
	target, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, f.mode.Perm()|ownerWrites)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return cmp.Or(err, target.Close())
}
