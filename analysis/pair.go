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
	logs      [2]*data.Log
	logged    bool     // either is from a log
	rounded   []string // comparable fields that were printed with too few digits
	tolerance float64
	apart     bool // they are of different rounds, and not to be compared
	text      textWatch

	now       agreement
	met       bool // they have a tick in common
	compared  bool
	partial   bool // some tick was only partly equal
	differed  bool
	healed    Tick  // since when it has been fully equal
	lastEqual Tick  // before it first differed
	tolerated bool  // now is equal only within the tolerance
	gap       Tick  // the first at which a log lacked values that the other run had
	holes     bool  // it lacked single values of entities that it gave
	loneSums  int64 // ticks at which only one has a checksum
	checksums checksumWatch
}

func newPair(a, b int, infoA, infoB data.Info, tolerance float64) *pair {
	ofA, ofB := infoA.Fields, infoB.Fields
	p := &pair{a: a, b: b, logs: [2]*data.Log{infoA.Log, infoB.Log}, tolerance: tolerance}
	p.logged = infoA.Log != nil || infoB.Log != nil
	p.apart = round(infoA.Log)*round(infoB.Log) != 0 && round(infoA.Log) != round(infoB.Log)
	p.sameShape = slices.Equal(ofA, ofB) && !p.logged
	matched := map[string]bool{}
	for i, f := range ofA {
		j := slices.IndexFunc(ofB, func(g data.Field) bool { return g.Name == f.Name && g.Type.IsFloat() == f.Type.IsFloat() })
		inA, inB := infoA.Log.Format(f.Name), infoB.Log.Format(f.Name)
		if j < 0 || inA.Text != inB.Text {
			continue
		}
		p.columns, matched[f.Name] = append(p.columns, [2]int{i, j}), true
		if max(inA.Step, inB.Step) > tolerance {
			p.rounded = append(p.rounded, f.Name)
		}
	}
	for _, f := range slices.Concat(ofA, ofB) {
		if !matched[f.Name] && !slices.Contains(p.unmatched, f.Name) {
			p.unmatched = append(p.unmatched, f.Name)
		}
	}
	return p
}

func round(log *data.Log) int {
	if log == nil {
		return 0
	}
	return log.Round
}

// judge compares the runs' frames at a tick; either may be nil.
func (p *pair) judge(tick int64, a, b *data.Frame) {
	if p.apart {
		return
	}
	p.met = p.met || a != nil && b != nil
	p.now = p.agreement(a, b)
	if p.logged {
		p.text.see(tick, a, b)
	}
	if p.text.differs {
		p.now, p.tolerated = unequal, false
	}
	if p.now == absent {
		return
	}
	p.compared, p.healed = true, cmp.Or(p.healed, At(a.Tick))
	if p.now != equal {
		p.healed = Tick{}
	}
	p.partial = p.partial || p.now == partlyEqual
	p.differed = p.differed || p.now == unequal
	if !p.differed {
		p.lastEqual = At(a.Tick)
	}
}

func (p *pair) agreement(a, b *data.Frame) agreement {
	p.tolerated = false
	if a == nil || b == nil {
		return absent
	}
	checksums := a.Checksum.IsSet() && b.Checksum.IsSet()
	if a.Checksum.IsSet() != b.Checksum.IsSet() {
		p.loneSums++
	}
	values := p.haveValues(a, b)
	if checksums && a.Checksum != b.Checksum {
		if !values || p.tolerance == 0 {
			return unequal
		}
		// Only a difference in the values can excuse one in the checksums.
		if now := p.valueAgreement(a, b); p.tolerated {
			return now
		}
		return unequal
	}
	now := absent
	if values {
		now = p.valueAgreement(a, b)
	} else if p.sameShape {
		if ha, hb := a.Hashes(), b.Hashes(); ha.State.IsSet() && hb.State.IsSet() {
			now = equal
			if ha != hb {
				now = unequal
			}
		}
	}
	if !checksums || now == unequal {
		return now
	}
	p.checksums.see(a)
	switch {
	case now == equal, len(p.columns) == 0 && len(p.unmatched) == 0: // or the checksum is all that either recorded
		return equal
	case p.logged: // its checksum stands in for the state that cannot be compared
		if a.HasState() != b.HasState() && len(p.columns) > 0 {
			p.gap = cmp.Or(p.gap, At(a.Tick))
		}
		return equal
	}
	return partlyEqual
}

func (p *pair) haveValues(a, b *data.Frame) bool {
	return a.HasState() && b.HasState() && len(p.columns) > 0
}

func (p *pair) valueAgreement(a, b *data.Frame) agreement {
	whole := len(p.unmatched) == 0 && len(p.rounded) == 0
	differ := func(at [2]int) bool { return !sameColumn(a.Columns[at[0]], b.Columns[at[1]]) }
	if !sameEntities(a, b) || slices.ContainsFunc(p.columns, differ) {
		if !p.logged && p.tolerance == 0 {
			return unequal
		}
		j := p.join(a, b, 0)
		if !j.equal() {
			if p.tolerance == 0 || !p.join(a, b, p.tolerance).equal() {
				return unequal
			}
			p.tolerated = true
		}
		if j.gaps && a.Extent != data.Cut && b.Extent != data.Cut {
			p.gap, whole = cmp.Or(p.gap, At(a.Tick)), false
			p.holes = p.holes || j.holes
		}
	}
	if !whole {
		return partlyEqual
	}
	return equal
}

// checksumWatch follows the ticks at which two runs have equal checksums.
type checksumWatch struct {
	first     data.Digest
	changed   bool
	count     int64
	last, gap int64 // the latest such tick, and the longest wait for one
}

func (w *checksumWatch) see(f *data.Frame) {
	w.count++
	if w.count == 1 {
		w.first, w.last = f.Checksum, f.Tick
	}
	w.changed, w.gap, w.last = w.changed || f.Checksum != w.first, max(w.gap, f.Tick-w.last), f.Tick
}

// vouches reports whether live checksums cover the runs up to the given tick.
func (w *checksumWatch) vouches(tick int64) bool { return w.changed && tick-w.last < w.gap }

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
