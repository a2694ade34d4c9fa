package twin

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/subject"
	"github.com/ulplab/ulplab/sim/models"
)

// preset is the twin of the built-in models under another name, with other defaults.
type preset struct {
	name, question string
	defaults       string // settings, with spaces between them
	// ofB names the parameter that applies to B alone though it has no prefix, and change says what that does.
	ofB, change string
	// metrics come before those of every twin. It may be nil.
	metrics func(*analysis.Comparison) []experiments.Metric
}

var presets = []preset{
	{
		name: "stable-runs", question: "Does a parallel run repeat? (the probe's part 1)", defaults: "model=bounce workers=4",
		metrics: func(c *analysis.Comparison) []experiments.Metric {
			return []experiments.Metric{byVerdict(c, "checksum_stable_runs", "whether the two runs agree (1 is yes)", 1, 0)}
		},
	},
	{
		name: "divergent-runs", question: "Does a parallel sum repeat? (the probe's part 2)", defaults: "model=pull sum=arrival",
		metrics: func(c *analysis.Comparison) []experiments.Metric {
			count := byVerdict(c, "divergent_run_count", "different results in the two runs", 1, 2)
			count.Quantity = true
			return []experiments.Metric{count}
		},
	},
	{name: "first-divergence", question: "Where do two runs split? (the probe's part 3)", defaults: "model=pull sum=arrival"},
	{
		name: "ulp-growth", question: "What becomes of the smallest possible error, one ULP, in one number?", defaults: "model=collide inject-ulps=1",
		ofB: "inject-ulps", change: "a tiny error added to one number of the second run",
		metrics: func(c *analysis.Comparison) []experiments.Metric {
			var shows analysis.Tick
			if c.Origin != nil {
				shows = c.Origin.VisibleTick
			}
			return []experiments.Metric{
				experiments.TickMetric("ulp_growth_ticks", "when the number that got the error is visibly off", shows),
				experiments.TickMetric("absorbed_tick", "the tick from which all state is equal again", c.ReconvergedTick),
			}
		},
	},
}

// byVerdict returns a metric that has one value if the runs are the same, and another if they diverge.
func byVerdict(c *analysis.Comparison, name, help string, ifSame, ifDiverged float64) experiments.Metric {
	m := experiments.Metric{Name: name, Help: help, Value: ifSame}
	switch c.Verdict {
	case analysis.Diverged:
		m.Value = ifDiverged
	case analysis.Inconclusive:
		m.Value, m.Unknown = math.NaN(), true
	}
	return m
}

// Presets returns the probe's four parts, each as one pair of runs.
func Presets() (all []experiments.Experiment) {
	s := subject.Models(models.All()...)
	for _, p := range presets {
		e := Of(s)
		e.Name, e.Summary, e.About.Question, e.About.Change = p.name, p.question, p.question, p.change
		e.New = func() experiments.Job {
			j := &presetJob{job{Setup: s.New()}, p}
			j.Bind().Set(strings.Fields(p.defaults)...) // they are valid
			return j
		}
		all = append(all, e)
	}
	return all
}

type presetJob struct {
	job
	preset preset
}

func (j *presetJob) Bind() experiments.Params {
	params := j.job.Bind()
	index := func(name string) int {
		return slices.IndexFunc(params, func(p experiments.Param) bool { return p.Name == name })
	}
	if name := j.preset.ofB; name != "" {
		ofA, ofB := index(name), index(subject.Prefix+name)
		params[ofA] = params[ofB]
		params[ofA].Name = name
		params = slices.Delete(params, ofB, ofB+1)
	}
	return params
}

func (j *presetJob) Run(ctx context.Context, lab *experiments.Lab) (*experiments.Result, error) {
	return j.amend(j.job.Run(ctx, lab))
}

func (j *presetJob) Remeasure(ctx context.Context, traces string) (*experiments.Result, error) {
	return j.amend(j.job.Remeasure(ctx, traces))
}

func (j *presetJob) amend(r *experiments.Result, err error) (*experiments.Result, error) {
	if err != nil {
		return nil, err
	}
	if j.preset.metrics != nil {
		r.Metrics = slices.Concat(j.preset.metrics(j.result.Comparison), r.Metrics)
	}
	r.Repeatable = !j.Needs().Exclusive // a built-in model on one worker always does the same
	return r, nil
}
