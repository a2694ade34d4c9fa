package program

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/internal/cmdline"
	"github.com/ulplab/ulplab/internal/filehash"
)

// A script decides a result together with the programs that it starts and the modules that
// it imports. Those are found by their names in its text. A name too many does no harm: an
// edit to that file then runs the jobs again.

// maxScriptBytes is the size above which a file is not read as a script.
const maxScriptBytes = 1 << 20

var (
	shellName    = regexp.MustCompile(`(^|/)(ba|da|z|k)?sh$`)
	shellOption  = regexp.MustCompile(`^-[a-z]*c$`)
	shellShebang = regexp.MustCompile(`^#!.*\b(ba|da|z|k)?sh\b`)
)

// shellWords returns the words of the text that a command line hands to a shell, as in sh -c TEXT.
func shellWords(line []string) []string {
	for i := 2; i < len(line); i++ {
		if shellOption.MatchString(line[i-1]) && slices.ContainsFunc(line[:i], shellName.MatchString) {
			return cmdline.Words(line[i])
		}
	}
	return nil
}

// hashReach returns the hash of a program, or of a script with all the code that it reaches.
func (s *shared) hashReach(path string, hashes *filehash.Cache) (string, error) {
	var sums []string
	for paths := []string{path}; len(sums) < len(paths); {
		next := paths[len(sums)]
		sum, err := hashes.Sum(next)
		if err != nil {
			return "", err
		}
		sums = append(sums, sum)
		for _, other := range s.codeNamedIn(next, sum) {
			if !slices.Contains(paths, other) {
				paths = append(paths, other)
			}
		}
	}
	if len(sums) == 1 {
		return sums[0], nil
	}
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(sums, " ")))), nil
}

// codeNamedIn reads each version of a script once.
func (s *shared) codeNamedIn(path, sum string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	paths, known := s.reached[path+sum]
	if !known {
		paths = readReach(path)
		s.reached[path+sum] = paths
	}
	return paths
}

func readReach(script string) (paths []string) {
	info, err := os.Stat(script)
	if err != nil || info.Size() > maxScriptBytes {
		return nil
	}
	text, _ := os.ReadFile(script) // it was read a moment ago, for its hash
	if !isScript(script) && !strings.HasPrefix(string(text), "#!") {
		return nil
	}
	dir, kind := filepath.Dir(script), filepath.Ext(script)
	isShell := kind == ".sh" || shellShebang.Match(text)
	for _, word := range cmdline.Words(string(text)) {
		// A path such as $HERE/bin/sim is tried from the script's folder, without its start.
		_, rest, _ := strings.Cut(word, "/")
		beside := slices.DeleteFunc([]string{filepath.Join(dir, word), filepath.Join(dir, rest)}, isNotCode)
		paths = append(paths, beside...)
		if isShell || filepath.IsAbs(word) {
			paths = append(paths, programCalled(word)...)
		}
		if !isShell && kind != "" {
			paths = append(paths, modulesCalled(word, dir, kind)...)
		}
	}
	return paths
}

func isNotCode(path string) bool {
	info, err := os.Stat(path)
	return err != nil || !info.Mode().IsRegular() || !isScript(path) && (info.Mode()&0o111 == 0 || filepath.Ext(path) != "")
}

// programCalled returns the program or script that a word names on PATH or by an absolute path, if there is one.
func programCalled(word string) []string {
	path := word
	if !hasFolder(word) {
		path, _ = exec.LookPath(word) // most words are none
	}
	if !filepath.IsAbs(path) || isNotCode(path) {
		return nil
	}
	return []string{path}
}

// modulesCalled returns the file, or the files of the package, that a name such as physics.forces imports from dir.
func modulesCalled(word, dir, kind string) (paths []string) {
	name, _, _ := strings.Cut(strings.TrimLeft(word, "./"), ".")
	if name == "" {
		return nil
	}
	if isFile(filepath.Join(dir, name+kind)) {
		return []string{filepath.Join(dir, name+kind)}
	}
	filepath.WalkDir(filepath.Join(dir, name), func(path string, e fs.DirEntry, err error) error { // most names are no folder
		if err != nil {
			return nil
		}
		if e.IsDir() && !hasFileOfKind(path, kind) {
			return fs.SkipDir
		}
		if filepath.Ext(path) == kind && isFile(path) {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

func hasFileOfKind(dir, kind string) bool {
	entries, _ := os.ReadDir(dir) // what cannot be read is not imported
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return filepath.Ext(e.Name()) == kind })
}
