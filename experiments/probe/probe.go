// Package probe is the four-part determinism experiment: a parallel run that
// repeats, a parallel sum that does not, the tick at which two runs split, and
// what becomes of one ULP.
//
// The parts come from a well-known Unity exercise, "the lesson". The probe
// reports what it measures, also where that contradicts the lesson.
package probe

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime"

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
		New:     newJob((*probe).stability, (*probe).parallelSum, (*probe).firstDivergence, (*probe).ulpGrowth, (*probe).timing),
	}
}

// Parts returns each of the four parts as an experiment of its own.
func Parts() []experiments.Experiment {
	return []experiments.Experiment{
		{Name: "stable-runs", Summary: "Part 1 of the probe: does a parallel run repeat?", Runs: stableRuns, New: newJob((*probe).stability)},
		{Name: "divergent-runs", Summary: "Part 2 of the probe: does a parallel sum repeat?", Runs: len(sums) * sumRunsEach, New: newJob((*probe).parallelSum)},
		{Name: "first-divergence", Summary: "Part 3 of the probe: where do two runs split?", Runs: stableRuns + sumRunsEach, New: newJob((*probe).pairAndControl, (*probe).firstDivergence)},
		{Name: "ulp-growth", Summary: "Part 4 of the probe, for one model: what becomes of one ULP?", Runs: 2, New: newGrowthJob},
	}
}

func newJob(parts ...func(*probe) error) func() experiments.Job {
	return func() experiments.Job { return &job{base: experiments.DefaultSimulation(sim.Bounce), parts: parts} }
}

// NeedsCores is true because workers that cannot overlap give false determinism.
func (j *job) NeedsCores() bool { return true }

type job struct {
	base       experiments.Simulation
	stateEvery int64
	parts      []func(*probe) error
}

func (j *job) Bind() experiments.Params {
	return append(j.base.Bind("seed", "bodies"),
		experiments.Int(&j.base.Ticks, "ticks", "the number of steps in each run, of 1/60 s each", 1, experiments.MaxTicks),
		experiments.Int(&j.base.Workers, "workers", "goroutines in the parallel runs; 0 is one a core, and at least two", 0, sim.MaxWorkers),
		j.base.Bind("portable")[0],
		experiments.Int(&j.stateEvery, "state-every", "keep the plotted runs' state at every Nth tick; 0 keeps all that fits 128 MB a trace", 0, experiments.MaxTicks))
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

	result  experiments.Result
	details details
	done    int // runs

	control *analysis.Comparison // part 1's runs
	split   *analysis.Comparison // two arrival runs that differ, or else two that do not
}

func (j *job) Run(ctx context.Context, lab *experiments.Lab) (*experiments.Result, error) {
	p := &probe{job: j, ctx: ctx, lab: lab}
	for _, part := range j.parts {
		if err := part(p); err != nil {
			return nil, err
		}
	}
	r := &p.result
	r.Title = fmt.Sprintf("Determinism probe: %s, %s, seed 0x%X", words.Count(j.base.Bodies, "body"), words.Count(j.base.Ticks, "tick"), j.base.Seed)
	r.Command = fmt.Sprintf("ulplab probe --seed 0x%X --bodies %d --ticks %d --workers %d", j.base.Seed, j.base.Bodies, j.base.Ticks, p.workers())
	if j.base.Portable {
		r.Command += " --portable"
	}
	if j.stateEvery > 0 {
		r.Command += fmt.Sprint(" --state-every ", j.stateEvery)
	}
	var err error
	r.Details, err = json.Marshal(p.details)
	return r, err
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
	case p.base.Bodies <= sim.ChunkSize:
		return fmt.Sprintf("up to %d bodies are one chunk", sim.ChunkSize)
	case p.workers() == 1:
		return "there is one worker"
	case runtime.GOMAXPROCS(0) == 1 || runtime.NumCPU() == 1:
		return "only one goroutine runs at a time here"
	}
	return "the cores may have been busy, or the run too small"
}
