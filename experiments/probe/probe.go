// Package probe is the four-part determinism experiment: a parallel run that
// repeats, a parallel sum that does not, the tick at which two runs split, and
// what becomes of one ULP.
//
// The parts run three small models, bounce, pull and collide. [Of] runs them on any one model.
//
// Start with [Experiment], and call Run on what it returns.
package probe

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim"
)

// Experiment returns the probe's entry in the registry.
func Experiment() experiments.Experiment {
	return experiments.Experiment{
		Name:    "probe",
		Summary: "Run the four-part determinism experiment",
		Runs:    totalRuns,
		New:     func() experiments.Job { return newJob(sim.Bounce, false) },
	}
}

// Of returns the probe for one model, which takes the place of bounce, pull and collide in
// all four parts. Where a part has nothing to act on, as part 2 in a model that takes no
// sum, the result says so and its metric has no value.
func Of(model sim.Definition) experiments.Experiment {
	const runs = stableRuns + len(sums)*sumRunsEach + 2
	return experiments.Experiment{
		Name: "probe", Summary: "Run the four-part determinism experiment on one model", Runs: runs,
		New: func() experiments.Job { return newJob(model, true) },
	}
}

func newJob(model sim.Definition, own bool) *job {
	j := &job{base: experiments.DefaultSimulation(model), own: own}
	j.invalid = j.base.Validate()
	if j.invalid == nil {
		j.model, j.invalid = model.Describe()
	}
	return j
}

type job struct {
	base       experiments.Simulation
	model      sim.Description // of base
	invalid    error           // what is wrong with the model
	own        bool            // all parts run base's model, and not the usual three
	stateEvery int64
}

// Needs asks for the whole machine, because workers that cannot overlap give false determinism.
func (j *job) Needs() experiments.Needs {
	return experiments.Needs{Ticks: j.base.Ticks, Rows: j.base.Bodies, Exclusive: true}
}

func (j *job) Validate() error { return j.invalid }

func (j *job) Bind() (params experiments.Params) {
	for _, p := range j.base.Bind() {
		isModels := slices.ContainsFunc(j.model.Params, func(own sim.Parameter) bool { return own.Name == p.Name })
		switch {
		case p.Name == "ticks":
			params = append(params, experiments.Int(&j.base.Ticks, "ticks", "the number of steps in each run", 1, experiments.MaxTicks))
		case p.Name == "workers":
			p.Help = "goroutines in the parallel runs; 0 is one a core, and at least two"
			params = append(params, p)
		case isModels || p.Name == "seed" || p.Name == j.model.SizeName() || p.Name == "portable":
			params = append(params, p)
		}
	}
	return append(params, experiments.Int(&j.stateEvery, "state-every", "keep the plotted runs' state in their traces at every Nth tick; 0 leaves that to --traces", 0, experiments.MaxTicks))
}

// setup returns a run of one of the three models, or of the model that stands in for
// them all, and that model's name.
func (j *job) setup(usual sim.Model) (experiments.Simulation, string) {
	s := j.base
	if j.own {
		return s, j.model.Name
	}
	s.Model = usual
	return s, string(usual)
}

// details is what the probe adds to its metrics in JSON.
type details struct {
	Growth map[sim.Model]growth `json:"growth"`
	Sums   map[sim.Sum]sumRuns  `json:"sums"`
	Stable []run                `json:"stable_runs"`
}

// probe is one run of the job. Each part adds to the result.
type probe struct {
	*job
	ctx context.Context
	lab *experiments.Lab

	result    experiments.Result
	details   details
	done      int   // runs
	rows      int   // at tick 0
	tickBytes int64 // of a trace that keeps all state

	control *analysis.Comparison // part 1's runs
	split   *analysis.Comparison // part 2's arrival runs
}

func (j *job) Run(ctx context.Context, lab *experiments.Lab) (*experiments.Result, error) {
	p := &probe{job: j, ctx: ctx, lab: lab}
	parts := []func() error{p.measureState, p.stability, p.parallelSum, p.firstDivergence, p.ulpGrowth, p.timing}
	if j.own {
		parts = []func() error{p.measureState, p.stability, p.parallelSum, p.firstDivergence, p.ownGrowth}
	}
	for _, part := range parts {
		err := part()
		if err != nil {
			return nil, err
		}
	}
	r := &p.result
	size := fmt.Sprintf("%s, %s, seed 0x%X", words.Count(p.rows, j.model.Noun), words.Count(j.base.Ticks, "tick"), j.base.Seed)
	if j.own {
		r.Title = fmt.Sprintf("Determinism probe of %s: %s", j.model.Name, size)
	} else {
		r.Title, r.Command = "Determinism probe: "+size, p.command()
	}
	r.PageTitle, r.Finding = "Does a simulation give the same result twice?", p.finding()
	var err error
	r.Details, err = json.Marshal(p.details)
	return r, err
}

func (p *probe) command() string {
	command := fmt.Sprintf("ulplab probe --seed 0x%X --bodies %d --ticks %d --workers %d", p.base.Seed, p.rows, p.base.Ticks, p.workers())
	if p.base.Portable {
		command += " --portable"
	}
	if p.stateEvery > 0 {
		command += fmt.Sprint(" --state-every ", p.stateEvery)
	}
	return command
}

func (p *probe) workers() int {
	if p.base.Workers > 0 {
		return p.base.Workers
	}
	return min(max(runtime.GOMAXPROCS(0), 2), sim.MaxWorkers)
}

func (p *probe) metric(name, help string, value float64) {
	p.result.Metrics = append(p.result.Metrics, experiments.Metric{Name: name, Help: help, Value: value})
}

func (p *probe) tickMetric(name, help string, t analysis.Tick) {
	p.result.Metrics = append(p.result.Metrics, experiments.TickMetric(name, help, t))
}

func (p *probe) warn(format string, args ...any) {
	p.result.Warnings = append(p.result.Warnings, fmt.Sprintf(format, args...))
}

// whyAlone says why workers may not have overlapped.
func (p *probe) whyAlone() string {
	switch {
	case p.rows <= sim.ChunkSize:
		return fmt.Sprintf("up to %d %s are one chunk", sim.ChunkSize, words.Plural(p.model.Noun))
	case p.workers() == 1:
		return "there is one worker"
	case runtime.GOMAXPROCS(0) == 1 || runtime.NumCPU() == 1:
		return "only one goroutine runs at a time here"
	}
	return "the cores may have been busy, or the run too small"
}
