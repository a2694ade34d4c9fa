package twin

import (
	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/experiments"
)

const (
	curveLabel  = "largest distance"
	curvePoints = 60 // a curve has from this many to twice as many, if the runs are long enough
)

// thinner keeps evenly spaced ticks of a run whose length is not known ahead, and its last.
type thinner struct {
	kept         []analysis.TickStats
	last         analysis.TickStats
	seen, stride int
}

func (t *thinner) add(s analysis.TickStats) {
	if t.seen%t.stride == 0 {
		t.kept = append(t.kept, s)
	}
	t.seen, t.last = t.seen+1, s
	if len(t.kept) <= 2*curvePoints {
		return
	}
	for i := range curvePoints + 1 {
		t.kept[i] = t.kept[2*i]
	}
	t.kept, t.stride = t.kept[:curvePoints+1], 2*t.stride
}

// curve returns nil if no tick had state.
func (t *thinner) curve() *experiments.Curve {
	if t.seen == 0 {
		return nil
	}
	c := &experiments.Curve{Label: curveLabel}
	for _, s := range t.kept {
		c.Add(s)
	}
	if t.last.Tick != t.kept[len(t.kept)-1].Tick {
		c.Add(t.last)
	}
	return c
}
