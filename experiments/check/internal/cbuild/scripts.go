package cbuild

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Relocate returns a text in which each path that leads into one folder leads into another.
func Relocate(text, from, to string) string {
	inFolder := regexp.MustCompile(`(?m)(^|[\s=:,;"'(]|-\w)` + regexp.QuoteMeta(from) + `($|[\s/;:,&|)"'])`)
	return inFolder.ReplaceAllString(text, "${1}"+strings.ReplaceAll(to, "$", "$$")+"${2}")
}

var buildScript = regexp.MustCompile(`^((GNU)?[Mm]akefile.*|[Mm]ake\..*|CMakeLists\.txt|meson\.build|.*\.(mk|make|cmake|ninja|sh))$`)

// isScript reports whether a file's paths decide where the build writes, or what is run. Paths
// in sources and data stay as they are, since the program may print them.
func isScript(path string) bool {
	return buildScript.MatchString(filepath.Base(path)) || strings.HasPrefix(readStart(path), "#!")
}

// The entries of a CMakeCache.txt that the user may have chosen. What CMake found out about one
// compiler is left out, since a leg may have another.
var (
	cmakeChoice    = regexp.MustCompile(`^([^#/][^:]*:(BOOL|STRING|PATH|UNINITIALIZED)|CMAKE_TOOLCHAIN_FILE:\w+|CMAKE_GENERATOR:INTERNAL)=`)
	cmakeDiscovery = regexp.MustCompile(`^(OpenMP|MPI)_`)
	cmakeCompiler  = regexp.MustCompile(`^(CMAKE_(?:C|CXX|Fortran)_COMPILER):\w+=(.*)`)
)

// copyChoices starts a CMake cache in the copy with the user's options, so that it configures as theirs would.
func (t *Tree) copyChoices(cache, dir string) error {
	text, err := os.ReadFile(filepath.Join(t.Root, cache))
	if err != nil {
		return err
	}
	var kept strings.Builder
	for line := range strings.Lines(string(text)) {
		m := cmakeCompiler.FindStringSubmatch(line)
		switch {
		case m != nil: // by its name alone it is the wrapper
			kept.WriteString(m[1] + ":STRING=" + filepath.Base(m[2]) + "\n")
		case cmakeChoice.MatchString(line) && !cmakeDiscovery.MatchString(line):
			kept.WriteString(Relocate(line, t.Root, dir))
		}
	}
	path := filepath.Join(dir, cache)
	err = os.MkdirAll(filepath.Dir(path), 0o777)
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(kept.String()), 0o666)
}
