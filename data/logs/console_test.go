package logs_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/ulplab/ulplab/data/logs"
)

// Each log has the ticks 0 to 8, and a value that differs at tick 5.
func TestWhereATickMayStand(t *testing.T) {
	for _, format := range []string{
		"[%d]\ttrain-rmse:%v\n",
		"%d:\tlearn: %v\ttotal: 19ms\n",
		`<frame n="%d"><unit id="1" x="%v"/></frame>` + "\n",
		"Time = %d\n\nSolving for Ux, Initial residual = %v, No Iterations 3\n",
		"unit 1 x=%[2]v\nend of tick %[1]d\n",
		"unit 1\n  x=%[2]v\nend of tick %[1]d hash=0xAB0%[1]d\n",
		"tick %d begin\nunit 1 x=%v\ntick %[1]d end\n",
		"[rank 0] step %d sum=%v\n",
	} {
		log := func(off int) string {
			return each(0, 9, func(i int) string {
				x := math.Sqrt(float64(i) + 1.5)
				if i == off {
					x++
				}
				return fmt.Sprintf(format, i, x)
			})
		}
		expect(t, format, answer(t, logs.Options{}, 0, write(t, log(never), log(5))...), splitAt(5))
		expect(t, format, answer(t, logs.Options{}, 0, write(t, log(never), log(never))...), same+"|"+compared(9))
	}
}

func TestARankIsNoTick(t *testing.T) {
	log := each(0, 12, func(i int) string { return fmt.Sprintf("[%d] count=%d\n", i%4, i) })
	expect(t, "ranks", answer(t, logs.Options{}, 0, write(t, log, log)...), same+"|line by line")
}

func TestLinesByPositionNeedEnoughDigits(t *testing.T) {
	for format, want := range map[string]string{"energy = %.3f\n": inconclusive + "|too few digits", "energy = %.17g\n": same} {
		log := each(0, 9, func(i int) string { return fmt.Sprintf(format, math.Sqrt(float64(i)+1.5)) })
		expect(t, format, answer(t, logs.Options{}, 0, write(t, log, log)...), want)
	}
}

func TestEntitiesKnownByTheirAddresses(t *testing.T) {
	for format, base := range map[string]int64{
		"tick %d body %#x x=%d\n":                                    0x7f00bde5c090,
		"frame %d Enemy:<CharacterBody2D#%d> position (%d.5, 0.5)\n": 27044873457,
		`{"tick":%d,"id":"%#x","x":%d}` + "\n":                       0x55d0c3a012b0,
	} {
		log := func(base int64, order []int64, off int) string {
			return each(0, 9, func(i int) (lines string) {
				for _, e := range order {
					x := int64(i) + 100*e
					if i == off && e == 1 {
						x++
					}
					lines += fmt.Sprintf(format, i, base+64*e, x)
				}
				return lines
			})
		}
		a, moved := log(base, []int64{0, 1}, never), base+1<<20
		expect(t, format, answer(t, logs.Options{}, 0, write(t, a, log(moved, []int64{0, 1}, never))...), inconclusive+"|"+suggests("@addresses"))
		expect(t, format, settled(t, logs.Options{}, write(t, a, log(moved, []int64{0, 1}, never))...), same)
		expect(t, format, answer(t, logs.Options{}, 0, write(t, a, log(moved, []int64{0, 1}, 5))...), splitAt(5))
		expect(t, format, answer(t, logs.Options{}, 0, write(t, a, log(moved, []int64{0, 1, 2}, never))...), splitAt(0))
		expect(t, "stable "+format, settled(t, logs.Options{}, write(t, a, log(base, []int64{1, 0}, never))...), same)
	}
}

func TestAWorldThatIsAlwaysEmpty(t *testing.T) {
	log := func(units string) string {
		return each(0, 4, func(i int) string { return fmt.Sprintf(`{"tick":%d,"units":[%s]}`+"\n", i, units) })
	}
	expect(t, "one", answer(t, logs.Options{}, 0, write(t, log(""), log(`{"id":1,"x":2}`))...), inconclusive+"|@text:units")
	expect(t, "both", answer(t, logs.Options{}, 0, write(t, log(""), log(""))...), inconclusive)
}
