// Package notebook makes an experiment of a notebook. Each job runs it with other values
// in its parameters cell, and takes the metrics that its cells report.
//
// Start with [Experiment], and give what it returns to sweep.Run.
package notebook

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/internal/codehash"
	"github.com/ulplab/ulplab/experiments/sweep"
	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/launch/mirror"
	"github.com/ulplab/ulplab/kernel/server"
)

// Experiment returns the notebook at path as an experiment whose parameters are the axes. It
// checks their values against the notebook's types. source is as in [sweep.Options].
func Experiment(ctx context.Context, path string, axes []sweep.Axis, source fs.FS) (e experiments.Experiment, err error) {
	module := server.Source{Dir: codehash.SourceDir()}
	if source != nil {
		module, err = server.FindSource(source)
	}
	if err != nil {
		return e, err
	}
	e.Name, err = filepath.Abs(path)
	if err != nil {
		return e, err
	}
	names, settings := parameters(axes)
	e.About.Target, e.About.Title = e.Name, filepath.Base(e.Name)
	e.Pool = &launch.Pool{Copy: mirror.Options{Source: filepath.Dir(e.Name)}}
	e.New = func() experiments.Job {
		return &job{pool: e.Pool, module: module, path: e.Name, names: names, values: make([]string, len(names))}
	}
	e.Version, err = server.Batch{In: path, Settings: settings}.Check(ctx, module)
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
	module        server.Source
	path          string
	names, values []string
	pool          *launch.Pool
}

func (j *job) Bind() (params experiments.Params) {
	for i, name := range j.names {
		params = append(params, experiments.Text(&j.values[i], name, ""))
	}
	return params
}

// Run works in a copy of the notebook's folder. The job's own folder then gets the executed notebook, its
// page, and the files that the cells have written.
func (j *job) Run(ctx context.Context, lab *experiments.Lab) (*experiments.Result, error) {
	var answer answer
	var account launch.Account
	err := j.pool.With(func(l *launch.Launcher, f *launch.Folder) error {
		order := order{Module: j.module, Path: j.path, Spare: f.Spare}
		for i, name := range j.names {
			order.Settings = append(order.Settings, name+"="+j.values[i])
		}
		command, err := order.command()
		if err != nil {
			return err
		}
		command.Folder, f.Needed = f, []string{filepath.Base(j.path)}
		end, err := l.Capture(ctx, command, "")
		if err != nil {
			return err
		}
		account.Add(f, j.withoutOwnFiles(end))
		answer, err = order.answer(end)
		return cmp.Or(f.Collect(lab.TraceDir("")), order.keepOutputs(lab.TraceDir("")), err, j.withoutOwnFiles(end).CheckUnchanged())
	})
	if err != nil && len(account.Refused) > 0 {
		err = fmt.Errorf("%w. %s", err, launch.Explain(account.Refused))
	}
	return &experiments.Result{Metrics: answer.Metrics, Notes: account.Notes(), Launched: &account}, err
}

// withoutOwnFiles drops the uses of the notebook and of ulplab, since a job is known by the code in those and not by their bytes.
func (j *job) withoutOwnFiles(end launch.Ending) launch.Ending {
	self, _ := os.Executable() // one that is unknown only makes jobs run again
	self, _ = launch.RealPath(self)
	notebook, _ := launch.RealPath(j.path)
	isOwn := func(path string) bool { return path == self || path == notebook }
	end.Uses = slices.DeleteFunc(slices.Clone(end.Uses), func(u launch.Use) bool { return isOwn(u.Path) })
	end.Changed = slices.DeleteFunc(slices.Clone(end.Changed), isOwn)
	return end
}
