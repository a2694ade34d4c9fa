package experiments

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs"
	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/words"
)

// Diff compares traces and logs, reading logs with no options.
func Diff(ctx context.Context, o analysis.Options, paths ...string) (*analysis.Comparison, error) {
	return DiffLogs(ctx, o, logs.Options{}, paths...)
}

// DiffLogs compares the runs in traces and logs. Paths are as for [logs.Open].
func DiffLogs(ctx context.Context, o analysis.Options, reading logs.Options, paths ...string) (*analysis.Comparison, error) {
	if len(paths) > analysis.MaxRuns {
		return nil, fmt.Errorf("a comparison takes at most %d runs, not %d", analysis.MaxRuns, len(paths))
	}
	set, err := logs.Open(ctx, reading, paths...)
	if err != nil {
		return nil, err
	}
	defer set.Close()
	switch len(set.Runs) {
	case 0:
		return nil, errors.New("there are no runs to compare")
	case 1:
		return nil, fmt.Errorf("%s holds one run, but a comparison takes two or more; add another file, or --synctest to compare its repeats", paths[0])
	}
	c, err := analysis.Compare(ctx, o, set.Runs...)
	if err != nil {
		return nil, err
	}
	noteRepeatedPaths(c, paths)
	return c, nil
}

// Compare gives what [Diff] would of the simulations' traces, and records nothing. To learn what one
// setting does, use package twin, which also shows that the setting had something to act on.
func Compare(ctx context.Context, o analysis.Options, runs ...Simulation) (*analysis.Comparison, error) {
	var streams []data.Stream
	for _, s := range runs {
		live, err := s.Start(ctx, Keep{})
		if err != nil {
			return nil, err
		}
		defer live.Close()
		streams = append(streams, live)
	}
	return analysis.Compare(ctx, o, streams...)
}

func noteRepeatedPaths(c *analysis.Comparison, paths []string) {
	for i, path := range paths {
		twin := slices.IndexFunc(paths[:i], func(p string) bool { return p == path || outdir.Same(p, path) })
		if twin >= 0 {
			c.AddNote(analysis.Note{Text: fmt.Sprintf("%s and %s are one and the same recording, so their agreement says nothing about a second run.", paths[twin], path)})
		}
	}
}

// DiffReport returns the report of a [Diff], with the command that repeats it.
// args are that command's arguments; by default they are the runs' names.
func DiffReport(c *analysis.Comparison, args ...string) *report.Report {
	command := words.Command(append([]string{"ulplab", "diff"}, args...)...)
	if len(args) == 0 {
		if given := (analysis.Options{Threshold: c.Threshold, Thresholds: c.Thresholds}).ThresholdFlag(); given != "" {
			command += " --threshold " + words.Shell(given)
		}
		if len(c.MeasuredFields) > 0 && !slices.Equal(c.MeasuredFields, []string{"x", "y", "z"}) {
			command += " --fields " + words.Shell(strings.Join(c.MeasuredFields, ","))
		}
		for _, run := range c.Runs {
			command += " " + words.ShellPath(run.Name)
		}
	}
	doc := report.Comparison(c)
	doc.Sections[len(doc.Sections)-1].Commands = []string{command}
	return doc
}
