package sim

import (
	"math"
	"math/bits"

	"github.com/ulplab/ulplab/sim/fp"
	"github.com/ulplab/ulplab/sim/internal/lanes"
	"github.com/ulplab/ulplab/sim/sum"
)

// These are the steps of package sum, with each addition on a software unit.

func softTree(u lanes.Soft, xs []float32) float32 {
	if len(xs) == 1 {
		return xs[0]
	}
	k := 1 << (bits.Len(uint(len(xs)-1)) - 1)
	return u.Plus(softTree(u, xs[:k]), softTree(u, xs[k:]))
}

type softKahan struct{ sum, excess float32 }

func (k *softKahan) add(u lanes.Soft, xs []float32) {
	for _, x := range xs {
		y := u.Plus(x, -k.excess)
		t := u.Plus(k.sum, y)
		k.sum, k.excess = t, u.Store(u.Sub(u.Sub(fp.Reg(t), fp.Reg(k.sum)), fp.Reg(y)))
	}
}

// roundExact rounds an exact sum in the unit's mode. What is left after taking
// off the nearest float32 says on which side of that the sum lies.
func roundExact(u fp.Unit, e sum.Exact[float32]) float32 {
	near := e.Sum()
	e.Add(-near)
	if rest := e.Sum(); rest > 0 || rest < 0 {
		return u.Round(math.Nextafter(float64(near), math.Copysign(math.Inf(1), float64(rest))))
	}
	return u.Round(float64(near))
}
