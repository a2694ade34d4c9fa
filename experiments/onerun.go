package experiments

import (
	"context"

	"github.com/ulplab/ulplab/sim/models"
)

// OneRun returns the plainest experiment: one run of a built-in model, and its checksum.
func OneRun() Experiment {
	choice := ChooseModel(models.All()...)
	return Experiment{Name: "run", Summary: "One simulation, and its final checksum", Runs: 1, New: func() Job { return &oneRun{choice} }}
}

type oneRun struct{ ModelChoice }

func (j *oneRun) Run(ctx context.Context, lab *Lab) (*Result, error) {
	s, err := j.Simulation()
	if err != nil {
		return nil, err
	}
	live, err := s.Record(ctx, lab.Keep("run"))
	if err != nil {
		return nil, err
	}
	r := &Result{Warnings: live.Warnings(), Provenance: live.Provenance()}
	if s.Inject.ULPs == 0 && s.Inject != DefaultSimulation(s.Model).Inject {
		r.Warnings = append(r.Warnings, "Nothing was injected, since inject-ulps is 0.")
	}
	if live.Runner().Scheduled() {
		r.Outcome = "ending on " + live.Checksum().String() // no host need reproduce it
		r.Metrics = []Metric{{Name: "out_of_order_ticks", Help: "steps in which chunks arrived out of order", Value: float64(live.Stats().OutOfOrder)}}
	} else {
		r.Checksum = live.Checksum()
	}
	r.Summary.Say("The final checksum is %v.", live.Checksum())
	return r, nil
}
