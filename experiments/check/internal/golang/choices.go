package golang

import (
	"context"
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/experiments/check/internal/gosource"
	"github.com/ulplab/ulplab/experiments/check/internal/hooks"
	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
)

// choices is the suspect for what Go leaves open.
type choices struct {
	*forcing
	groups []group // by lineup
}

// group is sites that are flipped together. The clock is apart, since it may stop a program early.
type group struct {
	isClock bool
	way     hooks.Way
}

func (*choices) Name() string { return "map order, the clock, random numbers and select" }

func (c *choices) Offer(context.Context) (lineups []inquiry.Lineup, err error) {
	for _, way := range []hooks.Way{hooks.Flipped, hooks.Scrambled, hooks.Extreme} {
		for _, g := range []group{{false, way}, {true, way}} {
			isOutside := func(v visit) bool { return v.Mechanism == "" || (v.Mechanism == inquiry.Clock) != g.isClock }
			try := func(ctx context.Context, on []inquiry.Site) (runs.Difference, error) { return c.flip(ctx, g, on) }
			sites := sitesOf(slices.DeleteFunc(slices.Clone(c.visits), isOutside))
			c.groups = append(c.groups, g)
			lineups = append(lineups, inquiry.Lineup{Leg: inquiry.ForcedLeg, Sites: sites, Open: inquiry.Always(try)})
		}
	}
	return lineups, nil
}

// Stopped keeps a search that was cut short from passing.
func (c *choices) Stopped(reason error) { c.doubt("not every choice was tried: " + reason.Error()) }

func (c *choices) Blame(ctx context.Context, culprits []inquiry.Culprit) error {
	if c.Other == nil {
		return nil
	}
	lines := byLine(culprits, c.visits)
	err := c.confirm(ctx, lines)
	if err != nil {
		return err
	}
	source, _ := c.source() // the hooks were made from it
	c.pins = c.forced.hooked.Edits
	for _, l := range lines {
		v, way := l.visits[0], c.groups[l.Lineup].way
		described := mechanisms[v.Mechanism]
		f := inquiry.Finding{
			Kind: inquiry.RunToRun, Mechanism: v.Mechanism, Position: v.Position, Legs: []string{inquiry.ForcedLeg},
			Tick: l.Effect.First, Source: source.Line(v.Position), CalledFrom: callersOf(l.visits), Advice: described.advice,
			Evidence: fmt.Sprintf("%s%s changes the output %s.", described.flips[way], l.Company(), l.Effect.When()),
		}
		if v.unordered {
			f.Advice = "The keys have no order but their addresses. Give each an id and sort by that, or keep them in a slice."
		}
		for _, s := range l.sites() {
			if s.Mechanism == inquiry.MapOrder && !v.hasNaN {
				c.propose(&f, gosource.SortKeys(s))
			}
		}
		if v.Mechanism == inquiry.MapOrder && f.Fix == "" {
			f.Advice += " No fix could be written that is sure to keep the meaning here."
		}
		c.Findings = append(c.Findings, f)
	}
	if len(lines) == 0 {
		c.Findings = append(c.Findings, inquiry.Finding{
			Kind: inquiry.RunToRun, Legs: []string{inquiry.ForcedLeg}, Tick: c.Difference.First,
			Evidence: fmt.Sprintf("Flipping several choices at once changes the output %s. No line was found.", c.Difference.When()),
		})
	}
	return nil
}

// confirm repeats the experiments. A program that differs by itself now and then must not get a line the blame.
func (c *choices) confirm(ctx context.Context, lines []line) error {
	const times = 3
	for range times {
		err := c.repeat(ctx, c.Pinned.Program)
		if err != nil {
			return err
		}
		for _, l := range lines {
			again, err := c.flip(ctx, c.groups[l.Lineup], append(slices.Clip(l.With), l.Site))
			if err != nil {
				return err
			}
			isRepeated := again.SameStart(l.Effect) || again.Changed() && !again.Diverged && !l.Effect.Diverged
			if !isRepeated {
				return errVaries
			}
		}
	}
	return nil
}

type mechanism struct {
	flips  [hooks.Extreme + 1]string // the experiment, by way
	advice string
}

var mechanisms = map[inquiry.Mechanism]mechanism{
	inquiry.MapOrder: {
		flips: [...]string{
			hooks.Flipped:   "Walking this map by descending keys, and not by ascending ones,",
			hooks.Scrambled: "Walking this map in a shuffled order, and not by ascending keys,",
			hooks.Extreme:   "Walking this map in a shuffled order, and not by ascending keys,",
		},
		advice: "Go varies the order of a map on purpose, and whether a loop visits the entries that it adds. Walk it by sorted keys, or keep the entries in a slice.",
	},
	inquiry.Clock: {
		flips: [...]string{
			hooks.Flipped:   "Shifting the clock that this line reads, and speeding it up,",
			hooks.Scrambled: "Moving the clock that this line reads by over a year, and speeding it up,",
			hooks.Extreme:   "Letting a quarter of a second pass between readings of the clock here",
		},
		advice: "Count time in ticks, and pass in any seed or starting time. If this is only a timing, --ignore leaves its field out.",
	},
	inquiry.Random: {
		flips: [...]string{
			hooks.Flipped:   "Giving this line other random numbers",
			hooks.Scrambled: "Giving this line other random numbers",
			hooks.Extreme:   "Giving this line a very small random number, and then a very large one,",
		},
		advice: "This generator gives other numbers in each run. Use one of your own with a fixed seed, such as rand.New(rand.NewPCG(1, 2)).",
	},
	inquiry.Select: {
		flips: [...]string{
			hooks.Flipped:   "Taking the last case that is ready here, and not the first,",
			hooks.Scrambled: "Taking any case that is ready here, and not the first,",
			hooks.Extreme:   "Taking any case that is ready here, and not the first,",
		},
		advice: "Of several cases that are ready, select takes one at random. Try the channels one by one, in a fixed order.",
	},
}
