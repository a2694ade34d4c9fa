package hazards

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/ulplab/ulplab/experiments"
)

func iterationOrder() *hazard {
	share := 0.01
	// Each body in turn takes on a share of its neighbour's velocity, which that
	// one may or may not have changed yet.
	machine := func(s *study, name string, interact bool, order func(world) []int) *peer {
		return s.game(name, func(w world, _ int) {
			for _, i := range order(w) {
				other := float32(0)
				if interact {
					other = w.vx[(i+1)%s.bodies]
				}
				w.vx[i] += float32((other - w.vx[i]) * float32(share))
			}
		})
	}
	// inAMap returns the bodies as a range over a map of them does.
	inAMap := func(s *study, machine uint64) func(world) []int {
		entities, r := map[int]bool{}, s.random(machine)
		for i := range s.bodies {
			entities[i] = true
		}
		if s.seeded {
			return func(world) []int { return r.Perm(s.bodies) }
		}
		return func(world) []int { return slices.Collect(maps.Keys(entities)) }
	}
	// byLayer sorts by a key that many bodies share, and then, if asked, by ID.
	byLayer := func(found func(world) []int, thenByID bool) func(world) []int {
		return func(w world) []int {
			order := found(w)
			slices.SortFunc(order, func(a, b int) int {
				layers := cmp.Compare(math.Floor(float64(w.y[a])), math.Floor(float64(w.y[b])))
				if layers == 0 && thenByID {
					return a - b
				}
				return layers
			})
			return order
		}
	}
	return &hazard{
		name:   "iteration-order",
		fault:  "Bodies that interact are walked in the order of a Go map",
		fix:    "sort by a key with no ties",
		params: experiments.Params{experiments.Float(&share, "share", "how much of its neighbour's velocity a body takes on", 0, 1)},
		broken: func(s *study) []*peer {
			if s.seeded {
				s.emulated()
			}
			return []*peer{machine(s, "map order", true, inAMap(s, 1)), machine(s, "map order, again", true, inAMap(s, 2))}
		},
		fixed: func(s *study) []*peer {
			return []*peer{machine(s, "by layer and ID", true, byLayer(inAMap(s, 1), true)), machine(s, "the same, again", true, byLayer(inAMap(s, 2), true))}
		},
		facts: func(s *study) {
			twice := func(interact bool, a, b func(world) []int) string {
				return s.compare(machine(s, "first", interact, a), machine(s, "second", interact, b)).Headline()
			}
			s.fact("an unstable sort by layer alone, which has ties", "%s", twice(true, byLayer(inAMap(s, 1), false), byLayer(inAMap(s, 2), false)))
			s.fact("map order, when the bodies do not interact", "%s", twice(false, inAMap(s, 1), inAMap(s, 2)))
		},
	}
}
