package leftover

import (
	"maps"
	"slices"

	"github.com/ulplab/ulplab/internal/words"
)

func namedKey(_ int, r *Remark) key { return key{entity: r.Entity, name: r.Name} }

// compareValues takes the named values of a tick that have no equal.
func (c *comparer) compareValues(left sides) {
	left = pair(left, namedKey, func(a, b *Remark) bool {
		if !c.isCutShort(0, a, b) && !c.isCutShort(1, b, a) {
			c.diverge(c.tick, a, b)
		}
		return true
	})
	for side, remarks := range left {
		for i := range remarks {
			r, other := &remarks[i], c.logs[1-side]
			switch {
			case other.Names[r.Name] && !c.isPastEdge(side, r) && !r.Open:
				c.doubt(topic{Value, r.Name}, "At tick %d, only one log gives %s: %s. --ignore %s leaves it out.", c.tick, r.Name, c.cite(side, r), words.Shell(r.Name))
			case !other.Names[r.Name]:
				c.foreignText(side, r)
			}
		}
	}
}

// compareNulls takes the nulls that only one log has. Another program may write a NaN so.
func (c *comparer) compareNulls(left sides) {
	for side, remarks := range left {
		for i := range remarks {
			if c.logs[1-side].Layouts[remarks[i].Layout] > 0 && !c.isPastEdge(side, &remarks[i]) && c.ticks[1-side].HasEntities {
				c.divergeAlone(c.tick, side, &remarks[i])
			}
		}
	}
}

// suspect is the evidence on a name that may be incidental. A clock, a host or an
// address differs from the first rows on. What agrees for a while and then differs is state.
type suspect struct {
	agreed, differed int64 // values
	ticksBefore      int64 // at which it agreed, before it first differed
	counted          int64 // of agreed, up to the tick before
	tick             int64 // of the first difference
	a, b             Remark
	durations        []string // the first different ones at which it agreed, before it differed
}

// leastDurations is the different durations that show one to be the simulation's.
// A machine's timing can stand at 1ms in both logs, but does not change in step.
const leastDurations = 4

func (s *suspect) agree(r *Remark) {
	s.agreed++
	if r.Duration && s.differed == 0 && len(s.durations) < leastDurations && !slices.Contains(s.durations, r.Text) {
		s.durations = append(s.durations, r.Text)
	}
}

// isState reports whether the value agreed for long enough before it differed.
func (s *suspect) isState() bool {
	if s.a.Duration {
		return len(s.durations) == leastDurations && s.a.Stateful
	}
	return s.ticksBefore >= leastAgreeing && !s.a.Ambiguous
}

// leastAgreeing is the ticks of agreement that show a value to be state.
const leastAgreeing = 2

func (c *comparer) suspect(name string) *suspect {
	s := c.suspects[name]
	if s == nil {
		s = new(suspect)
		c.suspects[name] = s
	}
	return s
}

// compareSuspects takes the suspect values of a tick that have no equal.
func (c *comparer) compareSuspects(left sides) {
	left = pair(left, namedKey, func(a, b *Remark) bool {
		s := c.suspect(a.Name)
		if s.differed == 0 {
			s.tick, s.a, s.b = c.tick, *a, *b
		}
		s.differed++
		if s.isState() {
			c.diverge(c.tick, a, b)
		}
		return true
	})
	for _, r := range slices.Concat(left[0], left[1]) {
		c.aside[r.Name] = true
	}
	for _, s := range c.suspects {
		if s.differed == 0 && s.agreed > s.counted {
			s.ticksBefore++
			s.counted = s.agreed
		}
	}
}

func (c *comparer) concludeSuspects() {
	for _, name := range slices.Sorted(maps.Keys(c.suspects)) {
		s := c.suspects[name]
		switch {
		case s.differed == 0:
		case s.isState():
			delete(c.aside, name)
		case s.a.Duration && len(s.durations) < leastDurations && (!s.a.Stateful || s.ticksBefore < leastAgreeing):
			c.aside[name] = true
		case s.a.Ambiguous && s.ticksBefore < leastAgreeing:
			c.aside[name] = true
		case s.ticksBefore == 0 && s.differed >= s.agreed && !s.a.Stateful && !s.b.Stateful:
			c.aside[name] = true
		default:
			delete(c.aside, name)
			c.doubt(topic{Suspect, name}, "Whether %s is state is unknown. It first differs at tick %d: %s. %s", name, s.tick, c.citeBoth(&s.a, &s.b), settles(name))
		}
	}
}
