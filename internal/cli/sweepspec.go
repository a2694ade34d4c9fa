package cli

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/catalog"
	"github.com/ulplab/ulplab/experiments/notebook"
	"github.com/ulplab/ulplab/experiments/program"
	"github.com/ulplab/ulplab/experiments/subject"
	"github.com/ulplab/ulplab/experiments/sweep"
	"github.com/ulplab/ulplab/internal/cli/sweepfile"
	"github.com/ulplab/ulplab/internal/outdir"
)

// readSpec reads the arguments, of which a command starts at dash unless that is -1. Axes
// that follow a TOML file take the place of its own.
func readSpec(args []string, dash int) (spec sweepfile.File, err error) {
	// An experiment's name may follow --, as any first argument may.
	hasCommand := dash >= 0 && dash < len(args) && !slices.ContainsFunc(args[:dash], namesTarget)
	if hasCommand && (dash > 0 || !isTarget(args[0])) {
		spec.Command = args[dash:]
		spec.Axes, err = sweep.Grid(args[:dash]...)
		return spec, err
	}
	target := args[0]
	if dash > 0 && dash < len(args) && takesCommand(target) {
		spec.Experiment, spec.Command = target, args[dash:]
		spec.Axes, err = sweep.Grid(args[1:dash]...)
		return spec, err
	}
	if !namesTarget(target) {
		return spec, fmt.Errorf("%s is a parameter; an experiment, a notebook or a TOML file comes first, or a command last, after --", target)
	}
	grid, err := sweep.Grid(args[1:]...)
	if err != nil && dash > 0 {
		err = fmt.Errorf("%w; give %s or a command after --, but not both", err, target)
	}
	if err != nil || !isTOML(target) {
		return sweepfile.File{Experiment: target, Axes: grid}, err
	}
	spec, err = sweepfile.Read(target)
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

// setFlags gives flags the values that a file has for them. One on the command line takes the place of the
// file's, except that a few lists add to it.
func setFlags(set *pflag.FlagSet, given []sweepfile.Flag) error {
	for _, g := range slices.Backward(given) {
		flag := set.Lookup(g.Name)
		list, isList := flag.Value.(pflag.SliceValue)
		var err error
		switch {
		case flag.Changed && !slices.Contains([]string{"input", "allow-write", "sbatch"}, g.Name):
		case isList:
			err = list.Replace(slices.Concat(g.Values, list.GetSlice()))
		case len(g.Values) != 1 && g.Name != "periodic" && g.Name != "ignore-file":
			err = fmt.Errorf("%s takes one value", g.Name)
		default:
			for _, value := range g.Values {
				err = cmp.Or(err, flag.Value.Set(value))
			}
		}
		if err != nil {
			return fmt.Errorf("%s%v", g.Where, err)
		}
	}
	return nil
}

// findExperiment returns a notebook or a built-in experiment.
func findExperiment(ctx context.Context, embedded fs.FS, name string, axes []sweep.Axis) (experiments.Experiment, error) {
	if isNotebook(name) {
		return notebook.Experiment(ctx, name, axes, embedded)
	}
	return catalog.Find(name)
}

func takesCommand(name string) bool {
	_, err := catalog.FindOf(name, subject.Subject{})
	return err == nil
}

// experimentOn returns the experiment of some name on a program. By default it is the twin.
func experimentOn(p program.Program, name string) (experiments.Experiment, error) {
	if name == "" || name == "twin" {
		return p.Experiment()
	}
	s, err := p.Subject()
	if err != nil {
		return experiments.Experiment{}, err
	}
	return catalog.FindOf(name, s)
}
