// Package assist completes and explains the Go code of a cell that is being typed, with the
// type checker. It needs no language server.
package assist

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ast/astutil"
)

// Question is a place in a cell.
type Question struct {
	Packages *Packages
	Code     string            // the cell as Go, which may be unfinished
	Cursor   int               // a byte offset in it
	Earlier  string            // the declarations of earlier cells, without their imports
	Imports  map[string]string // the import paths that those declared, by name
}

// checked is a cell after type checking, which goes on past errors.
type checked struct {
	*types.Info
	pkg   *types.Package
	files []*ast.File
	// path leads from the identifier at the cursor out to the file. It is nil if there is none.
	path []ast.Node
}

// placeholder stands at the cursor where no name has been begun.
const placeholder = "ulplab_"

func (q Question) check(ctx context.Context) checked {
	start, end := nameAround(q.Code, q.Cursor)
	if start == end || token.IsKeyword(q.Code[start:end]) {
		q.Code, end = q.Code[:end]+placeholder+q.Code[end:], end+len(placeholder)
	}
	cell, nameEnd := parseCell(q.Packages.files, q.Code, end)
	earlier, _ := parser.ParseFile(q.Packages.files, "earlier", header+q.Earlier, parser.ParseComments|parser.SkipObjectResolution) // it has compiled
	c := checked{files: []*ast.File{cell, earlier}}                                                                                 // of two declarations of one name, the first counts
	c.Info = &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}, Scopes: map[ast.Node]*types.Scope{}}
	around, _ := astutil.PathEnclosingInterval(cell, nameEnd-1, nameEnd)
	_, isName := around[0].(*ast.Ident)
	if isName {
		c.path = around
	}
	q.addImports(ctx, c)
	config := types.Config{Importer: q.Packages, FakeImportC: true, DisableUnusedImportCheck: true, Error: func(error) {}}
	c.pkg, _ = config.Check("main", q.Packages.files, c.files, c.Info)
	return c
}

// addImports gives each file an import for every name before a dot that a package has, and no declaration.
func (q Question) addImports(ctx context.Context, c checked) {
	declared := topLevelNames(c.files)
	var paths []string
	for _, file := range c.files {
		var imported []string
		for _, spec := range file.Imports {
			importPath, _ := strconv.Unquote(spec.Path.Value) // an unfinished one names nothing
			paths, imported = append(paths, importPath), append(imported, importName(spec, importPath))
		}
		for _, name := range qualifiers(file) {
			importPath := q.Imports[name]
			if importPath == "" && !slices.Contains(declared, name) {
				importPath = q.Packages.byName(ctx)[name]
			}
			if importPath != "" && !slices.Contains(imported, name) {
				spec := &ast.ImportSpec{Name: ast.NewIdent(name), Path: &ast.BasicLit{Kind: token.STRING, Value: strconv.Quote(importPath)}}
				file.Decls = append(file.Decls, &ast.GenDecl{Tok: token.IMPORT, Specs: []ast.Spec{spec}})
				paths, imported = append(paths, importPath), append(imported, name)
			}
		}
	}
	q.Packages.list(ctx, paths)
}

func importName(spec *ast.ImportSpec, importPath string) string {
	switch {
	case spec.Name != nil:
		return spec.Name.Name
	case path.Base(importPath) == "v2":
		return path.Base(path.Dir(importPath))
	}
	return path.Base(importPath)
}

// qualifiers returns the names that stand before a dot.
func qualifiers(file *ast.File) (names []string) {
	for node := range ast.Preorder(file) {
		selector, isSelector := node.(*ast.SelectorExpr)
		if !isSelector {
			continue
		}
		id, isName := selector.X.(*ast.Ident)
		if isName {
			names = append(names, id.Name)
		}
	}
	return names
}

func topLevelNames(files []*ast.File) (names []string) {
	for _, file := range files {
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				if node.Recv == nil {
					names = append(names, node.Name.Name)
				}
			case *ast.TypeSpec:
				names = append(names, node.Name.Name)
			case *ast.ValueSpec:
				for _, id := range node.Names {
					names = append(names, id.Name)
				}
			case *ast.File, *ast.GenDecl:
				return true
			}
			return false
		})
	}
	return names
}

// qualify writes the names of other packages as a cell would.
func (c checked) qualify(pkg *types.Package) string {
	if pkg == c.pkg {
		return ""
	}
	return pkg.Name()
}
