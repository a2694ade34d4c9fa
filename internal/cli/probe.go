package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/catalog"
	"github.com/ulplab/ulplab/internal/history"
)

func probeCommand() *cobra.Command {
	probe := catalog.All()[0]
	job := probe.New()
	cmd := &cobra.Command{
		Use:   probe.Name,
		Short: probe.Summary,
		Long: `Run the four-part determinism experiment: does a parallel run repeat, does a
parallel sum, where do two runs split, and what becomes of one ULP?

It writes Arrow traces (about 630 MB at the defaults), charts, report.html and
report.md into the output folder.`,
		Example: "  ulplab probe\n  ulplab probe --bodies 1000 --out small --history probes.csv --json",
		Args:    onlyFlags,
	}
	out, historyFile := "ulplab-probe", ""
	addPath(cmd, &out, "out", "folder", "where to write; it must be new, empty or an earlier probe's")
	addPath(cmd, &historyFile, "history", "file", "append the metrics to this CSV file, and chart its entries in the report")
	asJSON := addJSON(cmd)
	addParams(cmd, job.Bind()...)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		bar := newProgress(cmd)
		o := experiments.Options{Out: out, Progress: bar.show}
		var historyErr error
		if historyFile != "" {
			if err := history.Check(historyFile); err != nil {
				return err
			}
			if ext := filepath.Ext(historyFile); ext != "" && !strings.EqualFold(ext, ".csv") {
				warn(cmd, fmt.Sprintf("The history is written as CSV, although its name ends in %s.", ext))
			}
			// The result is written even if the history cannot be.
			o.Amend = func(r *experiments.Result) {
				var s report.Section
				if s, historyErr = history.Append(cmd.Context(), historyFile, r, time.Now()); historyErr == nil {
					r.Sections = append(r.Sections, s)
				}
			}
		}
		r, err := probe.RunJob(cmd.Context(), o, job)
		if bar.clear(); err != nil {
			return err
		}
		return cmp.Or(printResult(cmd, r, *asJSON), historyErr)
	}
	return cmd
}
