package cli

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/catalog"
	"github.com/ulplab/ulplab/experiments/sweep"
	"github.com/ulplab/ulplab/kernel/host"
)

func isNotebook(name string) bool { return strings.EqualFold(filepath.Ext(name), ".ipynb") }

// findExperiment returns an experiment of the registry, or a notebook as one
// whose parameters are the axes. Their values are checked against its types.
func findExperiment(ctx context.Context, embedded fs.FS, name string, axes []sweep.Axis) (e experiments.Experiment, err error) {
	if !isNotebook(name) {
		return catalog.Find(name)
	}
	source, err := host.FindSource(embedded)
	if err != nil {
		return e, err
	}
	var names, all []string
	for _, a := range axes {
		switch a.Name {
		case "repeat", "repeats":
			continue
		case "replicate":
			a = sweep.Axis{Name: "seed", Values: []string{"4294967295"}} // any seed must fit
		}
		for _, v := range a.Values {
			all = append(all, a.Name+"="+v)
		}
		names = append(names, a.Name)
	}
	slices.Sort(names)
	e.Name, err = filepath.Abs(name)
	if err != nil {
		return e, err
	}
	e.New = func() experiments.Job { return &notebookJob{source, e.Name, names, make([]string, len(names))} }
	e.Version, err = host.Batch{In: name, Settings: all}.Check(ctx, source)
	return e, err
}

type notebookJob struct {
	source        host.Source
	path          string
	names, values []string
}

func (j *notebookJob) Bind() (params experiments.Params) {
	for i, name := range j.names {
		params = append(params, experiments.Text(&j.values[i], name, ""))
	}
	return params
}

// Run works in the job's own folder, so that the jobs' files do not meet.
func (j *notebookJob) Run(ctx context.Context, lab *experiments.Lab) (*experiments.Result, error) {
	r := new(experiments.Result)
	b := host.Batch{In: j.path, Dir: lab.TraceDir(""), Out: lab.TraceDir("notebook.ipynb"), HTML: lab.TraceDir("notebook.html")}
	b.Metric = func(name string, value float64) {
		r.Metrics = append(r.Metrics, experiments.Metric{Name: name, Value: value})
	}
	for i, name := range j.names {
		b.Settings = append(b.Settings, name+"="+j.values[i])
	}
	if err := os.MkdirAll(b.Dir, 0o777); err != nil {
		return nil, err
	}
	return r, b.Run(ctx, j.source)
}
