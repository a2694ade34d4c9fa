package cli

import (
	"math"

	"github.com/spf13/cobra"

	"github.com/ulplab/ulplab/experiments/sweep"
)

func mergeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "merge DIR... --out DIR",
		Short:   "Join shards, or runs from several hosts; exits with 1 if their checksums differ, and 3 if jobs are pending",
		Example: "  ulplab sweep merge shard-1 shard-2 --out all",
		Args:    takes(1, math.MaxInt, "the folders of sweeps"),
	}
	var out string
	addPath(cmd, &out, "out", "folder", "the merged sweep's folder")
	asJSON := addJSON(cmd)
	cmd.RunE = func(cmd *cobra.Command, dirs []string) error {
		if out == "" {
			return needsOut(cmd)
		}
		r, err := sweep.Merge(out, dirs...)
		if err != nil {
			return err
		}
		err = printSweep(cmd, r, *asJSON)
		if err == nil && r.Pending > 0 {
			return exitInconclusive
		}
		return err
	}
	return cmd
}
