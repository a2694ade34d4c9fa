package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/experiments"
)

const (
	mostChosenTicks = 12
	tilesOfAFigure  = 128 // a page has fewer, since it holds every frame
)

func runKinds() []chart.Kind {
	return append(chart.Kinds(), chart.Kind{Name: "animation", Summary: "the two worlds drifting apart, beside the growth; for a .gif", Draw: chart.Animation})
}

// againstFirst has the charts that draw each run against the first.
var againstFirst = map[string]func(...*analysis.Comparison) chart.Chart{
	"abs-growth": chart.AbsoluteGrowths, "ulp-growth": chart.ULPGrowths, "ulp-histogram": chart.ULPHistograms,
}

// runPlotFlags are the flags of a chart that only traces and logs have.
type runPlotFlags struct {
	set *pflag.FlagSet
	at  []string
	*comparison
}

func addRunPlotFlags(cmd *cobra.Command) *runPlotFlags {
	f := new(runPlotFlags)
	f.set = addFlagSet(cmd, func(own *cobra.Command) {
		own.Flags().StringSliceVar(&f.at, "at", nil, "the ticks, or the times, for ulp-histogram, snapshot and the maps")
		f.comparison = addComparison(own)
	})
	return f
}

func (f *runPlotFlags) draw(cmd *cobra.Command, kind string, paths []string) (figure chart.Chart, warnings []string, err error) {
	if kind == "growth" {
		kind = "abs-growth"
	}
	at := slices.IndexFunc(runKinds(), func(k chart.Kind) bool { return k.Name == kind })
	if at < 0 {
		return figure, nil, fmt.Errorf("%s is drawn from the folder of a sweep, which %s is not", kind, paths[0])
	}
	f.AtTimes, err = parseTicks(f.at)
	if len(f.at) > 0 && !slices.Contains([]string{"ulp-histogram", "snapshot", "map", "ulp-map"}, kind) {
		err = errors.New("--at goes with ulp-histogram, snapshot, map and ulp-map")
	}
	if err != nil {
		return figure, nil, err
	}
	f.MapTiles = tilesOfAFigure
	if kind == "animation" {
		f.Frames = chart.AnimationFrames
	}
	all, err := f.comparisons(cmd, kind, paths)
	if err != nil {
		return figure, nil, err
	}
	for _, c := range all {
		notes := c.Noted()
		if len(all) > 1 { // conditions differ in their parameters on purpose
			notes = notes.Without(analysis.Parameters)
		}
		warnings = append(warnings, slices.DeleteFunc(notes.Strings(), func(note string) bool { return slices.Contains(warnings, note) })...)
	}
	if len(all) > 1 {
		return againstFirst[kind](all...), warnings, nil
	}
	return runKinds()[at].Draw(all[0]), warnings, nil
}

// comparisons returns one of all the runs, or for a chart that draws each run against the first, one for each of those pairs.
func (f *runPlotFlags) comparisons(cmd *cobra.Command, kind string, paths []string) (pairs []*analysis.Comparison, err error) {
	all, err := f.compare(cmd, paths)
	if err != nil || len(all.Runs) == 2 || againstFirst[kind] == nil {
		return []*analysis.Comparison{all}, err
	}
	if slices.Contains(paths, "-") {
		return nil, errors.New("standard input can be read only once, but each run is compared with the first; save it to a file")
	}
	for _, run := range all.Runs[1:] {
		c, err := f.compare(cmd, []string{all.Runs[0].Name, run.Name})
		if err != nil {
			return nil, err
		}
		pairs = append(pairs, c)
	}
	return pairs, nil
}

func parseTicks(list []string) ([]float64, error) {
	if len(list) > mostChosenTicks {
		return nil, fmt.Errorf("--at takes at most %d ticks, not %d", mostChosenTicks, len(list))
	}
	ticks := make([]float64, len(list))
	for i, text := range list {
		err := experiments.Float(&ticks[i], "at", "", 0, math.MaxInt64).Set(text)
		if err != nil {
			return nil, err
		}
	}
	return ticks, nil
}
