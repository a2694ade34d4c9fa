package assist

import (
	"cmp"
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
)

// Inspect returns the signature and the doc comment of the name at the cursor, or else of the
// function in whose call the cursor stands. It returns "" if there is neither.
func (q Question) Inspect(ctx context.Context) string {
	text := q.inspectName(ctx)
	open := OpenBrackets(q.Code[:q.Cursor])
	for i := len(open) - 1; i >= 0 && text == "" && open[i].closer == ")"; i-- {
		q.Cursor = open[i].Offset
		text = q.inspectName(ctx)
	}
	return text
}

func (q Question) inspectName(ctx context.Context) string {
	c := q.check(ctx)
	if c.path == nil {
		return ""
	}
	id := c.path[0].(*ast.Ident)
	object := c.ObjectOf(id)
	name, isPackage := object.(*types.PkgName)
	switch {
	case isPackage:
		return q.Packages.describe(name.Imported().Path())
	case object == nil:
		importPath := cmp.Or(q.Imports[id.Name], q.Packages.byName(ctx)[id.Name])
		if importPath == "" {
			return ""
		}
		q.Packages.list(ctx, []string{importPath})
		return q.Packages.describe(importPath)
	}
	return strings.TrimSpace(c.signature(object) + "\n\n" + q.docOf(c, object))
}

// signature sets out a struct with a line for each field that the cell may use.
func (c checked) signature(object types.Object) string {
	_, isType := object.(*types.TypeName)
	layout, isStruct := object.Type().Underlying().(*types.Struct)
	if !isType || !isStruct {
		return types.ObjectString(object, c.qualify)
	}
	text := "type " + types.TypeString(object.Type(), c.qualify) + " struct {\n"
	for f := range layout.Fields() {
		if f.Exported() || f.Pkg() == c.pkg {
			text += "\t" + f.Name() + " " + types.TypeString(f.Type(), c.qualify) + "\n"
		}
	}
	return text + "}"
}

// docOf finds a comment in the cells, or in the source that export data points to by its file and line.
func (q Question) docOf(c checked, object types.Object) string {
	if object.Pkg() == nil {
		return ""
	}
	if object.Pkg() == c.pkg {
		for _, file := range c.files {
			if file.FileStart <= object.Pos() && object.Pos() <= file.FileEnd {
				return docAt(file, object.Pos())
			}
		}
	}
	at, files := q.Packages.files.Position(object.Pos()), token.NewFileSet()
	source := filepath.Join(q.Packages.listed[object.Pkg().Path()].dir, filepath.Base(at.Filename))
	file, _ := parser.ParseFile(files, source, nil, parser.ParseComments|parser.SkipObjectResolution)
	if file == nil {
		return ""
	}
	for node := range ast.Preorder(file) {
		id, isName := node.(*ast.Ident)
		if isName && id.Name == object.Name() && files.Position(id.Pos()).Line == at.Line {
			return docAt(file, id.Pos())
		}
	}
	return ""
}

// docAt returns the comment of the declaration of a name. One in a group that has none gets the group's.
func docAt(file *ast.File, name token.Pos) string {
	around, _ := astutil.PathEnclosingInterval(file, name, name+1)
	var comments []*ast.CommentGroup
	for _, node := range around[1:] {
		switch node := node.(type) {
		case *ast.FuncDecl:
			return node.Doc.Text()
		case *ast.Field:
			return cmp.Or(node.Doc, node.Comment).Text()
		case *ast.ValueSpec:
			comments = append(comments, node.Doc, node.Comment)
		case *ast.TypeSpec:
			comments = append(comments, node.Doc, node.Comment)
		case *ast.GenDecl:
			return cmp.Or(slices.DeleteFunc(append(comments, node.Doc), func(g *ast.CommentGroup) bool { return g.Text() == "" })...).Text()
		default:
			return ""
		}
	}
	return ""
}

func (p *Packages) describe(importPath string) string {
	text := "package " + importPath
	sources, _ := filepath.Glob(filepath.Join(p.listed[importPath].dir, "*.go")) // without them there is no comment
	for _, source := range sources {
		file, _ := parser.ParseFile(token.NewFileSet(), source, nil, parser.PackageClauseOnly|parser.ParseComments)
		if file != nil && strings.HasPrefix(file.Doc.Text(), "Package ") && !strings.HasSuffix(source, "_test.go") {
			return text + "\n\n" + strings.TrimSpace(file.Doc.Text())
		}
	}
	return text
}
