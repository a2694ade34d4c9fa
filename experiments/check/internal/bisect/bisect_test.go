package bisect

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
)

type effect bool

func (e effect) Changed() bool { return bool(e) }

type culprit = Culprit[int, effect]

// The output changes if any of some sets of sites is wholly on.
func TestSearchFindsWhatMatters(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for round := range 500 {
		sites := r.Perm(1 + r.IntN(40))
		var harmful [][]int
		for order := r.Perm(len(sites)); len(order) > 0 && r.IntN(4) > 0; {
			n := min(1+r.IntN(5)/4, len(order))
			harmful, order = append(harmful, order[:n]), order[n:]
		}
		found, err := Search(sites, 0, func(on []int) (effect, error) {
			isOff := func(site int) bool { return !slices.Contains(on, site) }
			return effect(slices.ContainsFunc(harmful, func(set []int) bool { return !slices.ContainsFunc(set, isOff) })), nil
		})
		if err != nil {
			t.Fatal(err)
		}
		for _, set := range harmful {
			isOfSet := func(c culprit) bool { return slices.Contains(set, c.Site) && (len(c.With) == 0) == (len(set) == 1) }
			if !slices.ContainsFunc(found, isOfSet) {
				t.Errorf("round %d: site %d was missed", round, set[0])
			}
		}
		for i, c := range found {
			isRepeated := slices.ContainsFunc(found[:i], func(d culprit) bool { return d.Site == c.Site })
			if isRepeated || !slices.Contains(slices.Concat(harmful...), c.Site) {
				t.Errorf("round %d: site %d is harmless, or named twice", round, c.Site)
			}
		}
	}
}

func TestAFailedTrialKeepsWhatWasFound(t *testing.T) {
	broken := errors.New("broken")
	found, err := Search([]int{0, 1, 2, 3}, 0, func(on []int) (effect, error) {
		if on[0] == 2 {
			return false, broken
		}
		return effect(slices.Contains(on, 0)), nil
	})
	if err != broken || len(found) != 1 || found[0].Site != 0 {
		t.Errorf("got %v, %v", found, err)
	}
}
