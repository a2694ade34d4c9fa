package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// Formula is TeX within a text. Markdown's rules do not apply inside it.
type Formula struct {
	ast.BaseInline
	TeX     *text.Segments // without its delimiters, unless those are an environment
	display bool           // it stands on a line of its own
}

var kindFormula = ast.NewNodeKind("Formula")

// Kind implements [ast.Node].
func (*Formula) Kind() ast.NodeKind { return kindFormula }

// Dump implements [ast.Node].
func (f *Formula) Dump(source []byte, level int) { ast.DumpHelper(f, source, level, nil, nil) }

// inlineParser finds the formulas of a paragraph.
type inlineParser struct{}

func (inlineParser) Trigger() []byte { return []byte(`$\`) }

func (inlineParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, _ := block.PeekLine()
	d, ok := delimitersAt(line, block.PrecendingCharacter() == '\n')
	if !ok {
		return nil
	}
	f, from, start := &Formula{TeX: text.NewSegments(), display: d.display}, len(d.open), len(d.open)
	if d.arePart {
		start = 0
	}
	for room := maxFormulaBytes; room > 0; from, start = 0, 0 {
		line, segment := block.PeekLine()
		at, ends := d.end(line[:min(len(line), room)], from)
		switch {
		case line == nil || at >= 0 && !ends:
			return nil // and goldmark goes back
		case at >= 0:
			block.Advance(at + len(d.close))
			if d.arePart {
				at += len(d.close)
			}
			f.TeX.Append(text.NewSegment(segment.Start+start, segment.Start+at))
			return f
		}
		f.TeX.Append(text.NewSegment(segment.Start+start, segment.Stop))
		block.AdvanceLine()
		room -= len(line)
	}
	return nil
}

// blockParser makes one paragraph of a formula that takes several lines, so that
// a line of it which starts with + or is only = does not become a list or a heading.
type blockParser struct{}

// formulaLines is that paragraph.
type formulaLines struct {
	ast.Paragraph
	left int // lines to come
}

func (blockParser) Trigger() []byte { return []byte(`$\`) }

func (blockParser) Open(_ ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	indent := max(pc.BlockOffset(), 0)
	d, ok := delimitersAt(line[indent:], true)
	if !ok || !d.display || isWithinFormula(pc, reader.Source()) {
		return nil, parser.NoChildren
	}
	count := d.linesAfter(reader.Source()[segment.Start-segment.Padding+indent:])
	if count == 0 {
		return nil, parser.NoChildren
	}
	lines := &formulaLines{left: count}
	lines.add(reader)
	return lines, parser.NoChildren
}

// isWithinFormula reports whether a paragraph is open in which a $$ has not been closed.
func isWithinFormula(pc parser.Context, source []byte) bool {
	const mostLines = 100
	paragraph, isOpen := pc.LastOpenedBlock().Node.(*ast.Paragraph)
	return isOpen && paragraph.Lines().Len() <= mostLines && bytes.Count(paragraph.Lines().Value(source), []byte("$$"))%2 == 1
}

// linesAfter counts the lines after its first that a formula takes. It returns 0 for one that has not ended by the next blank line.
func (d delimiters) linesAfter(source []byte) (count int) {
	from := len(d.open)
	for line := range bytes.Lines(source[:min(len(source), maxFormulaBytes)]) {
		at, ends := d.end(line, from)
		switch {
		case ends:
			return count
		case at >= 0 || len(bytes.TrimSpace(line)) == 0:
			return 0
		}
		count, from = count+1, 0
	}
	return 0
}

func (f *formulaLines) add(reader text.Reader) {
	_, segment := reader.PeekLine()
	f.Lines().Append(segment.TrimLeftSpace(reader.Source()))
	reader.AdvanceToEOL()
}

func (blockParser) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	lines := node.(*formulaLines)
	if lines.left == 0 {
		return parser.Close
	}
	lines.left--
	lines.add(reader)
	return parser.Continue | parser.NoChildren
}

func (blockParser) Close(node ast.Node, reader text.Reader, _ parser.Context) {
	lines := node.Lines()
	last := lines.At(lines.Len() - 1)
	lines.Set(lines.Len()-1, last.TrimRightSpace(reader.Source()))
}

func (blockParser) CanInterruptParagraph() bool { return true }
func (blockParser) CanAcceptIndentedLine() bool { return false }
