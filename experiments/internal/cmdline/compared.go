package cmdline

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/internal/launch"
)

// Compared stands in for {out} where a program cannot be told where to write. It is a file, a folder or a
// pattern, from the top of a run's folder, or "" for none.
type Compared string

// Validate checks the path, and that it is the only output of a command line.
func (c Compared) Validate(line []string) error {
	_, badPattern := filepath.Match(string(c), "")
	switch {
	case c == "":
		return nil
	case !filepath.IsLocal(string(c)):
		return fmt.Errorf("--compare takes a path within the folder that the program runs in, not %s", c)
	case badPattern != nil:
		return fmt.Errorf("--compare %s: %w", c, badPattern)
	case slices.ContainsFunc(line, func(argument string) bool { return OutFile(argument) != "" }):
		return errors.New("both --compare and {out} say what to compare; give one of them")
	}
	return nil
}

// Prefix returns how the paths of its files start, while a run writes them.
func (c Compared) Prefix(f *launch.Folder) string {
	literal := string(c)
	if i := strings.IndexAny(literal, "*?["); i >= 0 {
		literal = literal[:i]
	}
	return filepath.Join(f.Dir, literal)
}

// Collect moves what a run has written into a folder, and returns the path there, or "" if nothing has it.
// So a file that the user's folder had, and that the run left alone, is never taken for its output.
func (c Compared) Collect(f *launch.Folder, to string) (path string, err error) {
	err = f.Collect(to)
	path = filepath.Join(to, string(c))
	matches, _ := filepath.Glob(path) // the pattern was checked
	if _, missing := os.Stat(path); missing != nil && len(matches) == 0 {
		return "", err
	}
	return path, err
}
