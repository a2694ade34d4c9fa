package analysis

import (
	"slices"

	"github.com/ulplab/ulplab/data"
)

// Moment is when something happened, as far as the ticks that were compared can tell. Every sentence,
// table and chart words an event through it, so that none claims more than another.
type Moment struct {
	Tick  Tick // the first at which it was seen; none if it never was
	After Tick // the last before that at which it was seen not to have happened, if there is one
	Exact bool // no tick in between was missed
	Clock data.Clock
}

func newMoment(clock data.Clock, after, tick Tick) Moment {
	exact := tick.N == 0 || after == At(tick.N-1) || clock.Counting == data.ByLine
	return Moment{Tick: tick, After: after, Exact: exact, Clock: clock}
}

// String returns "at tick 40", "after tick 20, at or before tick 40", "at or before tick 40" or "never".
func (m Moment) String() string { return m.phrase(m.Clock.Name) }

// Short is String with bare numbers, for a mark on an axis.
func (m Moment) Short() string { return m.phrase(m.Clock.Number) }

// Cell is Short for a table whose heading names the tick. An exact moment is its number alone.
func (m Moment) Cell() string {
	if m.Tick.OK && m.Exact {
		return m.Clock.Number(m.Tick.N)
	}
	return m.Short()
}

// Since is String for a state that lasts: an exact moment is "from tick 40".
func (m Moment) Since() string {
	if m.Tick.OK && m.Exact {
		return "from " + m.Clock.Name(m.Tick.N)
	}
	return m.String()
}

// Gap returns how many ticks before Tick it may have happened.
func (m Moment) Gap() int64 {
	switch {
	case !m.Tick.OK || m.Exact:
		return 0
	case m.After.OK:
		return m.Tick.N - m.After.N - 1
	}
	return max(m.Tick.N, 1)
}

func (m Moment) phrase(name func(tick int64) string) string {
	switch {
	case !m.Tick.OK:
		return "never"
	case m.Exact:
		return "at " + name(m.Tick.N)
	case m.After.OK:
		return "after " + name(m.After.N) + ", at or before " + name(m.Tick.N)
	}
	return "at or before " + name(m.Tick.N)
}

// WhenSplit returns the moment of FirstDivergentTick.
func (c *Comparison) WhenSplit() Moment {
	m := Moment{Tick: c.FirstDivergentTick, After: c.allEqualUntil, Exact: c.Exact != nil && *c.Exact, Clock: c.Clock}
	if c.onlyAsPrinted {
		m.After = Tick{}
	}
	return m
}

// WhenBitsDiffer returns the moment of FirstBitTick.
func (c *Comparison) WhenBitsDiffer() Moment {
	if c.FirstBitTick == c.FirstDivergentTick {
		return c.WhenSplit()
	}
	return newMoment(c.Clock, c.bitsEqualUntil, c.FirstBitTick)
}

// WhenVisible returns the moment of FirstVisibleTick.
func (c *Comparison) WhenVisible() Moment {
	return newMoment(c.Clock, c.visible.anyPair.after, c.FirstVisibleTick)
}

// WhenPairVisible returns the moment of PairVisibleTick.
func (c *Comparison) WhenPairVisible() Moment {
	return newMoment(c.Clock, c.visible.followed.after, c.PairVisibleTick)
}

// WhenOriginVisible returns the moment of the Origin's VisibleTick.
func (c *Comparison) WhenOriginVisible() Moment {
	if c.Origin == nil {
		return Moment{Clock: c.Clock}
	}
	return newMoment(c.Clock, c.Origin.after, c.Origin.VisibleTick)
}

// WhenReconverged returns the moment of ReconvergedTick.
func (c *Comparison) WhenReconverged() Moment {
	return newMoment(c.Clock, c.lastApart, c.ReconvergedTick)
}

// WhenPairReconverged returns the moment of PairReconvergedTick.
func (c *Comparison) WhenPairReconverged() Moment {
	return newMoment(c.Clock, At(c.lastUnequal), c.PairReconvergedTick)
}

// When returns the moment of something that was first seen at one of the envelope's ticks.
func (e *Envelope) When(tick Tick) Moment {
	var after Tick
	if earlier, _ := slices.BinarySearch(e.Ticks, tick.N); earlier > 0 {
		after = At(e.Ticks[earlier-1])
	}
	return newMoment(e.Clock, after, tick)
}
