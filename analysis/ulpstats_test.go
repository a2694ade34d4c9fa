package analysis

import (
	"math/bits"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

func TestPercentilesAreThoseOfASort(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var r ranker
	for range 5000 {
		ulps, base, spread := make([]uint64, 1+random.IntN(300)), uint64(1)<<random.IntN(65)-random.Uint64N(3), random.IntN(65)
		want := &ULPStats{Histogram: make([]int, 65)}
		for i := range ulps {
			ulps[i] = base + random.Uint64()>>spread
			want.Histogram[bits.Len64(ulps[i])]++
		}
		sorted, n := slices.Sorted(slices.Values(ulps)), len(ulps)
		want.Median, want.P99, want.Max = sorted[(n-1)/2], sorted[n-1-n/100], sorted[n-1]
		want.Histogram = want.Histogram[:bits.Len64(want.Max)+1]
		if !reflect.DeepEqual(r.summarise(ulps), want) {
			t.Fatalf("%v: got %+v, want %+v", ulps, r.summarise(ulps), want)
		}
	}
}
