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

// weight says what a difference proves. docs/comparing.md has the rules.
type weight uint8

const (
	none     weight = iota
	doubtful        // it may tell of the machine, and not of the simulation
	suspect         // it is doubtful if its column stays far apart while another agrees to the end, and else certain
	certain
)

// pair is where two runs stand, by the differences that count.
type pair struct {
	*evidence
	strict bool // suspect differences count too

	now       agreement
	compared  bool
	partial   bool // some tick was only partly equal
	differed  bool
	healed    Tick // since when it has been fully equal
	lastEqual Tick // before it first differed
	// known is the last tick at which the runs were equal or their distance was measured. knownBefore leaves out the current tick.
	known, knownBefore Tick
}

func (p *pair) counts(w weight) bool { return w == certain || w == suspect && p.strict }

// roundedState returns the columns that were printed with too few digits, and whose differences count.
func (p *pair) roundedState() (names []string) {
	for i := range p.columns {
		c := &p.columns[i]
		isDoubtful := c.look() != "" && !c.isState() || c.suspected.OK && !p.strict
		if p.tolerance.isTooCoarse(c.formats[0], c.formats[1]) && !isDoubtful {
			names = append(names, c.name)
		}
	}
	return names
}

// follow takes in the tick that was just examined.
func (p *pair) follow(tick int64) {
	p.now = p.found
	if p.counts(p.worst) {
		p.now = unequal
	}
	if p.now == absent {
		return
	}
	p.compared, p.knownBefore = true, p.known
	if p.now != unequal {
		p.known = At(tick)
	}
	if p.now != equal {
		p.healed = Tick{}
	} else if !p.healed.OK {
		p.healed = At(tick)
	}
	p.partial = p.partial || p.now == partlyEqual
	p.differed = p.differed || p.now == unequal
	if !p.differed {
		p.lastEqual = At(tick)
	}
}

// evidence is all that is known of two runs, a before b.
type evidence struct {
	a, b      int
	feed      *feed
	logs      [2]*data.Log
	logged    bool // either is from a log
	bothLogs  bool // only then is anything in them doubtful: a trace holds nothing but state
	hashed    bool // as in [data.Log]
	byLine    bool // their ticks are the numbers of their lines
	sparse    bool // what only one has at a tick is no difference
	anyOrder  bool // the user has said that the order of lines does not count
	excerpted bool // one is an excerpt, as [data.Log] defines it
	apart     bool // they are of different rounds, or count in different ways, and are not compared
	readApart bool // one is ValuesOnly, and has other entities from the start: it may have been read in another way
	sameShape bool // they have the same fields in the same order, so hashes compare
	tolerance tolerance

	columns   []column
	unmatched [2][]string // the fields that only one has
	rounded   []string    // columns that were printed with too few digits
	entities  history     // of having any
	checksums checksumWatch
	lines     [len(data.LineColumns)]lineWatch
	doubts    doubtList

	firstMet Tick
	lastMet  [2]Tick // the last tick that both have, and the one before
	lacked   [2]Tick // the first that each run lacks, though the other has it and it has a later one
	skipped  [2]Tick // the first that each run skips, though the other has it
	// hollowSince is the tick from which the runs have given no finite value. hadSubstance says that they did before.
	hollowSince  Tick
	hadSubstance bool
	// mispredicted is the last tick before one that differs, but that a rollback left uncorrected.
	mispredicted Tick

	finding
	joined joined // scratch
}

// finding is what two runs show at the current tick.
type finding struct {
	tick      int64
	span      data.Span // of their frames
	found     agreement // leaving differences aside
	worst     weight    // of the differences
	tolerated bool      // some difference is within the tolerance
	hasValues bool      // the frames can be joined
	lone      [2]weight // of the entities that only a or only b has
	// line is the first difference in the lines for each weight that may count.
	line [certain + 1]*lineDifference
}

func (f *finding) weigh(w weight) { f.worst = max(f.worst, w) }

func newEvidence(a, b int, f *feed, tolerance tolerance) *evidence {
	infoA, infoB := &f.sources[a].info, &f.sources[b].info
	e := &evidence{a: a, b: b, feed: f, logs: [2]*data.Log{infoA.Log, infoB.Log}, tolerance: tolerance, sparse: infoA.Sparse || infoB.Sparse}
	e.anyOrder = slices.Contains(infoA.Ignored, data.Sequence.String()) || slices.Contains(infoB.Ignored, data.Sequence.String())
	e.excerpted = isExcerpt(infoA.Log) || isExcerpt(infoB.Log)
	e.logged, e.bothLogs = infoA.Log != nil || infoB.Log != nil, infoA.Log != nil && infoB.Log != nil
	e.hashed = e.bothLogs && infoA.Log.Hashed
	e.byLine = clockOf(infoA.Log).Counting == data.ByLine && !e.hashed
	e.apart = round(infoA.Log)*round(infoB.Log) != 0 && round(infoA.Log) != round(infoB.Log) || e.countsDifferently()
	e.sameShape = slices.Equal(infoA.Fields, infoB.Fields) && !e.logged
	e.matchColumns(infoA.Fields, infoB.Fields)
	for i, c := range data.LineColumns {
		e.lines[i] = lineWatch{column: c, isState: infoA.Log.Format(c.String()).State || infoB.Log.Format(c.String()).State}
	}
	return e
}

func isExcerpt(log *data.Log) bool { return log != nil && log.Excerpt }

func round(log *data.Log) int {
	if log == nil {
		return 0
	}
	return log.Round
}

// countsDifferently reports whether equal ticks of the runs stand for different things.
func (e *evidence) countsDifferently() bool {
	a, b := clockOf(e.logs[0]), clockOf(e.logs[1])
	return a.Counting != b.Counting || a.Decimals != b.Decimals
}

// examine weighs the runs' frames at a tick. Either may be nil.
func (e *evidence) examine(tick int64, a, b *data.Frame) {
	e.finding = finding{tick: tick}
	if e.apart || a == nil && b == nil {
		return
	}
	if a == nil || b == nil {
		e.examineLoneTick(a, b)
		return
	}
	e.span = data.Span{First: tick, Count: 1}
	if e.hashed {
		e.span = spanOf(b)
	}
	e.firstMet, e.lastMet = cmp.Or(e.firstMet, At(tick)), [2]Tick{At(tick), e.lastMet[0]}
	if e.bothLogs {
		e.seeSubstance(a)
	}
	hasSums := a.Checksum.IsSet() && b.Checksum.IsSet()
	sumsDiffer := hasSums && a.Checksum != b.Checksum
	e.examineValues(a, b, hasSums && !sumsDiffer)
	switch {
	case sumsDiffer && !e.tolerated: // only a difference in the values can excuse one in the checksums
		e.checksums.differed = true
		e.weigh(e.unlessPredicted(a, b, certain))
		e.found = equal
	case hasSums && !sumsDiffer:
		e.checksums.see(a)
		e.vouch()
	case !hasSums && a.Checksum != b.Checksum:
		e.examineLoneChecksum(a, b)
	}
	if !a.Text.IsEmpty() || !b.Text.IsEmpty() {
		e.examineLines(a, b)
	}
}

// vouch lets equal checksums stand in for the state that cannot be compared.
func (e *evidence) vouch() {
	checksumIsAll := len(e.columns)+len(e.unmatched[0])+len(e.unmatched[1]) == 0
	if e.found == equal || e.logged || checksumIsAll {
		e.found = equal
	} else {
		e.found = partlyEqual
	}
}

// examineLoneTick takes a tick that only one run has.
func (e *evidence) examineLoneTick(a, b *data.Frame) {
	side, run := 0, e.a
	if b == nil {
		side, run = 1, e.b
	}
	if s := &e.feed.sources[run]; s.head != nil || s.goesOn {
		e.lacked[side] = cmp.Or(e.lacked[side], At(e.tick))
	}
	if e.feed.sources[run].skips(e.tick) {
		e.skipped[side] = cmp.Or(e.skipped[side], At(e.tick))
	}
}

func (e *evidence) examineLoneChecksum(a, b *data.Frame) {
	having, lacking := 0, b
	if b.Checksum.IsSet() {
		having, lacking = 1, a
	}
	other := e.logs[1-having]
	if e.logs[having] == nil || e.sparse || lacking.Extent == data.Cut || repeatsAlone(a, b) {
		return
	}
	name := gapsName
	if other == nil || other.ChecksumBits == 0 {
		name = "checksum"
	}
	d := Difference{Entity: data.World, Field: "checksum", opaque: true, text: [2]string{a.Checksum.String(), b.Checksum.String()}}
	e.doubts.add(e.tick, name, OnlyOne, func() Difference {
		d.Places = Places{checksumPlace(e.logs[0], a), checksumPlace(e.logs[1], b)}
		return d
	})
}

// unlessPredicted returns a weight, or doubtful at a tick that a rollback left uncorrected.
func (e *evidence) unlessPredicted(a, b *data.Frame, w weight) weight {
	if w > doubtful && (a.Extent == data.Predicted || b.Extent == data.Predicted) {
		e.mispredicted = cmp.Or(e.mispredicted, e.lastMet[1])
		return doubtful
	}
	return w
}

// checksumWatch follows the ticks at which two runs have equal checksums.
type checksumWatch struct {
	first     data.Digest
	changed   bool
	differed  bool // at some other tick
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
