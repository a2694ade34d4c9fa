package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim"
)

const mostChosenTicks = 12

func plotCommand() *cobra.Command {
	var list report.Table
	var names []string
	for _, k := range chart.Kinds() {
		list.Add(k.Name, k.Summary)
		names = append(names, k.Name)
	}
	cmd := &cobra.Command{
		Use:     "plot KIND A B [C...] --out FILE",
		Short:   "Draw one chart from recorded runs",
		Long:    "Draw one chart from recorded runs. KIND is one of:\n\n" + list.String(),
		Example: "  ulplab plot ulp-growth a b --out growth.svg\n  ulplab plot snapshot a b --at 150,200,600 --out worlds.pdf",
		Args:    takes(2, math.MaxInt, "a kind of chart ("+strings.Join(names, ", ")+") and logs or traces"),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return names, cobra.ShellCompDirectiveNoFileComp
			}
			return nil, cobra.ShellCompDirectiveDefault
		},
	}
	var out string
	addPath(cmd, &out, "out", "file", "the chart: a .png, .svg or .pdf file")
	at := cmd.Flags().StringSlice("at", nil, "the ticks for ulp-histogram and snapshot")
	asJSON, o := addJSON(cmd), addComparison(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		kind := slices.Index(names, strings.ToLower(args[0]))
		if kind < 0 {
			return fmt.Errorf("there is no chart %q; there are %s", args[0], strings.Join(names, ", "))
		}
		if out == "" {
			return needsOut(cmd)
		} else if _, err := chart.FormatOf(out); err != nil {
			return &sim.ParamError{Name: "out", Takes: "a file name that ends in .png, .svg or .pdf", Got: out}
		}
		o.At, err = parseTicks(*at)
		if err != nil {
			return err
		}
		if len(o.At) > 0 && names[kind] != "ulp-histogram" && names[kind] != "snapshot" {
			return errors.New("--at goes with ulp-histogram and snapshot")
		}
		c, err := o.compare(cmd, args[1:])
		if err != nil {
			return err
		}
		figure := chart.Kinds()[kind].Draw(c)
		if err := figure.Save(out); err != nil {
			return err
		}
		return printWritten(cmd, *asJSON, words.Printable(out+": "+figure.Title)+"\n", c.Notes, out)
	}
	return cmd
}

func parseTicks(list []string) ([]int64, error) {
	if len(list) > mostChosenTicks {
		return nil, fmt.Errorf("--at takes at most %d ticks, not %d", mostChosenTicks, len(list))
	}
	ticks := make([]int64, len(list))
	for i, text := range list {
		if err := experiments.Int(&ticks[i], "at", "", 0, math.MaxInt64).Set(text); err != nil {
			return nil, err
		}
	}
	return ticks, nil
}
