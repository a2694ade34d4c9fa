package analysis

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Doubling is an exponential fitted to the largest absolute distance:
// Start × 2^((tick-From)/Ticks), from tick From to tick To.
type Doubling struct {
	Ticks    float64 `json:"ticks"`
	From     int64   `json:"from_tick"`
	To       int64   `json:"to_tick"`
	Start    float64 `json:"start"`
	RSquared float64 `json:"r_squared"`
}

// A stretch counts as exponential only if it passes all of these.
const (
	aboveFloor   = 4  // it starts once the distance is this far above its least
	belowCeiling = 16 // and ends this far below its most, before it saturates
	minDoublings = 6
	minPoints    = 6
	minRSquared  = 0.95
	maxBend      = 2 // the ratio of the growth rates of its two halves
)

// fitDoubling returns nil where there is no exponential stretch. Drift that
// grows as a power of time can look straight on a log axis for a while, so the
// exponential must also fit better than a power does.
func fitDoubling(series []TickStats) *Doubling {
	stretch := risingStretch(series)
	n := len(stretch)
	if n < minPoints {
		return nil
	}
	ticks, logTicks, logs := make([]float64, n), make([]float64, n), make([]float64, n)
	for i, s := range stretch {
		ticks[i], logs[i] = float64(s.Tick-stretch[0].Tick), math.Log2(s.MaxAbs)
		logTicks[i] = math.Log2(float64(s.Tick-series[0].Tick) + 1)
	}
	start, rate, fit := line(ticks, logs)
	_, _, powerFit := line(logTicks, logs)
	_, early, _ := line(ticks[:n/2], logs[:n/2])
	_, late, _ := line(ticks[n/2:], logs[n/2:])
	if rate*ticks[n-1] >= minDoublings && fit >= minRSquared && fit > powerFit && max(early, late) <= maxBend*min(early, late) {
		return &Doubling{1 / rate, stretch[0].Tick, stretch[n-1].Tick, math.Exp2(start), fit}
	}
	return nil
}

// risingStretch returns the ticks between the rounding floor and saturation.
func risingStretch(series []TickStats) []TickStats {
	series = slices.DeleteFunc(slices.Clone(series), func(s TickStats) bool { return s.MaxAbs == 0 })
	most := 0.0
	for _, s := range series {
		most = max(most, s.MaxAbs)
	}
	series = series[:slices.IndexFunc(append(series, TickStats{MaxAbs: most}), func(s TickStats) bool { return s.MaxAbs >= most/belowCeiling })]
	least, from := math.Inf(1), 0
	for i, s := range series {
		if least = min(least, s.MaxAbs); s.MaxAbs <= aboveFloor*least {
			from = i
		}
	}
	return series[from:]
}

func line(x, y []float64) (intercept, slope, rSquared float64) {
	intercept, slope = stat.LinearRegression(x, y, nil, false)
	return intercept, slope, stat.RSquared(x, y, nil, intercept, slope)
}
