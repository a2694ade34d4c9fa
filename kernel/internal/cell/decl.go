package cell

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// decl is one top-level declaration, as its author wrote it.
type decl struct {
	keyword token.Token
	at      token.Position
	text    string // without the keyword, unless it is a func or const
	names   []name
	above   string   // its doc comment, which may hold //go: lines or cgo's preamble
	uses    []string // every identifier in it
	calls   bool     // it is a variable whose initialiser calls something
}

// name is something that a decl declares. A method is Type.Method.
type name struct {
	key        string
	start, end int // in the text
	replaced   bool
}

func (d decl) liveNames() (keys []string) {
	for _, n := range d.names {
		if !n.replaced {
			keys = append(keys, n.key)
		}
	}
	return keys
}

// transient declarations belong to one cell alone.
func (d decl) transient() bool {
	return len(d.liveNames()) == 0 || d.keyword == token.FUNC && d.names[0].key == "main"
}

// isInit reports whether it is a function that runs before every cell.
func (d decl) isInit() bool {
	if d.keyword != token.FUNC || len(d.names) == 0 {
		return false
	}
	key := d.names[0].key
	return key == "init" || strings.HasPrefix(key, "init_") && !strings.Contains(key, ".")
}

// covers reports whether a position such as cell[2]:14 lies in the declaration.
func (d decl) covers(position string) bool {
	file, number, _ := strings.Cut(position, ":")
	line, _ := strconv.Atoi(number) // 0 is in none
	return file == d.at.Filename && line >= d.at.Line && line <= d.at.Line+strings.Count(d.text, "\n")
}

// source returns the declaration under a directive that gives it the position
// that it had in its cell.
func (d decl) source() string {
	text := []byte(d.text)
	for _, n := range d.names {
		// A const block or "var a, b = f()" stays whole for its other names. And
		// since only one init can be remembered, each init_x is an init too.
		as := "_"
		if d.isInit() {
			as = "init"
		} else if !n.replaced {
			continue
		}
		copy(text[n.start:n.end], as+strings.Repeat(" ", n.end-n.start))
	}
	keyword := ""
	if d.keyword != token.FUNC && d.keyword != token.CONST {
		keyword = d.keyword.String() + "\n"
	}
	if d.text == `"C"` { // nothing may come between it and its preamble
		return d.above + "import \"C\"\n"
	}
	return fmt.Sprintf("\n%s%s//line %v\n%s\n", d.above, keyword, d.at, text)
}

// forget returns decls without the names for which gone is true.
func forget(decls []decl, gone func(key string) bool) (kept []decl) {
	for _, d := range decls {
		d.names = slices.Clone(d.names)
		for i, n := range d.names {
			d.names[i].replaced = n.replaced || gone(n.key)
		}
		if !d.transient() {
			kept = append(kept, d)
		}
	}
	return kept
}

// merge lets a cell's declarations replace earlier ones of the same name.
func merge(earlier, own []decl) []decl {
	return append(forget(earlier, func(key string) bool {
		return slices.ContainsFunc(own, func(d decl) bool { return slices.Contains(d.liveNames(), key) })
	}), own...)
}

var packageClause = regexp.MustCompile(`\A(\s|//.*\n|(?s:/\*.*?\*/))*package\s+\w+`)

func parse(c source) (decls []decl, err error) {
	text := fmt.Sprintf("//line %s:1:1\n%s", c.name, c.code)
	if !packageClause.MatchString(c.code) {
		text = "package main\n" + text
	}
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", text, parser.SkipObjectResolution|parser.ParseComments)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		return nil, syntaxFailure(list)
	}
	var doc *ast.CommentGroup // of the declaration at hand
	add := func(keyword token.Token, node ast.Node, idents ...*ast.Ident) *decl {
		offset := func(p token.Pos) int { return files.PositionFor(p, false).Offset }
		start := offset(node.Pos())
		d := decl{keyword: keyword, at: files.Position(node.Pos()), text: text[start:offset(node.End())]}
		for _, comment := range cmp.Or(doc, &ast.CommentGroup{}).List {
			if !strings.HasPrefix(comment.Text, "//line ") && (keyword != token.IMPORT || d.text == `"C"`) {
				d.above += comment.Text + "\n"
			}
		}
		d.uses, d.calls = mentions(node)
		for _, id := range idents {
			if id.Name != "_" {
				d.names = append(d.names, name{key: id.Name, start: offset(id.Pos()) - start, end: offset(id.End()) - start})
			}
		}
		decls = append(decls, d)
		return &decls[len(decls)-1]
	}
	for _, node := range file.Decls {
		if f, ok := node.(*ast.FuncDecl); ok {
			doc = f.Doc
			if d := add(token.FUNC, f, f.Name); f.Recv != nil && len(d.names) > 0 {
				d.names[0].key = receiver(f.Recv) + "." + f.Name.Name
			}
			continue
		}
		group := node.(*ast.GenDecl)
		doc = group.Doc
		var constants []*ast.Ident
		for _, spec := range group.Specs {
			switch spec := spec.(type) {
			case *ast.ImportSpec:
				add(token.IMPORT, spec).names = []name{{key: importKey(spec)}}
			case *ast.TypeSpec:
				doc = cmp.Or(spec.Doc, group.Doc)
				add(token.TYPE, spec, spec.Name)
			case *ast.ValueSpec:
				if group.Tok == token.VAR {
					doc = cmp.Or(spec.Doc, group.Doc)
					add(token.VAR, spec, spec.Names...)
				}
				constants = append(constants, spec.Names...)
			}
		}
		if group.Tok == token.CONST { // whole, for the sake of iota
			add(token.CONST, group, constants...)
		}
	}
	return decls, nil
}

func mentions(node ast.Node) (identifiers []string, calls bool) {
	for n := range ast.Preorder(node) {
		switch n := n.(type) {
		case *ast.Ident:
			identifiers = append(identifiers, n.Name)
		case *ast.CallExpr:
			calls = true
		}
	}
	return identifiers, calls
}

// receiver returns the name of a method's type.
func receiver(list *ast.FieldList) string {
	for _, field := range list.List {
		for node := range ast.Preorder(field.Type) {
			if id, ok := node.(*ast.Ident); ok {
				return id.Name
			}
		}
	}
	return ""
}

var majorVersion = regexp.MustCompile(`[/.]v\d+$`)

// importKey returns the name that an import most likely declares.
func importKey(spec *ast.ImportSpec) string {
	importPath, _ := strconv.Unquote(spec.Path.Value)
	switch {
	case spec.Name == nil:
		return path.Base(majorVersion.ReplaceAllString(importPath, ""))
	case spec.Name.Name == "_" || spec.Name.Name == ".":
		return spec.Name.Name + importPath
	}
	return spec.Name.Name
}
