package experiments

import (
	"context"

	"github.com/ulplab/ulplab/sim"
)

// OneRun returns the plainest experiment: one simulation, and its checksum.
func OneRun() Experiment {
	return Experiment{Name: "run", Summary: "One simulation, and its final checksum", Runs: 1, New: func() Job { return &oneRun{DefaultSimulation(sim.Bounce)} }}
}

type oneRun struct{ Simulation }

func (j *oneRun) Bind() Params     { return j.Simulation.Bind() }
func (j *oneRun) NeedsCores() bool { return j.Scheduled() || j.Workers > 1 }

func (j *oneRun) Run(ctx context.Context, lab *Lab) (*Result, error) {
	live, err := j.Record(ctx, lab.Keep("run"))
	if err != nil {
		return nil, err
	}
	r := &Result{Warnings: live.Info().Notes, Provenance: live.Provenance()}
	if j.Inject.ULPs == 0 && j.Inject != sim.DefaultParams().Inject {
		r.Warnings = append(r.Warnings, "Nothing was injected, since inject-ulps is 0.")
	}
	if j.Scheduled() {
		r.Outcome = "ending on " + live.Checksum().String() // no host need reproduce it
		r.Metrics = []Metric{{Name: "out_of_order_ticks", Help: "steps in which chunks arrived out of order", Value: float64(live.Stats().OutOfOrder)}}
	} else {
		r.Checksum = live.Checksum()
	}
	r.Summary.Say("The final checksum is %v.", live.Checksum())
	return r, nil
}
