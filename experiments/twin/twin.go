// Package twin runs a model or a program twice, as A and B, and measures what becomes of their
// difference. A setting named b.NAME applies to B alone, so one experiment asks what an
// injected error, another sum, more workers or another arithmetic does. With no such
// setting it is the control.
//
// Start with [Run] for one pair of a model, and give [Experiment] to sweep.Run for many. [Of] takes any subject.
package twin

import (
	"context"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/subject"
	"github.com/ulplab/ulplab/sim"
)

// Run runs a model as A and B, with settings of the form name=value. Their names are those of [subject.Models].
func Run(ctx context.Context, model sim.Definition, o experiments.Options, settings ...string) (*Result, error) {
	// A fault of the model explains more than a setting that it lacks.
	if err := experiments.DefaultSimulation(model).Validate(); err != nil {
		return nil, err
	}
	return RunOf(ctx, subject.Models(model), o, settings...)
}

// RunOf is [Run] for any subject.
func RunOf(ctx context.Context, s subject.Subject, o experiments.Options, settings ...string) (*Result, error) {
	j, err := experiments.RunAs[*job](ctx, Of(s), o, settings...)
	if err != nil {
		return nil, err
	}
	return j.result, nil
}

// Experiment returns the twin experiment, whose parameter model picks one of the models.
func Experiment(models ...sim.Definition) experiments.Experiment {
	return Of(subject.Models(models...))
}

// Of returns the twin experiment of a subject.
func Of(s subject.Subject) experiments.Experiment {
	const summary = "A simulation run twice, as A and B, where a parameter b.NAME applies to B alone"
	e := s.Experiment("twin", summary, len(pair), func(setup subject.Setup) experiments.Job { return &job{Setup: setup} })
	e.About.Twins, e.About.Question = true, ""
	return e
}

var pair = []subject.Run{{Name: "A", Side: subject.A}, {Name: "B", Side: subject.B}}

type job struct {
	subject.Setup
	result *Result // of the latest run
}

func (j *job) Run(ctx context.Context, lab *experiments.Lab) (*experiments.Result, error) {
	measurePair := func(runs subject.Runs) error {
		c, curve, err := compare(ctx, j.Comparing(), runs.Streams())
		if err != nil {
			return err
		}
		review, err := runs.Review(ctx, c)
		if err != nil {
			return err
		}
		j.result = measure(c, curve, review.Caveats)
		j.result.describe(review)
		return keepCaveats(lab, review.Caveats)
	}
	err := j.Open(ctx, lab, func(s subject.Session) error { return s.Read(ctx, pair, measurePair) })
	if err != nil {
		return nil, err
	}
	return j.result.Result, nil
}
