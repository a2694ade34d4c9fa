package cli

import (
	"fmt"
	"math"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/program"
	"github.com/ulplab/ulplab/experiments/sweep"
)

// programFlags are the flags of a sweep that only a program has.
type programFlags struct {
	set   *pflag.FlagSet
	given program.Program
	diff  *comparison
}

func addProgramFlags(cmd *cobra.Command) *programFlags {
	own, f := new(cobra.Command), new(programFlags)
	f.set = own.Flags()
	f.set.StringArrayVar(&f.given.Inputs, "input", nil, "a `file` or folder to put at the top of each run's folder; editing it runs the jobs again, read or not")
	addParams(own, experiments.Float(&f.given.Dt, "dt", "the simulated time of a tick", 0, math.MaxFloat64))
	f.set.Var((*timeLimit)(&f.given.Timeout), "timeout", "the longest that one run may take, such as 90s or 10m")
	f.set.StringVar(&f.given.Cores, "cores", "", "the cores that a run uses, as a number or a {name}; by default guessed from -np, --threads and the like")
	f.diff = addComparison(own)
	f.set.VisitAll(func(flag *pflag.Flag) {
		if flag.Name != "synctest" { // it compares a run with itself
			flag.Usage = "Program: " + flag.Usage
			cmd.Flags().AddFlag(flag)
		}
	})
	return f
}

// apply puts the flags that were given in place of the program's own settings.
func (f *programFlags) apply(spec *sweep.File) (err error) {
	f.set.VisitAll(func(flag *pflag.Flag) {
		switch {
		case !flag.Changed || err != nil:
		case spec.Program == nil:
			err = fmt.Errorf("--%s is for a sweep of a program, whose command goes after --", flag.Name)
		default:
			err = f.take(flag.Name, spec.Program)
		}
	})
	return err
}

func (f *programFlags) take(name string, p *program.Program) (err error) {
	d, reading := &p.Diff, f.diff.reading
	switch name {
	case "input":
		err = addInputs(p, f.given.Inputs)
	case "dt":
		p.Dt = f.given.Dt
	case "timeout":
		p.Timeout = f.given.Timeout
	case "cores":
		p.Cores = f.given.Cores
	case "threshold":
		d.Threshold = f.diff.Threshold
	case "tolerance":
		d.Tolerance = f.diff.Tolerance
	case "fields":
		d.Fields = f.diff.Fields
	case "periodic":
		d.Periodic, err = parsePeriods(f.diff.periods)
	case "ignore":
		d.Ignore = reading.Ignore
	case "ignore-file":
		d.MayIgnore, d.IgnoreFiles = reading.MayIgnore, f.set.Lookup(name).Value.(*ignoreFile).paths
	case "until":
		d.Until = f.diff.Until
	case "tick":
		d.Tick = reading.Tick
	case "checksum":
		d.Checksum = reading.Checksum
	case "entity":
		d.Entity = reading.Entity
	case "values":
		d.Values = reading.Values
	case "pattern":
		d.Pattern = reading.Pattern
	case "radix":
		d.Radix = reading.Radix
	case "decimal":
		d.Decimal = reading.Decimal
	case "window":
		d.Window = reading.Window
	case "offset":
		d.Offset = reading.Offset
	}
	return err
}

// addInputs adds paths that start at the working folder, though a TOML file's start at its own.
func addInputs(p *program.Program, paths []string) (err error) {
	for _, path := range paths {
		if p.Dir != "" && p.Dir != "." && path != "" {
			path, err = filepath.Abs(path)
		}
		if err != nil {
			return err
		}
		p.Inputs = append(p.Inputs, path)
	}
	return nil
}
