package probe

import (
	"context"
	"math"

	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/twin"
	"github.com/ulplab/ulplab/sim"
)

// growthJob is part 4 alone, for one model.
type growthJob struct{ experiments.Simulation }

func newGrowthJob() experiments.Job {
	j := &growthJob{experiments.DefaultSimulation(sim.Collide)}
	j.Workers, j.Inject = 1, sim.OneULP()
	return j
}

func (j *growthJob) Bind() experiments.Params {
	return append(j.Simulation.Bind("model", "seed", "bodies", "ticks", "arith"),
		experiments.Int(&j.Inject.ULPs, "inject-ulps", "the error in body 0's x, in ULPs", 1, sim.MaxInjectULPs))
}

func (j *growthJob) Run(ctx context.Context, lab *experiments.Lab) (*experiments.Result, error) {
	injected := experiments.Setup{Model: j.Model, Settings: j.Settings(), Ticks: j.Ticks, Name: "injected"}
	clean := injected
	clean.Name, clean.Inject.ULPs = "clean", 0
	twins, err := twin.Pair{A: clean, B: injected}.Run(ctx, lab)
	if err != nil {
		return nil, err
	}
	c, curve := twins.Comparison, twins.Curve
	curve.Label += " (world units)"
	g, doubling := growthOf(c), math.NaN()
	if c.Doubling != nil {
		doubling = math.Round(c.Doubling.Ticks*1000) / 1000
	}
	r := &experiments.Result{
		Title: "The error is " + g.String(), Finding: twins.Finding, Outcome: string(g.Outcome), Checksum: c.Runs[1].Checksum, Curve: curve, Repeatable: true,
		Warnings: twins.Warnings, LastTick: twins.LastTick,
		Metrics: []experiments.Metric{
			experiments.TickMetric("ulp_growth_ticks", "when body 0's x is more than 0.01 off", c.Origin.VisibleTick),
			experiments.TickMetric("first_visible_tick", "when any body is more than 0.01 off, on any axis", c.FirstVisibleTick),
			experiments.TickMetric("absorbed_tick", "the tick from which all state is equal again", c.ReconvergedTick),
			{Name: "doubling_ticks", Help: "the doubling time, where growth is exponential", Value: doubling, Quantity: true},
		},
	}
	r.Summary.Charts = []chart.Chart{chart.AbsoluteGrowth(c)}
	return r, nil
}
