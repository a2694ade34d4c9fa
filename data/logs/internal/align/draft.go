package align

import (
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/record"
)

// draft is the rows of one tick, in the file's order.
type draft struct {
	tick  int64
	cells []byte // of all its rows, as they are in the spool
	rows  []draftRow
	visit int32 // counts the times that the file came back to the tick, as a rollback does
}

type draftRow struct {
	entity, line int64
	start, end   int32 // of its cells
	visit        int32
}

const draftRowBytes = 32

func (d *draft) add(r *record.StoredRow) {
	start := len(d.cells)
	d.cells = append(d.cells, r.Cells...)
	d.rows = append(d.rows, draftRow{r.Entity, r.Line, int32(start), int32(len(d.cells)), d.visit})
}

func (d *draft) cellsOf(r *draftRow) []byte { return d.cells[r.start:r.end] }

func (d *draft) size() int { return len(d.cells) + draftRowBytes*len(d.rows) }

// choice says which simulation of a tick counts, where a file has several.
type choice uint8

const (
	lastValues choice = iota
	firstValues
	// Repeats takes the first that differs from the first, at the ticks that have several.
	Repeats
)

// subject is what a cell gives a value for. A line's rest is its own subject.
type subject struct {
	entity int64
	column int
	text   uint64
}

// eachValue yields the cells of a row, other than lines without a tick, with a hash of each.
func (d *draft) eachValue(r *draftRow, yield func(subject, uint64)) {
	for rest := d.cellsOf(r); len(rest) > 0; {
		column, _, value, after := record.NextCell(rest)
		s, hash := subject{entity: r.entity, column: column}, xxh3.HashSeed(value, uint64(r.entity)+uint64(column)<<48)
		if column == record.LineCell(data.RestOfLines) {
			s.text = hash
		}
		if column != record.LineCell(data.OtherLines) {
			yield(s, hash)
		}
		rest = after
	}
}

// splitVisits starts a new visit wherever a value comes again. In a sync test, a tick may follow itself.
func (d *draft) splitVisits() {
	given, visit, lastVisit := map[subject]bool{}, int32(0), int32(0)
	for i := range d.rows {
		r, comesAgain := &d.rows[i], false
		d.eachValue(r, func(s subject, _ uint64) { comesAgain = comesAgain || given[s] && s.text == 0 })
		if comesAgain || r.visit != lastVisit {
			visit++
			clear(given)
		}
		d.eachValue(r, func(s subject, _ uint64) { given[s] = true })
		lastVisit, r.visit = r.visit, visit
	}
	d.visit = visit
}

// revisit is what the visits to a tick showed.
type revisit struct {
	repeated bool // one gave a value again
	changed  bool // and the tick then stood otherwise
}

// keepChosen drops the rows of the simulations that do not count. A visit that gives at least half
// of the tick's values again simulates it anew. One that gives fewer only corrects those.
func (d *draft) keepChosen(c choice) (seen revisit) {
	var kept []draftRow
	values := map[subject]uint64{}
	sum := func() (sum uint64) {
		for _, hash := range values {
			sum += hash
		}
		return sum
	}
	for rest := d.rows; len(rest) > 0 && !(c == Repeats && seen.changed); {
		size := slices.IndexFunc(rest, func(r draftRow) bool { return r.visit != rest[0].visit })
		if size < 0 {
			size = len(rest)
		}
		visit, again, before := rest[:size], 0, sum()
		rest = rest[size:]
		for i := range visit {
			d.eachValue(&visit[i], func(s subject, _ uint64) {
				if _, ok := values[s]; ok {
					again++
				}
			})
		}
		seen.repeated = seen.repeated || again > 0
		if again > 0 && c == firstValues {
			continue
		}
		if again > 0 && 2*again >= len(values) {
			kept = kept[:0]
			clear(values)
		}
		for i := range visit {
			d.eachValue(&visit[i], func(s subject, hash uint64) { values[s] = hash })
		}
		kept, seen.changed = append(kept, visit...), seen.changed || again > 0 && sum() != before
	}
	d.rows = append(d.rows[:0], kept...)
	return seen
}
