// Package check finds out whether a simulation would desync elsewhere, and why.
//
// It runs the simulation many times, each way of running it being a leg, and
// compares what the legs print. Where they differ it experiments, changing one
// thing at a time, and names only a cause that an experiment showed.
//
// Start with [Run]. Its [Options] need a Go package, a command, or a command and the build that makes
// it.
package check

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/ulplab/ulplab/data/logs"
	"github.com/ulplab/ulplab/experiments/internal/cmdline"
	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/sim"
)

// The defaults of [Options].
const (
	DefaultRepeats = 3
	DefaultTimeout = 2 * time.Minute
	DefaultTrials  = 300
)

const (
	maxLegs = 64 // of the user's own, and of worker counts
)

// Options says what to check. It needs a Package or a Command.
type Options struct {
	// Package is a Go main package: a folder, a file or an import path.
	Package    string
	BuildFlags []string // for go build
	// Build is a shell command that builds the Command's program from C, C++ or Fortran. Each leg runs
	// it, and then the Command, in a copy of the current folder.
	Build string
	// Command is a program and its arguments, or with a Package just arguments.
	// {workers} stands for the worker count, and {out} for a path to write to
	// instead of standard output.
	Command []string
	// Grid gives the program several inputs, each as name=values, as a sweep does. {name} in the Command stands for a value.
	Grid []string
	// Compare is for a program that cannot be given {out}: the file, folder or pattern that it writes in its folder.
	Compare string
	// Platforms picks from [Platforms], or with a Build from [NativePlatforms]. Each
	// then has to run. The native one always does. By default all but x87 are tried.
	Platforms []string
	Legs      []Variant
	Skip      []string // the names of legs to leave out
	// Workers lists worker counts. All other legs use the first. The default is 1,
	// 2, 3, 7, the number of cores, and one more than twice that.
	Workers []int
	Repeats int           // of each worker count
	Timeout time.Duration // of one run
	Trials  int           // the most builds in the search for lines
	// AllowWrite lists files and folders that runs and builds may write, beside their copy of the current folder.
	AllowWrite []string

	// Golden names a file of hashes to compare with, or with Update to write.
	Golden string
	Update bool
	// Fix writes the fixes that were tried into a Package's source, and checks again until nothing
	// more can be fixed. Patch names a file that gets them instead, as a unified diff.
	Fix   bool
	Patch string
	// NoForcing leaves out the leg that forces a Package's map order, clock, random numbers and select.
	NoForcing bool
	// Reading settles what the output leaves open. With SyncTest, a tick that is printed again must have the same values.
	Reading  logs.Options
	Progress func(stage string)
}

// Variant is a leg of the user's own.
type Variant struct {
	Name    string
	Env     []string // NAME=value; a Package is also built with these
	Command []string // if empty, the one being checked
}

func (o *Options) prepare() error {
	o.Repeats, o.Timeout, o.Trials = cmp.Or(o.Repeats, DefaultRepeats), cmp.Or(o.Timeout, DefaultTimeout), cmp.Or(o.Trials, DefaultTrials)
	if o.Progress == nil {
		o.Progress = func(string) {}
	}
	given := o.Workers
	if cores := runtime.NumCPU(); len(given) == 0 {
		given = slices.Sorted(slices.Values([]int{1, 2, 3, 7, min(cores, sim.MaxWorkers), min(2*cores+1, sim.MaxWorkers)}))
	}
	o.Workers = nil
	for _, n := range given {
		if n < 1 || n > sim.MaxWorkers {
			return &sim.ParamError{Name: "workers", Takes: fmt.Sprint("counts from 1 to ", sim.MaxWorkers), Got: fmt.Sprint(n)}
		} else if !slices.Contains(o.Workers, n) {
			o.Workers = append(o.Workers, n)
		}
	}
	switch {
	case o.Build != "" && (o.Package != "" || len(o.Command) == 0):
		return errors.New("--build needs the program that it makes, after --, as in: ulplab check --build make -- ./sim")
	case o.Package == "" && len(o.Command) == 0:
		return errors.New("there is nothing to check: give a Go main package, or a command after --")
	case o.Package == "" && o.Build == "" && len(o.Platforms) > 0:
		return errors.New("platforms need a Go package or --build; for another program, --leg adds its other builds")
	case o.Package == "" && len(o.BuildFlags) > 0:
		return errors.New("build flags need a Go package; for C, C++ or Fortran they go into --build")
	case o.Update && o.Golden == "":
		return errors.New("--update needs --golden FILE")
	case o.Package == "" && (o.Fix || o.Patch != ""):
		return errors.New("--fix and --patch need a Go package, whose source they change")
	case o.Patch != "" && (o.Fix || o.Update):
		return errors.New("--patch changes no other file, so it does not go with --fix or --update")
	case o.Repeats < 2:
		return &sim.ParamError{Name: "repeats", Takes: "2 or more", Got: fmt.Sprint(o.Repeats)}
	case o.Timeout < 0:
		return &sim.ParamError{Name: "timeout", Takes: "a time such as 90s or 10m", Got: o.Timeout.String()}
	case len(o.Legs) > maxLegs || len(o.Workers) > maxLegs:
		return fmt.Errorf("a check takes at most %d legs of your own and %[1]d worker counts", maxLegs)
	}
	for _, v := range o.Legs {
		if v.Name == "" || len(v.Env)+len(v.Command) == 0 || slices.ContainsFunc(v.Env, func(s string) bool { return strings.Index(s, "=") < 1 }) {
			return fmt.Errorf("the leg %q needs a name, and a command or settings such as NAME=value", v.Name)
		}
	}
	lines := slices.Clone(o.Command)
	for _, v := range o.Legs {
		lines = slices.Concat(lines, v.Command, v.Env)
	}
	return cmp.Or(cmdline.Compared(o.Compare).Validate(lines), o.Reading.Validate(), outdir.CheckOverwrite(o.Patch))
}
