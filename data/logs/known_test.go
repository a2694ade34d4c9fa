package logs_test

import (
	"fmt"
	"testing"

	"github.com/ulplab/ulplab/data/logs"
)

func TestALogThatStopsEarly(t *testing.T) {
	whole := sums(plainSums, 0, 1000, never)
	sampled := each(0, 5, func(i int) string { return sums(plainSums, 200*i, 200*i+1, never) })
	for name, c := range map[string]struct{ text, want string }{
		"early":              {sums(plainSums, 0, 99, never), inconclusive + `|stops at tick 98|"suggested_until":98,`},
		"by one tick":        {sums(plainSums, 0, 999, never), inconclusive + "|--until 998"},
		"sampled":            {sampled, inconclusive + "|--until 800"},
		"sampled to the end": {sampled + sums(plainSums, 999, 1000, never), same},
		"late":               {sums(plainSums, 990, 1000, never), same},
		"late, and crashes":  {sums(plainSums, 500, 503, never), inconclusive},
		"differs first":      {sums(plainSums, 0, 5, 3), splitAt(3)},
	} {
		expect(t, name, answer(t, logs.Options{}, 0, write(t, whole, c.text)...), c.want)
		expect(t, name, answer(t, logs.Options{}, 0, write(t, c.text, whole)...), c.want)
	}
}

func TestAHaltIsNoReconvergence(t *testing.T) {
	for end, want := range map[int]string{
		10: `"reconverged_tick":null|"pair_reconverged_tick":null|too soon`,
		19: `"reconverged_tick":9|"pair_reconverged_tick":9`,
	} {
		other := sums(plainSums, 0, 9, 8) + sums(plainSums, 9, end, never)
		expect(t, fmt.Sprint(end), answer(t, logs.Options{}, 0, write(t, sums(plainSums, 0, 20, never), other)...), want)
	}
}

func TestOnlyWhatStandsOutIsNamed(t *testing.T) {
	// At tick 1, the first few of ten entities have another hp.
	world := func(differing int) string {
		return "tick,id,x,hp\n" + each(0, 20, func(row int) string {
			tick, id, hp := row/10, row%10, 5
			if tick == 1 && id < differing {
				hp = 4
			}
			return fmt.Sprintf("%d,%d,%d.5,%d\n", tick, id, row, hp)
		})
	}
	for differing, want := range map[int]string{
		1: "Look at what computes entity 0's hp in the step",
		2: "Look at what computes entity 0's hp and entity 1's hp in the step",
		9: "9 entities differ at once, so none stands out. Look at what computes hp for all of them",
	} {
		c := compareTexts(t, world(0), world(differing))
		expect(t, "advice", fmt.Sprint(c.Next), want)
		expect(t, "growth", fmt.Sprint(c.GrowthTable()), fmt.Sprint(differing, " in other fields"))
	}
}
