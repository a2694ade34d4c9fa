package hazards

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/internal/words"
)

// tally counts what some hazards showed.
type tally struct {
	broken, diverged, visible, emulated int
	held                                int // fixes, of those that a broken form put to the test by diverging
	bounding                            int // of those, the fixes that only keep a difference too small to see
	controls, controlsAgreed            int
}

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
		add(&t.held, diverged && o.Held)
		add(&t.bounding, diverged && o.Held && o.Fixed.FirstDivergentTick.OK)
		add(&t.controls, o.Broken == nil)
		add(&t.controlsAgreed, o.Broken == nil && o.Held)
	}
	return t
}

func (t tally) headline() string {
	var parts []string
	if t.broken > 0 {
		parts = append(parts, fmt.Sprintf("%d of %s diverged", t.diverged, words.Count(t.broken, "broken form")))
	}
	if t.diverged > 0 {
		parts = append(parts, fmt.Sprintf("%d of %s held", t.held, words.Count(t.diverged, "fixed form")))
	}
	if t.controlsAgreed < t.controls {
		parts = append(parts, "the control diverged")
	} else if t.broken == 0 {
		parts = append(parts, "the control agreed")
	}
	text := "Hazards: " + strings.Join(parts, ", and ")
	if t.diverged < t.broken {
		text += "; " + words.Count(t.broken-t.diverged, "fix") + " went untested"
	}
	return text
}

func (t tally) finding() string {
	const peers = "Copies of a simulation, called peers, should stay identical at every step, or tick"
	control := ""
	if t.controlsAgreed < t.controls {
		control = " The control, in which nothing is broken, split too."
	}
	switch {
	case t.broken == 0 && control == "":
		return peers + ". In the control, in which nothing is broken, they did."
	case t.broken == 0:
		return peers + ". In the control, in which nothing is broken, they did not."
	}
	text := fmt.Sprintf("%s; this tries %s to break that. ", peers, words.Count(t.broken, "known way"))
	if t.diverged == 0 {
		return text + "The peers did not split, so no fix was put to the test." + control
	}
	text += fmt.Sprintf("The peers split in %d, visibly so in %d, and a fix kept them identical in %d of those %[1]d", t.diverged, t.visible, t.held-t.bounding)
	if t.bounding > 0 {
		text += fmt.Sprintf(", and too close to see a difference in %d", t.bounding)
	}
	return text + fmt.Sprintf(". For %d of the splits, software stood in for another machine, compiler or schedule.", t.emulated) + control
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
		if last := float64(until - 1); last >= from {
			unseen.AddSpan(from, y-0.1, float64(until), y+0.1)
			unseen.Cover(chart.Range{from, last}, chart.Only(y))
		}
	}
	p.Series = []chart.Series{unseen, first, visible}
	t := count(outcomes)
	title := fmt.Sprintf("%d of the %s that split the peers become visible within the run", t.visible, words.Count(t.diverged, "hazard"))
	return chart.Chart{Name: "overview", Title: title, Subtitle: "Visible is more than 0.01 apart.", Panels: []chart.Panel{p}}
}
