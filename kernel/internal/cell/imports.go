package cell

import (
	"context"
	"fmt"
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
	for _, name := range slices.Sorted(maps.Keys(offered)) {
		head += fmt.Sprintf("import %q\n", offered[name])
	}
	var fixed []byte
	done := make(chan error, 1)
	go func() { // an unknown name makes it search the module cache, which cannot be stopped
		var err error
		fixed, err = imports.Process(e.scratch+"/main.go", []byte(head+body), nil)
		done <- err
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case err := <-done:
		if err != nil {
			return "", err
		}
	}
	file, err := parser.ParseFile(token.NewFileSet(), "", fixed, parser.ImportsOnly)
	if err != nil {
		return "", err
	}
	head = "package main\n"
	for _, spec := range file.Imports {
		if d, ok := own[importKey(spec)]; ok && strings.HasSuffix(d.text, spec.Path.Value) {
			head += d.source()
		} else if spec.Name != nil {
			head += fmt.Sprintf("import %s %s\n", spec.Name, spec.Path.Value)
		} else {
			head += "import " + spec.Path.Value + "\n"
		}
	}
	return head, nil
}
