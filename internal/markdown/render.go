package markdown

import (
	"html"
	"regexp"

	"github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"

	"github.com/ulplab/ulplab/internal/widget"
)

// ownNodes renders the nodes that goldmark lacks, or would render otherwise.
type ownNodes struct{ typesetter *typesetter }

func (o *ownNodes) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(kindFormula, o.formula)
	r.Register(ast.KindHTMLBlock, o.htmlBlock)
	r.Register(tables.KindTable, table)
}

func (o *ownNodes) formula(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if f := node.(*Formula); entering {
		w.WriteString(o.typesetter.html(string(f.TeX.Value(source)), f.display))
	}
	return ast.WalkContinue, nil
}

// notText matches the tags of some HTML, and the elements in which nothing is a formula.
var notText = regexp.MustCompile(`(?is)<!--.*?-->|<(?:pre|code|script|style|textarea)\b.*?</(?:pre|code|script|style|textarea)>|</?[a-z][^>]*>`)

// htmlBlock passes HTML on, with the formulas in its text typeset, as Jupyter does.
func (o *ownNodes) htmlBlock(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	block := node.(*ast.HTMLBlock)
	markup, done := block.Lines().Value(source), 0
	if block.HasClosure() {
		markup = append(markup, block.ClosureLine.Value(source)...)
	}
	start := 0
	for _, tag := range append(notText.FindAllIndex(markup, -1), []int{len(markup), len(markup)}) {
		for f := range formulasIn(markup[start:tag[0]]) {
			w.Write(markup[done : start+f.from])
			w.WriteString(o.typesetter.html(html.UnescapeString(f.tex), f.display))
			done = start + f.to
		}
		start = tag[1]
	}
	w.Write(markup[done:])
	return ast.WalkContinue, nil
}

// table puts one into the box that lets it scroll.
func table(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		w.WriteString("</table></div>\n")
		return ast.WalkContinue, nil
	}
	var rows [][]string
	for row := node.FirstChild(); row != nil; row = row.NextSibling() {
		var cells []string
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			cells = append(cells, string(cell.Lines().Value(source)))
		}
		rows = append(rows, cells)
	}
	w.WriteString(`<div class="ulplab-table" tabindex="0"><table style="` + widget.PrintStyle(rows) + `">` + "\n")
	return ast.WalkContinue, nil
}
