package logs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/leftover"
)

// version is one of the values that a tick gives for an entity's field, or for its checksum.
type version struct {
	row   int
	value data.Digest
}

// Repeats implements [leftover.Repeater].
func (g *gatherer) Repeats() []leftover.Remark { return g.conflicts }

// findConflicts looks for values that one visit gives twice, differently. No rollback
// lies between them, so neither supersedes the other: they may be of two entities with one
// id. Their rows are compared as text, in any order, and the frame lacks such a field.
func (g *gatherer) findConflicts() {
	type subject struct {
		entity int64
		column *column
	}
	d, versions := g.draft, map[subject][]version{}
	for k, r := range d.rows {
		g.eachCell(k, func(c *column, value data.Digest) {
			s := subject{r.entity, c}
			if old := versions[s]; len(old) > 0 && d.rows[old[0].row].visit != r.visit {
				versions[s] = nil
			}
			versions[s] = append(versions[s], version{k, value})
		})
	}
	conflicting := make([]bool, len(d.rows))
	for s, list := range versions {
		if !slices.ContainsFunc(list, func(v version) bool { return v.value != list[0].value }) {
			continue
		}
		for _, v := range list {
			conflicting[v.row] = true
		}
		if place := g.places[s.column.index]; place >= 0 {
			g.values[place][g.slot(s.entity, 0)] = s.column.absent
		}
	}
	for k, r := range d.rows {
		if conflicting[k] {
			g.conflicts = append(g.conflicts, leftover.Remark{Class: leftover.Repeat, Entity: r.entity, Line: r.line, Text: g.spellRow(k)})
		}
	}
}

// eachCell yields the compared cells of a row of the draft. A field's bits come as a digest.
func (g *gatherer) eachCell(row int, yield func(*column, data.Digest)) {
	for rest := g.draft.cellsOf(row); len(rest) > 0; {
		i, t, value, after := nextCell(rest)
		rest = after
		switch c := g.file.columns[i]; {
		case c == g.checksum:
			yield(c, c.digest(t, value))
		case g.places[i] >= 0:
			yield(c, data.NewDigest(g.file.convert(c, t, value)))
		}
	}
}

func (g *gatherer) spellRow(row int) string {
	var parts []string
	log := &data.Log{Labels: g.file.labels}
	g.eachCell(row, func(c *column, value data.Digest) {
		if c == g.checksum {
			parts = append(parts, fmt.Sprint("checksum=", value))
			return
		}
		log.Formats = map[string]data.Format{c.name: c.format}
		parts = append(parts, c.name+"="+log.Spell(c.name, data.Value{Type: c.field.Type, Bits: value.Uint64()}))
	})
	slices.Sort(parts)
	return strings.Join(parts, " ")
}
