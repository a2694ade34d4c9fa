package analysis

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/words"
)

func (c *comparer) conclude(ctx context.Context) {
	for i := range c.sources {
		c.Runs = append(c.Runs, c.sources[i].Run)
	}
	if c.growth != nil {
		c.concludeDivergence(ctx)
	}
	c.listDoubts()
	for i := range c.sources {
		c.noteRun(i)
	}
	c.noted = c.noted.merged(len(c.Runs))
	c.noteCoverage()
	c.doubtEnds()
	c.noteLeftOut()
	c.noteParameters()
	switch {
	case c.growth != nil:
		c.Verdict = Diverged
	case len(c.noted.Doubts()) > 0:
		c.Verdict = Inconclusive
	default:
		c.Verdict = Same
	}
	c.group()
	c.advise()
	c.boundSplit()
	c.Times = Times{
		c.time(c.FirstComparedTick), c.time(c.LastComparedTick), c.time(c.LastEqualTick),
		c.time(c.FirstDivergentTick), c.time(c.FirstVisibleTick), c.time(c.ReconvergedTick),
	}
	// In JSON, a list with nothing in it is [] and not null.
	c.Notes, c.Next, c.Doubtful, c.LeftOut, c.SuggestedIgnore = orEmpty(c.noted.Strings()), orEmpty(c.Next), orEmpty(c.Doubtful), orEmpty(c.LeftOut), orEmpty(c.SuggestedIgnore)
	c.Differences, c.BitDifferences, c.DifferingFields = orEmpty(c.Differences), orEmpty(c.BitDifferences), orEmpty(c.DifferingFields)
}

// boundSplit allows for the pairs that are seen to differ only later, but that lack the ticks before the first divergent one.
// It comes after the advice, which is for the first pair.
func (c *comparer) boundSplit() {
	c.allEqualUntil = c.LastEqualTick
	for _, p := range c.pairs {
		if p.differed && c.allEqualUntil.OK && (!p.lastEqual.OK || p.lastEqual.N < c.allEqualUntil.N) {
			c.allEqualUntil, c.Exact = p.lastEqual, new(false)
		}
	}
}

func orEmpty[S ~[]E, E any](list S) S { return append(S{}, list...) }

func (c *comparer) concludeDivergence(ctx context.Context) {
	p := c.pair(c.Pair[0], c.Pair[1])
	c.respell(ctx, p.logs)
	c.FirstVisibleTick, c.PairVisibleTick, c.PairReconvergedTick = c.visible.anyPair.tick, c.visible.followed.tick, p.healed
	c.withdrawHalted()
	c.growth.finish(&c.Comparison)
	if c.onlyText() && c.Origin == nil || c.differsOnlyInLayout(p) { // no value ever differs, so there is no growth to show
		c.Final, c.Growth, c.Snapshots = nil, nil, nil
	}
	c.noteDivergence()
	if o := c.Origin; o != nil {
		o.Label = entityName(p.logs, o.Entity, o.Field)
	}
}

// differsOnlyInLayout reports whether two runs of arrays have equal numbers, in other shapes or units.
func (c *comparer) differsOnlyInLayout(p *pair) bool {
	isNumeric := func(d Difference) bool { return d.A.Type != data.Text }
	return p.bothLogs && p.logs[0].Shapes != nil && len(c.Onsets) == 0 && c.Origin != nil && p.logs[0].Shapes[c.Origin.Field] == nil && !slices.ContainsFunc(c.Differences, isNumeric)
}

// noteRun passes on what a run says of itself at its end.
func (c *comparer) noteRun(i int) {
	info, run := c.sources[i].stream.Info(), &c.Runs[i]
	run.Complete = !info.Incomplete
	for _, text := range info.Notes {
		c.AddNote(Note{Run: run.Name, Text: text})
	}
	for _, text := range info.Doubts {
		c.AddNote(Note{Run: run.Name, Text: text, Doubt: true})
	}
	c.leaveOut(info.LeftOut...)
	c.ignored = append(c.ignored, info.Ignored...)
	c.suggest(info.Settling...)
	if info.Incomplete && c.growth == nil && !c.sources[i].reaches(c.until) {
		c.doubt("Agreement with an incomplete run is inconclusive: the runs may split in the part that was lost.")
		c.suggestUntil(run.LastTick)
	}
}

// noteLeftOut names all that was not compared, and lists how the logs' banners differ.
func (c *comparer) noteLeftOut() {
	for _, p := range c.pairs {
		for _, log := range p.logs {
			if log != nil && len(log.Banner) > 0 {
				c.leaveOut(bannerName(log))
			}
		}
		if !p.bothLogs || p.apart || p.hashed || p.a > 0 {
			continue
		}
		if text := bannerNote(bannerName(p.logs[0]), p.logs[0].Banner, p.logs[1].Banner); text != "" {
			c.noted.Add(Note{Topic: Banner, Text: text})
		}
	}
	if slices.ContainsFunc(c.sources, func(s source) bool { return s.goesOn }) {
		c.leaveOut("all after " + c.Clock.Name(c.until.N) + ", as asked")
	}
	if len(c.LeftOut) > 0 {
		c.AddNote(Note{Topic: LeftOut, Text: "Left out: " + strings.Join(c.LeftOut, "; ") + "."})
	}
	byRule := len(c.LeftOut)
	c.leaveOut(c.ignored...)
	if asked := c.LeftOut[byRule:]; len(asked) > 0 {
		c.AddNote(Note{Topic: LeftOut, Text: "Left out, as asked: " + words.List(asked) + "."})
	}
}

func bannerName(log *data.Log) string {
	if log.Shapes != nil {
		return "the attributes that only describe"
	}
	return "the lines before the first " + cmp.Or(string(log.Clock.Counting), "tick")
}

func (c *comparer) noteDivergence() {
	first := c.Clock.Name(c.FirstDivergentTick.N)
	if len(c.Runs) > 2 && len(c.Growth)+len(c.Differences) > 0 {
		c.note("Values and growth are for %s, the first two runs seen to split.", c.namesOf([2]int(c.Pair)))
	}
	switch {
	case c.onlyText():
		names := words.Shell(strings.Join(c.Lines.of.names(), ","))
		c.note("The runs split in text that was not read as a value. If that is not state, --ignore %s leaves it out.", names)
	case len(c.Growth) == 0 && c.pair(c.Pair[0], c.Pair[1]).logged: // advise says what to print
	case len(c.Growth) == 0:
		c.note("State was not kept for both runs after they split, so which values differ, and whether that shows, is unknown.")
	case c.DifferenceCount == nil:
		c.note("The runs do not both have state at %s; the next that has is %s.", first, c.Clock.Name(c.Growth[0].Tick))
	case *c.DifferenceCount == 0:
		c.note("At %s the checksums differ but the recorded values do not, so the checksum covers something else.", first)
	}
	p := c.pair(c.Pair[0], c.Pair[1])
	if rounded := p.roundedState(); len(rounded) > 0 && c.DifferenceCount != nil && !p.hashed {
		c.note("The bits and ULPs of %s are those of the rounded values as printed, and a smaller difference may have begun earlier.", words.Some(rounded))
		if p.checksums.count == 0 && c.FirstDivergentTick.N != 0 {
			c.Exact, c.onlyAsPrinted = new(false), true
		}
	}
	if c.HasTolerance() && (c.DifferenceCount == nil || p.hashed) {
		c.note("A tolerance cannot be applied to checksums or hashes, which are all that %s has.", first)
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
		c.note("The grouping of the runs changes more than %d times; it is charted up to %s.", maxSplits, c.Clock.Name(c.Splits[maxSplits-1].To))
	}
}

// noteParameters lists the parameters in which the runs differ.
func (c *comparer) noteParameters() {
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
		c.AddNote(Note{Topic: Parameters, Text: fmt.Sprintf("The runs were given different parameters: %s.", words.List(differing))})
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
