package align

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/data/logs/internal/settle"
	"github.com/ulplab/ulplab/data/logs/internal/spool"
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
		column *record.Column
	}
	d, versions := g.draft, map[subject][]version{}
	for k, r := range d.rows {
		g.eachCell(k, func(c *record.Column, value data.Digest) {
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
		if place := g.places[s.column.Index]; place >= 0 {
			g.values[place][g.slot(s.entity, 0)] = s.column.Absent
		}
	}
	for k, r := range d.rows {
		if conflicting[k] {
			g.conflicts = append(g.conflicts, leftover.Remark{Class: leftover.Repeat, Entity: r.entity, Line: r.line, Text: g.spellRow(k)})
		}
	}
}

// eachCell yields the compared cells of a row of the draft. A field's bits come as a digest.
func (g *gatherer) eachCell(row int, yield func(*record.Column, data.Digest)) {
	for rest := g.draft.cellsOf(row); len(rest) > 0; {
		i, t, value, after := spool.NextCell(rest)
		rest = after
		switch c := g.File.Columns[i]; {
		case c == g.checksum:
			yield(c, settle.Digest(c, t, value))
		case g.places[i] >= 0:
			yield(c, data.NewDigest(settle.Convert(g.File, c, t, value)))
		}
	}
}

func (g *gatherer) spellRow(row int) string {
	var parts []string
	log := &data.Log{Labels: g.File.Labels}
	g.eachCell(row, func(c *record.Column, value data.Digest) {
		if c == g.checksum {
			parts = append(parts, fmt.Sprint("checksum=", value))
			return
		}
		log.Formats = map[string]data.Format{c.Name: c.Format}
		parts = append(parts, c.Name+"="+log.Spell(c.Name, data.Value{Type: c.Field.Type, Bits: value.Uint64()}))
	})
	slices.Sort(parts)
	return strings.Join(parts, " ")
}
