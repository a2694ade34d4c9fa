package cli

import (
	"github.com/spf13/cobra"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/sweep"
)

// sampled keeps every tick's hashes, and the state at some ticks.
const sampled sweep.Traces = "sampled"

// addTraces adds --traces to a command whose runs are many.
func addTraces(cmd *cobra.Command) *sweep.Traces {
	traces := sampled
	addParams(cmd, experiments.Choice(&traces, "traces", "what to keep of the runs in the output folder", sweep.None, sweep.Checksums, sampled, sweep.All))
	return &traces
}

// resultOptions returns the options of an experiment that writes into out.
func resultOptions(out string, traces sweep.Traces, bar *progress) experiments.Options {
	return experiments.Options{Out: out, NoTraces: traces == sweep.None, NoState: traces == sweep.Checksums, SampleState: traces == sampled, Progress: bar.show}
}
