package logs

import (
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/data"
)

// draft is the rows of one tick, as they are in the spool.
type draft struct {
	tick int64
	raw  []byte
	// visits has the start in raw of each stretch of rows after the first. A
	// rollback comes back to a tick.
	visits []int
}

// rows ranges over the rows, with the visit of each.
func (d *draft) rows(yield func(visit int, r *row) bool) {
	var r row
	for at, visit := 0, 0; at < len(d.raw); {
		if visit < len(d.visits) && d.visits[visit] == at {
			visit++
		}
		if at += r.decode(d.raw[at:]); !yield(visit, &r) {
			return
		}
	}
}

// choice says which value counts where a tick gives one several times.
type choice uint8

const (
	lastValues choice = iota
	firstValues
	repeats // the first that differs from the first, at the ticks that repeat
)

// gatherer turns a draft into a frame, reusing its memory.
type gatherer struct {
	file     *file
	choice   choice
	checksum *column
	places   []int // by column: its place among the fields, or -1
	fields   []*column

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
	settled           map[[2]int]bool
}

// hasState reports whether a row says that its entity exists.
func (g *gatherer) hasState(r *row) bool {
	onlyChecksum := false
	for rest := r.cells; len(rest) > 0; {
		var i int
		if i, _, _, rest = nextCell(rest); g.places[i] >= 0 {
			return true
		}
		onlyChecksum = onlyChecksum || g.file.columns[i].hashes != nil
	}
	return !onlyChecksum && r.entity != data.World
}

func (g *gatherer) gather(d *draft) error {
	g.draft, g.frame, g.checksumLine = d, data.Frame{Tick: d.tick, Lines: g}, 0
	g.repeated, g.changed, g.crowded, g.settled, g.order = false, false, false, nil, g.order[:0]
	if len(g.fields) > 0 {
		for _, r := range d.rows {
			if g.hasState(r) {
				g.order = append(g.order, r.entity)
			}
		}
		if err := g.makeRoom(); err != nil {
			return err
		}
	}
	checksumSettled, next := false, 0
	for visit, r := range d.rows {
		slot := -1
		for rest := r.cells; len(rest) > 0; {
			i, t, value, after := nextCell(rest)
			rest = after
			if c := g.file.columns[i]; c == g.checksum {
				g.setChecksum(c.digest(t, value), r.line, &checksumSettled)
			} else if place := g.places[i]; place >= 0 {
				if slot < 0 {
					slot = g.slot(r.entity, next)
					next = slot + 1
				}
				g.set(place, slot, g.file.convert(c, t, value), visit)
			}
		}
		if slot >= 0 {
			if g.visitOf[slot] = int32(visit); g.firstVisit[slot] < 0 {
				g.firstVisit[slot] = int32(visit)
			}
		}
	}
	if len(g.order) > 0 {
		g.finish()
	}
	return nil
}

func (g *gatherer) setChecksum(sum data.Digest, line int64, settled *bool) {
	if old := g.frame.Checksum; old.IsSet() {
		differs := old != sum
		g.repeated, g.changed = true, g.changed || differs
		if g.choice == firstValues || g.choice == repeats && *settled {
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
	if int64(n)*int64(len(g.fields)) > maxTickCells {
		return fmt.Errorf("tick %d has %d entities of %d fields, past the limit of %d values", g.draft.tick, n, len(g.fields), maxTickCells)
	}
	for i, c := range g.fields {
		g.values[i] = filled(g.values[i], n, data.Absent(c.field.Type).Bits)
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

func (g *gatherer) set(place, slot int, bits uint64, visit int) {
	at := &g.values[place][slot]
	if *at == data.Absent(g.fields[place].field.Type).Bits {
		*at = bits
		return
	}
	if g.repeated = true; *at == bits {
		return
	}
	g.changed, g.crowded = true, g.crowded || g.visitOf[slot] == int32(visit)
	if g.choice == firstValues || g.settled[[2]int{place, slot}] {
		return
	}
	if *at = bits; g.choice == repeats {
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
		if c.field.Type == data.Float32 {
			g.narrow[i] = slices.Grow(g.narrow[i][:0], len(g.entities))[:len(g.entities)]
			for row, bits := range g.values[i] {
				g.narrow[i][row] = uint32(bits)
			}
			raw = data.NewColumn("", g.narrow[i]).Bytes()
		}
		g.columns = append(g.columns, data.RawColumn(c.field, raw))
	}
	g.frame.Entities, g.frame.Columns = g.entities, g.columns
	if g.repeated && len(g.draft.visits) > 0 {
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
	place := slices.IndexFunc(g.fields, func(c *column) bool { return c.field.Name == field })
	for _, r := range g.draft.rows {
		if r.entity == entity && place < 0 && g.hasState(r) {
			return r.line
		}
		for rest := r.cells; r.entity == entity && place >= 0 && len(rest) > 0; {
			i, t, value, after := nextCell(rest)
			if rest = after; g.places[i] != place || g.file.convert(g.fields[place], t, value) != g.values[place][g.slot(entity, 0)] {
				continue
			}
			if line = r.line; g.choice != lastValues {
				return line
			}
		}
	}
	return line
}
