package cli

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/sweep"
	"github.com/ulplab/ulplab/internal/words"
)

func reportCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "report DIR",
		Short: "Write the report of what a folder holds, running nothing",
		Long: `Write report.html, report.md and its figures into DIR, from what is recorded
there. DIR is from probe, hazards or sweep, one trace, or a folder of traces to compare.`,
		Example: "  ulplab report ulplab-probe",
		Args:    takes(1, 1, "one folder"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if sweep.IsSweep(args[0]) {
				r, err := sweep.Rebuild(args[0])
				if err != nil {
					return err
				}
				warn(cmd, r.Warnings...)
				return printText(cmd, r.Report().Title+"\n"+wroteReport(args[0]))
			}
			doc, err := experiments.Recorded(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			if err := doc.WriteDir(args[0]); err != nil {
				return err
			}
			warn(cmd, doc.Warnings...)
			return printText(cmd, wroteReport(args[0]))
		},
	}
}

func wroteReport(dir string) string {
	return fmt.Sprintf("Report: %s (also as %s)\n", words.Printable(filepath.Join(dir, report.HTMLFile)), report.MarkdownFile)
}

// printResult prints an experiment's result, and then its warnings.
func printResult(cmd *cobra.Command, r *experiments.Result, asJSON bool) error {
	defer warn(cmd, r.Warnings...)
	if asJSON {
		return printJSON(cmd, r)
	}
	text := r.Report().Text()
	if r.Dir != "" {
		text += "\n" + wroteReport(r.Dir)
	}
	return printText(cmd, text)
}
