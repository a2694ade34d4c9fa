package hazards

import (
	"fmt"
	"math"
	"math/big"
	"strconv"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/sim"
)

func textRoundTrip() *hazard {
	saveAt, digits := 100, 6
	// A peer saves its game as text, and goes on from what it reads back.
	machine := func(s *study, name string, print func(float32) string) *peer {
		return s.game(name, func(w world, tick int) {
			if tick != saveAt || print == nil {
				return
			}
			for _, f := range sim.Fields() {
				column := w.Column(f)
				for i, x := range column {
					loaded, err := strconv.ParseFloat(print(x), 32)
					column[i] = float32(loaded)
					s.check(err)
				}
			}
		})
	}
	printing := func(format byte, precision int) func(float32) string {
		return func(x float32) string { return strconv.FormatFloat(float64(x), format, precision, 32) }
	}
	return &hazard{
		name:   "text-round-trip",
		fault:  "A saved game is printed with too few digits",
		fix:    "9 digits (17 for a double), or hex",
		params: experiments.Params{at(&saveAt, "the game is saved"), experiments.Int(&digits, "digits", "the significant digits printed", 1, 17)},
		broken: func(s *study) []*peer {
			return []*peer{machine(s, "never saved", nil), machine(s, fmt.Sprint(digits, " digits"), printing('g', digits))}
		},
		fixed: func(s *study) []*peer {
			return []*peer{machine(s, "never saved", nil), machine(s, "9 digits", printing('g', 9)), machine(s, "hex", printing('x', -1))}
		},
		facts: func(s *study) {
			// 6 digits leave 1.015625 exactly between two decimals.
			const tie = 1.015625
			toEven, away := strconv.FormatFloat(tie, 'f', 5, 32), new(big.Rat).SetFloat64(tie).FloatString(5)
			s.fact("1.015625 to 6 digits", "%s with ties to even, %s with ties away from zero", toEven, away)
			for _, c := range []struct{ size, digits int }{{32, 6}, {32, 8}, {32, 9}, {64, 15}, {64, 16}, {64, 17}} {
				const n = 10_000
				r, changed := s.random(1), 0
				for range n {
					x := math.Ldexp(1+r.Float64(), r.IntN(40)-20)
					if c.size == 32 {
						x = float64(float32(x))
					}
					if back, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', c.digits, c.size), c.size); back != x {
						changed++
					}
				}
				s.fact(fmt.Sprintf("float%d through %d digits", c.size, c.digits), "%d of %d random values change", changed, n)
			}
		},
	}
}
