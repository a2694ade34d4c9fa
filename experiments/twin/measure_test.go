package twin

import (
	"fmt"
	"math"
	"testing"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments/subject"
)

// doubling is a run whose x starts at some value, and doubles at each tick.
func doubling(start float64, ticks int64) data.Stream {
	x, y := []float64{start}, []float64{0}
	return data.Simulate(fmt.Sprint(start), ticks, func() { x[0] *= 2; y[0]++ }, data.NewColumn("x", x), data.NewColumn("y", y))
}

func TestRunsFromElsewhereGetTheSameMetrics(t *testing.T) {
	for want, c := range map[string]struct {
		options analysis.Options
		b       data.Stream
	}{
		"visible 0 24":            {b: doubling(0x1p-30, 40)}, // 2⁻⁶ is the first past 0.01
		"not-visible 0 none":      {b: doubling(0x1p-60, 40)},
		"within-tolerance 0 none": {analysis.Options{Tolerance: 1e-3}, doubling(0x1p-60, 40)},
		"same none none":          {b: doubling(0, 40)},
		"inconclusive none none":  {b: doubling(0, 30)},
	} {
		comparison, curve, err := compare(t.Context(), c.options, []data.Stream{doubling(0, 40), c.b})
		if err != nil {
			t.Fatal(err)
		}
		r := measure(comparison, curve, subject.Caveats{})
		got := fmt.Sprint(r.Outcome, " ", r.FirstDivergentTick, " ", r.FirstVisibleTick)
		if got != want || r.Outcome == Visible && math.Abs(r.DoublingTicks-1) > 1e-9 {
			t.Errorf("got %s and a doubling time of %v, want %s", got, r.DoublingTicks, want)
		}
	}
}
