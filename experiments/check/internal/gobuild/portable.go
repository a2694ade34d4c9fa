package gobuild

import (
	"bytes"
	"go/build"
	"go/version"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
)

var directive = regexp.MustCompile(`(?m)^//go:(build|linkname) .*$`)

// PortableMath returns packages "math" and "cmplx": copies of the toolchain's own, without their
// assembly and unfused. They give the same bits on every platform.
func (b *Builder) PortableMath() (packages []Added, err error) {
	plain := build.Default
	plain.GOOS, plain.GOARCH = "linux", "mips" // for which they have no assembly
	for _, path := range []string{"math", "math/cmplx"} {
		dir := filepath.Join(b.GOROOT, "src", path)
		pkg, err := plain.ImportDir(dir, 0)
		if err != nil {
			return nil, err
		}
		copied := Added{Name: pkg.Name, Files: Files{}, Language: version.Lang(b.Version), Flags: Fusing.Off()}
		for _, name := range pkg.GoFiles {
			text, err := os.ReadFile(filepath.Join(dir, name))
			if err != nil {
				return nil, err
			}
			text = directive.ReplaceAll(text, nil)
			copied.Files[name] = bytes.ReplaceAll(text, []byte(`"math"`), []byte(strconv.Quote(b.ImportPath("math"))))
		}
		packages = append(packages, copied)
	}
	return packages, nil
}

var usesAssembly = regexp.MustCompile(`(?m)^(const haveArch\w+ = )true$`)

// MathWithoutAssembly returns the files that keep the toolchain's own package math from using its assembly.
func (b *Builder) MathWithoutAssembly() (Files, error) {
	dir, files := filepath.Join(b.GOROOT, "src", "math"), Files{}
	entries, err := os.ReadDir(dir)
	for _, e := range entries {
		path := filepath.Join(dir, e.Name())
		text, _ := os.ReadFile(path) // a folder has no text
		if usesAssembly.Match(text) {
			files[path] = usesAssembly.ReplaceAll(text, []byte("${1}false"))
		}
	}
	return files, err
}
