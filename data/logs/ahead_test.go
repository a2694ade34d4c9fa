package logs_test

import (
	"slices"
	"testing"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs"
	"github.com/ulplab/ulplab/data/trace"
)

// The trace takes many parcels and many blocks, and its columns end at odd bytes.
func TestATraceReadAheadIsWhole(t *testing.T) {
	const ticks, n = 200, 3001
	dir, small, wide := t.TempDir(), make([]int8, n), make([]float64, n)
	step := func() {
		for i := range n {
			small[i], wide[i] = small[i]+1, wide[i]+float64(i)
		}
	}
	if _, err := trace.Import(t.Context(), dir, data.Simulate("", ticks, step, data.NewColumn("small", small), data.NewColumn("wide", wide))); err != nil {
		t.Fatal(err)
	}
	for _, last := range []int64{ticks, 3} { // closing it early must not hang
		set, err := logs.Open(t.Context(), logs.Options{}, dir)
		if err != nil {
			t.Fatal(err)
		}
		for tick := range last + 1 {
			f, err := set.Runs[0].Next()
			if err != nil || f.Tick != tick || slices.Max(data.Values[int8](f.Columns[0])) != int8(tick) || data.Values[float64](f.Columns[1])[n-1] != float64(tick*(n-1)) {
				t.Fatalf("tick %d is wrong (%v)", tick, err)
			}
		}
		set.Close()
	}
}
