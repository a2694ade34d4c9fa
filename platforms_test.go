package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/ulplab/ulplab/internal/testenv"
)

// Checking types from source finds what a build for these systems would, in a
// tenth of its time.
func TestItCompilesForMacOSAndWindows(t *testing.T) {
	testenv.OnlyInFull(t)
	root := testenv.Root(t)
	for _, target := range [][]string{{"GOOS=darwin", "GOARCH=arm64"}, {"GOOS=windows", "GOARCH=amd64"}} {
		config := &packages.Config{Mode: packages.LoadAllSyntax, Env: append(append(os.Environ(), "CGO_ENABLED=0"), target...)}
		config.ParseFile = func(set *token.FileSet, path string, text []byte) (*ast.File, error) {
			file, err := parser.ParseFile(set, path, text, parser.SkipObjectResolution)
			for i := 0; err == nil && i < len(file.Decls) && !strings.HasPrefix(path, root); i++ {
				if f, ok := file.Decls[i].(*ast.FuncDecl); ok {
					f.Body = nil // of others' code the declarations are enough
				}
			}
			return file, err
		}
		loaded, err := packages.Load(config, "./...")
		if err != nil || len(loaded) == 0 {
			t.Fatalf("%v: %v", target, err)
		}
		for _, p := range loaded {
			for _, err := range p.Errors {
				t.Errorf("%v: %v", target, err)
			}
		}
	}
}
