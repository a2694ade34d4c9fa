package align

import (
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/limits"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/data/logs/internal/settle"
	"github.com/ulplab/ulplab/data/logs/internal/spool"
	"github.com/ulplab/ulplab/internal/leftover"
)

// draft is the rows of one tick.
type draft struct {
	tick  int64
	cells []byte // of all its rows, as they are in the spool
	rows  []draftRow
	visit int32 // counts the times that the file came back to the tick, as a rollback does
}

type draftRow struct {
	entity, line int64
	end          int32 // of its cells
	visit        int32
}

const draftRowBytes = 24

func (d *draft) add(r *spool.Row) {
	d.cells = append(d.cells, r.Cells...)
	d.rows = append(d.rows, draftRow{r.Entity, r.Line, int32(len(d.cells)), d.visit})
}

func (d *draft) cellsOf(i int) []byte {
	if i == 0 {
		return d.cells[:d.rows[0].end]
	}
	return d.cells[d.rows[i-1].end:d.rows[i].end]
}

func (d *draft) size() int { return len(d.cells) + draftRowBytes*len(d.rows) }

// choice says which value counts where a tick gives one several times.
type choice uint8

const (
	lastValues choice = iota
	firstValues
	Repeats // the first that differs from the first, at the ticks that repeat
)

// gatherer turns a draft into a frame, reusing its memory.
type gatherer struct {
	File     *record.File
	choice   choice
	checksum *record.Column
	places   []int // by column: its place among the fields, or -1
	fields   []*record.Column

	draft        *draft
	frame        data.Frame
	checksumLine int64
	order        []int64 // the entity of each row with state, in the file's order
	entities     []int64
	values       [][]uint64
	narrow       [][]uint32
	columns      []data.Column
	visitOf      []int32 // by entity: the last visit that gave it
	firstVisit   []int32

	// What the last tick showed:
	repeated, changed bool // a value came again; and was another
	crowded           bool // within one visit
	sumChanged        bool // the checksum was such a value
	settled           map[[2]int]bool
	conflicts         []leftover.Remark
	lastCounts        bool // also within a visit
}

// hasState reports whether a row says that its entity exists.
func (g *gatherer) hasState(entity int64, cells []byte) bool {
	onlyChecksum := false
	for rest := cells; len(rest) > 0; {
		var i int
		i, _, _, rest = spool.NextCell(rest)
		if g.places[i] >= 0 {
			return true
		}
		onlyChecksum = onlyChecksum || g.File.Columns[i].Hashes != nil
	}
	return !onlyChecksum && entity != data.World
}

func (g *gatherer) gather(d *draft) error {
	g.draft, g.checksumLine, g.sumChanged = d, 0, false
	g.frame.Tick, g.frame.Checksum, g.frame.Entities, g.frame.Columns, g.frame.Extent = d.tick, data.Digest{}, nil, nil, data.Whole
	g.repeated, g.changed, g.crowded, g.settled, g.order = false, false, false, nil, g.order[:0]
	if len(g.fields) > 0 {
		for i, r := range d.rows {
			if g.hasState(r.entity, d.cellsOf(i)) {
				g.order = append(g.order, r.entity)
			}
		}
		if err := g.makeRoom(); err != nil {
			return err
		}
	}
	checksumSettled, next := false, 0
	for k := range d.rows {
		r, slot := &d.rows[k], -1
		for rest := d.cellsOf(k); len(rest) > 0; {
			i, t, value, after := spool.NextCell(rest)
			rest = after
			if c := g.File.Columns[i]; c == g.checksum {
				g.setChecksum(settle.Digest(c, t, value), r.line, &checksumSettled)
			} else if place := g.places[i]; place >= 0 {
				if slot < 0 {
					slot = g.slot(r.entity, next)
					next = slot + 1
				}
				if at, bits := &g.values[place][slot], settle.Convert(g.File, c, t, value); *at == c.Absent {
					*at = bits
				} else {
					g.setAgain(place, slot, bits, r.visit)
				}
			}
		}
		if slot >= 0 {
			g.visitOf[slot] = r.visit
			if g.firstVisit[slot] < 0 {
				g.firstVisit[slot] = r.visit
			}
		}
	}
	g.conflicts = g.conflicts[:0]
	if (g.crowded || g.sumChanged) && !g.lastCounts {
		g.findConflicts()
	}
	if len(g.order) > 0 {
		g.finish()
	}
	return nil
}

func (g *gatherer) setChecksum(sum data.Digest, line int64, settled *bool) {
	if old := g.frame.Checksum; old.IsSet() {
		differs := old != sum
		g.repeated, g.changed, g.sumChanged = true, g.changed || differs, g.sumChanged || differs
		if g.choice == firstValues || g.choice == Repeats && *settled {
			return
		}
		*settled = differs
	}
	g.frame.Checksum, g.checksumLine = sum, line
}

// makeRoom lists the entities, and gives each field an absent value for each.
func (g *gatherer) makeRoom() error {
	g.entities = append(g.entities[:0], g.order...)
	if !slices.IsSorted(g.entities) {
		slices.Sort(g.entities)
	}
	g.entities = slices.Compact(g.entities)
	n := len(g.entities)
	if int64(n)*int64(len(g.fields)) > limits.MaxTickCells {
		return fmt.Errorf("tick %d has %d entities of %d fields, past the limit of %d values", g.draft.tick, n, len(g.fields), limits.MaxTickCells)
	}
	for i, c := range g.fields {
		g.values[i] = filled(g.values[i], n, c.Absent)
	}
	g.visitOf, g.firstVisit = filled(g.visitOf, n, -1), filled(g.firstVisit, n, -1)
	return nil
}

func filled[T int32 | uint64](s []T, n int, v T) []T {
	s = slices.Grow(s[:0], n)[:n]
	for i := range s {
		s[i] = v
	}
	return s
}

// slot returns an entity's row in the frame, which is usually the guess.
func (g *gatherer) slot(entity int64, guess int) int {
	if guess < len(g.entities) && g.entities[guess] == entity {
		return guess
	}
	// Where entities are numbered without gaps, the distance from the last tells.
	if i := int64(len(g.entities)-1) - (g.entities[len(g.entities)-1] - entity); uint64(i) < uint64(len(g.entities)) && g.entities[i] == entity {
		return int(i)
	}
	i, _ := slices.BinarySearch(g.entities, entity)
	return i
}

func (g *gatherer) setAgain(place, slot int, bits uint64, visit int32) {
	at := &g.values[place][slot]
	g.repeated = true
	if *at == bits {
		return
	}
	g.changed, g.crowded = true, g.crowded || g.visitOf[slot] == visit
	if g.choice == firstValues || g.settled[[2]int{place, slot}] {
		return
	}
	*at = bits
	if g.choice == Repeats {
		if g.settled == nil {
			g.settled = map[[2]int]bool{}
		}
		g.settled[[2]int{place, slot}] = true
	}
}

func (g *gatherer) finish() {
	g.columns = g.columns[:0]
	for i, c := range g.fields {
		raw := data.NewColumn("", g.values[i]).Bytes()
		if c.Narrow {
			g.narrow[i] = slices.Grow(g.narrow[i][:0], len(g.entities))[:len(g.entities)]
			for row, bits := range g.values[i] {
				g.narrow[i][row] = uint32(bits)
			}
			raw = data.NewColumn("", g.narrow[i]).Bytes()
		}
		g.columns = append(g.columns, data.RawColumn(c.Field, raw))
	}
	g.frame.Entities, g.frame.Columns = g.entities, g.columns
	if g.repeated && g.draft.visit > 0 {
		g.dropMispredicted()
	}
}

// dropMispredicted removes the entities that only another simulation of the tick
// had. A visit that gives under half of them is a correction, not a simulation.
func (g *gatherer) dropMispredicted() {
	visits, counts := g.visitOf, slices.Max(g.visitOf)
	if g.choice == firstValues {
		visits, counts = g.firstVisit, g.firstVisit[g.slot(g.order[0], 0)]
	}
	var rows []int
	again := 0
	for row, visit := range visits {
		if visit == counts || g.entities[row] == data.World {
			rows = append(rows, row)
		}
		if g.visitOf[row] != g.firstVisit[row] {
			again++
		}
	}
	if len(rows) == len(visits) || 2*again < len(visits) {
		return
	}
	g.changed, g.frame.Entities = true, data.Values[int64](data.NewColumn("", g.entities).Pick(rows))
	for i, c := range g.columns {
		g.columns[i] = c.Pick(rows)
	}
}

// ChecksumLine implements [data.Locator].
func (g *gatherer) ChecksumLine() int64 { return g.checksumLine }

// Line implements [data.Locator].
func (g *gatherer) Line(entity int64, field string) (line int64) {
	place := slices.IndexFunc(g.fields, func(c *record.Column) bool { return c.Field.Name == field })
	for k, r := range g.draft.rows {
		if r.entity == entity && place < 0 && g.hasState(entity, g.draft.cellsOf(k)) {
			return r.line
		}
		for rest := g.draft.cellsOf(k); r.entity == entity && place >= 0 && len(rest) > 0; {
			i, t, value, after := spool.NextCell(rest)
			rest = after
			if g.places[i] != place || settle.Convert(g.File, g.fields[place], t, value) != g.values[place][g.slot(entity, 0)] {
				continue
			}
			line = r.line
			if g.choice != lastValues {
				return line
			}
		}
	}
	return line
}
