// Package gosource reads a user's Go program with its types, and works out edits to it: the calls
// of package hooks that a check builds into a copy, and fixes. It writes no file.
package gosource

import (
	"bytes"
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/packages"

	"github.com/ulplab/ulplab/experiments/check/internal/gobuild"
	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
)

// Program is the source of a main package and of all that it imports, but for the standard library.
type Program struct {
	files      []*file // the main package's first
	byPath     map[string]*file
	importPath func(added string) string
	lastID     int
	unreached  map[string]declared // by their full names; nil until it is needed
}

type file struct {
	path   string
	text   []byte
	lines  []int // the offset at which each starts
	isCgo  bool  // so the syntax is of what cgo made of the text
	listed gobuild.Package

	set    *token.FileSet
	syntax *ast.File
	root   inspector.Cursor
	info   *types.Info
	pkg    *types.Package
	taken  []string // names that fixes have declared
}

// Load reads the program as it is built for a platform.
func Load(ctx context.Context, b *gobuild.Builder, platform *gobuild.Platform) (*Program, error) {
	listed, err := b.Packages(ctx, platform)
	if err != nil {
		return nil, err
	}
	config := &packages.Config{
		Context: ctx, Dir: b.Dir, Env: append(os.Environ(), platform.BuildEnv()...), Overlay: b.Edited,
		BuildFlags: append([]string{"-buildvcs=false"}, b.Flags...),
		Mode:       packages.NeedName | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo,
	}
	var libraries []string
	for _, pkg := range listed[:len(listed)-1] {
		if !pkg.Standard {
			libraries = append(libraries, pkg.ImportPath)
		}
	}
	p := &Program{byPath: map[string]*file{}, importPath: b.ImportPath}
	for _, patterns := range [][]string{b.Target, libraries} { // loose files cannot be loaded along with packages
		if len(patterns) == 0 {
			continue
		}
		loaded, err := packages.Load(config, patterns...)
		if err != nil {
			return nil, err
		}
		for _, pkg := range loaded {
			err := p.add(pkg, listed, b.Edited)
			if err != nil {
				return nil, err
			}
		}
	}
	return p, nil
}

func (p *Program) add(pkg *packages.Package, listed []gobuild.Package, edited gobuild.Files) error {
	i := slices.IndexFunc(listed, func(l gobuild.Package) bool { return l.ImportPath == pkg.PkgPath })
	if i < 0 || len(pkg.Syntax) == 0 {
		return fmt.Errorf("the package %s cannot be read: %v", pkg.PkgPath, pkg.Errors)
	}
	for _, problem := range pkg.Errors {
		if problem.Kind == packages.ParseError {
			return fmt.Errorf("this ulplab was built with a Go that cannot read %v", problem)
		}
	}
	for _, syntax := range pkg.Syntax {
		f := &file{listed: listed[i], set: pkg.Fset, syntax: syntax, info: pkg.TypesInfo, pkg: pkg.Types}
		name := filepath.Base(pkg.Fset.File(syntax.Pos()).Name())
		if !slices.Contains(f.listed.GoFiles, name) {
			f.isCgo, name = true, filepath.Base(pkg.Fset.Position(syntax.Package).Filename)
			if !slices.Contains(f.listed.CgoFiles, name) {
				continue // all of it is cgo's
			}
		}
		f.path = filepath.Join(f.listed.Dir, name)
		err := f.read(edited)
		if err != nil {
			return err
		}
		p.files, p.byPath[f.path] = append(p.files, f), f
	}
	return nil
}

func (f *file) read(edited gobuild.Files) (err error) {
	f.text = edited[f.path]
	if f.text == nil {
		f.text, err = os.ReadFile(f.path)
	}
	start := 0
	for line := range bytes.Lines(f.text) {
		f.lines = append(f.lines, start)
		start += len(line)
	}
	f.root = inspector.New([]*ast.File{f.syntax}).Root()
	if err == nil && !f.isCgo && f.set.File(f.syntax.Pos()).Size() != len(f.text) {
		return fmt.Errorf("%s changed while it was read", f.path)
	}
	return err
}

// offset returns where a position of the syntax is in the text.
func (f *file) offset(p token.Pos) int {
	at := f.set.PositionFor(p, f.isCgo) // cgo's line directives lead back to the text
	if !f.isCgo {
		return at.Offset
	}
	return min(f.lines[min(max(at.Line, 1), len(f.lines))-1]+max(at.Column, 1)-1, len(f.text))
}

func (f *file) line(p token.Pos) int { return f.set.PositionFor(p, f.isCgo).Line }

func (f *file) position(p token.Pos) inquiry.Position {
	return inquiry.Position{File: f.path, Line: f.line(p)}
}

func (f *file) textOf(n ast.Node) string { return string(f.text[f.offset(n.Pos()):f.offset(n.End())]) }

// Line returns a line without the space around it, or "" if the program does not have it.
func (p *Program) Line(at inquiry.Position) string {
	f := p.byPath[at.File]
	if f == nil {
		return ""
	}
	return linesOf(f.text, at.Line, at.Line)
}

// InDependency reports whether a file is of a module that is not the user's.
func (p *Program) InDependency(path string) bool {
	f := p.byPath[path]
	return f != nil && !f.listed.Own()
}

// Has reports whether a file is part of the program, outside the standard library.
func (p *Program) Has(path string) bool { return p.byPath[path] != nil }

// linesOf counts from 1, and takes the first line's indent off all.
func linesOf(text []byte, first, last int) string {
	lines := bytes.SplitAfterN(text, []byte("\n"), last+1)
	if first < 1 || last > len(lines) {
		return ""
	}
	joined := strings.ReplaceAll(string(bytes.Join(lines[first-1:last], nil)), "\r\n", "\n")
	indent := joined[:len(joined)-len(strings.TrimLeft(joined, " \t"))]
	return strings.TrimSpace(strings.ReplaceAll(joined, "\n"+indent, "\n"))
}
