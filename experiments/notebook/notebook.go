// Package notebook makes an experiment of a notebook. Each job runs it with other values
// in its parameters cell, and takes the metrics that its cells report.
//
// Start with [Experiment], and give what it returns to sweep.Run.
package notebook

import (
	"context"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/sweep"
	"github.com/ulplab/ulplab/internal/codehash"
	"github.com/ulplab/ulplab/internal/kernelhost"
)

// Experiment returns the notebook at path as an experiment whose parameters are the axes. It
// checks their values against the notebook's types. source is as in [sweep.Options].
func Experiment(ctx context.Context, path string, axes []sweep.Axis, source fs.FS) (e experiments.Experiment, err error) {
	module := kernelhost.Source{Dir: codehash.SourceDir()}
	if source != nil {
		module, err = kernelhost.FindSource(source)
	}
	if err != nil {
		return e, err
	}
	e.Name, err = filepath.Abs(path)
	if err != nil {
		return e, err
	}
	names, settings := parameters(axes)
	e.New = func() experiments.Job { return &job{module, e.Name, names, make([]string, len(names))} }
	e.Version, err = kernelhost.Batch{In: path, Settings: settings}.Check(ctx, module)
	return e, err
}

// parameters returns the names that the axes set, sorted, and each of their values as name=value.
func parameters(axes []sweep.Axis) (names, settings []string) {
	for _, a := range axes {
		switch a.Name {
		case "repeat", "repeats":
			continue
		case "replicate":
			a = sweep.Axis{Name: "seed", Values: []string{"4294967295"}} // any seed must fit
		}
		for _, v := range a.Values {
			settings = append(settings, a.Name+"="+v)
		}
		names = append(names, a.Name)
	}
	slices.Sort(names)
	return names, settings
}

type job struct {
	module        kernelhost.Source
	path          string
	names, values []string
}

func (j *job) Bind() (params experiments.Params) {
	for i, name := range j.names {
		params = append(params, experiments.Text(&j.values[i], name, ""))
	}
	return params
}

// Run works in the job's own folder, so that the jobs' files do not meet.
func (j *job) Run(ctx context.Context, lab *experiments.Lab) (*experiments.Result, error) {
	r := new(experiments.Result)
	b := kernelhost.Batch{In: j.path, Dir: lab.TraceDir(""), Out: lab.TraceDir("notebook.ipynb"), HTML: lab.TraceDir("notebook.html")}
	b.Metric = func(name string, value float64) {
		r.Metrics = append(r.Metrics, experiments.Metric{Name: name, Value: value, Tick: math.IsInf(value, 1)})
	}
	b.TickMetric = func(name string, tick float64) {
		r.Metrics = append(r.Metrics, experiments.Metric{Name: name, Value: tick, Tick: true})
	}
	for i, name := range j.names {
		b.Settings = append(b.Settings, name+"="+j.values[i])
	}
	err := os.MkdirAll(b.Dir, 0o777)
	if err != nil {
		return nil, err
	}
	return r, b.Run(ctx, j.module)
}
