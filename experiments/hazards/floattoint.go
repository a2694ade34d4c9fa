package hazards

import (
	"fmt"
	"math"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/sim/fp"
)

func floatToInt() *hazard {
	scale := 2e7
	// A body whose heat, as an integer, is over a limit loses half its speed.
	machine := func(s *study, name string, convert func(float32) int32) *peer {
		return s.game(name, func(w world, _ int) {
			for i, v := range w.vx {
				if heat := convert(v * v * float32(scale)); heat > 2e9 {
					w.vx[i] = v / 2
				}
			}
		})
	}
	saturating := func(convert func(float32) int32) func(float32) int32 {
		return func(x float32) int32 {
			if !inInt32(x) {
				return fp.SaturateInt32(float64(x))
			}
			return convert(x)
		}
	}
	return &hazard{
		name:   "float-to-int",
		fault:  "A float that is too large for an integer converts differently on amd64 and arm64",
		fix:    "saturate before converting",
		params: experiments.Params{experiments.Float(&scale, "scale", "heat for each unit of speed squared", 0, 1e30)},
		broken: func(s *study) []*peer {
			s.emulated()
			return []*peer{machine(s, "amd64's rule", asAMD64), machine(s, "arm64's rule", asARM64)}
		},
		fixed: func(s *study) []*peer {
			return []*peer{machine(s, "amd64, saturating", saturating(asAMD64)), machine(s, "arm64, saturating", saturating(asARM64))}
		},
		facts: func(s *study) {
			zero := float32(s.ticks) * 0 // not a constant, so that the processor does the work
			nan := zero / zero
			for _, x := range []float32{3e10, nan} {
				s.fact(fmt.Sprintf("int32(%v)", x), "%d by amd64's rule, %d by arm64's, %d on this host", asAMD64(x), asARM64(x), int32(x))
			}
			s.fact("the bits of 0/0", "0x%08X on this host; canonical 0x%08X", math.Float32bits(nan), fp.CanonicalBits32(nan))
			s.fact("the bits of −0, which equals 0", "0x%08X; canonical 0x%08X", math.Float32bits(-zero), fp.CanonicalBits32(-zero))
		},
	}
}

func inInt32(x float32) bool { return -0x1p31 <= x && x < 0x1p31 }

// asAMD64 gives the least integer for whatever does not fit.
func asAMD64(x float32) int32 {
	if !inInt32(x) {
		return math.MinInt32
	}
	return int32(x)
}

// asARM64 gives the nearest integer that there is, and 0 for NaN.
func asARM64(x float32) int32 { return fp.SaturateInt32(float64(x)) }
