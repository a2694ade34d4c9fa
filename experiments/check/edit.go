package check

import (
	"bytes"
	"go/ast"
	"go/token"
	"slices"
)

// insertion is text to put into a file. It adds no line, so that each keeps its number.
type insertion struct {
	at   token.Position
	drop int // bytes that it replaces
	text string
}

func (f sourceFile) place(p token.Pos) token.Position { return f.set.PositionFor(p, false) }

func (f sourceFile) around(e ast.Expr, before, after string) []insertion {
	return []insertion{{at: f.place(e.Pos()), text: before}, {at: f.place(e.End()), text: after}}
}

func (f sourceFile) edited(list []insertion) []byte {
	text := slices.Clone(f.text)
	slices.SortStableFunc(list, func(a, b insertion) int { return a.at.Offset - b.at.Offset })
	for _, e := range slices.Backward(list) {
		text = slices.Replace(text, e.at.Offset, e.at.Offset+e.drop, []byte(e.text)...)
	}
	return text
}

// linesOf counts from 1, and leaves out the space around the lines.
func linesOf(text []byte, first, last int) string {
	if lines := bytes.SplitAfterN(text, []byte("\n"), last+1); first >= 1 && last <= len(lines) {
		return string(bytes.TrimSpace(bytes.Join(lines[first-1:last], nil)))
	}
	return ""
}
