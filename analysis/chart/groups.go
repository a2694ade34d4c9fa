package chart

import (
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/internal/words"
)

// Groups charts which runs share their state, as a strip for each run. It needs
// only hashes.
func Groups(c *analysis.Comparison) Chart {
	// Runs often split within a few ticks of hundreds. Up to this many stretches
	// get equal widths, so that a short one can be seen.
	const mostStretches = 8
	if c.TicksCompared == 0 {
		chart, _ := begin(c, "groups")
		return chart
	}
	names := shortNames(c)
	slices.Reverse(names)
	p := Panel{X: tickAxis(c), Y: Axis{Names: names}}
	toScale := len(c.Splits) > mostStretches
	if len(c.Splits) == 1 {
		p.X = Axis{Label: c.Clock.Noun()}
	} else if !toScale {
		p.X = Axis{Label: c.Clock.Noun() + " (not to scale)"}
	}
	for group := range c.Runs {
		boxes := Series{Style: Boxes, Colour: Nth(group), Text: words.Letter(group)}
		for i, s := range c.Splits {
			left, right, ticks := float64(i)-0.5, float64(i)+0.5, Only(float64(i)) // which the axis names
			if toScale {
				left, right, ticks = c.Clock.Value(s.From), c.Clock.Value(s.To+1), Range{c.Clock.Value(s.From), c.Clock.Value(s.To)}
			}
			for run, g := range s.Group {
				if y := float64(len(names) - 1 - run); g == group {
					boxes.AddSpan(left, y-0.45, right, y+0.45)
					boxes.Cover(ticks, Only(y))
				}
			}
		}
		p.Series = append(p.Series, boxes)
	}
	for _, s := range c.Splits {
		if name := c.Clock.Number(s.From) + "–" + c.Clock.Number(s.To); !toScale && s.From < s.To {
			p.X.Names = append(p.X.Names, name)
		} else if !toScale {
			p.X.Names = append(p.X.Names, c.Clock.Number(s.From))
		}
	}
	shared := "state"
	if c.ChecksumsOnly {
		shared = "checksum"
	}
	return Chart{Name: "groups", Title: groupsTitle(c), Subtitle: "Runs with the same colour and letter have the same " + shared + ".", Panels: []Panel{p}}
}

func groupsTitle(c *analysis.Comparison) string {
	runs, ticks := words.Count(len(c.Runs), "run"), c.Steps(c.TicksCompared)
	ticks += fmt.Sprintf(", from %s to %s", c.Clock.Number(c.FirstComparedTick.N), c.Clock.Number(c.LastComparedTick.N))
	switch c.Verdict {
	case analysis.Same:
		if c.FirstBitTick.OK || c.ChecksumsOnly {
			return fmt.Sprintf("The %s agree over %s", runs, ticks)
		}
		return fmt.Sprintf("The %s are identical over %s", runs, ticks)
	case analysis.Inconclusive:
		return fmt.Sprintf("Inconclusive: the %s show no certain difference in %s", runs, ticks)
	}
	title := fmt.Sprintf("The %s form %d groups; they first differ %v", runs, len(c.Groups), c.WhenSplit())
	if c.ReconvergedTick.OK {
		title += " and agree again " + c.WhenReconverged().Since()
	}
	return title
}
