package trace_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/trace"
)

func TestAnImportedRunWithoutItsStateStillShowsTheTickOfASplit(t *testing.T) {
	counting := func(limit int32) data.Stream {
		n := []int32{0}
		return data.Simulate("count", 9, func() { n[0] = min(n[0]+1, limit) }, data.NewColumn("n", n))
	}
	dir := t.TempDir()
	ticks, err := trace.Import(t.Context(), dir, counting(99))
	err = errors.Join(err, trace.DropState(t.Context(), dir))
	_, stateErr := os.Stat(filepath.Join(dir, "state.arrow"))
	if err != nil || ticks != 10 || stateErr == nil {
		t.Fatalf("%d ticks, %v; the state gives %v", ticks, err, stateErr)
	}
	r, err := trace.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	c, err := analysis.Compare(t.Context(), analysis.Options{}, r, counting(5))
	if err != nil || c.FirstDivergentTick != analysis.At(6) {
		t.Errorf("got %v, %v", c, err)
	}
}
