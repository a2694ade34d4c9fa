package sweep

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/experiments/sweep/internal/store"
	"github.com/ulplab/ulplab/internal/words"
)

// update is what one call of Run has done.
type update struct {
	jobs       map[int]bool    // that had to run
	rechecked  map[string]bool // those that ran only to vouch for others, and did
	remeasured int
	changed    []string
	notes      []string
}

// bringUpToDate does all jobs that have no result which counts.
func (s *Sweep) bringUpToDate(ctx context.Context, key string) (*update, error) {
	s.byBasis = nil
	found := s.audit()
	u := &update{jobs: map[int]bool{}, rechecked: map[string]bool{}, changed: found.changed}
	if len(found.changed) > 0 {
		u.notes = append(u.notes, fmt.Sprintf("Finished jobs were out of date, since %s changed.", words.Some(found.changed)))
	}
	if s.options.Slurm != nil && s.options.Slurm.Detach && len(found.doubts) > 0 {
		u.notes = append(u.notes, fmt.Sprintf("Finished jobs may be out of date, since %s. Run the sweep without --detach to find out.", found.doubts[0].why))
		found.doubts = nil
	}
	// Traces that are in doubt cannot stand for a run, and their jobs may not be in the grid to be run again.
	doubts, ofOthers := s.splitDoubts(found.doubts)
	reviews := slices.Concat(found.reviews, ofOthers)
	for _, d := range doubts {
		reviews = append(reviews, s.setAside(d.sample(), false)...) // so that it is missing
	}
	err := s.ledger.Enter(reviews, true)
	if err == nil {
		u.remeasured, err = s.remeasure(ctx, s.missing())
	}
	if err == nil {
		err = s.runMissing(ctx, key, u)
	}
	if err != nil {
		return nil, err
	}
	reviews, why := s.judge(doubts)
	if why != "" {
		u.notes = append(u.notes, fmt.Sprintf("A finished job was run again, since %s. Its result was not the same, so all such jobs were.", why))
		err = cmp.Or(s.ledger.Enter(reviews, true), s.runMissing(ctx, key, u))
	}
	for i := 0; i < len(doubts) && why == ""; i++ {
		u.rechecked[doubts[i].sample().ID] = true
	}
	if err != nil {
		return nil, err
	}
	return u, s.dropWhatChangedMeanwhile(u)
}

// splitDoubts returns the doubts about the grid's own jobs, and reviews that set all other jobs in doubt aside.
func (s *Sweep) splitDoubts(all []*doubt) (own []*doubt, others []store.Review) {
	inGrid := map[string]bool{}
	for i := 0; i < s.plan.Size() && len(all) > 0; i++ {
		inGrid[s.plan.Job(i).ID] = true
	}
	for _, d := range all {
		d.records = slices.DeleteFunc(d.records, func(r *store.Record) bool {
			if !inGrid[r.ID] {
				others = append(others, s.setAside(r, false)...)
			}
			return !inGrid[r.ID]
		})
		if len(d.records) > 0 {
			own = append(own, d)
		}
	}
	return own, others
}

func (s *Sweep) runMissing(ctx context.Context, key string, u *update) (err error) {
	jobs := s.missing()
	for _, i := range jobs {
		u.jobs[i] = true
	}
	var notes []string
	if s.options.Slurm != nil {
		notes, err = s.runOnSlurm(ctx, key)
	} else {
		err = s.runHere(ctx, jobs)
	}
	u.notes = append(u.notes, notes...)
	return cmp.Or(err, ctx.Err(), s.ledger.Refresh())
}

// dropWhatChangedMeanwhile keeps an edit during the sweep from leaving old results beside new ones.
func (s *Sweep) dropWhatChangedMeanwhile(u *update) error {
	if s.experiment.Pool == nil || len(u.jobs) == 0 {
		return nil
	}
	found := s.audit()
	outdated := slices.DeleteFunc(found.reviews, func(r store.Review) bool { return !r.Outdated })
	if len(outdated) == 0 {
		return nil
	}
	u.notes = append(u.notes, fmt.Sprintf("%s changed during the sweep, so some results are left out. Run the sweep again.", words.Some(found.changed)))
	err := s.ledger.Enter(outdated, true)
	for _, i := range s.missing() {
		u.jobs[i] = true
	}
	return err
}
