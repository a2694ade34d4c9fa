package trace

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestReadColumn(t *testing.T) {
	dir := t.TempDir()
	_, err := record(dir, sampleOptions, 7)
	must(t, err)
	hp, err := ReadColumn(t.Context(), dir, "HP", 5)
	must(t, err)
	if !slices.Equal(hp.Floats(), []float64{100, -5}) || !slices.Equal(hp.Entities, []int64{-4, 14}) {
		t.Errorf("got %v", hp)
	}
	_, noColumn := ReadColumn(t.Context(), dir, "y", 5)
	_, noTick := ReadColumn(t.Context(), dir, "x", 7)
	for want, err := range map[string]error{"it has x and hp": noColumn, "nearest that it has are at 6": noTick} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
