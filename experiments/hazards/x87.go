package hazards

import (
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/internal/hostfp"
	"github.com/ulplab/ulplab/sim/fp"
)

func x87() *hazard {
	drag := 0.001
	// The rule is v = v - (v*|v|)*drag, for the first few bodies.
	machine := func(s *study, name string, slow func(v, size, drag float32) float32) *peer {
		return s.game(name, func(w world, _ int) {
			for i, v := range w.vx[:min(len(w.vx), 32)] {
				w.vx[i] = slow(v, max(v, -v), float32(drag))
			}
		})
	}
	sse := func(s *study) *peer {
		return machine(s, "SSE", func(v, size, drag float32) float32 { return v - float32(v*size*drag) })
	}
	// spills says which of the two temporaries the compiler stores as a float.
	onX87 := func(s *study, name string, p fp.X87, spills ...bool) *peer {
		load := func(x float32) fp.Extended { return p.Load(float64(x)) }
		keep := func(temporary int, e fp.Extended) fp.Extended {
			if temporary < len(spills) && spills[temporary] {
				return load(e.Float32())
			}
			return e
		}
		return machine(s, name, func(v, size, drag float32) float32 {
			return p.Sub(load(v), keep(1, p.Mul(keep(0, p.Mul(load(v), load(size))), load(drag)))).Float32()
		})
	}
	return &hazard{
		name:   "x87",
		fault:  "x87 code keeps extra bits in its registers, until it spills them",
		fix:    "SSE rules: store every result",
		params: experiments.Params{experiments.Float(&drag, "drag", "the strength of the drag", 0, 0.01)},
		broken: func(s *study) []*peer {
			s.emulated()
			return []*peer{sse(s), onX87(s, "x87, 64 bits", 64), onX87(s, "x87, 53 bits", 53), onX87(s, "x87, 24 bits", 24), onX87(s, "x87, 64 bits, one spill", 64, true)}
		},
		fixed: func(s *study) []*peer { return []*peer{sse(s), onX87(s, "x87, storing every result", 64, true, true)} },
		facts: func(s *study) {
			one, little, p := 1.0, 0x1p-53+0x1p-78, fp.X87(64)
			s.fact("1 + (2^-53 + 2^-78), rounded once", "%s", show64(one+little))
			s.fact("rounded to 64 bits and again when stored, emulated", "%s", show64(p.Add(p.Load(one), p.Load(little)).Float64()))
			if hostfp.Available {
				stored, _ := hostfp.X87(hostfp.Add, 64, one, little)
				s.fact("the same on this processor's x87", "%s", show64(stored))
			}
			big, narrow := float32(0x1p100), fp.X87(24)
			wide := narrow.Load(float64(big))
			s.fact("2^100 × 2^100 ÷ 2^100", "%v in SSE, but %v on an x87 at 24 bits, whose exponent stays wide", big*big/big, narrow.Div(narrow.Mul(wide, wide), wide).Float32())
		},
	}
}
