package analysis

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/ulplab/ulplab/data"
)

// maxSamples is the most ticks times fields that an envelope holds.
const maxSamples = 1 << 24

// RoundedRuns are the runs from which an [Envelope] is measured. Only Plain and Rounded are required.
type RoundedRuns struct {
	Plain   data.Stream
	Again   data.Stream   // the plain run once more
	Rounded []data.Stream // the same in other rounding modes
	Judged  data.Stream   // the run to hold against the envelope
	// Late means that the modes were set only after the first tick had been written, and so perhaps some ticks later.
	Late bool
}

// Envelope is how far rounding moves each field of a run, tick by tick. It holds a few numbers for each, and no state.
type Envelope struct {
	Run    Run // the plain one
	Clock  data.Clock
	Fields []*FieldEnvelope
	// Ticks lists those at which some float was measured.
	Ticks []int64
	// FirstUnrepeated is the first tick at which the plain run and its repeat differ.
	FirstUnrepeated Tick
	// Delay counts the ticks that went by before modes which were set late first acted.
	Delay int
	// Gaps are what keeps the judged run from being held against the envelope.
	Gaps []Gap
	// Notes are assumptions that a reader should see.
	Notes []string

	logs [2]*data.Log // of the plain and the judged run
}

// Gap is a reason why a run cannot be judged, from some tick on or at all.
type Gap struct {
	From   Tick
	Text   string
	Ignore []string // the names that leave it out, if it is not state

	format string // of Text, if other fields may have the same gap
}

// MeasureEnvelope reads the runs to their ends. Of the options it uses Until, Periodic and Progress.
func MeasureEnvelope(ctx context.Context, o Options, runs RoundedRuns) (*Envelope, error) {
	m, err := newEnvelopeMeter(Options{Until: o.Until, Periodic: o.Periodic}, runs)
	if err == nil {
		err = m.start()
	}
	for err == nil {
		tick, ok := m.gather()
		if !ok {
			m.finish(runs.Late)
			return &m.envelope, nil
		}
		if o.Progress != nil {
			o.Progress(tick)
		}
		err = cmp.Or(m.measureTick(tick), ctx.Err(), m.advance())
	}
	return nil, err
}

// envelopeMeter pairs the plain run, which is the first, with each of the others.
type envelopeMeter struct {
	*comparer
	envelope      Envelope
	rounded       []*pair
	again, judged *pair // or nil
	fields        map[string]*FieldEnvelope
	samples       int
	gaps          gapWatch
}

func newEnvelopeMeter(o Options, runs RoundedRuns) (*envelopeMeter, error) {
	streams := append([]data.Stream{runs.Plain}, runs.Rounded...)
	for _, optional := range []data.Stream{runs.Again, runs.Judged} {
		if optional != nil {
			streams = append(streams, optional)
		}
	}
	c, err := newComparer(o, streams)
	if err != nil {
		return nil, err
	}
	c.pairs = slices.DeleteFunc(c.pairs, func(p *pair) bool { return p.a != 0 })
	for _, p := range c.pairs {
		p.strict = true // a field that is far apart from the start is what the envelope is there to find
	}
	m := &envelopeMeter{comparer: c, rounded: c.pairs[:len(runs.Rounded)], fields: map[string]*FieldEnvelope{}}
	if runs.Again != nil {
		m.again = c.pairs[len(runs.Rounded)]
	}
	info := &c.sources[0].info
	m.envelope.Clock, m.envelope.logs[0] = c.Clock, info.Log
	if runs.Judged != nil {
		m.judged = c.pairs[len(c.pairs)-1]
		m.envelope.logs = m.judged.logs
	}
	for _, field := range info.Fields {
		format := info.Log.Format(field.Name)
		if field.Type != data.Text && !format.Hash {
			m.fields[field.Name] = &FieldEnvelope{Field: field, format: format, envelope: &m.envelope}
			m.envelope.Fields = append(m.envelope.Fields, m.fields[field.Name])
		}
	}
	return m, nil
}

func (m *envelopeMeter) measureTick(tick int64) error {
	m.examine(tick)
	plain := m.frames[0]
	isRounded := slices.ContainsFunc(m.rounded, func(p *pair) bool { return m.frames[p.b] != nil && p.hasValues })
	if plain != nil && plain.HasState() && isRounded {
		m.addSamples(plain)
	}
	for _, p := range m.rounded {
		m.measurePair(p, func(s *sample, d distance) { s.moved = max(s.moved, d.size) })
	}
	m.measurePair(m.again, func(s *sample, d distance) { s.spread = d.size })
	m.measurePair(m.judged, func(s *sample, d distance) { s.judged = d })
	if m.again != nil && m.again.counts(m.again.worst) {
		m.envelope.FirstUnrepeated = cmp.Or(m.envelope.FirstUnrepeated, At(tick))
	}
	m.watchGaps(tick)
	if m.samples > maxSamples {
		return fmt.Errorf("at %s the runs pass the limit of %d ticks times fields; print fewer, or add --until", m.Clock.Name(tick), maxSamples)
	}
	return nil
}

// addSamples starts a sample of each field that a frame gives.
func (m *envelopeMeter) addSamples(plain *data.Frame) {
	hasFloats := false
	for _, c := range plain.Columns {
		f := m.fields[c.Name]
		if f != nil && f.add(plain.Tick, c, m.envelope.logs[0] != nil) {
			m.samples++
			hasFloats = hasFloats || c.Type.IsFloat()
		}
	}
	if hasFloats {
		m.envelope.Ticks = append(m.envelope.Ticks, plain.Tick)
	}
}

// distance is the largest in a field at one tick.
type distance struct {
	size   float64
	entity int64
}

// measurePair gives take each field's distance at the current tick. p may be nil.
func (m *envelopeMeter) measurePair(p *pair, take func(*sample, distance)) {
	if p == nil || !p.hasValues || !p.counts(p.worst) {
		return
	}
	j, box := p.join(m.frames[p.a], m.frames[p.b], exactly), &m.meter.box
	box.findImages(j)
	for i, a := range j.a.Columns {
		s := m.fields[a.Name].sampleAt(p.tick)
		b, shifts := j.b.Columns[i], box.shifts[a.Name]
		if s == nil || sameColumn(a, b) {
			continue
		}
		var d distance
		for row := range a.Len() {
			x, y := a.At(row), b.At(row)
			if p.logged && (isNoNumber(x) || isNoNumber(y)) || sameValue(x, y) { // watchGaps sees what only one gives
				continue
			}
			if size := box.distance(x, y, shifts, row); size > d.size {
				d = distance{size, j.a.Entity(row)}
			}
		}
		take(s, d)
	}
}

func (m *envelopeMeter) finish(late bool) {
	e := &m.envelope
	e.Run = m.sources[0].Run
	e.Fields = slices.DeleteFunc(e.Fields, func(f *FieldEnvelope) bool { return len(f.samples) == 0 })
	if onset := slices.Index(e.Ticks, e.firstMoved().N); late && e.firstMoved().OK {
		e.Delay = max(onset-1, 0)
	}
	e.noteSuddenLoss()
	m.finishGaps()
}

// noteSuddenLoss points out a field that loses more than half of a float's digits from one tick to the next.
func (e *Envelope) noteSuddenLoss() {
	const format = "Most digits of %s go between %s and %s. Unless the run is chaotic on that time scale, a comparison has gone the other way, such as one that decides when to write or how many steps to take."
	for _, f := range e.Floats() {
		levels := f.Levels()
		for i := 2; i < len(levels) && !e.FirstUnrepeated.OK && !f.BrokenDown.OK; i++ { // before the second, it may be noise around zero
			before, l := levels[i-1], levels[i]
			if before.Envelope > 0 && l.Envelope/l.Scale > before.Envelope/before.Scale*math.Sqrt(l.Scale/l.Floor) {
				e.Notes = append(e.Notes, fmt.Sprintf(format, f.Name, e.Clock.Name(before.Tick), e.Clock.Name(l.Tick)))
				return
			}
		}
	}
}

// firstMoved returns the first tick at which a rounding mode is shown to have moved a float.
func (e *Envelope) firstMoved() (first Tick) {
	for _, f := range e.Fields {
		first = earlier(first, f.firstMoved())
	}
	return first
}

// Acted reports whether the rounding modes are shown to have reached the run.
func (e *Envelope) Acted() bool { return e.firstMoved().OK }

// FirstStep returns how far rounding moves the run as it first acts: the largest share of a field's digits
// that is lost by the tick after, from 0 to 1.
func (e *Envelope) FirstStep() (share float64) {
	onset := slices.Index(e.Ticks, e.firstMoved().N)
	if !e.Acted() {
		return 0
	}
	last := e.Ticks[min(onset+1, len(e.Ticks)-1)]
	for _, f := range e.Floats() {
		for _, l := range f.Levels() {
			if l.Tick <= last && l.Scale > 0 && l.Floor < l.Scale {
				share = max(share, math.Log(min(l.Envelope, l.Scale)/l.Floor)/math.Log(l.Scale/l.Floor))
			}
		}
	}
	return share
}

// Floats returns the fields that are floats.
func (e *Envelope) Floats() []*FieldEnvelope {
	return slices.DeleteFunc(slices.Clone(e.Fields), func(f *FieldEnvelope) bool { return !f.Type.IsFloat() })
}

// earlier returns the earlier of two ticks that may not exist.
func earlier(a, b Tick) Tick {
	if !a.OK || b.OK && b.N < a.N {
		return b
	}
	return a
}
