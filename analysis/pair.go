package analysis

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/ulplab/ulplab/data"
)

// agreement is how two runs stand at one tick.
type agreement int

const (
	absent      agreement = iota // one lacks the tick, or nothing is comparable
	equal                        // in all recorded state
	partlyEqual                  // in what could be compared, which is not all
	unequal
)

// pair follows two runs, a before b.
type pair struct {
	a, b      int
	sameShape bool     // the same fields in the same order, so hashes compare
	columns   [][2]int // the positions in a and b of each comparable field
	unmatched []string // the other fields

	now       agreement
	met       bool // they have a tick in common
	compared  bool
	partial   bool // some tick was only partly equal
	differed  bool
	healed    Tick // since when it has been fully equal
	lastEqual Tick // before it first differed
}

func newPair(a, b int, ofA, ofB []data.Field) *pair {
	p := &pair{a: a, b: b, sameShape: slices.Equal(ofA, ofB)}
	matched := map[string]bool{}
	for i, f := range ofA {
		j := slices.IndexFunc(ofB, func(g data.Field) bool { return g.Name == f.Name && g.Type.IsFloat() == f.Type.IsFloat() })
		if j >= 0 {
			p.columns, matched[f.Name] = append(p.columns, [2]int{i, j}), true
		}
	}
	for _, f := range slices.Concat(ofA, ofB) {
		if !matched[f.Name] && !slices.Contains(p.unmatched, f.Name) {
			p.unmatched = append(p.unmatched, f.Name)
		}
	}
	return p
}

// judge compares the runs' frames at a tick; either may be nil.
func (p *pair) judge(a, b *data.Frame) {
	p.met = p.met || a != nil && b != nil
	if p.now = p.agreement(a, b); p.now == absent {
		return
	}
	if p.compared, p.healed = true, cmp.Or(p.healed, At(a.Tick)); p.now != equal {
		p.healed = Tick{}
	}
	p.partial = p.partial || p.now == partlyEqual
	if p.differed = p.differed || p.now == unequal; !p.differed {
		p.lastEqual = At(a.Tick)
	}
}

func (p *pair) agreement(a, b *data.Frame) agreement {
	if a == nil || b == nil {
		return absent
	}
	checksums := a.Checksum.IsSet() && b.Checksum.IsSet()
	if checksums && a.Checksum != b.Checksum {
		return unequal
	}
	if a.HasState() && b.HasState() && len(p.columns) > 0 {
		return p.valueAgreement(a, b)
	}
	if p.sameShape {
		if ha, hb := a.Hashes(), b.Hashes(); ha.State.IsSet() && hb.State.IsSet() {
			if ha != hb {
				return unequal
			}
			return equal
		}
	}
	switch {
	case !checksums:
		return absent
	case len(p.columns) == 0 && len(p.unmatched) == 0:
		return equal // the checksum is all that either recorded
	}
	return partlyEqual
}

func (p *pair) valueAgreement(a, b *data.Frame) agreement {
	if !sameEntities(a, b) {
		return unequal
	}
	for _, at := range p.columns {
		if !sameColumn(a.Columns[at[0]], b.Columns[at[1]]) {
			return unequal
		}
	}
	if len(p.unmatched) > 0 {
		return partlyEqual
	}
	return equal
}

func sameEntities(a, b *data.Frame) bool {
	n := a.Len()
	if a.Entities != nil && b.Entities != nil {
		return slices.Equal(a.Entities, b.Entities)
	}
	// One counts from 0. Entities ascend strictly, so the ends settle it.
	return n == b.Len() && (n == 0 || a.Entity(0) == b.Entity(0) && a.Entity(n-1) == b.Entity(n-1))
}

func sameColumn(a, b data.Column) bool {
	if a.Type == b.Type {
		return bytes.Equal(a.Bytes(), b.Bytes())
	}
	for i := range a.Len() {
		if !sameValue(a.At(i), b.At(i)) {
			return false
		}
	}
	return true
}

// joined is the state of two runs at a tick, row for row.
type joined struct {
	a, b         data.Frame // the entities and fields that both have
	onlyA, onlyB []int64
}

func (p *pair) join(a, b *data.Frame) *joined {
	j := &joined{a: data.Frame{Tick: a.Tick, Entities: a.Entities}}
	for _, at := range p.columns {
		j.a.Columns, j.b.Columns = append(j.a.Columns, a.Columns[at[0]]), append(j.b.Columns, b.Columns[at[1]])
	}
	if sameEntities(a, b) {
		return j
	}
	var rowsA, rowsB []int
	j.a.Entities = []int64{}
	for ra, rb := 0, 0; ra < a.Len() || rb < b.Len(); {
		switch {
		case rb == b.Len() || ra < a.Len() && a.Entity(ra) < b.Entity(rb):
			j.onlyA, ra = append(j.onlyA, a.Entity(ra)), ra+1
		case ra == a.Len() || b.Entity(rb) < a.Entity(ra):
			j.onlyB, rb = append(j.onlyB, b.Entity(rb)), rb+1
		default:
			j.a.Entities = append(j.a.Entities, a.Entity(ra))
			rowsA, rowsB, ra, rb = append(rowsA, ra), append(rowsB, rb), ra+1, rb+1
		}
	}
	for i := range j.a.Columns {
		j.a.Columns[i], j.b.Columns[i] = j.a.Columns[i].Pick(rowsA), j.b.Columns[i].Pick(rowsB)
	}
	return j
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

func (r *roster) is(f *data.Frame) bool {
	return r.counted == f.Len() && slices.Equal(r.entities, f.Entities)
}
