package resultset

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat/distuv"
)

// leastForInterval is the fewest values whose range holds their median with 95% confidence.
const leastForInterval = 6

// tail is the chance that is left out on each side of a 95% interval.
const tail = 0.025

// sample is one metric over some finished jobs.
type sample struct {
	// values is sorted. For a count of ticks it has +Inf for each job in which
	// the event never came, so those count towards every rank.
	values []float64
	// ends has, sorted, how far each of the jobs without the event ran. It is +Inf where that is unknown.
	ends          []float64
	with, without int // jobs that have a value, and that have none
	unknown       int // jobs in which it could not be measured; they are in none of the above
}

func sampleOf(rows []Row, m metric) (s sample) {
	for _, row := range rows {
		v := row.value(m.Name)
		switch {
		case v.Unknown:
			s.unknown++
		case v.OK():
			s.values, s.with = append(s.values, v.Value), s.with+1
		case m.Tick:
			s.values, s.without = append(s.values, math.Inf(1)), s.without+1
			end := row.end(m)
			if math.IsNaN(end) {
				end = math.Inf(1)
			}
			s.ends = append(s.ends, end)
		default:
			s.without++
		}
	}
	slices.Sort(s.values)
	slices.Sort(s.ends)
	return s
}

// median is NaN for no values.
func (s sample) median() float64 {
	n := len(s.values)
	if n == 0 {
		return math.NaN()
	}
	if s.isCensored() {
		return s.kaplanMeier().median()
	}
	return s.values[(n-1)/2]/2 + s.values[n/2]/2
}

// interval returns the narrowest pair of order statistics that holds the true
// median with at least 95% confidence, whatever the distribution. Five values
// or fewer have none.
func (s sample) interval() (lo, hi float64, ok bool) {
	n := len(s.values)
	if n < leastForInterval {
		return 0, 0, false
	}
	if s.isCensored() {
		lo, hi = s.kaplanMeier().interval()
		return lo, hi, true
	}
	coin := distuv.Binomial{N: float64(n), P: 0.5}
	k := sort.Search(n/2, func(k int) bool { return coin.CDF(float64(k)) > tail })
	return s.values[k-1], s.values[n-k], true
}

// ones counts the values that are 1.
func (s sample) ones() int { return len(s.values) - sort.SearchFloat64s(s.values, 1) }

// shareInterval returns the exact 95% interval for k successes in n trials (Clopper and Pearson, 1934).
func shareInterval(k, n int) (lo, hi float64) {
	lo, hi = 0, 1
	if k > 0 {
		lo = distuv.Beta{Alpha: float64(k), Beta: float64(n - k + 1)}.Quantile(tail)
	}
	if k < n {
		hi = distuv.Beta{Alpha: float64(k + 1), Beta: float64(n - k)}.Quantile(1 - tail)
	}
	return lo, hi
}

// shareChangeInterval returns the 95% interval for the change in a share, where up of
// n pairs went from 0 to 1 and down went from 1 to 0 (Bonett and Price, 2012).
func shareChangeInterval(up, down, n int) (lo, hi float64) {
	rose, fell := float64(up+1)/float64(n+2), float64(down+1)/float64(n+2)
	change := rose - fell
	margin := distuv.UnitNormal.Quantile(1-tail) * math.Sqrt((rose+fell-change*change)/float64(n+2))
	return max(change-margin, -1), min(change+margin, 1)
}

// isLopsided reports whether a fair coin falls so unevenly in under 5% of trials: the two-sided sign test.
func isLopsided(up, down int) bool {
	return up+down > 0 && distuv.Binomial{N: float64(up + down), P: 0.5}.CDF(float64(min(up, down))) < tail
}
