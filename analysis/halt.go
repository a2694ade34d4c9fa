package analysis

import (
	"slices"

	"github.com/ulplab/ulplab/data"
)

// byEnd returns the runs of a pair, the one that stops sooner first.
func (c *comparer) byEnd(p *pair) (short, long *source) {
	short, long = &c.sources[p.a], &c.sources[p.b]
	if long.LastTick.N < short.LastTick.N {
		return long, short
	}
	return short, long
}

// doubtEnds doubts agreement between runs that end at different ticks, or skip some.
func (c *comparer) doubtEnds() {
	for _, p := range c.pairs {
		if !p.compared || p.differed || p.excerpted {
			continue
		}
		short, long := c.byEnd(p)
		hasAllLines := p.byLine && !p.lines[data.OtherLines].waiting.isAheadAtEnd()
		if short.LastTick != long.LastTick && !hasAllLines && !short.reaches(c.until) {
			c.doubt("%s stops at %s, and %s goes on to %s.", short.Name, c.Clock.Name(short.LastTick.N), long.Name, c.Clock.Name(long.LastTick.N))
			c.suggestUntil(p.lastWhole(short))
		}
		if p.mispredicted.OK {
			c.doubt("The runs differ after %s, but a log ends within a rollback, so its last ticks are predictions that were never corrected.", c.Name(p.mispredicted))
			c.suggestUntil(p.mispredicted)
		}
		runs := [2]*source{&c.sources[p.a], &c.sources[p.b]}
		for side, run := range runs {
			if lacked := p.lacked[side]; lacked.OK && run.info.Log != nil && run.info.Log.AllTicks && !p.sparse {
				c.doubt("%s lacks %s, which the other run has.", run.Name, c.Clock.Name(lacked.N))
				c.suggest(gapsName)
			} else if skipped := p.skipped[side]; skipped.OK && !run.spacing.samples(&runs[1-side].spacing) && !p.sparse {
				c.doubt("%s lacks %s, which the other run has, and not because it is logged less often.", run.Name, c.Clock.Name(skipped.N))
				c.suggest(gapsName)
			}
			if run.info.Log != nil && run.info.Log.Cut && !run.reaches(c.until) {
				c.doubt("%s is cut off.", run.Name)
				c.suggestUntil(p.lastWhole(short))
			}
		}
	}
}

// lastWhole returns the last tick that both runs have, or the one before if
// that the shorter run stops there has left a doubt of its own.
func (p *pair) lastWhole(short *source) Tick {
	if p.byLine {
		return short.LastTick
	}
	last := p.lastMet[0]
	isNew := func(d *Doubt) bool { return d.Tick == last.N && !d.isLeftOut() }
	if slices.ContainsFunc(p.doubts.all, isNew) {
		return p.lastMet[1]
	}
	return last
}

func (c *comparer) suggestUntil(tick Tick) {
	if until := c.Clock.Value(tick.N); tick.OK && (c.SuggestedUntil == nil || until < *c.SuggestedUntil) {
		c.SuggestedUntil = &until
	}
}

// haltsAfter reports whether a pair's agreement from a tick on is only the end
// of a run that halts. That is so if the run lacks at least as many ticks as agree.
func (c *comparer) haltsAfter(p *pair, healed int64) bool {
	short, long := c.byEnd(p)
	end := short.LastTick.N
	return long.LastTick.N-end >= end-healed+1
}

// withdrawHalted takes back each reconvergence that rests on a run that halts.
func (c *comparer) withdrawHalted() {
	for _, p := range c.pairs {
		if !p.differed || !p.healed.OK || !c.haltsAfter(p, p.healed.N) {
			continue
		}
		c.ReconvergedTick = Tick{}
		if p == c.pair(c.Pair[0], c.Pair[1]) {
			c.PairReconvergedTick = Tick{}
			short, _ := c.byEnd(p)
			c.note("No difference is seen from %s on, but %s stops at %s, too soon to say that the runs agree again.",
				c.Clock.Name(p.healed.N), short.Name, c.Clock.Name(short.LastTick.N))
		}
	}
}
