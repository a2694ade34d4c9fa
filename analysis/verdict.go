package analysis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/internal/words"
)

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
		c.withdrawHalted()
		c.growth.finish(&c.Comparison)
		if c.onlyText() && c.Origin == nil { // no value ever differs, so there is no growth to show
			c.Final, c.Growth, c.Snapshots = nil, nil, nil
		}
		c.noteDivergence()
		if o := c.Origin; o != nil {
			o.Label = entityName(c.pair(c.Pair[0], c.Pair[1]).logs, o.Entity)
		}
	}
	for i, s := range c.streams {
		info, run := s.Info(), &c.Runs[i]
		run.Complete = !info.Incomplete
		for _, text := range info.Notes {
			c.note("%s: %s", run.Name, text)
		}
		for _, text := range info.Doubts {
			c.doubt("%s: %s", run.Name, text)
		}
		if info.Incomplete && c.growth == nil {
			c.doubt("Agreement with an incomplete run is inconclusive: the runs may split in the part that was lost.")
		}
	}
	c.noteCoverage()
	c.doubtEarlyEnds()
	if text := c.ParamsNote(); text != "" {
		c.note("%s", text)
	}
	c.group()
	c.advise()
}

func (c *comparer) noteDivergence() {
	if len(c.Runs) > 2 && len(c.Growth)+len(c.Differences) > 0 {
		c.note("Values and growth are for %s and %s, the first two runs to split.", c.Runs[c.Pair[0]].Name, c.Runs[c.Pair[1]].Name)
	}
	switch {
	case c.onlyText() && c.Lines.ignore == "":
		c.note("One log names the tick, and has no entities in it.")
	case c.onlyText():
		c.note("The runs split in text that was not read as a value. If that is not state, --ignore %s leaves it out.", words.Shell(c.Lines.ignore))
	case len(c.Growth) == 0 && c.pair(c.Pair[0], c.Pair[1]).logged: // advise says what to print
	case len(c.Growth) == 0:
		c.note("State was not kept for both runs after they split, so which values differ, and whether that shows, is unknown.")
	case c.DifferenceCount == nil:
		c.note("Tick %d has no state for both runs; the next tick that has is %d.", c.FirstDivergentTick.N, c.Growth[0].Tick)
	case *c.DifferenceCount == 0:
		c.note("At tick %d the checksums differ but the recorded values do not, so the checksum covers something else.", c.FirstDivergentTick.N)
	}
	if p := c.pair(c.Pair[0], c.Pair[1]); len(p.rounded) > 0 && c.DifferenceCount != nil {
		c.note("The bits and ULPs of %s are those of the rounded values as printed, and a smaller difference may have begun earlier.", words.Some(p.rounded))
		if p.checksums.count == 0 && c.FirstDivergentTick.N != 0 {
			c.Exact, c.onlyAsPrinted = new(false), true
		}
	}
	if c.Tolerance != nil && c.DifferenceCount == nil {
		c.note("A tolerance cannot be applied to checksums or hashes, which are all that tick %d has.", c.FirstDivergentTick.N)
	}
	if len(c.Growth) > 0 && c.Sampled {
		c.note("State was kept only at some ticks, so a difference may have shown earlier than reported, or between them.")
	}
	if c.meter.box.used {
		c.note("Absolute distances are to the nearest image in the periodic box. ULPs are between the values as they stand.")
	}
	if c.growth.overflowed {
		c.note("The first value to differ later becomes the same NaN or infinity in both runs. That is a breakdown, not a recovery.")
	}
	if c.splitsFull {
		c.note("The grouping of the runs changes more than %d times; it is charted up to tick %d.", maxSplits, c.Splits[maxSplits-1].To)
	}
}

// ParamsNote returns the note that lists the parameters in which the runs differ, or "".
func (c *Comparison) ParamsNote() string {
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
	if len(differing) == 0 {
		return ""
	}
	return fmt.Sprintf("The runs were given different parameters: %s.", words.List(differing))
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
