package analysis

import (
	"math"
	"slices"

	"github.com/ulplab/ulplab/data"
)

// FieldEnvelope is the part of an [Envelope] that is about one field.
type FieldEnvelope struct {
	data.Field
	// BrokenDown is the first tick at which the plain run has more values that are not finite than it began with.
	BrokenDown Tick

	envelope   *Envelope
	format     data.Format
	samples    []sample
	nonFinites int // at its first tick
}

// sample is what was measured of a field at one tick. The distances are from the plain run.
type sample struct {
	tick      int64
	magnitude float64 // the largest finite one in the plain run
	moved     float64 // by any rounding mode
	spread    float64 // of the plain run's repeat
	judged    distance
}

// add starts the sample of a tick, and reports whether the column gives any value.
func (f *FieldEnvelope) add(tick int64, c data.Column, isLogged bool) bool {
	s, given, nonFinites := sample{tick: tick}, false, 0
	for row := range c.Len() {
		v := c.At(row)
		if isLogged && isNoNumber(v) {
			continue
		}
		given = true
		if size := math.Abs(v.Float()); size <= math.MaxFloat64 {
			s.magnitude = max(s.magnitude, size)
		} else {
			nonFinites++
		}
	}
	if !given {
		return false
	}
	if len(f.samples) == 0 {
		f.nonFinites = nonFinites
	}
	if nonFinites > f.nonFinites {
		f.BrokenDown = earlier(f.BrokenDown, At(tick))
	}
	f.samples = append(f.samples, s)
	return true
}

// sampleAt returns the latest sample if it is of a tick, or else nil. f may be nil.
func (f *FieldEnvelope) sampleAt(tick int64) *sample {
	if f == nil || len(f.samples) == 0 || f.samples[len(f.samples)-1].tick != tick {
		return nil
	}
	return &f.samples[len(f.samples)-1]
}

// Level is where a field stands at one tick.
type Level struct {
	Tick int64
	// Scale is the field's largest magnitude so far. At its first tick that of the second counts too,
	// since a field may start as rounding noise around zero, as the forces on a lattice do.
	Scale float64
	// Floor is one ULP of Scale, or the step of the last digit that was printed. For integers it is 0.
	Floor float64
	// Envelope is the largest distance so far from the plain run to its repeat and the rounded runs, and at least Floor.
	Envelope float64
	// Digits is −log₁₀(Envelope/Scale), or the same of this tick alone if that is less. It is not
	// below 0, and is NaN while the field is zero in all those runs.
	Digits float64
	// Distance is that of the judged run at this tick.
	Distance float64

	entity int64 // that has Distance
}

// Levels works out the field's level at each tick that has it.
func (f *FieldEnvelope) Levels() []Level {
	levels := make([]Level, len(f.samples))
	var l Level
	for i, s := range f.samples {
		if i == 0 && len(f.samples) > 1 {
			s.magnitude = max(s.magnitude, f.samples[1].magnitude)
		}
		now := max(s.moved, s.spread, f.floor(s.magnitude))
		l.Tick, l.Distance, l.entity = s.tick, s.judged.size, s.judged.entity
		l.Scale, l.Envelope = max(l.Scale, s.magnitude), max(l.Envelope, now)
		l.Floor, l.Digits = f.floor(l.Scale), math.Log10(l.Scale/l.Envelope)
		if now > 0 {
			l.Digits = min(l.Digits, math.Log10(s.magnitude/now))
		}
		l.Digits = max(l.Digits, 0)
		if f.BrokenDown.OK && s.tick >= f.BrokenDown.N {
			l.Digits = 0
		}
		levels[i] = l
	}
	return levels
}

func (f *FieldEnvelope) floor(magnitude float64) float64 {
	printed := 2 * f.format.Rounding(magnitude)
	switch {
	case !f.Type.IsFloat(), magnitude == 0:
		return 0
	case f.Type == data.Float32 || f.format.Single && f.format.Step == 0:
		return max(printed, math.Ldexp(1, max(math.Ilogb(magnitude)-23, -149)))
	}
	return max(printed, math.Ldexp(1, max(math.Ilogb(magnitude)-52, -1074)))
}

// mostGrowth is how much the envelope of a run that does not repeat itself may grow from one tick to the next, starting at its floor.
// Rounding errors start at a few ULPs, and then grow by the dynamics. A lost update or a stray random number jumps.
const mostGrowth = 1000

// FirstJump returns the tick from which a run that does not repeat itself differs by more than rounding would make it.
// The rounded runs share its noise, so the whole envelope is held to that, and not only the repeat.
func (f *FieldEnvelope) FirstJump() Tick {
	if !f.envelope.FirstUnrepeated.OK {
		return Tick{}
	}
	before := 0.0
	for _, l := range f.Levels() {
		if l.Envelope > mostGrowth*max(before, l.Floor) {
			return At(l.Tick)
		}
		before = l.Envelope
	}
	return Tick{}
}

// firstMoved returns the first tick at which a rounding mode is shown to have moved the field, if it is a float.
func (f *FieldEnvelope) firstMoved() Tick {
	i := slices.IndexFunc(f.samples, func(s sample) bool { return s.moved > 0 })
	if i < 0 || !f.Type.IsFloat() {
		return Tick{}
	}
	if jump := f.FirstJump(); jump.OK && jump.N <= f.samples[i].tick {
		return Tick{}
	}
	return At(f.samples[i].tick)
}

// Moved reports whether a rounded run ever differs in the field.
func (f *FieldEnvelope) Moved() bool {
	return slices.ContainsFunc(f.samples, func(s sample) bool { return s.moved > 0 })
}

// LostTick returns the first tick at which the field has under one digit.
func (f *FieldEnvelope) LostTick() Tick {
	for _, l := range f.Levels() {
		if l.Digits < 1 {
			return At(l.Tick)
		}
	}
	return Tick{}
}

// IsShort reports whether the field was printed with too few digits to tell one float from the next.
func (f *FieldEnvelope) IsShort() bool { return f.format.Step > 0 }
