package gosource

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
)

// withImports adds some imports to a file, and removes those that fixes can make unused. It edits
// the text, since printing the syntax would format all of the file.
func withImports(text []byte, paths []string) ([]byte, error) {
	for _, importPath := range paths {
		parsed, err := parse(text)
		if err != nil {
			return nil, err
		}
		text = parsed.adding(importPath)
	}
	for _, importPath := range []string{"math", "maps"} {
		parsed, err := parse(text)
		if err != nil {
			return nil, err
		}
		text = parsed.dropping(importPath)
	}
	return text, nil
}

type parsed struct {
	text   []byte
	syntax *ast.File
}

func parse(text []byte) (parsed, error) {
	syntax, err := parser.ParseFile(token.NewFileSet(), "", text, parser.ParseComments)
	return parsed{text, syntax}, err
}

func (p parsed) offset(at token.Pos) int { return int(at - p.syntax.FileStart) }

func (p parsed) splice(from, to int, text string) []byte {
	return slices.Concat(p.text[:from], []byte(strings.ReplaceAll(text, "\n", newline(p.text))), p.text[to:])
}

func (p parsed) declarations() (list []*ast.GenDecl) {
	for _, d := range p.syntax.Decls {
		general, isGeneral := d.(*ast.GenDecl)
		if isGeneral && general.Tok == token.IMPORT && len(general.Specs) > 0 && pathOf(general.Specs[0]) != "C" {
			list = append(list, general)
		}
	}
	return list
}

func pathOf(spec ast.Spec) string {
	importPath, _ := strconv.Unquote(spec.(*ast.ImportSpec).Path.Value) // the parser has checked it
	return importPath
}

func isStandard(importPath string) bool {
	first, _, _ := strings.Cut(importPath, "/")
	return !strings.Contains(first, ".")
}

func (p parsed) afterComment(at token.Pos) int { return afterComment(p.text, p.offset(at)) }

// afterComment returns the end of the line if only space or a comment follows an offset there, and
// otherwise the offset.
func afterComment(text []byte, offset int) int {
	rest, _, _ := bytes.Cut(text[offset:], []byte("\n"))
	rest = bytes.TrimSuffix(rest, []byte("\r"))
	trimmed := bytes.TrimSpace(rest)
	if len(trimmed) == 0 || bytes.HasPrefix(trimmed, []byte("//")) {
		return offset + len(rest)
	}
	return offset
}

func (p parsed) adding(importPath string) []byte {
	isIt := func(s *ast.ImportSpec) bool {
		return pathOf(s) == importPath && (s.Name == nil || s.Name.Name == path.Base(importPath))
	}
	if slices.ContainsFunc(p.syntax.Imports, isIt) {
		return p.text
	}
	quoted, declarations := strconv.Quote(importPath), p.declarations()
	if len(declarations) == 0 {
		at := p.afterComment(p.syntax.Name.End())
		return p.splice(at, at, "\n\nimport "+quoted)
	}
	d := declarations[0]
	if !d.Lparen.IsValid() {
		from, to := p.offset(d.Specs[0].Pos()), p.afterComment(d.End())
		grouped, _ := parse(p.splice(from, to, "(\n\t"+string(p.text[from:to])+"\n)")) // it is as sound as before
		return grouped.adding(importPath)
	}
	// The standard library's go first, and others after an empty line.
	for _, spec := range slices.Backward(d.Specs) {
		if isStandard(pathOf(spec)) == isStandard(importPath) {
			at := p.afterComment(spec.End())
			return p.splice(at, at, "\n\t"+quoted)
		}
	}
	if isStandard(importPath) {
		at := p.offset(d.Lparen + 1)
		return p.splice(at, at, "\n\t"+quoted+"\n")
	}
	at := p.afterComment(d.Specs[len(d.Specs)-1].End())
	return p.splice(at, at, "\n\n\t"+quoted)
}

func (p parsed) dropping(importPath string) []byte {
	if astutil.UsesImport(p.syntax, importPath) {
		return p.text
	}
	for _, d := range p.declarations() {
		i := slices.IndexFunc(d.Specs, func(s ast.Spec) bool { return pathOf(s) == importPath })
		if i < 0 {
			continue
		}
		var gone ast.Node = d.Specs[i]
		if len(d.Specs) == 1 {
			gone = d
		}
		before := bytes.TrimRight(p.text[:p.offset(gone.Pos())], " \t;")
		before = bytes.TrimSuffix(before, []byte(newline(p.text)))
		return p.splice(len(before), p.afterComment(gone.End()), "")
	}
	return p.text
}
