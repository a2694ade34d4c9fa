package analysis

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Doubling is an exponential fitted to the largest absolute distance:
// Start × 2^((tick-From)/Ticks), from tick From to tick To.
//
// It is fitted from the last tick within 4× of the least distance so far to the last one before 1/16 of the
// greatest. Where growth slows to under a quarter of its rate and yet goes on to over 4× as far, as it does
// in a coordinate that has no bound, the stretch up to that knee is fitted too, and the better fit counts.
// It is reported only if that stretch has at least six points and six doublings, R² is at least 0.95, its
// halves grow within 2× of each other's rate, and it fits better than a power of time does. Growth that
// comes in bursts also counts, whatever its halves do, if it has 30 doublings and an R² of 0.85.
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

// A few bodies gain their doublings in bursts, at close encounters. Over this many
// doublings such a stretch counts too, whatever its halves do.
const burstDoublings, burstRSquared = 30, 0.85

// The distance at a knee stands in for the greatest one if growth is kneeBend times
// slower after it, and yet goes on to aboveKnee times as far.
const kneeBend, aboveKnee = 4, 4

// fitDoubling returns nil where there is no exponential stretch. A lull in the growth
// can pass for a knee, so the stretch up to the greatest distance is always tried too.
func fitDoubling(series []TickStats) *Doubling {
	series = slices.DeleteFunc(slices.Clone(series), func(s TickStats) bool { return s.MaxAbs == 0 })
	most, atKnee := greatest(series), greatest(upToKnee(series))
	whole := fitStretch(risingStretch(series, most), series)
	if most <= aboveKnee*atKnee {
		return whole
	}
	early := fitStretch(risingStretch(series, atKnee), series)
	if early == nil || whole != nil && whole.RSquared > early.RSquared {
		return whole
	}
	return early
}

// fitStretch returns nil unless a stretch of a series is exponential. Drift that grows as a power
// of time can look straight on a log axis for a while, so the exponential must also fit
// better than a power does.
func fitStretch(stretch, series []TickStats) *Doubling {
	n := len(stretch)
	if n < minPoints {
		return nil
	}
	ticks, logTicks, logs := make([]float64, n), make([]float64, n), make([]float64, n)
	for i, s := range stretch {
		ticks[i], logs[i] = float64(s.Tick-stretch[0].Tick), math.Log2(s.MaxAbs)
		logTicks[i] = math.Log2(float64(s.Tick-series[0].Tick) + 1)
	}
	start, rate, fit := fitLine(ticks, logs)
	_, _, powerFit := fitLine(logTicks, logs)
	_, early, _ := fitLine(ticks[:n/2], logs[:n/2])
	_, late, _ := fitLine(ticks[n/2:], logs[n/2:])
	doublings := rate * ticks[n-1]
	straight := doublings >= minDoublings && fit >= minRSquared && max(early, late) <= maxBend*min(early, late)
	inBursts := doublings >= burstDoublings && fit >= burstRSquared
	if fit > powerFit && (straight || inBursts) {
		return &Doubling{1 / rate, stretch[0].Tick, stretch[n-1].Tick, math.Exp2(start), fit}
	}
	return nil
}

// risingStretch returns the ticks between the rounding floor and saturation at most.
func risingStretch(series []TickStats, most float64) []TickStats {
	series = series[:slices.IndexFunc(append(series, TickStats{MaxAbs: most}), func(s TickStats) bool { return s.MaxAbs >= most/belowCeiling })]
	least, from := math.Inf(1), 0
	for i, s := range series {
		least = min(least, s.MaxAbs)
		if s.MaxAbs <= aboveFloor*least {
			from = i
		}
	}
	return series[from:]
}

func greatest(series []TickStats) (most float64) {
	for _, s := range series {
		most = max(most, s.MaxAbs)
	}
	return most
}

// upToKnee cuts off the slow growth that follows saturation where a coordinate has no bound.
// On a log axis, the knee is the point furthest above the line between the ends. A long
// tail puts that too late, so the search repeats on what is left.
func upToKnee(series []TickStats) []TickStats {
	rate := func(from, to TickStats) float64 {
		return (math.Log2(to.MaxAbs) - math.Log2(from.MaxAbs)) / float64(to.Tick-from.Tick)
	}
	for len(series) > minPoints {
		first, last := series[0], series[len(series)-1]
		chord, knee, highest := rate(first, last), 0, 0.0
		for i := 1; i < len(series)-1; i++ {
			height := (rate(first, series[i]) - chord) * float64(series[i].Tick-first.Tick)
			if height > highest {
				knee, highest = i, height
			}
		}
		if knee == 0 || kneeBend*rate(series[knee], last) > rate(first, series[knee]) {
			break
		}
		series = series[:knee+1]
	}
	return series
}

func fitLine(x, y []float64) (intercept, slope, rSquared float64) {
	intercept, slope = stat.LinearRegression(x, y, nil, false)
	return intercept, slope, stat.RSquared(x, y, nil, intercept, slope)
}
