package inquiry

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/experiments/check/internal/bisect"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
	"github.com/ulplab/ulplab/internal/words"
)

// Suspect is a possible cause of a difference. If it has a method Stopped(error), it is told of a
// search that ends early.
type Suspect interface {
	// Name completes "experimenting with".
	Name() string
	// Offer takes the suspect out of the builds, where it stays out. If that has an effect, Offer
	// returns the sites at which it can be put back.
	Offer(ctx context.Context) ([]Lineup, error)
	// Blame adds the findings, given the sites that matter.
	Blame(ctx context.Context, culprits []Culprit) error
}

// Site is a place where a suspect acts.
type Site struct {
	Position
	Key string // tells apart the sites of one line, where the suspect needs that
}

// Try returns the effect on the output of having the suspect act at some sites only.
type Try func(ctx context.Context, on []Site) (runs.Difference, error)

// Lineup is sites with one way to try them. Sites that an earlier lineup of the suspect has shown
// to matter are left out.
type Lineup struct {
	Leg    string
	Sites  []Site
	Builds bool // each trial takes a build, and not only a run
	Most   int  // the search stops at so many culprits, unless it is 0
	// Open prepares the trials of the sites that are left. It returns nil if there is no use in any.
	Open func(ctx context.Context, sites []Site) (Try, error)
}

// Always is an Open that needs no preparing.
func Always(try Try) func(context.Context, []Site) (Try, error) {
	return func(context.Context, []Site) (Try, error) { return try, nil }
}

// Culprit is a site that matters.
type Culprit struct {
	bisect.Culprit[Site, runs.Difference]
	Leg    string
	Lineup int // the index of the one that showed it
}

// Company says, after the experiment's subject, that the site has its effect only together with others.
func (c Culprit) Company() string {
	if len(c.With) > 0 {
		return ", along with others,"
	}
	return ""
}

// Explain examines the suspects in turn, for as long as any subject still differs.
func (in *Inquiry) Explain(ctx context.Context, suspects []Suspect, subjects []*Subject) error {
	for _, suspect := range suspects {
		if !slices.ContainsFunc(subjects, func(s *Subject) bool { return s.Left.Changed() }) {
			break
		}
		err := in.Examine(ctx, suspect)
		if errors.Is(err, ErrUndecided) {
			in.Note("Whether %s played a part is unknown, since %v.", suspect.Name(), err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// Examine bisects the lineups of one suspect, and has it blame the sites that matter.
func (in *Inquiry) Examine(ctx context.Context, suspect Suspect) error {
	in.Progress("experimenting with " + suspect.Name())
	lineups, err := suspect.Offer(ctx)
	if err != nil {
		return err
	}
	var culprits []Culprit
	isKnown := func(s Site) bool { return slices.ContainsFunc(culprits, func(c Culprit) bool { return c.Site == s }) }
	for i, l := range lineups {
		l.Sites = slices.DeleteFunc(slices.Clone(l.Sites), isKnown)
		found, err := in.search(ctx, l)
		for _, c := range found {
			culprits = append(culprits, Culprit{c, l.Leg, i})
		}
		stoppable, wantsToKnow := suspect.(interface{ Stopped(reason error) })
		if err != nil && wantsToKnow {
			stoppable.Stopped(err)
		}
		switch {
		case err == errOutOfTrials:
			in.Note("The search for lines stopped after %s, so more may matter. Fix these and check again, or raise --trials.",
				words.Count(in.MaxBuilds, "trial"))
		case errors.Is(err, ErrUndecided):
			in.Note("The search for lines stopped, so more may matter: %v.", err)
		case err != nil:
			return err
		}
	}
	return suspect.Blame(ctx, culprits)
}

var errOutOfTrials = errors.New("the search ran out of trials")

// runsPerBuild is how many trials that need no build count as one that does.
const runsPerBuild = 20

func (in *Inquiry) search(ctx context.Context, l Lineup) ([]bisect.Culprit[Site, runs.Difference], error) {
	if len(l.Sites) == 0 {
		return nil, nil
	}
	try, err := l.Open(ctx, l.Sites)
	if err != nil || try == nil {
		return nil, err
	}
	cost, trial := 1, 0
	if l.Builds {
		cost = runsPerBuild
	}
	return bisect.Search(l.Sites, l.Most, func(on []Site) (runs.Difference, error) {
		in.cost += cost
		trial++
		if in.cost > in.MaxBuilds*runsPerBuild {
			return runs.Difference{}, errOutOfTrials
		}
		in.Progress(fmt.Sprintf("searching %s on %s, trial %d", words.Count(len(l.Sites), "site"), l.Leg, trial))
		return try(ctx, on)
	})
}
