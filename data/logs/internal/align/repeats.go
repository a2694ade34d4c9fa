package align

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/internal/numeral"
	"github.com/ulplab/ulplab/internal/words"
)

// version is one of the values that a tick gives for an entity's field, or for its checksum.
type version struct {
	row  int
	text string
}

// listRepeats finds the values that one visit gives twice. No rollback lies between them, so neither
// replaces the other: they may be of two events, or of two entities with one id. Where they differ
// they go into the column of repeats, and the frame lacks them. Otherwise they are only counted there.
func (g *gatherer) listRepeats() {
	d, versions := g.draft, map[subject][]version{}
	for k := range d.rows {
		r := &d.rows[k]
		for rest := d.cellsOf(r); len(rest) > 0; {
			i, tag, value, after := record.NextCell(rest)
			rest = after
			if i >= len(g.places) || g.places[i] < 0 && g.File.Columns[i] != g.checksum {
				continue
			}
			s := subject{entity: r.entity, column: i}
			if old := versions[s]; len(old) > 0 && d.rows[old[0].row].visit != r.visit {
				versions[s] = nil
			}
			versions[s] = append(versions[s], version{k, g.spell(g.File.Columns[i], tag, value)})
		}
	}
	spelled, equal := make([][]string, len(d.rows)), 0
	for s, list := range versions {
		if !slices.ContainsFunc(list, func(v version) bool { return v.text != list[0].text }) {
			equal += len(list) - 1
			continue
		}
		for _, v := range list {
			spelled[v.row] = append(spelled[v.row], v.text)
		}
		g.withdraw(s)
	}
	for k, parts := range spelled {
		if slices.Sort(parts); len(parts) > 0 {
			g.addLine(data.Repeats, &d.rows[k], []byte(strings.Join(parts, " ")))
		}
	}
	if equal > 0 && !g.File.IsFolder() { // there each rank may give what all of them share
		g.addLine(data.Repeats, &draftRow{entity: data.World}, []byte(words.Count(equal, "value")+" given again"))
	}
}

// withdraw takes a value out of the frame.
func (g *gatherer) withdraw(s subject) {
	if g.places[s.column] < 0 {
		g.frame.Checksum = data.Digest{}
		return
	}
	f, slot := &g.fields[g.places[s.column]], g.slot(s.entity, 0)
	f.bits[slot] = f.Absent
	if f.texts != nil {
		f.texts[slot] = ""
	}
}

// spell returns a cell as name=value, in the same way whatever its file's format.
func (g *gatherer) spell(c *record.Column, tag numeral.Tag, value []byte) string {
	switch {
	case c == g.checksum:
		return fmt.Sprint("checksum=0x", digest(c, tag, value))
	case c.Field.Type == data.Text, tag == numeral.TagNull:
		return c.Name + "=" + record.Squeezed([]byte(textOf(tag, value)))
	case c.Format.Hash, c.Format.Looks == data.Addresses:
		return fmt.Sprintf("%s=%#x", c.Name, convert(c, tag, value))
	case c.BitsGiven: // NaNs differ in their bits
		return c.Name + "=" + data.Value{Type: c.Field.Type, Bits: convert(c, tag, value)}.Hex()
	}
	return c.Name + "=" + data.Value{Type: c.Field.Type, Bits: convert(c, tag, value)}.String()
}
