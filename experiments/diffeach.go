package experiments

import (
	"context"
	"errors"
	"slices"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data/logs"
)

// DiffEach compares each run in some traces and logs with the first, for charts such as
// chart.AbsoluteGrowths. It reads the files again for each.
func DiffEach(ctx context.Context, o analysis.Options, reading logs.Options, paths ...string) ([]*analysis.Comparison, error) {
	var all []*analysis.Comparison
	for run, runs := 1, 2; run < runs; run++ {
		set, err := openRuns(ctx, reading, paths)
		if err != nil {
			return nil, err
		}
		runs = len(set.Runs)
		if runs > 2 && slices.Contains(paths, "-") {
			set.Close()
			return nil, errors.New("standard input can be read only once, but each run is compared with the first; save it to a file")
		}
		c, err := analysis.Compare(ctx, o, set.Runs[0], set.Runs[run])
		set.Close()
		if err != nil {
			return nil, err
		}
		noteRepeatedPaths(c, paths)
		all = append(all, c)
	}
	return all, nil
}
