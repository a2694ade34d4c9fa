package analysis

import "github.com/ulplab/ulplab/internal/words"

// byEnd returns the runs of a pair, the one that stops sooner first.
func (c *comparer) byEnd(p *pair) (short, long int) {
	if c.Runs[p.b].LastTick.N < c.Runs[p.a].LastTick.N {
		return p.b, p.a
	}
	return p.a, p.b
}

// reach returns how far a run gets from the tick start. Each recorded tick stands
// for the usual step to the next, so sampling does not shorten a run.
func (r *Run) reach(start int64) float64 {
	last := float64(r.LastTick.N)
	step := 1.0
	if r.Ticks > 1 {
		step = (last - float64(r.FirstTick.N)) / float64(r.Ticks-1)
	}
	return last - float64(start) + step
}

// doubtEarlyEnds doubts agreement with a log that stops within the first tenth of
// another run, as after a crash. The tenth is counted from where both have begun,
// so that a late start is not held against a log.
func (c *comparer) doubtEarlyEnds() {
	const leastShare = 0.1
	for _, p := range c.pairs {
		first, second := c.byEnd(p)
		if !p.compared || p.differed || c.logs[first] == nil {
			continue
		}
		short, long := &c.Runs[first], &c.Runs[second]
		start := max(short.FirstTick.N, long.FirstTick.N)
		stopsSooner := short.LastTick.N < long.LastTick.N
		if stopsSooner && short.reach(start)/long.reach(start) < leastShare {
			c.doubt("%s stops at tick %v, after %s, and %s goes on to tick %v. Under a tenth of the run was compared; if that is meant, cut the longer one there too.",
				short.Name, short.LastTick, words.Count(short.Ticks, "tick"), long.Name, long.LastTick)
			return
		}
	}
}

// haltsAfter reports whether a pair's agreement from a tick on is only the end of
// a run that halts. That is so if the run lacks at least as many ticks as agree,
// or if just its last tick agrees and values are missing there.
func (c *comparer) haltsAfter(p *pair, healed int64) bool {
	short, long := c.byEnd(p)
	end := c.Runs[short].LastTick.N
	agreeing, lacking := end-healed+1, c.Runs[long].LastTick.N-end
	return lacking >= agreeing || agreeing == 1 && p.gap == At(end)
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
			c.note("No difference is seen from tick %v on, but %s stops at tick %v, too soon to say that the runs agree again.",
				p.healed, c.Runs[short].Name, c.Runs[short].LastTick)
		}
	}
}
