// Package markdown renders what people write, in a report's notes and in a notebook's cells: GitHub's
// Markdown with TeX formulas. The formulas are typeset here, so a page needs no script and no font for them.
package markdown

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Renderer renders the texts of one page. A TeX command that one text defines holds in the later ones.
type Renderer struct{ engine goldmark.Markdown }

// WithHTML returns a renderer that passes on the HTML in a text.
func WithHTML() Renderer {
	return newRenderer(goldmark.WithRendererOptions(html.WithUnsafe()))
}

// WithoutHTML returns a renderer for which HTML is only text.
func WithoutHTML() Renderer {
	startsHTML := func(p util.PrioritizedValue) bool {
		return p.Value == parser.NewHTMLBlockParser() || p.Value == parser.NewRawHTMLParser()
	}
	return newRenderer(goldmark.WithParser(parser.NewParser(
		parser.WithBlockParsers(slices.DeleteFunc(parser.DefaultBlockParsers(), startsHTML)...),
		parser.WithInlineParsers(slices.DeleteFunc(parser.DefaultInlineParsers(), startsHTML)...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	)))
}

func newRenderer(option goldmark.Option) Renderer {
	const first = 1 // a priority
	return Renderer{goldmark.New(option, goldmark.WithExtensions(extension.GFM),
		goldmark.WithParserOptions(
			parser.WithBlockParsers(util.Prioritized(blockParser{}, first)),
			parser.WithInlineParsers(util.Prioritized(inlineParser{}, first))),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(&ownNodes{newTypesetter()}, first))),
	)}
}

// Document is a parsed text, whose nodes may be changed before it is rendered.
type Document struct {
	Root   ast.Node
	Source []byte
	engine goldmark.Markdown
}

// goldmark does not end a line at a lone carriage return, as CommonMark does.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Parse reads a text.
func (r Renderer) Parse(source string) Document {
	d := Document{Source: []byte(lineEnds.Replace(source)), engine: r.engine}
	// A bar within a formula must not end a cell of a table. The nodes have only offsets, so they still get it.
	masked := bytes.Clone(d.Source)
	for line := range bytes.Lines(masked) {
		for f := range formulasIn(line) {
			copy(line[f.from:f.to], bytes.ReplaceAll(line[f.from:f.to], []byte("|"), []byte("/")))
		}
	}
	d.Root = r.engine.Parser().Parse(text.NewReader(masked))
	return d
}

// HTML returns the document as a fragment of a page.
func (d Document) HTML() string {
	var out strings.Builder
	d.engine.Renderer().Render(&out, d.Source, d.Root) // a builder cannot fail
	return out.String()
}

// Nodes returns those of one kind, in the order of the text.
func Nodes[N ast.Node](d Document) (nodes []N) {
	ast.Walk(d.Root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		wanted, isWanted := node.(N)
		if isWanted && entering {
			nodes = append(nodes, wanted)
		}
		return ast.WalkContinue, nil
	})
	return nodes
}
