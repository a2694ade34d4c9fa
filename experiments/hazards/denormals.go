package hazards

import (
	"math"
	"time"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/sim/fp"
)

func denormals() *hazard {
	damping := 0.45
	// Each body slows down until its speed is zero. Then it counts as asleep, and
	// is woken with a push. Flushing gets it to zero sooner.
	machine := func(s *study, name string, flush bool) *peer {
		w, k := s.collide(), float32(damping)
		move := func() {
			for i, v := range w.vx {
				w.vx[i] = v * k
				if w.vx[i] == 0 {
					w.vx[i] = w.vy[i]
				}
			}
		}
		return s.peer(name, func(int) {
			if fp.WithControl(fp.Control{FlushInputs: flush, FlushResults: flush}, move) != nil {
				unit := map[bool]fp.Arith{false: fp.Strict, true: fp.FTZ}[flush].Unit()
				for i, v := range w.vx {
					w.vx[i] = unit.Store(unit.Mul(fp.Reg(v), fp.Reg(k)))
					if w.vx[i] == 0 {
						w.vx[i] = w.vy[i]
					}
				}
			}
			for i, v := range w.vx {
				w.x[i] += float32(v * dt)
			}
		}, w.Columns()...)
	}
	return &hazard{
		name:   "denormals",
		fault:  "One peer flushes subnormal numbers to zero, in a damped system",
		fix:    "the same setting on all",
		params: experiments.Params{experiments.Float(&damping, "damping", "the share of its speed that a body keeps each tick", 0, 1)},
		broken: func(s *study) []*peer {
			if _, err := fp.ReadControl(); err != nil {
				s.emulated()
				s.lacks(controlRegister)
			}
			return []*peer{machine(s, "gradual underflow", false), machine(s, "flush to zero", true)}
		},
		fixed: func(s *study) []*peer {
			return []*peer{machine(s, "flush to zero", true), machine(s, "flush to zero, too", true)}
		},
		facts: func(s *study) {
			normal, subnormal := timeProducts(1), timeProducts(1e-40)
			s.fact("a product on this processor", "%.2f ns with a normal number, %.2f ns with a subnormal one (%.1f×)", normal, subnormal, subnormal/normal)
		},
	}
}

// timeProducts returns the nanoseconds of one multiplication of a value near x.
func timeProducts(x float32) float64 {
	const n = 20_000
	values, best := []float32{x, 1 + 0x1p-23}, math.Inf(1)
	for range 5 {
		start, v, factor := time.Now(), values[0], values[1]
		for range n {
			v *= factor
		}
		best, values[0] = min(best, float64(time.Since(start))/n), v
	}
	return best
}
