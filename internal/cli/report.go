package cli

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/sweep"
	"github.com/ulplab/ulplab/experiments/sweep/resultset"
	"github.com/ulplab/ulplab/internal/words"
)

func reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report DIR",
		Short: "Write the report of what a folder holds, running nothing",
		Long: `Write report.html, report.md and its figures into DIR, from what is recorded
there. DIR is from probe, hazards or sweep, one trace, or a folder of traces to compare.
The folder keeps a title and notes, for each later report.`,
		Example: "  ulplab report ulplab-probe\n  ulplab report my-sweep --title 'Two ranks' --notes notes.md",
		Args:    takes(1, 1, "one folder"),
	}
	asJSON, author := addJSON(cmd), addAuthor(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		dir := args[0]
		files := []string{filepath.Join(dir, report.HTMLFile), filepath.Join(dir, report.MarkdownFile)}
		if resultset.IsSweep(dir) {
			err := author.keepIn(dir)
			if err != nil {
				return err
			}
			r, err := sweep.Open(dir)
			if err == nil {
				err = r.Write()
			}
			if err == nil && author.includePrivate {
				err = author.addTo(dir, r.Report)
			}
			if err != nil {
				return err
			}
			return printWritten(cmd, *asJSON, r.Report().Title+"\n"+wroteReport(dir), r.Warnings, files...)
		}
		doc, err := experiments.Recorded(cmd.Context(), dir)
		if err == nil {
			err = author.keepIn(dir)
		}
		if err == nil {
			doc.IncludePrivate = author.includePrivate
			err = doc.WriteDir(dir)
		}
		if err != nil {
			return err
		}
		return printWritten(cmd, *asJSON, wroteReport(dir), doc.Warnings, files...)
	}
	return cmd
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

// written is the JSON of a command whose result is files.
type written struct {
	Files    []string `json:"files"`
	Warnings []string `json:"warnings"`
}

// printWritten prints text, or the files as JSON.
func printWritten(cmd *cobra.Command, asJSON bool, text string, warnings []string, files ...string) error {
	warn(cmd, warnings...)
	if asJSON {
		return printJSON(cmd, written{append([]string{}, files...), append([]string{}, warnings...)})
	}
	return printText(cmd, text)
}
