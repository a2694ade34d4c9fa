// Package bisect finds the few members of a set that have an effect, by group testing.
package bisect

import (
	"cmp"
	"slices"
)

// Effect is the result of a trial.
type Effect interface{ Changed() bool }

// Culprit is a site that has an effect.
type Culprit[S comparable, E Effect] struct {
	Site   S
	With   []S // the sites that were on with it, and that have no effect without it
	Effect E
}

// Search returns sites that matter, until those that are left have no effect when they are all on
// together, or until it has the most that are wanted; 0 is no limit. try returns the effect of having only some sites on. If try fails, Search returns
// what it has found, with the error.
func Search[S comparable, E Effect](sites []S, most int, try func(on []S) (E, error)) ([]Culprit[S, E], error) {
	s := &search[S, E]{try: try, most: cmp.Or(most, len(sites))}
	left := slices.Clone(sites)
	for len(s.found) < s.most {
		effect, err := try(left)
		if err != nil || !effect.Changed() {
			return s.found, err
		}
		err = s.narrow(nil, left, effect)
		if err != nil {
			return s.found, err
		}
		left = slices.DeleteFunc(left, s.hasFound)
	}
	return s.found, nil
}

type search[S comparable, E Effect] struct {
	try   func(on []S) (E, error)
	most  int
	found []Culprit[S, E]
}

func (s *search[S, E]) hasFound(site S) bool {
	return slices.ContainsFunc(s.found, func(c Culprit[S, E]) bool { return c.Site == site })
}

// narrow finds at least one culprit among sites. It is known that background has no effect by
// itself, and that it has the given effect together with all of sites.
func (s *search[S, E]) narrow(background, sites []S, effect E) error {
	if len(s.found) == s.most {
		return nil
	}
	if len(sites) == 1 {
		s.found = append(s.found, Culprit[S, E]{sites[0], background, effect})
		return nil
	}
	left, right := sites[:len(sites)/2], sites[len(sites)/2:]
	before := len(s.found)
	for _, half := range [][]S{left, right} {
		own, err := s.try(slices.Concat(background, half))
		if err == nil && own.Changed() {
			err = s.narrow(background, half, own)
		}
		if err != nil || len(s.found) == s.most {
			return err
		}
	}
	if len(s.found) > before {
		return nil
	}
	// The effect takes sites from both halves.
	err := s.narrow(slices.Concat(background, right), left, effect)
	if err != nil {
		return err
	}
	return s.narrow(slices.Concat(background, left), right, effect)
}
