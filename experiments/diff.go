package experiments

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/analysis/report"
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
	set, err := openRuns(ctx, reading, paths)
	if err != nil {
		return nil, err
	}
	defer set.Close()
	c, err := analysis.Compare(ctx, o, set.Runs...)
	if err != nil {
		return nil, err
	}
	noteRepeatedPaths(c, paths)
	return c, nil
}

// openRuns returns at least two runs.
func openRuns(ctx context.Context, reading logs.Options, paths []string) (*logs.Set, error) {
	if len(paths) > analysis.MaxRuns {
		return nil, fmt.Errorf("a comparison takes at most %d runs, not %d", analysis.MaxRuns, len(paths))
	}
	set, err := logs.Open(ctx, reading, paths...)
	if err != nil || len(set.Runs) > 1 {
		return set, err
	}
	set.Close()
	if len(set.Runs) == 0 {
		return nil, errors.New("there are no runs to compare")
	}
	return nil, fmt.Errorf("%s holds one run, but a comparison takes two or more; add another file, or --synctest to compare its repeats", paths[0])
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
		if c.Threshold != analysis.DefaultThreshold {
			command += fmt.Sprintf(" --threshold %g", c.Threshold)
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
