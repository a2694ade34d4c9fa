package cmdline

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// outPattern takes in an extension, by which some programs choose a format.
var outPattern = regexp.MustCompile(`\{out\}((?:\.\w+)*)`)

// OutFile returns the name of the file that an argument gives as {out}, such as "out.xyz", or "".
func OutFile(argument string) string {
	m := outPattern.FindStringSubmatch(argument)
	if m == nil {
		return ""
	}
	return Out + m[1]
}

// PrepareOut makes a folder at path if a command line, which has been filled in, names something below that.
func PrepareOut(path string, line []string) error {
	if !slices.ContainsFunc(line, func(argument string) bool { return strings.Contains(argument, path+"/") }) {
		return nil
	}
	return os.MkdirAll(path, 0o777)
}

// Written returns what a program has made of the path that it was given: a file, a folder, or
// a pattern for the files whose names start with it. It returns "" if there is nothing.
func Written(path string) string {
	entries, _ := os.ReadDir(filepath.Dir(path)) // what cannot be listed was not written
	info, err := os.Stat(path)
	started := slices.DeleteFunc(entries, func(e os.DirEntry) bool { return !strings.HasPrefix(e.Name(), filepath.Base(path)) })
	switch {
	case err == nil && (info.IsDir() || len(started) == 1):
		return path
	case len(started) > 0:
		return path + "*"
	}
	return ""
}
