package analysis

import (
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/words"
)

// Only floats can be held against an envelope. This file finds all else in which the judged run differs.

// gapWatch is what an envelopeMeter remembers of that.
type gapWatch struct {
	seen map[string]bool // the subjects that have a gap
	// hashMoved has the checksums in which a rounded run has differed.
	hashMoved map[string]bool
	// unvouched is the first tick since the last floats at which the judged run's checksum differs.
	unvouched Tick
	excused   bool // some difference in a checksum was
}

// addGap keeps the first gap of each subject.
func (m *envelopeMeter) addGap(subject string, g Gap) {
	if m.gaps.seen == nil {
		m.gaps.seen = map[string]bool{}
	}
	if !m.gaps.seen[subject] {
		m.gaps.seen[subject], m.envelope.Gaps = true, append(m.envelope.Gaps, g)
	}
}

func (m *envelopeMeter) watchGaps(tick int64) {
	if m.judged == nil {
		return
	}
	p, at := m.judged, m.Clock.Name(tick)
	a, b := m.frames[0], m.frames[p.b]
	switch hasRounded := slices.ContainsFunc(m.rounded, func(r *pair) bool { return m.frames[r.b] != nil }); {
	case a == nil && b == nil:
	case a == nil || b == nil:
		if !p.sparse || !m.sources[0].skips(tick) && !m.sources[p.b].skips(tick) {
			m.addGap("ticks", Gap{From: At(tick), Text: fmt.Sprintf("Only one of A and B has %s.", at)})
		}
	case !hasRounded:
		m.addGap("ticks", Gap{From: At(tick), Text: fmt.Sprintf("No rounded run has %s.", at)})
	default:
		m.watchHashes(tick)
		for _, name := range m.unshown(p) {
			text := fmt.Sprintf("At %s, B differs in %s, as no rounded run does.", at, name)
			m.addGap(name, Gap{From: At(tick), Text: text, Ignore: ignorable(name)})
		}
	}
}

// These stand among the names of columns, for what --ignore cannot name.
const (
	entitiesName = "which entities there are"
	givenName    = "which values are given"
)

func ignorable(name string) []string {
	if name == entitiesName || name == givenName {
		return nil
	}
	return []string{name}
}

// unshown names what differs in a pair at this tick and has no distance, unless a rounded run has the same as the pair's second.
func (m *envelopeMeter) unshown(p *pair) (names []string) {
	b := m.frames[p.b]
	isShown := func(same func(*data.Frame) bool) bool {
		return slices.ContainsFunc(m.rounded, func(r *pair) bool { return m.frames[r.b] != nil && same(m.frames[r.b]) })
	}
	for _, d := range p.line[suspect:] {
		if d != nil && !isShown(func(f *data.Frame) bool { return f.Text == b.Text }) {
			names = append(names, d.names()...)
		}
	}
	if p.counts(max(p.lone[0], p.lone[1])) && !isShown(func(f *data.Frame) bool { return sameEntities(f, b) }) {
		names = append(names, entitiesName)
	}
	for i := 0; i < len(p.columns) && p.hasValues; i++ {
		c := &p.columns[i]
		hasColumn := func(f *data.Frame) bool {
			return slices.ContainsFunc(f.Columns, func(other data.Column) bool {
				return other.Name == c.name && sameEntities(f, b) && sameColumn(other, b.Columns[c.at[1]])
			})
		}
		switch {
		case p.counts(c.lacks) || p.counts(c.differs) && m.differsInNulls(p, c):
			names = append(names, givenName)
		case p.counts(c.differs) && m.fields[c.name] == nil && !c.formats[0].Hash && !isShown(hasColumn):
			names = append(names, c.name)
		}
	}
	return names
}

// differsInNulls reports whether one run has a number where the other says that there is none.
func (m *envelopeMeter) differsInNulls(p *pair, c *column) bool {
	if !p.logged || m.fields[c.name] == nil {
		return false
	}
	j := p.match(m.frames[p.a], m.frames[p.b])
	a, b := j.a.Columns[j.column(c.name)], j.b.Columns[j.column(c.name)]
	for row := range a.Len() {
		if (a.At(row) == data.Null(a.Type)) != (b.At(row) == data.Null(b.Type)) {
			return true
		}
	}
	return false
}

// differingHashes names the checksums in which a pair differs at this tick.
func (m *envelopeMeter) differingHashes(p *pair) (names []string) {
	a, b := m.frames[p.a], m.frames[p.b]
	if b == nil {
		return nil
	}
	if a.Checksum.IsSet() && b.Checksum.IsSet() && a.Checksum != b.Checksum {
		names = append(names, "checksum")
	}
	for i := 0; i < len(p.columns) && p.hasValues; i++ {
		if c := &p.columns[i]; c.formats[0].Hash && p.counts(c.differs) {
			names = append(names, c.name)
		}
	}
	return names
}

// watchHashes excuses a checksum that rounding moves too, or that differs together with the floats. Floats must follow it.
func (m *envelopeMeter) watchHashes(tick int64) {
	if m.gaps.hashMoved == nil {
		m.gaps.hashMoved = map[string]bool{}
	}
	for _, r := range m.rounded {
		for _, name := range m.differingHashes(r) {
			m.gaps.hashMoved[name] = true
		}
	}
	floatsDiffer := slices.ContainsFunc(m.envelope.Fields, func(f *FieldEnvelope) bool {
		s := f.sampleAt(tick)
		return s != nil && s.judged.size > 0 && f.Type.IsFloat()
	})
	for _, name := range m.differingHashes(m.judged) {
		m.gaps.excused, m.gaps.unvouched = true, earlier(m.gaps.unvouched, At(tick))
		if !m.gaps.hashMoved[name] && !floatsDiffer {
			text := fmt.Sprintf("At %s, B differs in %s, as no rounded run does.", m.Clock.Name(tick), name)
			m.addGap(name, Gap{From: At(tick), Text: text, Ignore: []string{name}})
		}
	}
	if ticks := m.envelope.Ticks; len(ticks) > 0 && ticks[len(ticks)-1] == tick {
		m.gaps.unvouched = Tick{}
	}
}

// finishGaps adds what shows only at the end.
func (m *envelopeMeter) finishGaps() {
	e, p := &m.envelope, m.judged
	if m.meter.box.used {
		e.Notes = append(e.Notes, "Distances are to the nearest image in the periodic box.")
	}
	if p == nil {
		return
	}
	if from := m.gaps.unvouched; from.OK {
		text := fmt.Sprintf("From %s on there are only checksums, which differ, but cannot say by how much. Print the state there too.", m.Clock.Name(from.N))
		m.addGap("checksums alone", Gap{From: from, Text: text})
	} else if m.gaps.excused {
		e.Notes = append(e.Notes, "The checksums differ, as any rounding makes them. What they cover beyond the printed values was not judged.")
	}
	if names := slices.Concat(p.unmatched[0], p.unmatched[1]); len(names) > 0 {
		m.addGap("fields", Gap{Text: fmt.Sprintf("Only one of A and B has %s.", words.Some(names)), Ignore: names})
	}
	if len(p.rounded) > 0 {
		text := fmt.Sprintf("Too few digits of %s are printed to tell rounding from a small change. Print 17 for a double, and 9 for a float32.", words.Some(p.rounded))
		m.addGap("digits", Gap{Text: text, Ignore: p.rounded})
	}
	m.pairs = []*pair{p}
	m.listDoubts()
	for _, d := range m.Doubtful {
		text := fmt.Sprintf("From %s on, A and B differ in %s, which may not be state: %s.", m.Clock.Name(d.Tick), d.Name, reasonTexts[d.Reason])
		m.addGap(d.Name, Gap{From: At(d.Tick), Text: text, Ignore: []string{d.Name}})
	}
	for _, run := range []int{0, p.b} {
		info := m.sources[run].stream.Info()
		for _, text := range info.Doubts {
			m.addGap(text, Gap{Text: text, Ignore: info.Settling})
		}
		if info.Incomplete && !m.sources[run].reaches(m.until) {
			m.addGap("incomplete", Gap{From: At(m.sources[run].LastTick.N), Text: info.Name + " is incomplete."})
		}
	}
}
