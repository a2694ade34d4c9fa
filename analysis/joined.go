package analysis

import (
	"slices"

	"github.com/ulplab/ulplab/data"
)

// joined is the state of two runs at a tick, row for row.
type joined struct {
	a, b         data.Frame // the entities and fields that both have
	onlyA, onlyB []int64
	logs         [2]*data.Log
}

// join returns the state of two frames. Each difference that does not count, and any
// within the tolerance, is made equal in it.
func (p *pair) join(a, b *data.Frame, tolerance tolerance) *joined {
	j := p.match(a, b)
	if p.logged || tolerance != exactly {
		p.reconcile(j, tolerance)
	}
	return j
}

// match lines up the rows of two frames. The result is valid until the next call.
func (e *evidence) match(a, b *data.Frame) *joined {
	if e.bothLogs && (hasWorld(a) != hasWorld(b) || a.HasState() != b.HasState()) {
		a, b = withWorld(a, e.feed.sources[e.a].info.Fields), withWorld(b, e.feed.sources[e.b].info.Fields)
	}
	j := &e.joined
	*j = joined{a: data.Frame{Tick: a.Tick, Entities: a.Entities, Columns: j.a.Columns[:0]}, b: data.Frame{Columns: j.b.Columns[:0]}, logs: e.logs}
	for i := range e.columns {
		at := e.columns[i].at
		j.a.Columns, j.b.Columns = append(j.a.Columns, a.Columns[at[0]]), append(j.b.Columns, b.Columns[at[1]])
	}
	// The cells of arrays are no entities that come and go. Their number is a part of their layout, which is a field.
	if areArrays := e.bothLogs && e.logs[0].Shapes != nil && e.logs[1].Shapes != nil; areArrays && !hasWorld(a) {
		j.a.Entities = nil
	} else if !sameEntities(a, b) {
		j.pickCommon(a, b)
	}
	for i, x := range j.a.Columns {
		if y := j.b.Columns[i]; x.Len() != y.Len() {
			j.a.Columns[i], j.b.Columns[i] = x.Padded(y.Len()), y.Padded(x.Len())
		}
	}
	return j
}

// pickCommon keeps the rows of the entities that both frames have.
func (j *joined) pickCommon(a, b *data.Frame) {
	var rowsA, rowsB []int
	j.a.Entities = []int64{}
	for ra, rb, na, nb := 0, 0, a.Len(), b.Len(); ra < na || rb < nb; {
		switch {
		case rb == nb || ra < na && a.Entity(ra) < b.Entity(rb):
			j.onlyA, ra = append(j.onlyA, a.Entity(ra)), ra+1
		case ra == na || b.Entity(rb) < a.Entity(ra):
			j.onlyB, rb = append(j.onlyB, b.Entity(rb)), rb+1
		default:
			j.a.Entities = append(j.a.Entities, a.Entity(ra))
			rowsA, rowsB, ra, rb = append(rowsA, ra), append(rowsB, rb), ra+1, rb+1
		}
	}
	for i := range j.a.Columns {
		j.a.Columns[i], j.b.Columns[i] = pickGiven(j.a.Columns[i], rowsA), pickGiven(j.b.Columns[i], rowsB)
	}
}

// pickGiven picks ascending rows of a column, as far as it goes.
func pickGiven(c data.Column, rows []int) data.Column {
	given, _ := slices.BinarySearch(rows, c.Len())
	return c.Pick(rows[:given])
}

// column returns the position of a field, or -1.
func (j *joined) column(name string) int {
	return slices.IndexFunc(j.a.Columns, func(c data.Column) bool { return c.Name == name })
}

// roster remembers which entities a frame had.
type roster struct {
	known    bool
	counted  int     // 0 to counted-1, if entities is empty
	entities []int64 // ascending
}

func (r *roster) set(f *data.Frame) {
	r.known, r.counted, r.entities = f.HasState(), f.Len(), append(r.entities[:0], f.Entities...)
}

func (r *roster) row(entity int64) (int, bool) {
	if len(r.entities) > 0 {
		return slices.BinarySearch(r.entities, entity)
	}
	return int(entity), 0 <= entity && entity < int64(r.counted)
}

func (r *roster) entity(row int) int64 {
	if len(r.entities) > 0 {
		return r.entities[row]
	}
	return int64(row)
}

func (r *roster) is(f *data.Frame) bool {
	return r.counted == f.Len() && slices.Equal(r.entities, f.Entities)
}
