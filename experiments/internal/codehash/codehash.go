// Package codehash identifies the Go code that decides a result. Comments and layout are
// no part of it, and nor is the platform that it was built for.
package codehash

import (
	"crypto/sha256"
	"fmt"
	"go/parser"
	"go/scanner"
	"go/token"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/internal/filehash"
)

const module = "github.com/ulplab/ulplab/"

// presentation are the packages that show, word or store results, and compute none.
var presentation = strings.Fields(`analysis/chart analysis/report analysis/table experiments/sweep
	analysis/internal/prose internal/words internal/outdir internal/textfile kernel`)

// logReading are the packages that no built-in experiment calls, though package experiments imports them.
var logReading = strings.Fields("data/logs data/golden internal/lex internal/numeral")

// SourceDir returns the folder that this program's copy of ulplab was built from. A cell always has it.
func SourceDir() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}

// BuiltIn returns the hash of one of ulplab's packages, the models, and all that they import.
func BuiltIn(source fs.FS, importPath string) (string, error) {
	return hashPackages(source, []string{"sim"}, []string{strings.TrimPrefix(importPath, module)}, slices.Concat(presentation, logReading))
}

// Library returns the hash of all that a user's code may compute with.
func Library(source fs.FS) (string, error) {
	return hashPackages(source, []string{"sim", "data", "analysis", "experiments"}, nil, presentation)
}

// Executable returns the hash of the running program.
func Executable() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	return filehash.Sum(self)
}

// hashPackages follows the imports of some packages, and of all those in some trees.
func hashPackages(source fs.FS, trees, packages, leftOut []string) (string, error) {
	for _, top := range trees {
		err := fs.WalkDir(source, top, func(name string, e fs.DirEntry, err error) error {
			if err == nil && e.IsDir() && e.Name() == "testdata" {
				return fs.SkipDir
			}
			if err == nil && e.IsDir() {
				packages = append(packages, name)
			}
			return err
		})
		if err != nil {
			return "", err
		}
	}
	files, seen := map[string][]byte{}, map[string]bool{}
	for ; len(packages) > 0; packages = packages[1:] {
		dir := packages[0]
		isLeftOut := slices.ContainsFunc(leftOut, func(top string) bool { return strings.HasPrefix(dir+"/", top+"/") })
		if seen[dir] || isLeftOut {
			continue
		}
		seen[dir] = true
		imports, err := readPackage(source, dir, files)
		if err != nil {
			return "", err
		}
		packages = append(packages, imports...)
	}
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintf(hash, "%q\n", name)
		writeTokens(hash, files[name])
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil)), nil
}

// readPackage adds a folder's code to files, and returns the packages of ulplab that it imports.
func readPackage(source fs.FS, dir string, files map[string][]byte) (imports []string, err error) {
	entries, err := fs.ReadDir(source, dir)
	if err != nil {
		return nil, err
	}
	for _, e := range entries {
		name := path.Join(dir, e.Name())
		if !slices.Contains([]string{".go", ".s", ".h"}, path.Ext(name)) || strings.HasSuffix(name, "_test.go") {
			continue
		}
		files[name], err = fs.ReadFile(source, name)
		if err != nil {
			return nil, err
		}
		if path.Ext(name) == ".go" {
			imports = append(imports, ownImports(files[name])...)
		}
	}
	return imports, nil
}

func ownImports(text []byte) (imports []string) {
	file, _ := parser.ParseFile(token.NewFileSet(), "", text, parser.ImportsOnly) // what does not parse does not build
	for _, spec := range file.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value)
		dir, isOurs := strings.CutPrefix(importPath, module)
		if isOurs {
			imports = append(imports, dir)
		}
	}
	return imports
}

// writeTokens writes Go or assembly without its layout and its comments, apart from those that direct the compiler.
func writeTokens(w io.Writer, text []byte) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, scanner.ScanComments)
	var out []byte
	for {
		_, kind, literal := s.Scan()
		switch {
		case kind == token.EOF:
			w.Write(out)
			return
		case kind == token.COMMENT && !strings.HasPrefix(literal, "//go:"):
		case kind == token.SEMICOLON || literal == "":
			out = append(append(out, kind.String()...), ' ')
		default:
			out = append(append(out, literal...), ' ')
		}
	}
}
