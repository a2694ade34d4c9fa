package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/ulplab/ulplab/data/logs"
	"github.com/ulplab/ulplab/experiments"
)

func inspectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "inspect FILE",
		Short:   "Show what is taken from a log, and what is skipped",
		Long:    "Read a file or a folder as diff would, and show its runs, how each column was read, and the lines that were skipped.",
		Example: "  ulplab inspect Player.log\n  ulplab inspect dump.csv --tick n --entity kind,slot",
		Args:    takes(1, 1, "one file"),
	}
	asJSON, o := addJSON(cmd), new(logs.Options)
	bindReading(cmd, o)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		o.Stdin = cmd.InOrStdin()
		found, err := logs.Inspect(cmd.Context(), *o, args[0])
		switch {
		case found == nil || found.Lines == 0 && err != nil:
			return err
		case *asJSON:
			return cmp.Or(printJSON(cmd, found), err)
		}
		return cmp.Or(printText(cmd, experiments.InspectionReport(found).Text()), err)
	}
	return cmd
}
