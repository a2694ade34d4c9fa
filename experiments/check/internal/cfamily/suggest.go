package cfamily

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/ulplab/ulplab/experiments/check/internal/compiler"
	"github.com/ulplab/ulplab/internal/words"
)

// SuggestBuild returns an error that shows --build, for a source file or a project that was given as a Go package.
func SuggestBuild(path string) error {
	has := func(pattern string) bool {
		matches, _ := filepath.Glob(filepath.Join(path, pattern)) // an odd path has none
		return len(matches) > 0
	}
	info, err := os.Stat(path)
	const format = "%s is not a Go package. Give its build and its program%s, as in: ulplab check --build %s -- %s"
	switch {
	case err != nil || has("*.go"):
		return nil
	case has("CMakeLists.txt"):
		return fmt.Errorf(format, path, " in that folder", "'cmake -S . -B build && cmake --build build'", "build/sim")
	case has("[Mm]akefile") && !has("go.mod"):
		return fmt.Errorf(format, path, " in that folder", "make", "./sim")
	case info.IsDir() || !compiler.IsSource(path):
		return nil
	}
	driver := "c++"
	if filepath.Ext(path) == ".c" {
		driver = "cc"
	} else if strings.HasPrefix(strings.ToLower(filepath.Ext(path)), ".f") {
		driver = "gfortran"
	}
	return fmt.Errorf(format, path, "", words.Shell(words.Command(driver, "-O2", path, "-o", "sim", "-lm")), "./sim")
}
