package analysis

import (
	"cmp"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/lex"
)

// history is what two runs have shown of one column, or of one kind of line.
type history struct {
	rows      int64 // how often both gave it
	differing int64 // how often it differed then
	lone      bool  // at some tick only one gave it
	changed   bool  // while they agreed on it
	last      uint64
	suspected Tick // when it was far apart, if that was at its first row
}

// agree takes a row on which the runs agree, by a hash of it.
func (h *history) agree(hash uint64) {
	h.changed = h.changed || h.rows > h.differing && hash != h.last
	h.rows, h.last = h.rows+1, hash
}

// isWitness reports whether the runs agree on it to the end, though it changes.
func (h *history) isWitness() bool { return h.changed && h.differing == 0 }

// wasAlwaysGiven reports whether the runs have so far given it together, and
// often enough to show that they print it at the same ticks.
func (h *history) wasAlwaysGiven() bool { return !h.lone && h.rows >= 2 }

// column is a field that both runs have.
type column struct {
	name    string
	at      [2]int // among each run's fields
	formats [2]data.Format
	history
	ofEntities bool // some entity has it
	everAgreed bool // in a single value
	nanSince   Tick // both runs have had nothing but NaN in it since then

	// The weights of its differences at the current tick.
	differs, lacks weight
}

func (c *column) look() data.Look { return cmp.Or(c.formats[0].Looks, c.formats[1].Looks) }
func (c *column) isArray() bool   { return c.formats[0].Array || c.formats[1].Array }
func (c *column) isState() bool   { return c.formats[0].State || c.formats[1].State }

func (e *evidence) matchColumns(ofA, ofB []data.Field) {
	inB := map[string]int{}
	for j, f := range ofB {
		inB[f.Name] = j
	}
	matched := make([]bool, len(ofB))
	for i, f := range ofA {
		j, ok := inB[f.Name]
		if !ok || f.Type.IsFloat() != ofB[j].Type.IsFloat() || (f.Type == data.Text) != (ofB[j].Type == data.Text) {
			e.unmatched[0] = append(e.unmatched[0], f.Name)
			continue
		}
		c := column{name: f.Name, at: [2]int{i, j}, formats: [2]data.Format{e.logs[0].Format(f.Name), e.logs[1].Format(f.Name)}}
		e.columns, matched[j] = append(e.columns, c), true
		if e.tolerance.isTooCoarse(c.formats[0], c.formats[1]) {
			e.rounded = append(e.rounded, f.Name)
		}
	}
	for j, f := range ofB {
		if !matched[j] {
			e.unmatched[1] = append(e.unmatched[1], f.Name)
		}
	}
}

// examineValues weighs the state of two frames. sumsAgree means that they have equal checksums.
func (e *evidence) examineValues(a, b *data.Frame, sumsAgree bool) {
	switch {
	case a.HasState() && b.HasState() && len(e.columns) > 0, e.bothLogs && (a.HasState() || b.HasState()):
	case e.sameShape:
		e.examineHashes(a, b)
		return
	default:
		return
	}
	e.hasValues = true
	j := e.match(a, b)
	e.weighLoneEntities(j, a, b, sumsAgree)
	compared := false
	for i := range e.columns {
		compared = e.weighColumn(&e.columns[i], j, i, a, b, sumsAgree) || compared
	}
	e.hasValues = compared || e.worst >= suspect || !e.logged
	switch {
	case !e.hasValues:
	case len(e.unmatched[0])+len(e.unmatched[1])+len(e.rounded) > 0:
		e.found = partlyEqual
	default:
		e.found = equal
	}
}

func (e *evidence) examineHashes(a, b *data.Frame) {
	ofA, ofB := a.Hashes(), b.Hashes()
	if !ofA.State.IsSet() || !ofB.State.IsSet() {
		return
	}
	e.found = equal
	if ofA != ofB {
		e.weigh(certain)
	}
}

// weighLoneEntities weighs the entities that only one frame has.
func (e *evidence) weighLoneEntities(j *joined, a, b *data.Frame, sumsAgree bool) {
	frames := [2]*data.Frame{a, b}
	peopled := [2]bool{hasEntities(a), hasEntities(b)}
	for side, lone := range [2][]int64{j.onlyA, j.onlyB} {
		if len(lone) == 0 {
			continue
		}
		lacking, w, reason := frames[1-side], certain, Reason("")
		switch {
		case !e.logged:
		case lacking.Extent == data.Cut:
			w = none
		case lacking.Extent == data.MaybeCut:
			w, reason = doubtful, AtTheEnd
		case e.bothLogs && e.logs[1-side].ValuesOnly != e.logs[side].ValuesOnly && (e.firstMet.N == e.tick || e.readApart):
			w, reason, e.readApart = doubtful, OnlyOne, true
		case e.doubtClockEntities(side, lone, a, b):
			continue
		case !peopled[1-side] || lone[0] == data.World: // a log need not give its entities at every tick
			w, reason = e.weighGap(&e.entities, lacking, sumsAgree), OnlyOne
		}
		e.lone[side] = e.unlessPredicted(a, b, w)
		e.weigh(e.lone[side])
		if w == doubtful {
			e.doubts.add(e.tick, gapsName, reason, func() Difference {
				d := Difference{Entity: lone[0], Kind: KindMissing, OnlyIn: "ab"[side : side+1]}
				d.locate(e.logs, a, b)
				return d
			})
		}
	}
	if peopled[0] && peopled[1] {
		e.entities.rows++
	}
	e.entities.lone = e.entities.lone || peopled[0] != peopled[1]
}

// doubtClockEntities takes entities that only one log has as doubtful, and reports so, if all
// that it gives of them is in fields that look like clocks, as in "ping player 2 rtt=31".
func (e *evidence) doubtClockEntities(side int, lone []int64, a, b *data.Frame) bool {
	f := [2]*data.Frame{a, b}[side]
	var given []Difference
	for _, entity := range lone {
		row, _ := slices.BinarySearch(f.Entities, entity)
		before := len(given)
		for _, c := range f.Columns {
			switch {
			case !e.bothLogs, e.logs[side].Shapes != nil:
				return false
			case c.At(row) == data.Absent(c.Type):
			case !e.looksLikeClock(side, c.Name):
				return false
			default:
				given = append(given, Difference{Entity: entity, Field: c.Name, Kind: KindMissing, OnlyIn: "ab"[side : side+1]})
			}
		}
		if len(given) == before {
			return false
		}
	}
	for _, d := range given {
		e.doubts.add(e.tick, d.Field, OnlyOne, func() Difference {
			d.locate(e.logs, a, b)
			return d
		})
	}
	e.lone[side] = doubtful
	return true
}

func (e *evidence) looksLikeClock(side int, field string) bool {
	format := e.logs[side].Format(field)
	return format.Looks != "" && !format.State
}

// clockValues counts the values that a frame gives in fields that look like clocks.
func (e *evidence) clockValues(side int, f *data.Frame) (n int) {
	for _, c := range f.Columns {
		if !e.looksLikeClock(side, c.Name) {
			continue
		}
		for row := range c.Len() {
			if c.At(row) != data.Absent(c.Type) {
				n++
			}
		}
	}
	return n
}

// weighGap weighs something that one frame lacks. Two logs may print it at different
// ticks, so that is certain only where they have always printed it together.
func (e *evidence) weighGap(h *history, lacking *data.Frame, sumsAgree bool) weight {
	switch {
	case e.sparse, lacking.Extent == data.Cut:
		return none
	case h.wasAlwaysGiven() && !sumsAgree && lacking.Extent == data.Whole:
		return certain
	}
	return doubtful
}

// tally counts the rows of a column at one tick.
type tally struct {
	given     int    // by both runs
	differing int    // of those
	far       int    // of those
	lacking   [2]int // in each run
	// The first row that differs, and the first that a run lacks.
	firstDiffering, firstLacking int
	tolerated                    bool
}

// weighColumn weighs column i of a tick, and reports whether both frames give some of it.
func (e *evidence) weighColumn(c *column, j *joined, i int, a, b *data.Frame, sumsAgree bool) bool {
	x, y := j.a.Columns[i], j.b.Columns[i]
	c.differs, c.lacks = none, none
	if sameColumn(x, y) {
		return e.seeEqual(c, j, x)
	}
	if !e.logged && e.tolerance == exactly {
		c.differs = certain
		e.weigh(certain)
		return true
	}
	t := e.count(c, x, y)
	e.tolerated = e.tolerated || t.tolerated
	at := func(row int) func() Difference {
		return func() Difference {
			d := j.difference(i, row, e.logs)
			d.locate(e.logs, a, b)
			return d
		}
	}
	if t.lacking != [2]int{} {
		e.weighLacking(c, t, a, b, sumsAgree, at(t.firstLacking))
	}
	switch {
	case t.differing > 0:
		c.differs = e.unlessPredicted(a, b, e.weighDiffering(c, t, at(t.firstDiffering)))
		c.rows, c.differing = c.rows+1, c.differing+1
		c.everAgreed = c.everAgreed || t.differing < t.given
	case t.given > 0:
		e.seeEqual(c, j, x)
	}
	e.weigh(max(c.differs, c.lacks))
	return t.given > 0
}

// seeEqual takes a tick at which the runs agree on a column, and reports whether they give any of it.
func (e *evidence) seeEqual(c *column, j *joined, x data.Column) (given bool) {
	allNaN, absent, null := x.Type.IsFloat(), data.Absent(x.Type), data.Null(x.Type)
	for row := 0; row < x.Len() && (allNaN || !given); row++ {
		v := x.At(row)
		if e.logged && v == absent {
			continue
		}
		given, c.ofEntities = true, c.ofEntities || j.a.Entity(row) != data.World
		allNaN = allNaN && math.IsNaN(v.Float()) && v != null
	}
	if !given {
		return false
	}
	if allNaN {
		c.nanSince = cmp.Or(c.nanSince, At(e.tick))
	} else {
		c.nanSince = Tick{}
	}
	var hash uint64
	if e.logged && !c.changed {
		hash = xxh3.Hash(x.Bytes())
	}
	c.agree(hash)
	c.everAgreed = true
	return true
}

func (e *evidence) count(c *column, a, b data.Column) (t tally) {
	for row := range a.Len() {
		x, y := a.At(row), b.At(row)
		switch e.relate(c, x, y, e.tolerance) {
		case neitherGiven:
		case onlyInA, onlyInB:
			if t.lacking == [2]int{} {
				t.firstLacking = row
			}
			if x == data.Absent(x.Type) {
				t.lacking[0]++
			} else {
				t.lacking[1]++
			}
		case withinTolerance:
			t.given, t.tolerated = t.given+1, true
		case oneValue:
			t.given++
		case twoValues:
			if t.differing == 0 {
				t.firstDiffering = row
			}
			t.given, t.differing = t.given+1, t.differing+1
			if c.rows == 0 && !c.formats[0].Hash && (x.Type == data.Text || farApart(x.Float(), y.Float())) {
				t.far++
			}
		}
	}
	return t
}

// farApart reports whether two numbers differ by more than rounding, or a few steps of its growth, would make them.
func farApart(x, y float64) bool {
	const share = 1e-3
	return math.Abs(x-y) > share*max(math.Abs(x), math.Abs(y))
}

func (e *evidence) weighDiffering(c *column, t tally, first func() Difference) weight {
	switch look := c.look(); {
	case !e.bothLogs, c.isState():
		return certain
	case look != "":
		d := e.doubts.add(e.tick, c.name, reasonOfLook[look], first)
		d.column, d.stamped = c, e.hashed || lex.IsTimestamp(view(d.First.text[0]))
		return doubtful
	case c.isArray():
		return certain
	case c.rows == 0 && 2*t.far > t.given && !e.hashed:
		c.suspected = At(e.tick)
	case !c.suspected.OK:
		return certain
	}
	e.doubts.add(e.tick, c.name, FarApart, first).history = &c.history
	return suspect
}

// weighLacking weighs the values of a column that only one frame gives.
func (e *evidence) weighLacking(c *column, t tally, a, b *data.Frame, sumsAgree bool, first func() Difference) {
	if repeatsAlone(a, b) {
		return
	}
	for side, lacking := range [2]*data.Frame{a, b} {
		if t.lacking[side] > 0 {
			c.lacks = max(c.lacks, e.weighGap(&c.history, lacking, sumsAgree))
		}
	}
	c.lone = true
	if a.Text[data.Repeats] != b.Text[data.Repeats] {
		c.lacks = min(c.lacks, doubtful)
	}
	name := gapsName
	if c.formats[0].Loose || c.formats[1].Loose || c.look() != "" {
		name = c.name
		c.lacks = min(c.lacks, doubtful)
	}
	if c.isArray() { // a file or a record is missing
		c.lacks, name = min(c.lacks, doubtful), gapsName
	} else if c.lacks == doubtful && c.isState() {
		c.lacks = certain
	}
	if c.lacks == doubtful {
		e.doubts.add(e.tick, name, OnlyOne, first)
	}
	c.lacks = e.unlessPredicted(a, b, c.lacks)
}

// repeatsAlone reports whether only one frame has repeats. What it lacks may be among those, and
// that it has them is in doubt already.
func repeatsAlone(a, b *data.Frame) bool {
	return (a.Text[data.Repeats] == "") != (b.Text[data.Repeats] == "")
}
