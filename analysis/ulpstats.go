package analysis

import (
	"math"
	"math/bits"
	"slices"
)

// ULPStats describes a set of ULP distances. Percentiles are by nearest rank.
type ULPStats struct {
	Median uint64 `json:"median"`
	P99    uint64 `json:"p99"`
	Max    uint64 `json:"max"`
	// Histogram[k] counts the distances in [2^(k-1), 2^k). Histogram[0] counts
	// the zeros of opposite sign.
	Histogram []int `json:"histogram"`
}

// Distances are counted in bins, by their bit length and the bits after the first.
// A percentile is then looked for only among those of its bin.
const (
	binBits       = 6
	binsPerLength = 1 << binBits
)

// binOf reads those off a float, which is faster than counting zeros. The half
// gives 0 a length too.
func binOf(u uint64) uint64 {
	if u >= 1<<52 {
		return uint64(bits.Len64(u))<<binBits | u<<(bits.LeadingZeros64(u)+1)>>(64-binBits)
	}
	return math.Float64bits(float64(int64(u))+0.5)>>(52-binBits) - 1022*binsPerLength
}

// ranker sums up distances, reusing its memory.
type ranker struct {
	counts [65 * binsPerLength]int32 // all 0 between calls
	picked [2][]uint64
}

// summarise takes at least one distance.
func (r *ranker) summarise(ulps []uint64) *ULPStats {
	counts, most := &r.counts, uint64(0)
	for _, u := range ulps {
		counts[binOf(u)]++
		most = max(most, u)
	}
	s := &ULPStats{Max: most, Histogram: make([]int, bits.Len64(most)+1)}
	for length := range s.Histogram {
		n := 0
		for _, count := range counts[length*binsPerLength:][:binsPerLength] {
			n += int(count)
		}
		s.Histogram[length] = n
	}
	median, high := r.locate(s.Histogram, len(ulps), 50), r.locate(s.Histogram, len(ulps), 99)
	clear(counts[:len(s.Histogram)*binsPerLength])
	for i := range r.picked {
		r.picked[i] = slices.Grow(r.picked[i][:0], len(ulps))[:len(ulps)]
	}
	either, n := r.picked[0], 0
	for _, u := range ulps {
		either[n] = u
		if min(u>>(median.shift&63)^median.prefix, u>>(high.shift&63)^high.prefix) == 0 {
			n++
		}
	}
	s.Median, s.P99 = median.among(either[:n], r.picked[1]), high.among(either[:n], r.picked[1])
	return s
}

// bin is the values whose bits from shift up equal prefix, and a rank among them.
type bin struct {
	prefix      uint64
	shift, rank int
}

func (r *ranker) locate(histogram []int, n int, percent int64) bin {
	rank, length, step := int((int64(n)*percent+99)/100)-1, 0, 0
	for ; rank >= histogram[length]; length++ {
		rank -= histogram[length]
	}
	counts := r.counts[length*binsPerLength:]
	for ; rank >= int(counts[step]); step++ {
		rank -= int(counts[step])
	}
	shift := length - 1 - binBits
	return bin{uint64(binsPerLength+step) >> max(-shift, 0), max(shift, 0), rank}
}

// among returns the value of the bin's rank, narrowing it down by eight bits at a time.
func (b bin) among(left, scratch []uint64) uint64 {
	for prefix, shift, rank := b.prefix, b.shift, b.rank; ; {
		left = keepPrefix(scratch, left, shift, prefix)
		if shift == 0 || len(left) == 1 {
			return left[0]
		}
		more := min(shift, 8)
		shift, prefix = shift-more, prefix<<more
		var digits [256]int32
		for _, u := range left {
			digits[uint8(u>>shift-prefix)]++
		}
		for _, n := range digits {
			if rank < int(n) {
				break
			}
			rank, prefix = rank-int(n), prefix+1
		}
	}
}

// keepPrefix copies to dst the values whose bits from shift up equal prefix.
func keepPrefix(dst, values []uint64, shift int, prefix uint64) []uint64 {
	n := 0
	for _, u := range values {
		dst[n] = u
		if u>>(shift&63) == prefix {
			n++
		}
	}
	return dst[:n]
}
