package hazards

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/internal/words"
)

// tally counts what some hazards showed.
type tally struct{ broken, diverged, visible, emulated, held int }

func count(outcomes []*Outcome) (t tally) {
	add := func(n *int, yes bool) {
		if yes {
			*n++
		}
	}
	for _, o := range outcomes {
		diverged := o.Broken != nil && o.Broken.Diverged
		add(&t.broken, o.Broken != nil)
		add(&t.diverged, diverged)
		add(&t.visible, diverged && o.Broken.FirstVisibleTick.OK)
		add(&t.emulated, diverged && o.Evidence == Emulated)
		add(&t.held, o.Held && o.Evidence != NotShown)
	}
	return t
}

func finding(outcomes []*Outcome) string {
	t := count(outcomes)
	const format = "Copies of a simulation, called peers, should stay identical at every step, or tick; this tries %s to break that. " +
		"The peers split in %d, visibly so in %d; for %d of those splits, software stood in for another machine, compiler or schedule. " +
		"With the fixes in place they agreed in %d of %s."
	return fmt.Sprintf(format, words.Count(t.broken, "known way"), t.diverged, t.visible, t.emulated, t.held, words.Count(len(outcomes), "experiment"))
}

// overview charts when each hazard splits the peers, and when that shows. The soonest to show is on top.
func overview(outcomes []*Outcome) chart.Chart {
	split := slices.DeleteFunc(slices.Clone(outcomes), func(o *Outcome) bool { return o.Broken == nil || !o.Broken.Diverged })
	shows := func(o *Outcome) int64 {
		if o.Broken.FirstVisibleTick.OK {
			return o.Broken.FirstVisibleTick.N
		}
		return o.Broken.comparison.LastComparedTick.N + 1
	}
	slices.SortStableFunc(split, func(a, b *Outcome) int { return cmp.Compare(shows(b), shows(a)) })
	unseen := chart.Series{Name: "different, but too little to see", Style: chart.Boxes, Colour: chart.Grey}
	first := chart.Series{Name: "first difference", Style: chart.Rings, Colour: chart.Blue}
	visible := chart.Series{Name: "visibly apart", Style: chart.Dots, Colour: chart.Vermillion}
	p := chart.Panel{X: chart.Axis{Label: "tick", Whole: true, Include: chart.Values{-1}}}
	for i, o := range split {
		y, from := float64(i), float64(o.Broken.FirstDivergentTick.N)
		p.Y.Names = append(p.Y.Names, o.Name)
		first.Add(from, y)
		until := shows(o)
		if o.Broken.FirstVisibleTick.OK {
			visible.Add(float64(until), y)
		} else if o.Broken.comparison.ReconvergedTick.OK {
			until = o.Broken.comparison.ReconvergedTick.N
		}
		unseen.AddSpan(from, y-0.1, float64(until), y+0.1)
	}
	p.Series = []chart.Series{unseen, first, visible}
	t := count(outcomes)
	title := fmt.Sprintf("%d of the %s that split the peers become visible within the run", t.visible, words.Count(t.diverged, "hazard"))
	return chart.Chart{Name: "overview", Title: title, Subtitle: "Visible is more than 0.01 apart.", Panels: []chart.Panel{p}}
}
