package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/analysis/table"
	"github.com/ulplab/ulplab/experiments/sweep/resultset"
	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim"
)

// plotFlags is what the command line says about a chart.
type plotFlags struct {
	out, data string
	asJSON    *bool
	style     *styleFlags
	runs      *runPlotFlags
	sweep     *sweepPlotFlags
}

func plotCommand() *cobra.Command {
	var ofRuns, ofSweeps table.Table
	var names []string
	for _, k := range runKinds() {
		ofRuns.Add(k.Name, k.Summary)
		names = append(names, k.Name)
	}
	for _, k := range sweepKinds {
		ofSweeps.Add(k.name, k.summary)
		if !slices.Contains(names, k.name) {
			names = append(names, k.name)
		}
	}
	cmd := &cobra.Command{
		Use:   "plot KIND {A B [C...] | SWEEP} --out FILE",
		Short: "Draw one chart from recorded runs, or from a sweep",
		Long: "Draw one chart from traces or logs. With three runs or more, the growth charts and the\nhistogram draw each against the first. KIND is one of:\n\n" +
			ofRuns.String() + "\nFor the folder of a sweep it is one of:\n\n" + ofSweeps.String(),
		Example: `  ulplab plot abs-growth a b c d --width 85mm --font-size 8 --no-title --out growth.pdf
  ulplab plot growth my-sweep --colour b.arith --facet bodies --where model=collide --out growth.svg
  ulplab plot animation a b --out split.gif`,
		Args: takes(2, math.MaxInt, "a kind of chart ("+strings.Join(names, ", ")+") and logs, traces or a sweep"),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return names, cobra.ShellCompDirectiveNoFileComp
			}
			return nil, cobra.ShellCompDirectiveDefault
		},
	}
	f := new(plotFlags)
	addPath(cmd, &f.out, "out", "file", "the chart: a .png, .svg or .pdf file, or for an animation or a map a .gif")
	addPath(cmd, &f.data, "data", "file", "write the numbers behind the chart, as CSV")
	f.asJSON, f.style, f.sweep, f.runs = addJSON(cmd), addStyleFlags(cmd), addSweepPlotFlags(cmd), addRunPlotFlags(cmd)
	cmd.SetGlobalNormalizationFunc(britishSpelling)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		kind := strings.Replace(strings.ToLower(args[0]), "heat-map", "heatmap", 1)
		if !slices.Contains(names, kind) {
			return fmt.Errorf("there is no chart %q; there are %s", args[0], strings.Join(names, ", "))
		}
		return f.plot(cmd, kind, args[1:])
	}
	return cmd
}

func (f *plotFlags) plot(cmd *cobra.Command, kind string, paths []string) error {
	err := cmp.Or(f.checkFiles(cmd, kind), f.style.check())
	if err != nil {
		return err
	}
	draw := f.runs.draw
	switch {
	case len(paths) == 1 && resultset.IsSweep(paths[0]):
		draw, err = f.sweep.draw, refuseFlags(f.runs.set, "traces and logs, but "+paths[0]+" is a sweep")
	case slices.ContainsFunc(paths, resultset.IsSweep):
		err = errors.New("a chart is of one sweep alone; ulplab sweep compare takes two")
	default:
		err = refuseFlags(f.sweep.set, "the folder of a sweep")
	}
	if err != nil {
		return err
	}
	figure, warnings, err := draw(cmd, kind, paths)
	if err != nil {
		return err
	}
	finding := figure.Title
	err = f.style.apply(&figure)
	if err != nil {
		return err
	}
	warnings = slices.Concat(warnings, figure.Warnings(), f.style.warnings(figure))
	files, err := f.write(figure)
	if err != nil {
		return err
	}
	return printWritten(cmd, *f.asJSON, words.Printable(words.List(files)+": "+finding)+"\n", warnings, files...)
}

func (f *plotFlags) checkFiles(cmd *cobra.Command, kind string) error {
	format, unknown := chart.FormatOf(f.out)
	switch {
	case f.out == "" && f.data == "":
		return needsOut(cmd)
	case f.out != "" && unknown != nil, format == chart.GIF && !slices.Contains([]string{"animation", "map", "ulp-map"}, kind):
		return &sim.ParamError{Name: "out", Takes: "a file name that ends in .png, .svg or .pdf, or for an animation or a map .gif", Got: f.out}
	case f.data != "" && !strings.EqualFold(filepath.Ext(f.data), ".csv"):
		return &sim.ParamError{Name: "data", Takes: "a file name that ends in .csv", Got: f.data}
	}
	return outdir.CheckOverwrite(f.data)
}

func (f *plotFlags) write(figure chart.Chart) (files []string, err error) {
	if f.out != "" {
		files, err = append(files, f.out), figure.Save(f.out)
	}
	if f.data != "" && err == nil {
		files, err = append(files, f.data), outdir.Write(f.data, figure.WriteCSV)
	}
	return files, err
}

func britishSpelling(_ *pflag.FlagSet, name string) pflag.NormalizedName {
	return pflag.NormalizedName(strings.Replace(name, "color", "colour", 1))
}

// addFlagSet adds the flags that fill defines, and returns them as a set of their own.
func addFlagSet(cmd *cobra.Command, fill func(own *cobra.Command)) *pflag.FlagSet {
	own := new(cobra.Command)
	own.Flags().SortFlags, cmd.Flags().SortFlags = false, false
	fill(own)
	cmd.Flags().AddFlagSet(own.Flags())
	return own.Flags()
}

// refuseFlags returns an error if one of some flags was given, which are for something else.
func refuseFlags(set *pflag.FlagSet, purpose string) (err error) {
	set.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && err == nil {
			err = fmt.Errorf("--%s is for %s", flag.Name, purpose)
		}
	})
	return err
}
