package cell

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/imports"
)

// knownPackages lists what a bare name means before goimports is asked: our own
// packages, and the parts of gonum that make a plot.
func knownPackages(module, dir string) map[string]string {
	known := map[string]string{}
	for _, p := range []string{"plot", "plot/plotter", "plot/plotutil", "plot/vg", "gonum/stat"} {
		known[path.Base(p)] = "gonum.org/v1/" + p
	}
	for _, top := range []string{"sim", "data", "analysis", "experiments", "kernel"} {
		fs.WalkDir(os.DirFS(dir), top, func(name string, e fs.DirEntry, err error) error {
			if err != nil || !e.IsDir() {
				return nil
			}
			if e.Name() == "internal" || e.Name() == "testdata" {
				return fs.SkipDir
			}
			known[e.Name()] = module + "/" + name
			return nil
		})
	}
	return known
}

// importsFor returns the head of a file with the given body. goimports chooses
// the imports, but its output is not used, since formatting would move the
// code away from the positions that it has in its cells.
func (e *Engine) importsFor(ctx context.Context, declared []decl, body string) (string, error) {
	offered, own := maps.Clone(e.known), map[string]decl{}
	head := "package main\n"
	for _, d := range declared {
		delete(offered, d.names[0].key)
		own[d.names[0].key], head = d, head+"import "+d.text+"\n"
	}
	// Where an import is missing, goimports first looks up each package that is there, which for ours takes
	// a quarter of a second. So it adds the others while ours are variables, and then only drops what is not used.
	var variables, ours string
	for _, name := range slices.Sorted(maps.Keys(offered)) {
		variables += "var " + name + " int\n"
		ours += fmt.Sprintf("import %q\n", offered[name])
	}
	specs, err := e.goimports(ctx, head+variables+body)
	if err != nil {
		return "", err
	}
	head = "package main\n" + ours
	for _, spec := range specs {
		head += importLine(spec)
	}
	specs, err = e.goimports(ctx, head+body)
	if err != nil {
		return "", err
	}
	head = "package main\n"
	for _, spec := range specs {
		if d, ok := own[importKey(spec)]; ok && strings.HasSuffix(d.text, spec.Path.Value) {
			head += d.source()
		} else {
			head += importLine(spec)
		}
	}
	return head, nil
}

func importLine(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return fmt.Sprintf("import %s %s\n", spec.Name, spec.Path.Value)
	}
	return "import " + spec.Path.Value + "\n"
}

// goimports returns the imports that a file should have.
func (e *Engine) goimports(ctx context.Context, source string) ([]*ast.ImportSpec, error) {
	var fixed []byte
	done := make(chan error, 1)
	go func() { // an unknown name makes it search the module cache, which cannot be stopped
		var err error
		fixed, err = imports.Process(e.scratch+"/main.go", []byte(source), nil)
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err := <-done:
		if err != nil {
			return nil, err
		}
	}
	file, err := parser.ParseFile(token.NewFileSet(), "", fixed, parser.ImportsOnly)
	if err != nil {
		return nil, err
	}
	return file.Imports, nil
}
