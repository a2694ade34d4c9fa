package cli

import (
	"math"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/program"
)

// programOnly starts the help of such a flag.
const programOnly = "Program: "

const compareHelp = "the `path` or pattern of what the program writes in its folder, to compare in place of standard output"

// programFlags are the flags that only a command after -- has.
type programFlags struct {
	program.Program
	set *pflag.FlagSet
}

func addProgramFlags(cmd *cobra.Command) *programFlags {
	f := new(programFlags)
	f.set = addFlagSet(cmd, func(own *cobra.Command) {
		flags := own.Flags()
		flags.StringVar(&f.Compare, "compare", "", compareHelp)
		flags.StringArrayVar(&f.Inputs, "input", nil, "a `file` or folder to put at the top of each run's folder; a sweep counts it as read")
		addParams(own, experiments.Float(&f.Dt, "dt", "the simulated time of a tick", 0, math.MaxFloat64))
		flags.Var((*timeLimit)(&f.Timeout), "timeout", "the longest that one run may take, such as 90s or 10m")
		comparison{&f.Comparing, &f.Reading}.bind(own)
		flags.VisitAll(func(flag *pflag.Flag) { flag.Usage = programOnly + flag.Usage })
	})
	return f
}

// refuse returns an error if one of the flags was given.
func (f *programFlags) refuse() error {
	return refuseFlags(f.set, "a program, whose command goes after --")
}

// runIn has the program run in a copy of dir. The inputs that were given start at the working folder.
func (f *programFlags) runIn(dir string) (err error) {
	f.Dir = dir
	for i := 0; i < len(f.Inputs) && err == nil; i++ {
		if filepath.Clean(dir) != "." && f.Inputs[i] != "" {
			f.Inputs[i], err = filepath.Abs(f.Inputs[i])
		}
	}
	return err
}
