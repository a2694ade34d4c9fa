package codehash

import (
	"bytes"
	"go/ast"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
)

// declaration is a part of a cell, with the names by which other parts reach it.
type declaration struct {
	nodes  []ast.Node
	names  []string
	isRoot bool // it runs whether or not anything names it
}

// reachable returns the roots among some declarations, and those that they lead to.
func reachable(waiting []declaration) (kept []declaration) {
	used := map[string]bool{}
	for {
		i := slices.IndexFunc(waiting, func(d declaration) bool {
			return d.isRoot || slices.ContainsFunc(d.names, func(name string) bool { return used[name] })
		})
		if i < 0 {
			return kept
		}
		for _, node := range waiting[i].nodes {
			for _, name := range namesIn(node) {
				used[name] = true
			}
		}
		kept = append(kept, waiting[i])
		waiting = slices.Delete(waiting, i, i+1)
	}
}

func declarations(file *ast.File) (all []declaration) {
	sweepsElsewhere := slices.ContainsFunc(file.Decls, func(d ast.Decl) bool { return !isMain(d) && usesRun(d) })
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			all = append(all, function(decl, sweepsElsewhere))
		case *ast.GenDecl:
			if decl.Tok == token.CONST { // iota ties its names together
				all = append(all, declaration{nodes: []ast.Node{decl}, names: namesIn(decl)})
				continue
			}
			for _, spec := range decl.Specs {
				all = append(all, specification(spec))
			}
		}
	}
	return all
}

// function keeps all of main if any call in it may lead to a sweep.
func function(f *ast.FuncDecl, sweepsElsewhere bool) declaration {
	switch {
	case f.Recv != nil: // a method goes with its type
		return declaration{nodes: []ast.Node{f}, names: namesIn(f.Recv.List[0].Type)}
	case isMain(f) && usesRun(f) && !sweepsElsewhere:
		return declaration{nodes: upToLastRun(f.Body.List), isRoot: true}
	}
	return declaration{nodes: []ast.Node{f}, names: []string{f.Name.Name}, isRoot: isMain(f) || f.Name.Name == "init"}
}

func specification(spec ast.Spec) declaration {
	d := declaration{nodes: []ast.Node{spec}}
	switch spec := spec.(type) {
	case *ast.TypeSpec:
		d.names = []string{spec.Name.Name}
	case *ast.ValueSpec:
		for _, name := range spec.Names {
			d.names = append(d.names, name.Name)
		}
		d.isRoot = slices.ContainsFunc(spec.Values, callsAtOnce) // such a call may change other variables
	case *ast.ImportSpec:
		// A package's name need not be the end of its path, so only the standard library's and ours are matched.
		importPath := strings.Trim(spec.Path.Value, "\"`")
		top, _, _ := strings.Cut(importPath, "/")
		d.names = []string{filepath.Base(strings.TrimSuffix(importPath, "/v2"))}
		d.isRoot = spec.Name != nil || strings.Contains(top, ".") && !strings.HasPrefix(importPath, module)
	}
	return d
}

// callsAtOnce reports whether evaluating an expression calls a function.
func callsAtOnce(e ast.Expr) (calls bool) {
	ast.Inspect(e, func(n ast.Node) bool {
		_, isCall := n.(*ast.CallExpr)
		_, isFunction := n.(*ast.FuncLit)
		calls = calls || isCall
		return !isFunction
	})
	return calls
}

func namesIn(node ast.Node) (names []string) {
	for n := range ast.Preorder(node) {
		name, isName := n.(*ast.Ident)
		if isName {
			names = append(names, name.Name)
		}
	}
	return names
}

// upToLastRun drops the statements after the last that uses a function or a method called Run.
func upToLastRun(body []ast.Stmt) (nodes []ast.Node) {
	for i, statement := range body {
		if slices.ContainsFunc(body[i:], func(s ast.Stmt) bool { return usesRun(s) }) {
			nodes = append(nodes, statement)
		}
	}
	return nodes
}

func usesRun(node ast.Node) bool { return slices.Contains(namesIn(node), "Run") }

func isMain(decl ast.Decl) bool {
	f, isFunction := decl.(*ast.FuncDecl)
	return isFunction && f.Recv == nil && f.Name.Name == "main"
}

func sweepCalls(node ast.Node) (calls []*ast.CallExpr) {
	for n := range ast.Preorder(node) {
		call, isCall := n.(*ast.CallExpr)
		if isCall && slices.Equal(namesIn(call.Fun), []string{"sweep", "Run"}) {
			calls = append(calls, call)
		}
	}
	return calls
}

// textOf returns a copy of a node's source, with a line end.
func textOf(node ast.Node, source []byte, file *ast.File) []byte {
	return append(bytes.Clone(source[node.Pos()-file.FileStart:node.End()-file.FileStart]), '\n')
}

func blank(text []byte) { copy(text, bytes.Repeat([]byte(" "), len(text))) }

// withoutAxes returns a node's text without the literal axes of its sweeps, which
// are in each job's identity already.
func withoutAxes(node ast.Node, source []byte, file *ast.File) []byte {
	const firstAxis = 3 // after the context, the experiment and the options
	text := textOf(node, source, file)
	for _, call := range sweepCalls(node) {
		for i := firstAxis; i < len(call.Args); i++ {
			_, isLiteral := call.Args[i].(*ast.BasicLit)
			if isLiteral {
				blank(text[call.Args[i-1].End()-node.Pos() : call.Args[i].End()-node.Pos()])
			}
		}
	}
	return text
}
