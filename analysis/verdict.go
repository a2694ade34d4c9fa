package analysis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/words"
)

// fingerprint stands for everything in a frame but its tick.
type fingerprint struct {
	checksum data.Digest
	hashes   data.Hashes
}

var noEntities = (&data.Frame{Columns: []data.Column{{}}}).Hashes()

// noteChange watches for the first sign that the recording is alive.
func (c *comparer) noteChange(f *data.Frame) {
	if c.changed && c.peopled {
		return
	}
	now := fingerprint{f.Checksum, f.Hashes()}
	if c.TicksCompared == 1 {
		c.firstState = now
	}
	c.changed, c.peopled = c.changed || now != c.firstState, c.peopled || now.hashes != noEntities
}

func (c *comparer) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(c.Notes, text) {
		c.Notes = append(c.Notes, text)
	}
}

// doubt notes a reason why agreement would not prove the runs the same.
func (c *comparer) doubt(format string, args ...any) {
	c.note(format, args...)
	if c.Verdict == Same {
		c.Verdict = Inconclusive
	}
}

func (c *comparer) conclude() {
	c.Verdict = Same
	if c.growth != nil {
		c.Verdict = Diverged
		c.PairReconvergedTick = c.pair(c.Pair[0], c.Pair[1]).healed
		c.growth.finish(&c.Comparison)
		c.noteDivergence()
	}
	for i, s := range c.streams {
		info, run := s.Info(), &c.Runs[i]
		run.Complete = !info.Incomplete
		for _, text := range info.Notes {
			c.note("%s: %s", run.Name, text)
		}
		if info.Incomplete && c.growth == nil {
			c.doubt("Agreement with an incomplete run is inconclusive: the runs may split in the part that was lost.")
		}
	}
	c.noteCoverage()
	c.noteParams()
	c.group()
}

func (c *comparer) noteDivergence() {
	if len(c.Runs) > 2 {
		c.note("Values and growth are for %s and %s, the first two runs to split.", c.Runs[c.Pair[0]].Name, c.Runs[c.Pair[1]].Name)
	}
	switch {
	case len(c.Growth) == 0:
		c.note("State was not kept for both runs after they split, so which values differ, and whether that shows, is unknown.")
	case c.DifferenceCount == nil:
		c.note("Tick %d has no state for both runs; the next tick that has is %d.", c.FirstDivergentTick.N, c.Growth[0].Tick)
	case *c.DifferenceCount == 0:
		c.note("At tick %d the checksums differ but the recorded values do not, so the checksum covers something else.", c.FirstDivergentTick.N)
	}
	if len(c.Growth) > 0 && c.Sampled {
		c.note("State was kept only at some ticks, so a difference may have shown earlier than reported, or between them.")
	}
	if c.growth.overflowed {
		c.note("The first value to differ later becomes the same NaN or infinity in both runs. That is a breakdown, not a recovery.")
	}
	if c.splitsFull {
		c.note("The grouping of the runs changes more than %d times; it is charted up to tick %d.", maxSplits, c.Splits[maxSplits-1].To)
	}
}

// noteCoverage says what was not compared.
func (c *comparer) noteCoverage() {
	const mostPairs = 6
	told := 0
	for _, p := range c.pairs {
		a, b := c.Runs[p.a], c.Runs[p.b]
		if p.compared && !p.partial && len(p.unmatched) == 0 {
			continue
		}
		switch told++; {
		case told > mostPairs:
			c.doubt("More pairs of runs could not be compared in full.")
		case len(p.unmatched) > 0 && a.Ticks > 0 && b.Ticks > 0:
			c.doubt("%s and %s do not both have, as the same kind of number: %s. That state was not compared.", a.Name, b.Name, strings.Join(p.unmatched, ", "))
		case !p.met:
			c.doubt("%s and %s have no tick in common.", a.Name, b.Name)
		case !p.compared:
			c.doubt("%s and %s have nothing to compare: hashes compare only if the columns have the same order and types.", a.Name, b.Name)
		default:
			c.doubt("At some ticks only the checksums of %s and %s could be compared, not all their state.", a.Name, b.Name)
		}
	}
	for i, run := range c.Runs {
		if run.Ticks > 0 && c.TicksCompared > 0 && (run.Ticks != c.TicksCompared || run.Ticks != c.Runs[0].Ticks) {
			c.note("%s has %s, from %v to %v. Only ticks that runs have in common were compared.", run.Name, words.Count(run.Ticks, "tick"), run.FirstTick, run.LastTick)
		}
		for _, f := range c.fields[i] {
			if slices.ContainsFunc(c.fields[0], func(g data.Field) bool {
				return g.Name == f.Name && g.Type != f.Type && g.Type.IsFloat() == f.Type.IsFloat()
			}) {
				c.note("The field %s has different types in the runs, and was compared by value in the wider one.", f.Name)
			}
		}
	}
	if span := c.LastComparedTick.N - c.FirstComparedTick.N + 1; c.TicksCompared > 0 && c.TicksCompared < span {
		c.note("Only %d of the %d ticks from %v to %v were compared.", c.TicksCompared, span, c.FirstComparedTick, c.LastComparedTick)
	}
	oneOfMany := slices.ContainsFunc(c.Runs, func(r Run) bool { return r.Ticks > 1 })
	switch {
	case c.growth != nil || c.TicksCompared == 0:
	case !c.peopled && c.changed:
		c.note("The runs hold no entities, so only their checksums were compared.")
	case c.changed:
	case !c.peopled:
		c.doubt("The runs hold no entities, so there was nothing to compare.")
	case c.TicksCompared > 1:
		c.doubt("What was recorded never changes from tick to tick, so its agreement shows nothing.")
	case oneOfMany:
		c.doubt("The runs have only one tick in common, so no step was compared.")
	default:
		c.note("Each run has only one tick, so no step was compared.")
	}
}

func (c *comparer) noteParams() {
	var names, differing []string
	for _, run := range c.Runs {
		for _, p := range run.Params {
			if !slices.Contains(names, p.Name) {
				names = append(names, p.Name)
			}
		}
	}
	for _, name := range names {
		var values []string
		for _, run := range c.Runs {
			if v := run.Params.Get(name); v != "" && !slices.Contains(values, v) {
				values = append(values, v)
			}
		}
		if len(values) > 1 {
			differing = append(differing, fmt.Sprintf("%s (%s)", name, strings.Join(values, ", ")))
		}
	}
	if len(differing) > 0 {
		c.note("The runs were given different parameters: %s.", words.List(differing))
	}
}

// group puts a run with others only if it was compared with each and never differed.
func (c *comparer) group() {
	for b := range c.Runs {
		apart := func(a int) bool { return !c.pair(a, b).compared || c.pair(a, b).differed }
		if i := slices.IndexFunc(c.Groups, func(g []int) bool { return !slices.ContainsFunc(g, apart) }); i >= 0 {
			c.Groups[i] = append(c.Groups[i], b)
		} else {
			c.Groups = append(c.Groups, []int{b})
		}
	}
}
