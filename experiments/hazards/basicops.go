package hazards

import (
	"math"
	"math/big"

	"github.com/ulplab/ulplab/data"
)

func basicOps() *hazard {
	// calculator is a peer that applies the five operations to new operands each
	// tick. They are positive, and of every size, subnormals included.
	calculator := func(s *study, name string, apply func(a, b float32) [5]float32) *peer {
		r := s.random(0)
		var results [5][]float32
		var columns []data.Column
		for i, field := range []string{"sum", "difference", "product", "quotient", "root"} {
			results[i] = make([]float32, min(s.bodies, 64))
			columns = append(columns, data.NewColumn(field, results[i]))
		}
		return s.peer(name, func(int) {
			for row := range results[0] {
				a := 1 + r.Uint32N(0x7F7FFFFF)
				b := min(max(a^r.Uint32()>>(1+r.IntN(12)), 1), 0x7F7FFFFF)
				for i, result := range apply(math.Float32frombits(a), math.Float32frombits(b)) {
					results[i][row] = result
				}
			}
		}, columns...)
	}
	return &hazard{
		name:  "basic-ops",
		fault: "The control: + − × ÷ and √ are exactly rounded on every IEEE 754 machine",
		fix:   "none is needed",
		fixed: func(s *study) []*peer {
			return []*peer{calculator(s, "this processor", onTheProcessor), calculator(s, "math/big", exactlyRounded)}
		},
		facts: func(s *study) {
			s.fact("results compared", "%d", 5*min(s.bodies, 64)*s.ticks)
			s.fact("√2", "%s", show32(onTheProcessor(2, 1)[4]))
		},
	}
}

func onTheProcessor(a, b float32) [5]float32 {
	return [5]float32{a + b, a - b, a * b, a / b, sqrt(a)}
}

func exactlyRounded(a, b float32) (results [5]float32) {
	x, y := big.NewFloat(float64(a)), big.NewFloat(float64(b))
	wide := func() *big.Float { return new(big.Float).SetPrec(320) }
	for i, exact := range []*big.Float{wide().Add(x, y), wide().Sub(x, y), wide().Mul(x, y), wide().Quo(x, y), wide().Sqrt(x)} {
		results[i], _ = exact.Float32()
	}
	return results
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
