package data

import (
	"cmp"
	"math"
	"strconv"
)

// Counting says what a run's ticks stand for.
type Counting string

// The ways of counting. A file that names no ticks goes by position.
const (
	Ticks    Counting = ""
	Times    Counting = "time"
	ByLine   Counting = "line"
	ByRow    Counting = "row"
	ByFrames Counting = "frame"
)

// Clock says how a run's ticks are shown to a reader. The zero value shows them as ticks.
type Clock struct {
	Counting Counting `json:"counting,omitempty"`
	// For Times, a tick is the time with its point moved right by so many places.
	Decimals int    `json:"decimals,omitempty"`
	Unit     string `json:"unit,omitempty"` // of the times, if the file gives one
}

// Noun returns "tick", "time", "line", "row" or "frame".
func (c Clock) Noun() string { return cmp.Or(string(c.Counting), "tick") }

// StepNoun is Noun for counting, as in "12 time steps".
func (c Clock) StepNoun() string {
	if c.Counting == Times {
		return "time step"
	}
	return c.Noun()
}

// Value returns the time that a tick stands for, or else the tick.
func (c Clock) Value(tick int64) float64 { return float64(tick) / math.Pow10(c.Decimals) }

// Tick returns the last tick whose Value is at most x.
func (c Clock) Tick(x float64) int64 {
	const limit = 1 << 62
	tick := int64(max(min(math.Round(x*math.Pow10(c.Decimals)), limit), -limit))
	if c.Value(tick) > x {
		tick--
	}
	return tick
}

// Number returns the Value of a tick as text, such as "28" or "2.8".
func (c Clock) Number(tick int64) string {
	if c.Counting != Times {
		return strconv.FormatInt(tick, 10)
	}
	return strconv.FormatFloat(c.Value(tick), 'f', -1, 64)
}

// Name returns "tick 28", "time 2.8 ps" or "line 28".
func (c Clock) Name(tick int64) string {
	name := c.Noun() + " " + c.Number(tick)
	if c.Unit != "" {
		name += " " + c.Unit
	}
	return name
}
