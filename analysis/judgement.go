package analysis

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/words"
)

// The further verdicts of a [Judgement], which may also be Same or Inconclusive.
const (
	Rounding Verdict = "rounding" // the run stays within what rounding does, at every tick
	Changed  Verdict = "changed"  // it leaves that
)

// Margin is how many times the envelope a harmless change may reach. docs/rounding.md has the evidence for it.
const Margin = 20

// Judgement says whether a run differs from the plain one by rounding alone.
type Judgement struct {
	Verdict Verdict
	// Peak is where the run first passes [Margin] times the envelope, or else where it comes nearest to that.
	Peak *Excess
	// JudgedUntil is the last tick up to which all was judged.
	JudgedUntil Tick
	// Gaps are why the verdict is inconclusive, the earliest first.
	Gaps []Gap
	// Sensitivity has, for each float field, the smallest change in it that is sure to be seen at every tick up to JudgedUntil.
	Sensitivity []Sensitivity
}

// Excess is a run's distance at one place, against the envelope there.
type Excess struct {
	Tick               int64
	Field, Entity      string // the entity is "" for a value of none
	Distance, Envelope float64
}

// Ratio returns the distance over the envelope, which may be infinite.
func (x Excess) Ratio() float64 { return x.Distance / x.Envelope }

// Sensitivity is a distance in one field, and its share of the field's largest magnitude.
type Sensitivity struct {
	Field    string  `json:"name"`
	Absolute float64 `json:"smallest_change_seen"`
	Relative float64 `json:"relative"`
	// Early is Relative for the first step alone, in which a mistake that is always there shows.
	Early float64 `json:"relative_at_first_step"`
}

// Judge holds the judged run against the envelope. doubts are reasons why the envelope may be too narrow.
func (e *Envelope) Judge(doubts ...string) *Judgement {
	j := &Judgement{Verdict: Inconclusive}
	if doubts = slices.Concat(doubts, e.Unmeasured()); len(doubts) > 0 {
		for _, text := range doubts {
			j.Gaps = append(j.Gaps, Gap{Text: text})
		}
		return j
	}
	j.Gaps = slices.Clone(e.Gaps)
	noisy, noisyField := e.FirstJump()
	if noisy.OK {
		const format = "A does not repeat itself, and at %s its runs differ in %s by more than rounding would make them. That could excuse any change."
		j.Gaps = append(j.Gaps, Gap{From: noisy, Text: fmt.Sprintf(format, e.Clock.Name(noisy.N), noisyField)})
	}
	var first *Excess
	for _, f := range e.Fields {
		excess := f.judge(j, noisy)
		if excess != nil && (first == nil || cmp.Or(cmp.Compare(excess.Tick, first.Tick), cmp.Compare(first.Ratio(), excess.Ratio())) < 0) {
			first = excess
		}
	}
	slices.SortStableFunc(j.Gaps, func(a, b Gap) int { return cmp.Compare(a.start(), b.start()) })
	j.Gaps = slices.CompactFunc(j.Gaps, func(a, b Gap) bool { // one field stands for those that cannot be left out either
		return a.format != "" && a.format == b.format && a.From == b.From && a.Ignore == nil && b.Ignore == nil
	})
	end := int64(math.MaxInt64) // the first tick that was not judged
	switch {
	case first != nil:
		j.Verdict, j.Peak, j.Gaps, end = Changed, first, nil, first.Tick+1
	case len(j.Gaps) > 0:
		end = j.Gaps[0].start()
	default:
		j.Verdict = Rounding
	}
	if count, _ := slices.BinarySearch(e.Ticks, end); count > 0 {
		j.JudgedUntil = At(e.Ticks[count-1])
		e.summarise(j)
	}
	return j
}

func (g Gap) start() int64 {
	if !g.From.OK {
		return math.MinInt64
	}
	return g.From.N
}

// Unmeasured says why there is no envelope, or returns nil.
func (e *Envelope) Unmeasured() []string {
	floats := e.Floats()
	switch {
	case e.Acted():
		return nil
	case len(floats) == 0:
		return []string{"The output has no floats at any tick. Checksums, integers and text cannot say how far rounding moves a run, so print its state."}
	case slices.ContainsFunc(floats, (*FieldEnvelope).Moved):
		return []string{"The run does not repeat itself, and differs by more than rounding would make it. So what rounding does cannot be told from that."}
	case slices.ContainsFunc(floats, (*FieldEnvelope).IsShort):
		return []string{"No rounding mode changed any printed digit. Print 17 for a double, and 9 for a float32."}
	}
	return []string{"No rounding mode changed any value. The arithmetic may be exact, or out of reach, as on a GPU, in long double, or on goroutines of a model's own."}
}

// FirstJump returns the earliest [FieldEnvelope.FirstJump], and its field.
func (e *Envelope) FirstJump() (first Tick, field string) {
	for _, f := range e.Fields {
		if jump := f.FirstJump(); earlier(first, jump) != first {
			first, field = jump, f.Name
		}
	}
	return first, field
}

// judge returns where the field first leaves the envelope before a tick, or nil. It adds the field's first gap to j.
func (f *FieldEnvelope) judge(j *Judgement, before Tick) *Excess {
	e, levels, gaps := f.envelope, f.Levels(), len(j.Gaps)
	addGap := func(l Level, ignore []string, format string) {
		if len(j.Gaps) == gaps {
			j.Gaps = append(j.Gaps, Gap{At(l.Tick), fmt.Sprintf(format, f.Name, e.Clock.Name(l.Tick)), ignore, format})
		}
	}
	for i, l := range levels {
		switch {
		case before.OK && l.Tick >= before.N:
			return nil
		case !f.Type.IsFloat():
			if l.Distance > l.Envelope {
				addGap(l, []string{f.Name}, "At %[2]s, B differs in the integer %[1]s by more than any rounded run does.")
			}
		case f.BrokenDown == At(l.Tick):
			addGap(l, nil, "In A, %s turns to NaN or infinity at %s.")
			return nil
		case l.Envelope > 0 && Margin*l.Envelope >= l.Scale:
			addGap(l, f.ifNoise(i), "By %[2]s, rounding alone has taken the digits of %[1]s, so a mistake could not be seen from there on.")
			return nil
		case l.Distance <= Margin*l.Envelope:
		case l.Envelope == 0 && l.Distance <= Margin*e.largestFloor():
			addGap(l, []string{f.Name}, "At %[2]s, %[1]s is exactly 0 in A and tiny in B, so there is no scale to judge that by.")
		case i+e.Delay >= len(levels) || l.Distance <= Margin*levels[i+e.Delay].Envelope:
			addGap(l, nil, "At %[2]s, B leaves the envelope in %[1]s, but the rounding modes began too late to be sure. Flush the output after its first tick.")
		default:
			return f.excess(l)
		}
	}
	return nil
}

// ifNoise returns the field's name if it has lost its digits at its first or second level, as a sum that should be zero has.
func (f *FieldEnvelope) ifNoise(level int) []string {
	if level > 1 {
		return nil
	}
	return []string{f.Name}
}

func (f *FieldEnvelope) excess(l Level) *Excess {
	x := &Excess{Tick: l.Tick, Field: f.Name, Distance: l.Distance, Envelope: l.Envelope}
	if l.entity != data.World {
		x.Entity = entityName(f.envelope.logs, l.entity, f.Name)
	}
	return x
}

// largestFloor returns one ULP of the largest value of any field.
func (e *Envelope) largestFloor() (floor float64) {
	for _, f := range e.Fields {
		for _, s := range f.samples {
			floor = max(floor, f.floor(s.magnitude))
		}
	}
	return floor
}

// summarise adds the sensitivity, and the peak of a run that has not left the envelope.
func (e *Envelope) summarise(j *Judgement) {
	for _, f := range e.Floats() {
		s := Sensitivity{Field: f.Name}
		for i, l := range f.Levels() {
			if l.Tick > j.JudgedUntil.N || l.Envelope == 0 {
				continue
			}
			s.Absolute = (Margin + 1) * l.Envelope // the judged run's own rounding may point the other way
			s.Relative = max(s.Relative, s.Absolute/l.Scale)
			if i <= 1 || s.Early == 0 {
				s.Early = s.Relative
			}
			if j.Verdict != Changed && l.Distance > 0 && (j.Peak == nil || l.Distance/l.Envelope > j.Peak.Ratio()) {
				j.Peak = f.excess(l)
			}
		}
		if s.Absolute > 0 {
			j.Sensitivity = append(j.Sensitivity, s)
		}
	}
}

// Weakest returns the field's sensitivity in which the largest share could go unseen.
func (j *Judgement) Weakest() (s Sensitivity, ok bool) {
	if len(j.Sensitivity) == 0 {
		return s, false
	}
	return slices.MaxFunc(j.Sensitivity, func(a, b Sensitivity) int { return cmp.Compare(a.Relative, b.Relative) }), true
}

// Place returns "entity 7's x", or the field alone. noun is what the runs call an entity.
func (x Excess) Place(noun string) string {
	return ValueName(cmp.Or(noun, "entity"), words.Printable(x.Entity), x.Field)
}
