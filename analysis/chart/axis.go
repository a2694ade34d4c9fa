package chart

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/ulplab/ulplab/internal/words"
)

// place returns where v lies on the axis, or NaN if nowhere. A log axis is a
// linear one over logarithms, because gonum's own panics on everyday data.
func (a Axis) place(v float64) float64 {
	if a.Log {
		v = math.Log10(v)
	}
	if !finite(v) {
		return math.NaN()
	}
	return max(min(v, 1e300), -1e300) // so that the width of a range is finite
}

// span is a range of places.
type span struct{ lo, hi float64 }

var emptySpan = span{math.Inf(1), math.Inf(-1)}

func (s *span) add(place float64) {
	if finite(place) {
		s.lo, s.hi = min(s.lo, place), max(s.hi, place)
	}
}

// limits returns the places between which data is shown. An end without a limit is infinite.
func (a Axis) limits() span {
	s := span{math.Inf(-1), math.Inf(1)}
	lo, hi := a.place(a.Limits.at(0)), a.place(a.Limits.at(1))
	if finite(lo) {
		s.lo = lo
	}
	if finite(hi) {
		s.hi = hi
	}
	return s
}

func (s span) meets(other span) bool { return s.lo <= other.hi && other.lo <= s.hi }

func (s span) has(place float64) bool { return s.lo <= place && place <= s.hi }

// extent returns the range to show for data that spans s.
func (a Axis) extent(s span, padded bool) span {
	s, limits := a.roomFor(s, padded), a.limits()
	width := s.hi - s.lo
	if finite(limits.lo) {
		s.lo = limits.lo
	}
	if finite(limits.hi) {
		s.hi = limits.hi
	}
	switch {
	case s.lo < s.hi:
	case finite(limits.lo): // it lies beyond all data
		s.hi = s.lo + max(width, math.Abs(s.lo))
	default:
		s.lo = s.hi - max(width, math.Abs(s.hi))
	}
	return s
}

func (a Axis) roomFor(s span, padded bool) span {
	for _, v := range a.Include {
		s.add(a.place(v))
	}
	size := max(-s.lo, s.hi)
	switch {
	case len(a.Names) > 0:
		return span{-0.5, float64(len(a.Names)) - 0.5}
	case s == emptySpan:
		return span{0, 1}
	case a.Log && len(a.Ticks) == 0:
		s = span{math.Floor(s.lo), math.Ceil(s.hi)}
		s.hi = max(s.hi, s.lo+1)
	case s.hi-s.lo <= max(size*1e-12, 1e-300):
		s.hi += max(size*1e-3, 1)
		if s.lo != 0 {
			s.lo -= max(size*1e-3, 1)
		}
	}
	if !padded {
		return s
	}
	pad := (s.hi - s.lo) * 0.03
	s.hi += pad
	if a.Log || s.lo != 0 {
		s.lo -= pad
	}
	return s
}

// ticks labels the range s at about the given number of places.
func (a Axis) ticks(s span, about float64) (ticks []plot.Tick) {
	switch {
	case len(a.Names) > 0:
		for i := 0; i < len(a.Names); i += len(a.Names)/(3*int(about)+1) + 1 {
			ticks = append(ticks, plot.Tick{Value: float64(i), Label: a.Names[i]})
		}
	case len(a.Ticks) > 0:
		for i := 0; i < len(a.Ticks); i += len(a.Ticks)/(2*int(about)+1) + 1 {
			ticks = append(ticks, plot.Tick{Value: a.place(a.Ticks[i]), Label: a.label(a.Ticks[i])})
		}
	case a.Log && math.Floor(s.hi) > math.Ceil(s.lo):
		step := max(roundStep((s.hi-s.lo)/about), 1)
		if step == 5 && (s.hi-s.lo)/about <= 3 {
			step = 3
		}
		for _, power := range multiples(step, s) {
			ticks = append(ticks, plot.Tick{Value: power, Label: "10" + toSuperscript.Replace(strconv.Itoa(int(power)))})
		}
	default: // also a log axis that spans less than two powers of ten
		values := span{a.value(s.lo), a.value(s.hi)}
		step := roundStep((values.hi - values.lo) / about)
		if a.Whole {
			step = max(step, 1)
		}
		for _, v := range multiples(step, values) {
			ticks = append(ticks, plot.Tick{Value: a.place(v), Label: a.label(v)})
		}
	}
	return slices.DeleteFunc(ticks, func(t plot.Tick) bool { return !finite(t.Value) })
}

// value is the inverse of place.
func (a Axis) value(place float64) float64 {
	if a.Log {
		return math.Pow(10, max(min(place, 308), -323))
	}
	return place
}

func multiples(step float64, s span) (values []float64) {
	const most = 50
	first := math.Ceil(s.lo/step - 1e-9)
	for i := 0.0; i < most && (first+i)*step <= s.hi+step*1e-9; i++ {
		values = append(values, (first+i)*step)
	}
	return values
}

var plainExponents = strings.NewReplacer("e-0", "e−", "e+0", "e", "e+", "e", "-", "−")

func (a Axis) label(v float64) string {
	if v == 0 {
		v = 0 // not -0
	}
	label, shortest := strconv.FormatFloat(v, 'g', 14, 64), strconv.FormatFloat(v, 'g', -1, 64)
	if len(label) > 7 && len(shortest) < len(label) {
		label = shortest
	}
	label = plainExponents.Replace(label)
	time, unit := v*a.TickSeconds, " "+drawable(cmp.Or(a.TimeUnit, "s"))
	switch {
	case time >= 1000 && time < 1e9:
		return label + "\n" + strconv.FormatFloat(time, 'f', 0, 64) + unit
	case a.TickSeconds > 0:
		return label + "\n" + words.Number(time) + unit
	}
	return label
}

// spaced drops each tick whose label would touch the one before, on an axis of some length.
func spaced(ticks []plot.Tick, s span, length vg.Length, room func(label string) vg.Length) (kept []plot.Tick) {
	for _, t := range ticks {
		if len(kept) > 0 {
			last := kept[len(kept)-1]
			gap := vg.Length(math.Abs(t.Value-last.Value)/(s.hi-s.lo)) * length
			if gap < (room(t.Label)+room(last.Label))/2 {
				continue
			}
		}
		kept = append(kept, t)
	}
	return kept
}

// roundStep returns the least of 1, 2, 5, 10, 20, … or their tenths that is at
// least rough.
func roundStep(rough float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, m := range []float64{1, 2, 5} {
		if m*power >= rough {
			return m * power
		}
	}
	return 10 * power
}
