package hazards

import (
	"math"
	"runtime"

	"golang.org/x/sys/cpu"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/sim/detmath"
)

// exps are the functions that a peer can ask its process for.
var exps = [...]func(float64) float64{math.Exp, func(x float64) float64 { return float64(detmath.Exp(float32(x))) }}

const libraryExp, ownExp = 0, 1

func exponentiate(exp byte, values []float64) {
	for i, x := range values {
		values[i] = exps[exp](x)
	}
}

func cpuDispatch() *hazard {
	rate := 3.0
	// The model is a population on each island, by Ricker's map x ← x·e^(r(1−x)).
	// Each peer takes its exponentials from a new process of this same program.
	machine := func(s *study, name, godebug string, exp byte) *peer {
		r, x, powers := s.random(0), make([]float64, s.bodies), make([]float64, s.bodies)
		for i := range x {
			x[i] = r.Float64() + 0.1
		}
		ask := exponentiate
		if dispatches() {
			ask = s.startTwin(godebug)
		}
		return s.peer(name, func(int) {
			for i := range x {
				powers[i] = rate * (1 - x[i])
			}
			ask(exp, powers)
			for i := range x {
				x[i] *= powers[i]
			}
		}, data.NewColumn("x", x))
	}
	both := func(s *study, exp byte) []*peer {
		if !dispatches() {
			s.lacks("an amd64 processor with FMA, and a build below GOAMD64=v3")
		}
		return []*peer{machine(s, "FMA in use", "", exp), machine(s, "FMA hidden", "cpu.fma=off", exp)}
	}
	return &hazard{
		name:   "cpu-dispatch",
		fault:  "One binary picks its math.Exp by what the processor has",
		fix:    "ship your own: detmath",
		params: experiments.Params{experiments.Float(&rate, "rate", "the populations' growth rate; chaotic from about 2.7", 0.1, 5)},
		broken: func(s *study) []*peer { return both(s, libraryExp) },
		fixed:  func(s *study) []*peer { return both(s, ownExp) },
	}
}

// dispatches reports whether math.Exp has two code paths here. A build that
// fuses by itself requires FMA, so that cannot be hidden from it.
func dispatches() bool {
	return runtime.GOARCH == "amd64" && cpu.X86.HasAVX && cpu.X86.HasFMA && !fuses(1+0x1p-30, 1-0x1p-30, -1)
}

//go:noinline
func fuses(a, b, c float64) bool { return a*b+c != 0 }
