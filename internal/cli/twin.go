package cli

import (
	"github.com/spf13/cobra"

	"github.com/ulplab/ulplab/experiments/twin"
)

func twinCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "twin [PARAMETER=VALUE...] [-- COMMAND...]",
		Short: "Run a model or a program twice, as A and B, and follow their difference",
		Long: `Run a model, or the program after --, twice: as A and as B. A parameter written b.NAME
applies to B alone; with none, this is the control. ulplab list twin shows a model's
parameters. A program has one for each {name} in its command, where {out} is a file or
a folder to compare in place of standard output. It also has arith: round-up, round-down,
round-zero or ftz. b.NAME=+1ulp is A's number, one ULP up. ulplab sweep runs many pairs.

It exits with 0 if the runs are the same, 1 if they diverge, and 3 if their agreement
shows nothing, as when a setting had nothing to act on.`,
		Example: `  ulplab twin model=lorenz b.inject-ulps=1 --out lorenz
  ulplab twin threads=1 b.threads=4 --out threads -- ./sim --threads {threads}`,
	}
	f := addSubjectFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		r, err := f.run(cmd, args, twin.Of)
		switch {
		case err != nil || r.Outcome == twin.Same || r.Outcome == twin.WithinTolerance:
			return err
		case r.Outcome == twin.Inconclusive:
			return exitInconclusive
		}
		return exitDiverged
	}
	return cmd
}
