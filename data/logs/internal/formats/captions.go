package formats

import (
	"bytes"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/internal/numeral"
)

// captions reads further values that stand between the rows of a table with
// spaces, each right-aligned under its name, as GROMACS prints its energies.
type captions struct {
	above []byte // the line before
}

// take reports whether l is such a line of values, and adds them to the last row's tick.
func (c *captions) take(f *record.File, l *lineio.Line, texts [][]byte) (bool, error) {
	above := c.above
	c.above = bytes.Clone(l.Text)
	var names []string
	start := 0
	for _, text := range texts {
		var n numeral.Number
		end := start + bytes.Index(l.Text[start:], text) + len(text)
		if !n.ParseDecimal(text) || n.Tag != numeral.TagFloat || end > len(above) || above[end-1] == ' ' || end < len(above) && above[end] != ' ' {
			return false, nil
		}
		name := bytes.TrimSpace(above[start:end])
		if n.ParseDecimal(name) {
			return false, nil
		}
		names, start = append(names, string(name)), end
	}
	if !f.HasRows() || start != len(above) {
		return false, nil
	}
	r := &record.Row{Tick: f.Order.Tick, Entity: data.World}
	for i, name := range names {
		column, err := f.Column(name, record.Meaning{})
		if err != nil {
			return true, record.LineError(l, err)
		}
		r.Cells = append(r.Cells, record.Cell{Column: column, Text: texts[i]})
	}
	return len(r.Cells) > 0, f.Add(l, r)
}
