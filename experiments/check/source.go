package check

import (
	"context"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/packages"
)

// source is the user's code with its types, as it is built for the native platform.
type source struct {
	files map[string]sourceFile // by path
	order []string              // the main package's first
}

type sourceFile struct {
	text   []byte
	set    *token.FileSet
	syntax *ast.File
	info   *types.Info
	pkg    *types.Package
}

// source has no files if they cannot be loaded. Causes are then given without them.
func (in *investigation) source(ctx context.Context) *source {
	if in.loaded != nil {
		return in.loaded
	}
	in.loaded = &source{files: map[string]sourceFile{}}
	b, native := in.builder, in.reference.platform
	config := &packages.Config{
		Context: ctx, Dir: b.dir, Env: append(os.Environ(), native.buildEnv()...), BuildFlags: append([]string{"-buildvcs=false"}, b.flags...),
		Mode: packages.NeedName | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo,
	}
	all, _ := b.packages(ctx, native) // it has been built
	var libraries []string
	for _, p := range all[:len(all)-1] {
		if !p.Standard {
			libraries = append(libraries, p.ImportPath)
		}
	}
	loaded, _ := packages.Load(config, b.target...)
	if len(libraries) > 0 {
		more, _ := packages.Load(config, libraries...)
		loaded = append(loaded, more...)
	}
	for _, p := range loaded {
		for _, syntax := range p.Syntax {
			path := p.Fset.Position(syntax.Package).Filename
			if text, err := os.ReadFile(path); err == nil && p.TypesInfo != nil {
				file := sourceFile{text, p.Fset, syntax, p.TypesInfo, p.Types}
				if p.Fset.File(syntax.Pos()).Size() != len(text) { // cgo has rewritten it
					file.text = nil
				}
				in.loaded.files[path], in.loaded.order = file, append(in.loaded.order, path)
			}
		}
	}
	return in.loaded
}

// uses returns where the source names a function that wanted accepts.
func (s *source) uses(wanted func(*types.Func) bool) (calls []Call) {
	for _, path := range s.order {
		f := s.files[path]
		ast.Inspect(f.syntax, func(n ast.Node) bool {
			name, _ := n.(*ast.Ident)
			if fn, ok := f.info.Uses[name].(*types.Func); ok && fn.Pkg() != nil && wanted(fn) {
				call := Call{fn.Pkg().Name() + "." + fn.Name(), shortPath(path), f.set.Position(name.Pos()).Line}
				if !slices.Contains(calls[max(len(calls)-8, 0):], call) {
					calls = append(calls, call)
				}
			}
			return true
		})
	}
	return calls
}

// shortPath is relative for a file below the current folder.
func shortPath(path string) string {
	here, _ := os.Getwd()
	if relative, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

func (in *investigation) causeAt(kind Kind, c culprit) Cause {
	text, _ := os.ReadFile(c.file) // the line's number says enough without it
	return Cause{Kind: kind, Tick: c.effect.first, File: shortPath(c.file), Line: c.line, Source: linesOf(text, c.line, c.line)}
}
