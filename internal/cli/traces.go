package cli

import (
	"github.com/spf13/cobra"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/sweep"
)

// addTraces adds --traces to a command that keeps all by default.
func addTraces(cmd *cobra.Command) *sweep.Traces {
	traces := sweep.All
	addParams(cmd, experiments.Choice(&traces, "traces", "what to keep of the runs in the output folder", sweep.None, sweep.Checksums, sweep.All))
	return &traces
}

// resultOptions returns the options of an experiment that writes into out.
func resultOptions(out string, traces sweep.Traces, bar *progress) experiments.Options {
	return experiments.Options{Out: out, NoTraces: traces == sweep.None, NoState: traces == sweep.Checksums, Progress: bar.show}
}
