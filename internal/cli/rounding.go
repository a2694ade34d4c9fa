package cli

import (
	"github.com/spf13/cobra"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/experiments/rounding"
)

func digitsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "digits [PARAMETER=VALUE...] [-- COMMAND...]",
		Short: "Say how many digits of each field can be trusted, and until when",
		Long: `Run a model, or the unchanged program after --, twice as it is, and once each rounding
up, down and towards zero. A field's digits are those that all five runs share.
The parameters and the command are as for twin.

It exits with 3 if nothing could be measured.`,
		Example: "  ulplab digits --out digits -- ./sim\n  ulplab digits model=lorenz",
	}
	f := addSubjectFlags(cmd)
	f.hide("threshold", "tolerance", "fields")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		r, err := f.run(cmd, args, rounding.DigitsOf)
		if err == nil && r.Outcome == rounding.Inconclusive {
			return exitInconclusive
		}
		return err
	}
	return cmd
}

func judgeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "judge [PARAMETER=VALUE...] [-- COMMAND...]",
		Short: "Say whether a change is only rounding, or has broken something",
		Long: `Run A and B as twin does. If they differ, measure how far other rounding modes move A,
and hold B's distance against that envelope. The program needs no change.

Exit codes: 0 the same or only rounding, 1 changed, 2 error, 3 inconclusive.`,
		Example: "  ulplab judge exe=./old b.exe=./new --out judged -- {exe}\n  ulplab judge model=nbody ticks=20 b.sum=tree",
	}
	f := addSubjectFlags(cmd)
	f.hide("threshold", "tolerance", "fields")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		r, err := f.run(cmd, args, rounding.JudgeOf)
		if err != nil {
			return err
		}
		return exitFor(analysis.Verdict(r.Outcome))
	}
	return cmd
}
