package compiler

import (
	"bytes"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// IsX86 says that the machine's own compilers are for amd64.
const IsX86 = runtime.GOARCH == "amd64"

// ownTarget is the prefix of the compilers that are for this machine, as in x86_64-linux-gnu-gcc.
var ownTarget = cmp.Or(map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[runtime.GOARCH], runtime.GOARCH) + `-(?:\w+-)?linux-(?:gnu-)?`

var driverName = regexp.MustCompile(`^(?:` + ownTarget + `)?(?:(cc|gcc|clang|c99)|(c\+\+|g\+\+|clang\+\+)|(gfortran|f77|f95))(?:-[\d.]+)?$`)

// LanguageOf returns false for a program that does not have the name of a driver.
func LanguageOf(path string) (Language, bool) {
	m := driverName.FindStringSubmatch(filepath.Base(path))
	if m == nil {
		return 0, false
	}
	return Language(slices.IndexFunc(m[1:], func(name string) bool { return name != "" })), true
}

// Installed returns the drivers on PATH, by name.
func Installed() map[string]Driver {
	drivers := map[string]Driver{}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		entries, _ := os.ReadDir(dir) // PATH may name folders that are gone
		for _, e := range entries {
			d, isDriver := Find(e.Name())
			if isDriver {
				drivers[e.Name()] = d
			}
		}
	}
	return drivers
}

// Find returns the driver with a name or a path.
func Find(name string) (Driver, bool) {
	language, isDriver := LanguageOf(name)
	if !isDriver {
		return Driver{}, false
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return Driver{}, false
	}
	path, _ = filepath.Abs(path) // it was found from here
	target, _ := filepath.EvalSymlinks(path)
	family := GCC
	if strings.Contains(filepath.Base(path)+filepath.Base(target), "clang") {
		family = Clang
	}
	return Driver{path, language, family}, true
}

// Version returns the first line of what a driver says about itself.
func Version(path string) string {
	printed, _ := exec.Command(path, "--version").Output() // it only describes a leg
	first, _, _ := bytes.Cut(printed, []byte("\n"))
	return string(first)
}

// Links reports whether a driver builds a program of one line with some options. That needs the libraries that they call for.
func Links(driver string, language Language, options ...string) bool {
	sources := [...][2]string{C: {"c", "#include <errno.h>\nint main(void) {}"}, CXX: {"c++", "#include <string>\nint main() {}"}, Fortran: {"f95", "      end"}}
	dir, err := os.MkdirTemp("", "ulplab-trial")
	if err != nil {
		return false
	}
	defer os.RemoveAll(dir)
	cmd := exec.Command(driver, slices.Concat(options, []string{"-x", sources[language][0], "-", "-o", filepath.Join(dir, "trial")})...)
	cmd.Stdin = strings.NewReader(sources[language][1] + "\n")
	return cmd.Run() == nil
}

var unknownOption = regexp.MustCompile(`error: (?:unknown argument:?|unrecognized command.line option) ['‘](-[^'’]+)['’]`)

// WithoutUnknown returns a command line without the options that its compiler has complained of. An
// option of gcc's may mean nothing to clang.
func WithoutUnknown(line []string, complaints []byte) (shorter, dropped []string) {
	for _, m := range unknownOption.FindAllSubmatch(complaints, -1) {
		if slices.Contains(line, string(m[1])) {
			dropped = append(dropped, string(m[1]))
		}
	}
	return slices.DeleteFunc(slices.Clone(line), func(word string) bool { return slices.Contains(dropped, word) }), dropped
}
