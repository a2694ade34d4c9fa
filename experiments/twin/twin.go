// Package twin runs a model twice, as A and B, and measures what becomes of their
// difference. A setting named b.NAME applies to B alone, so one experiment asks what an
// injected error, another sum, more workers or another arithmetic does. With no such
// setting it is the control.
//
// Start with [Run] for one pair, and give [Experiment] to sweep.Run for many.
package twin

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/internal/cmdline"
	"github.com/ulplab/ulplab/sim"
)

// Prefix starts the name of a setting that applies to B alone.
const Prefix = cmdline.PrefixB

// Run runs a model as A and B, with settings of the form name=value. Their names are
// those of [experiments.Setup.Bind], the same after [Prefix], threshold and fields.
func Run(ctx context.Context, model sim.Definition, o experiments.Options, settings ...string) (*Result, error) {
	e := Experiment(model)
	j := e.New().(*job)
	err := j.a.Validate() // a fault of the model explains more than a setting that it lacks
	if err == nil {
		err = j.Bind().Set(settings...)
	}
	if err == nil {
		_, err = e.RunJob(ctx, o, j)
	}
	if err != nil {
		return nil, err
	}
	return j.result, nil
}

// Experiment returns the twin experiment, whose parameter model picks one of the models.
func Experiment(models ...sim.Definition) experiments.Experiment {
	choice := experiments.ChooseModel(models...)
	return experiments.Experiment{
		Name: "twin", Runs: 2,
		Summary: "A model run twice, as A and B, where a parameter b.NAME applies to B alone",
		New: func() experiments.Job {
			j := &job{models: models, a: choice, threshold: analysis.DefaultThreshold}
			j.b = j.a.Variant(Prefix)
			return j
		},
	}
}

type job struct {
	models    []sim.Definition
	a, b      experiments.ModelChoice
	threshold float64
	fields    string

	result *Result // of the latest run
}

func (j *job) Bind() experiments.Params {
	own := experiments.Params{
		experiments.Float(&j.threshold, "threshold", "the distance beyond which a difference is visible", math.SmallestNonzeroFloat64, math.MaxFloat64),
		experiments.Text(&j.fields, "fields", "the columns whose distance is measured, joined by +; by default the positions if they move and differ, or else the other floats"),
	}
	own[0].Takes = "a positive number"
	return slices.Concat(j.a.Bind(), own, j.b.Bind())
}

func (j *job) pair() (p Pair, err error) {
	p.A, err = j.a.Setup()
	if err != nil {
		return p, err
	}
	p.B, err = j.b.Setup()
	if err != nil {
		return p, err
	}
	p.Threshold = j.threshold
	p.Fields = strings.FieldsFunc(j.fields, func(r rune) bool { return strings.ContainsRune("+, ", r) })
	for _, s := range []*experiments.Setup{&p.A, &p.B} {
		// Left to choose, A might take the very workers that B is given to differ from it.
		if s.Workers == 0 && !s.Sum.Scheduled() {
			s.Workers = 1
		}
	}
	return p, p.validateFields()
}

func (j *job) Validate() error {
	_, err := j.pair()
	return err
}

func (j *job) Size() (ticks int64, entities int) { return j.a.Size() }

func (j *job) NeedsCores() bool {
	p, err := j.pair()
	return err == nil && (p.A.NeedsCores() || p.B.NeedsCores())
}

func (j *job) Run(ctx context.Context, lab *experiments.Lab) (*experiments.Result, error) {
	p, err := j.pair()
	if err != nil {
		return nil, err
	}
	j.result, err = p.Run(ctx, lab)
	if err != nil {
		return nil, err
	}
	return j.result.Result, nil
}

// Version hashes the state that each model reaches at its defaults. That tells apart most
// models which one program makes from different values, or starts from a file that has
// changed. It misses a value that acts only with other settings, or after mostTicks.
func (j *job) Version() (string, error) {
	const mostTicks = 2000
	hash := sha256.New()
	err := j.a.Validate()
	if err != nil {
		return "", err
	}
	for _, model := range j.models {
		d, _ := model.Describe() // all were validated
		run, err := experiments.Record(context.Background(), model, "", fmt.Sprint("ticks=", min(d.Ticks, mostTicks)))
		if err != nil {
			fmt.Fprintln(hash, err) // other settings may work, and each job reports its own error
			continue
		}
		fmt.Fprintln(hash, run.StateHash(), run.Info().TickSeconds)
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil)), nil
}
