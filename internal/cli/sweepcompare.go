package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/ulplab/ulplab/experiments/sweep"
)

func compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare BEFORE AFTER",
		Short: "Show what changed from one sweep to another, such as after a fix",
		Long: `Pair the jobs of two sweeps by their parameters, whatever their code was. For each
group it gives the outcomes before and after, and the change in each metric with an interval.

It exits with 3 if it cannot tell, as with too few jobs, failed jobs or another threshold.`,
		Example: "  ulplab sweep compare before after --report fix.html",
		Args:    takes(2, 2, "the folders of two sweeps"),
	}
	asJSON, page := addJSON(cmd), addReport(cmd)
	cmd.RunE = func(cmd *cobra.Command, dirs []string) error {
		before, errBefore := sweep.Open(dirs[0])
		after, errAfter := sweep.Open(dirs[1])
		err := cmp.Or(errBefore, errAfter, page.check())
		if err != nil {
			return err
		}
		c, err := sweep.Compare(before, after)
		if err != nil {
			return err
		}
		defer warn(cmd, c.Warnings...)
		err = printReport(cmd, c.Report(), page, *asJSON, c)
		if err == nil && !c.Conclusive {
			return exitInconclusive
		}
		return err
	}
	return cmd
}
