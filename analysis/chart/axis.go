package chart

import (
	"cmp"
	"math"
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

// extent returns the range to show for data that spans s.
func (a Axis) extent(s span, padded bool) span {
	for _, v := range a.Include {
		s.add(a.place(v))
	}
	if len(a.Names) > 0 {
		return span{-0.5, float64(len(a.Names)) - 0.5}
	}
	if s == emptySpan {
		return span{0, 1}
	}
	if a.Log {
		s = span{math.Floor(s.lo), math.Ceil(s.hi)}
		s.hi = max(s.hi, s.lo+1)
	} else if size := max(-s.lo, s.hi); s.hi-s.lo <= max(size*1e-12, 1e-300) {
		s.hi += max(size*1e-3, 1)
		if s.lo != 0 {
			s.lo -= max(size*1e-3, 1)
		}
	}
	if pad := (s.hi - s.lo) * 0.03; padded {
		s.hi += pad
		if a.Log || s.lo != 0 {
			s.lo -= pad
		}
	}
	return s
}

// ticks labels the range s with about the given number of round values.
func (a Axis) ticks(s span, about float64, room vg.Length) (ticks plot.ConstantTicks) {
	if len(a.Names) > 0 {
		every := len(a.Names)/(3*int(about)+1) + 1
		for i := 0; i < len(a.Names); i += every {
			ticks = append(ticks, plot.Tick{Value: float64(i), Label: fit(tickStyle(), a.Names[i], room)})
		}
		return ticks
	}
	step := roundStep((s.hi - s.lo) / about)
	if a.Log || a.Whole {
		step = max(step, 1)
	}
	if a.Log && step == 5 && (s.hi-s.lo)/about <= 3 {
		step = 3
	}
	for i, first := 0.0, math.Ceil(s.lo/step); i < 50 && (first+i)*step <= s.hi+step*1e-9; i++ {
		place := (first + i) * step
		ticks = append(ticks, plot.Tick{Value: place, Label: a.label(place)})
	}
	return ticks
}

func (a Axis) label(place float64) string {
	if a.Log && (place < -3 || place > 3) {
		return "1e" + strconv.Itoa(int(place))
	}
	if a.Log {
		place = math.Pow10(int(place))
	}
	if place == 0 {
		place = 0 // not -0
	}
	label := strconv.FormatFloat(place, 'g', 14, 64)
	if short := strconv.FormatFloat(place, 'g', -1, 64); len(label) > 7 && len(short) < len(label) {
		label = short
	}
	label = strings.NewReplacer("e-0", "e-", "e-", "e-", "e+0", "e", "e+", "e", "-", "−").Replace(label)
	unit := " " + cmp.Or(a.TimeUnit, "s")
	if seconds := place * a.TickSeconds; seconds >= 1000 && seconds < 1e9 {
		label += "\n" + strconv.FormatFloat(seconds, 'f', 0, 64) + unit
	} else if a.TickSeconds > 0 {
		label += "\n" + words.Number(seconds) + unit
	}
	return label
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
