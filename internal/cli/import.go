package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/ulplab/ulplab/data/logs"
	"github.com/ulplab/ulplab/data/trace"
	"github.com/ulplab/ulplab/internal/words"
)

func importCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "import FILE --out DIR",
		Short:   "Write a log as a trace",
		Long:    "Read a file or a folder as diff would, and write its run as a trace that pandas and polars read.",
		Example: "  ulplab import Player.log --out host\n  ulplab import 'Editor.log#2' --out second",
		Args:    takes(1, 1, "one file"),
	}
	var out string
	addPath(cmd, &out, "out", "folder", "the trace to write")
	asJSON, o := addJSON(cmd), new(logs.Options)
	bindReading(cmd, o)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if out == "" {
			return needsOut(cmd)
		}
		if trace.IsTrace(args[0]) {
			return fmt.Errorf("%s is a trace already", args[0])
		}
		o.Stdin = cmd.InOrStdin()
		set, err := logs.Open(cmd.Context(), *o, args[0])
		if err != nil {
			return err
		}
		defer set.Close()
		if n := len(set.Runs); n > 1 {
			return fmt.Errorf("%s holds %d runs, but a trace holds one; pick it as in %s", args[0], n, words.ShellPath(fmt.Sprint(args[0], "#", n)))
		}
		run := set.Runs[0]
		ticks, err := trace.Import(cmd.Context(), out, run)
		if err != nil {
			return err
		}
		info := run.Info()
		notes := append(append([]string{}, info.Notes...), info.Doubts...)
		warn(cmd, notes...)
		if *asJSON {
			return printJSON(cmd, struct {
				Trace    string   `json:"trace"`
				Ticks    int64    `json:"ticks"`
				Warnings []string `json:"warnings"`
			}{out, ticks, notes})
		}
		return printText(cmd, fmt.Sprintf("Trace: %s (%s)\n", words.Printable(out), words.Count(ticks, "tick")))
	}
	return cmd
}
