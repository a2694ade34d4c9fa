package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// culprit is a site that changes the output.
type culprit struct {
	*site
	effect difference
	alone  bool // it does so with all others off
}

// bisection finds every site that matters, by group testing. Sites with no effect
// are dismissed many at a time.
type bisection struct {
	// try returns the effect of having only these sites on.
	try   func(on []*site) (difference, error)
	found []culprit
}

var errOutOfTrials = errors.New("out of trials")

// search goes on until the sites that are left, all on together, have no effect.
func (b *bisection) search(sites []*site) error {
	for {
		sites = slices.DeleteFunc(slices.Clone(sites), func(s *site) bool {
			return slices.ContainsFunc(b.found, func(c culprit) bool { return c.site == s })
		})
		if len(sites) == 0 {
			return nil
		}
		effect, err := b.try(sites)
		if err == nil && effect.changed() {
			err = b.narrow(nil, sites, effect)
		}
		if err != nil || !effect.changed() {
			return err
		}
	}
}

// narrow is given sites that have an effect along with forced, which alone have none.
func (b *bisection) narrow(forced, sites []*site, effect difference) error {
	if len(sites) == 1 {
		b.found = append(b.found, culprit{sites[0], effect, len(forced) == 0})
		return nil
	}
	left, right, before := sites[:len(sites)/2], sites[len(sites)/2:], len(b.found)
	for _, half := range [][]*site{left, right} {
		own, err := b.try(slices.Concat(forced, half))
		if err == nil && own.changed() {
			err = b.narrow(forced, half, own)
		}
		if err != nil {
			return err
		}
	}
	if len(b.found) > before {
		return nil
	}
	// It takes sites from both halves.
	if err := b.narrow(slices.Concat(forced, right), left, effect); err != nil {
		return err
	}
	return b.narrow(slices.Concat(forced, left), right, effect)
}

// bisect returns the sites that matter on a subject, whose build has them all off.
// complete is false if the trials ran out.
func (in *investigation) bisect(ctx context.Context, s *subject, f debugFlag, sites []*site) (found []culprit, complete bool, err error) {
	b := &bisection{try: func(on []*site) (difference, error) {
		in.trials++
		if in.trials > in.Trials {
			return difference{}, errOutOfTrials
		}
		in.Progress(fmt.Sprintf("searching %d lines on %s, trial %d", len(sites), s.Name, in.trials))
		out, _, err := in.experiment(ctx, s, s.variant.with(f.only(on)))
		if err != nil {
			return difference{}, err
		}
		defer in.forget(out)
		return in.compare(ctx, s.now, out)
	}}
	err = b.search(sites)
	switch {
	case err == errOutOfTrials:
		in.note("The search for lines stopped after %d trials, so more may matter. Mend these and check again, or raise --trials.", in.Trials)
	case errors.Is(err, errUndecided):
		in.note("The search for lines stopped, so more may matter: %v.", err)
	default:
		return b.found, true, err
	}
	return b.found, false, nil
}
