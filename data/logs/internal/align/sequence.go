package align

import (
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/record"
)

// listSequence fills in [data.Sequence], if the tick's lines of no entity are not all in one column of text.
func (g *gatherer) listSequence() {
	b, first, isMixed := &g.lines[data.Sequence], -1, false
	for k := range g.draft.rows {
		if column, _ := g.entryOf(&g.draft.rows[k]); column >= 0 {
			isMixed = isMixed || first >= 0 && column != first
			first = max(first, column)
		}
	}
	for k := 0; isMixed && k < len(g.draft.rows); k++ {
		r := &g.draft.rows[k]
		switch column, text := g.entryOf(r); {
		case column >= len(g.places):
			b.begin(r.line)
			b.text = append(append(append(b.text, data.LineColumn(column-record.LineCell(0)).String()...), ':'), text...)
		case column >= 0:
			b.begin(r.line)
			b.text = append(b.text, g.File.Columns[column].Field.Name...)
		}
	}
}

// entryOf returns the first cell of a row of no entity that is a field or a line. Its column is -1 if there is none.
func (g *gatherer) entryOf(r *draftRow) (column int, text []byte) {
	for rest := g.draft.cellsOf(r); r.entity == data.World && len(rest) > 0; {
		column, _, text, rest = record.NextCell(rest)
		if column >= len(g.places) || g.places[column] >= 0 {
			return column, text
		}
	}
	return -1, nil
}
