package sweep

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat/distuv"
)

// sample is one metric over some finished jobs.
type sample struct {
	// values is sorted. For a count of ticks it has +Inf for each job in which
	// the event never came, so those count towards every rank.
	values        []float64
	with, without int // jobs that have a value, and that have none
}

func sampleOf(rows []Row, m metric) (s sample) {
	for _, row := range rows {
		if v := row.value(m.Name); v.OK() {
			s.values, s.with = append(s.values, v.Value), s.with+1
			continue
		}
		s.without++
		if m.Tick {
			s.values = append(s.values, math.Inf(1))
		}
	}
	slices.Sort(s.values)
	return s
}

// median is NaN for no values.
func (s sample) median() float64 {
	n := len(s.values)
	if n == 0 {
		return math.NaN()
	}
	return s.values[(n-1)/2]/2 + s.values[n/2]/2
}

// interval returns the narrowest pair of order statistics that holds the true
// median with at least 95% confidence, whatever the distribution. Five values
// or fewer have none.
func (s sample) interval() (lo, hi float64, ok bool) {
	n := len(s.values)
	if n < 6 {
		return 0, 0, false
	}
	coin := distuv.Binomial{N: float64(n), P: 0.5}
	k := sort.Search(n/2, func(k int) bool { return coin.CDF(float64(k)) > 0.025 })
	return s.values[k-1], s.values[n-k], true
}
