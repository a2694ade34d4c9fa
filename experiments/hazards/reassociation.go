package hazards

import (
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/sim/sum"
)

func reassociation() *hazard {
	lanes := 8
	// Each tick the game takes the mean velocity off every body, to stop the
	// world from drifting. total is how a build adds the velocities up.
	build := func(s *study, name string, total func([]float32) float32) *peer {
		return s.game(name, func(w world, _ int) {
			mean := total(w.vx) / float32(len(w.vx))
			for i := range w.vx {
				w.vx[i] -= mean
			}
		})
	}
	vectorised := func(s *study, lanes int) *peer {
		return build(s, fmt.Sprint(lanes, " lanes"), func(xs []float32) float32 { return laneSum(xs, lanes) })
	}
	return &hazard{
		name:   "reassociation",
		fault:  "An optimised build adds in vector lanes, and so in another order",
		fix:    "one written order",
		params: experiments.Params{experiments.Int(&lanes, "lanes", "the width of the third build's vectors", 1, maxLanes)},
		broken: func(s *study) []*peer {
			s.emulated()
			return []*peer{build(s, "scalar", sum.Ordered), vectorised(s, 4), vectorised(s, lanes)}
		},
		// With the order in the source, a build may use vectors or not.
		fixed: func(s *study) []*peer {
			return []*peer{build(s, "8 lanes, one at a time", laneByLane), vectorised(s, 8)}
		},
		facts: func(s *study) {
			a, b, c := float32(1e8), float32(-1e8), float32(1)
			s.fact("(1e8 + −1e8) + 1", "%s", show32((a+b)+c))
			s.fact("1e8 + (−1e8 + 1)", "%s", show32(a+(b+c)))
		},
	}
}

const maxLanes = 64

// laneSum adds as a vectorised loop does: each lane keeps a sum of its own.
func laneSum(xs []float32, lanes int) float32 {
	var partial [maxLanes]float32
	for vector := range slices.Chunk(xs, lanes) {
		for lane, x := range vector {
			partial[lane] += x
		}
	}
	return sum.Ordered(partial[:lanes])
}

// laneByLane is the order of eight lanes, on a machine with no vectors.
func laneByLane(xs []float32) (total float32) {
	for lane := range 8 {
		var partial float32
		for i := lane; i < len(xs); i += 8 {
			partial += xs[i]
		}
		total += partial
	}
	return total
}
