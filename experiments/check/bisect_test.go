package check

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// The output changes if any of some sets of sites is wholly on.
func TestBisectionFindsWhatMatters(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for round := range 500 {
		sites := make([]*site, 1+r.IntN(40))
		for i := range sites {
			sites[i] = &site{position: position{line: i}}
		}
		var harmful [][]*site
		for order := r.Perm(len(sites)); len(order) > 0 && r.IntN(4) > 0; {
			n := min(1+r.IntN(5)/4, len(order))
			harmful = append(harmful, nil)
			for _, i := range order[:n] {
				harmful[len(harmful)-1] = append(harmful[len(harmful)-1], sites[i])
			}
			order = order[n:]
		}
		b := bisection{try: func(on []*site) (difference, error) {
			return difference{diverged: slices.ContainsFunc(harmful, func(set []*site) bool {
				return !slices.ContainsFunc(set, func(s *site) bool { return !slices.Contains(on, s) })
			})}, nil
		}}
		if err := b.search(sites); err != nil {
			t.Fatal(err)
		}
		for _, set := range harmful {
			if !slices.ContainsFunc(b.found, func(c culprit) bool { return slices.Contains(set, c.site) && c.alone == (len(set) == 1) }) {
				t.Errorf("round %d: line %d was missed", round, set[0].line)
			}
		}
		for i, c := range b.found {
			if !slices.Contains(slices.Concat(harmful...), c.site) || slices.ContainsFunc(b.found[:i], func(d culprit) bool { return d.site == c.site }) {
				t.Errorf("round %d: line %d is harmless, or named twice", round, c.line)
			}
		}
	}
}
