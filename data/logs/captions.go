package logs

import (
	"bytes"
	"slices"

	"github.com/ulplab/ulplab/data"
)

// captions reads further values that stand between the rows of a table with
// spaces, each right-aligned under its name, as GROMACS prints its energies.
type captions struct {
	above []byte    // the line before
	given []*column // since the table's last row
}

// take reports whether l is such a line of values, and adds them to the last row's tick.
func (c *captions) take(f *file, l *line, texts [][]byte) (bool, error) {
	above := c.above
	c.above = bytes.Clone(l.text)
	var names []string
	start := 0
	for _, text := range texts {
		var n number
		end := cap(l.text) - cap(text) + len(text)
		if !n.parseDecimal(text) || n.tag != tagFloat || end > len(above) || above[end-1] == ' ' || end < len(above) && above[end] != ' ' {
			return false, nil
		}
		name := bytes.TrimSpace(above[start:end])
		if n.parseDecimal(name) {
			return false, nil
		}
		names, start = append(names, string(name)), end
	}
	if f.rows == 0 || start != len(above) {
		return false, nil
	}
	r := &record{tick: f.order.tick, entity: data.World}
	for i, name := range names {
		column, err := f.column(name, meaning{})
		if err != nil {
			return true, lineError(l, err)
		}
		// A second block for one row is a summary, such as the run's averages.
		if !slices.Contains(c.given, column) {
			c.given, r.cells = append(c.given, column), append(r.cells, cell{column: column, text: texts[i]})
		}
	}
	return len(r.cells) > 0, f.add(l, r)
}
