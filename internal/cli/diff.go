package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/sim"
)

func diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff A B [C...]",
		Short: "Find where recorded runs split",
		Long: `Compare two or more traces, tick by tick and bit for bit.

Exit codes: 0 same, 1 diverged, 2 error, 3 inconclusive.`,
		Example: "  ulplab diff a b\n  ulplab diff a b --report split.html --per-tick growth.csv",
		Args:    takes(2, math.MaxInt, "two or more traces"),
	}
	o, asJSON := addComparison(cmd), addJSON(cmd)
	var page, perTick string
	addPath(cmd, &page, "report", "file", "write an HTML report with charts")
	addPath(cmd, &perTick, "per-tick", "file", "write the counts and distances of each tick that has state, as CSV")

	cmd.RunE = func(cmd *cobra.Command, paths []string) (err error) {
		if perTick != "" && !strings.EqualFold(filepath.Ext(perTick), ".csv") {
			return &sim.ParamError{Name: "per-tick", Takes: "a file name that ends in .csv", Got: perTick}
		}
		if page != "" && perTick != "" && outdir.Same(page, perTick) {
			return errors.New("--report and --per-tick name the same file")
		}
		if err := cmp.Or(outdir.CheckOverwrite(page), outdir.CheckOverwrite(perTick)); err != nil {
			return err
		}
		var c *analysis.Comparison
		if perTick == "" {
			c, err = compare(cmd, *o, paths)
		} else {
			err = outdir.Write(perTick, func(w io.Writer) (err error) {
				if o.EachTick, err = report.TickCSV(w); err == nil {
					c, err = compare(cmd, *o, paths)
				}
				return err
			})
		}
		if err != nil {
			return err
		}
		doc := experiments.DiffReport(c)
		if page != "" {
			if err := doc.SaveHTML(page); err != nil {
				return err
			}
		}
		if *asJSON {
			err = printJSON(cmd, c)
		} else {
			err = printText(cmd, doc.Text())
		}
		switch {
		case err == nil && c.Verdict == analysis.Diverged:
			return exitDiverged
		case err == nil && c.Verdict != analysis.Same:
			return exitInconclusive
		}
		return err
	}
	return cmd
}

func compare(cmd *cobra.Command, o analysis.Options, paths []string) (*analysis.Comparison, error) {
	bar := newProgress(cmd)
	defer bar.clear()
	if bar.terminal != nil {
		o.Progress = func(tick int64) { bar.show(fmt.Sprint("tick ", tick), -1) }
	}
	return experiments.Diff(cmd.Context(), o, paths...)
}
