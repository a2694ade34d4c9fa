package cli

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/catalog"
	"github.com/ulplab/ulplab/experiments/notebook"
	"github.com/ulplab/ulplab/experiments/program"
	"github.com/ulplab/ulplab/experiments/sweep"
	"github.com/ulplab/ulplab/internal/outdir"
)

// readSpec reads the arguments, of which a command starts at dash unless that is -1. Axes
// that follow a TOML file take the place of its own.
func readSpec(args []string, dash int) (spec sweep.File, err error) {
	// An experiment's name may follow --, as any first argument may.
	hasCommand := dash >= 0 && dash < len(args) && !slices.ContainsFunc(args[:dash], namesTarget)
	if hasCommand && (dash > 0 || !isTarget(args[0])) {
		spec.Program = &program.Program{Command: args[dash:]}
		spec.Axes, err = sweep.Grid(args[:dash]...)
		return spec, err
	}
	target := args[0]
	if !namesTarget(target) {
		return spec, fmt.Errorf("%s is a parameter; an experiment, a notebook or a TOML file comes first, or a command last, after --", target)
	}
	grid, err := sweep.Grid(args[1:]...)
	if err != nil && dash > 0 {
		err = fmt.Errorf("%w; give %s or a command after --, but not both", err, target)
	}
	if err != nil || !isTOML(target) {
		return sweep.File{Experiment: target, Axes: grid}, err
	}
	spec, err = sweep.ReadFile(target)
	if isNotebook(spec.Experiment) && !filepath.IsAbs(spec.Experiment) {
		spec.Experiment = filepath.Join(filepath.Dir(target), spec.Experiment)
	}
	spec.Override(grid)
	return spec, err
}

func isTOML(name string) bool     { return strings.EqualFold(filepath.Ext(name), ".toml") }
func isNotebook(name string) bool { return strings.EqualFold(filepath.Ext(name), ".ipynb") }

// namesTarget reports whether an argument is no axis. The name of a file may have an = in it.
func namesTarget(argument string) bool {
	return !strings.Contains(argument, "=") || (isTOML(argument) || isNotebook(argument)) && outdir.Exists(argument)
}

func isTarget(name string) bool {
	_, err := catalog.Find(name)
	return err == nil || isTOML(name) || isNotebook(name)
}

func findExperiment(ctx context.Context, embedded fs.FS, spec sweep.File) (experiments.Experiment, error) {
	switch {
	case spec.Program != nil:
		return spec.Program.Experiment()
	case isNotebook(spec.Experiment):
		return notebook.Experiment(ctx, spec.Experiment, spec.Axes, embedded)
	}
	return catalog.Find(spec.Experiment)
}
