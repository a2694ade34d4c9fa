package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/experiments/sweep"
	"github.com/ulplab/ulplab/experiments/sweep/resultset"
	"github.com/ulplab/ulplab/internal/words"
)

// sweepKind is one of the charts of a sweep.
type sweepKind struct {
	name, summary string
	draw          func(resultset.Selection, sweep.Plot) (chart.Chart, error)
	unused        []string // flags
}

var sweepKinds = []sweepKind{
	{"growth", "the median distance by tick, with bands", resultset.Selection.GrowthChart, []string{"metric", "x", "y"}},
	{"ulp-growth", "the same in ULPs", resultset.Selection.GrowthChart, []string{"metric", "x", "y"}},
	{"survival", "the share of runs not yet visibly apart, by tick", resultset.Selection.SurvivalChart, []string{"x", "y"}},
	{"heatmap", "a metric over two parameters", resultset.Selection.HeatMap, nil},
	{"metric", "a metric against one parameter, with intervals", resultset.Selection.MetricChart, []string{"y"}},
}

// sweepPlotFlags are the flags of a chart that only a sweep has.
type sweepPlotFlags struct {
	set *pflag.FlagSet
	sweep.Plot
	where []string
}

func addSweepPlotFlags(cmd *cobra.Command) *sweepPlotFlags {
	f := new(sweepPlotFlags)
	f.set = addFlagSet(cmd, func(own *cobra.Command) {
		flags := own.Flags()
		flags.StringSliceVar(&f.Colour, "colour", nil, "Sweep: the `parameter` whose values get a colour each")
		flags.StringSliceVar(&f.Facet, "facet", nil, "Sweep: the `parameter` whose values get a panel each")
		flags.StringArrayVar(&f.where, "where", nil, "Sweep: draw only the jobs with `NAME=VALUES`; it may be given many times")
		flags.StringVar(&f.Metric, "metric", "", "Sweep: the metric (default first_visible_tick, or else the first)")
		flags.StringVar(&f.X, "x", "", "Sweep: the `parameter` along the x axis")
		flags.StringVar(&f.Y, "y", "", "Sweep: the `parameter` along the y axis of a heat map")
	})
	return f
}

func (f *sweepPlotFlags) draw(_ *cobra.Command, kind string, dirs []string) (figure chart.Chart, warnings []string, err error) {
	if kind == "abs-growth" {
		kind = "growth"
	}
	at := slices.IndexFunc(sweepKinds, func(k sweepKind) bool { return k.name == kind })
	if at < 0 {
		return figure, nil, fmt.Errorf("%s is drawn from traces or logs, but %s is a sweep; with --traces all it keeps each job's under traces/", kind, dirs[0])
	}
	unused := slices.IndexFunc(sweepKinds[at].unused, f.set.Changed)
	if unused >= 0 {
		return figure, nil, fmt.Errorf("the chart %s takes no --%s", kind, sweepKinds[at].unused[unused])
	}
	r, err := sweep.Open(dirs[0])
	if err != nil {
		return figure, nil, err
	}
	jobs, err := r.Where(f.where...)
	if err != nil {
		return figure, nil, err
	}
	undone := len(jobs.Filter(func(row resultset.Row) bool { return row.Status() != "done" }).Rows)
	if undone > 0 {
		warnings = []string{fmt.Sprintf("The chart leaves out %s that failed or are pending.", words.Count(undone, "job"))}
	}
	f.ULPs = kind == "ulp-growth"
	figure, err = sweepKinds[at].draw(jobs, f.Plot)
	return figure, warnings, err
}
