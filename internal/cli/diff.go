package cli

import (
	"cmp"
	"errors"
	"io"
	"math"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/analysis/report"
	_ "github.com/ulplab/ulplab/data/logs/parquet" // for every command that reads logs
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/sim"
)

func diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff A [B...]",
		Short: "Find where runs split, from their logs or traces",
		Long: `Compare runs tick by tick and bit for bit. Each is a trace, a golden file, a console log,
a table, JSON Lines, a trajectory of LAMMPS or GROMACS, a file of NumPy, NetCDF, HDF5,
Arrow or Parquet, or any text; gzipped or not, or - for standard input. A folder, or a
quoted pattern, is one run with a file for each step or rank.

One file alone compares its own runs, and FILE#2 picks the second.

Exit codes: 0 same, 1 diverged, 2 error, 3 inconclusive.`,
		Example: "  ulplab diff host.log client.log\n  ulplab diff a b --report split.html --per-tick growth.csv\n  ulplab diff 'old/u_*.npy' 'new/u_*.npy' --threshold rel:1e-6",
		Args:    takes(1, math.MaxInt, "logs or traces"),
	}
	asJSON := addJSON(cmd)
	var perTick string
	page := addReport(cmd)
	addPath(cmd, &perTick, "per-tick", "file", "write the counts and distances of each tick that has state, as CSV")
	o := addComparison(cmd)

	cmd.RunE = func(cmd *cobra.Command, paths []string) (err error) {
		if perTick != "" && !strings.EqualFold(filepath.Ext(perTick), ".csv") {
			return &sim.ParamError{Name: "per-tick", Takes: "a file name that ends in .csv", Got: perTick}
		}
		if page.path != "" && perTick != "" && outdir.Same(page.path, perTick) {
			return errors.New("--report and --per-tick name the same file")
		}
		err = cmp.Or(page.check(), outdir.CheckOverwrite(perTick))
		if err != nil {
			return err
		}
		o.NoCharts = page.path == ""
		var c *analysis.Comparison
		if perTick == "" {
			c, err = o.compare(cmd, paths)
		} else {
			err = outdir.Write(perTick, func(w io.Writer) (err error) {
				o.EachTick, err = report.TickCSV(w)
				if err == nil {
					c, err = o.compare(cmd, paths)
				}
				return err
			})
		}
		if err != nil {
			return err
		}
		return printVerdict(cmd, experiments.DiffReport(c, o.arguments(cmd, paths)...), page, *asJSON, c, c.Verdict)
	}
	return cmd
}

// exitFor returns nil for a pass.
func exitFor(v analysis.Verdict) error {
	switch v {
	case analysis.Same, analysis.Rounding:
		return nil
	case analysis.Diverged, analysis.Changed:
		return exitDiverged
	}
	return exitInconclusive
}

// printVerdict is printReport, and returns the verdict's exit code.
func printVerdict[T any](cmd *cobra.Command, doc *report.Report, page *pageFlags, asJSON bool, result T, v analysis.Verdict) error {
	return cmp.Or(printReport(cmd, doc, page, asJSON, result), exitFor(v))
}

// printReport prints a result as JSON or as its report, which it also saves if that was asked for.
func printReport[T any](cmd *cobra.Command, doc *report.Report, page *pageFlags, asJSON bool, result T) (err error) {
	if asJSON {
		err = printJSON(cmd, result)
	} else {
		err = printText(cmd, doc.Text())
	}
	if err != nil {
		return err
	}
	return page.save(doc)
}
