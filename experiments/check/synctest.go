package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data/logs"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
)

// syncTest holds the ticks that each output repeats against their first values.
func (m *matrix) syncTest(ctx context.Context, reading logs.Options, r *Result) error {
	// The legs were compared by their last values, and what the reader says of that no longer holds.
	isOfRollback := func(text string) bool { return strings.Contains(text, "a rollback") }
	r.Notes, r.LeftOut = slices.DeleteFunc(r.Notes, isOfRollback), slices.DeleteFunc(r.LeftOut, isOfRollback)
	var done []*runs.Output
	for _, l := range m.legs {
		if l.out == nil || l.failed || slices.Contains(done, l.out) {
			continue
		}
		done, reading.Names = append(done, l.out), []string{l.Name}
		c, err := compareRepeats(ctx, reading, l.out.Path)
		if err != nil {
			return err
		}
		if c == nil || c.Verdict == analysis.Inconclusive {
			r.doubt("--synctest could not be settled. " + whyUnsettled(c))
		} else if c.Verdict == analysis.Diverged {
			r.addRestore(l.Name, c)
			return nil
		}
	}
	return nil
}

// compareRepeats returns nil for an output that cannot repeat a tick, as one of arrays.
func compareRepeats(ctx context.Context, reading logs.Options, path string) (*analysis.Comparison, error) {
	set, err := logs.Open(ctx, reading, path)
	if err != nil {
		return nil, err
	}
	defer set.Close()
	if len(set.Runs) < 2 {
		return nil, nil
	}
	return analysis.Compare(ctx, analysis.Options{}, set.Runs...)
}

func whyUnsettled(c *analysis.Comparison) string {
	if c == nil {
		return "The output repeats no tick."
	}
	return strings.Join(c.Noted().Without(analysis.LeftOut).Strings(), " ")
}

func (r *Result) addRestore(leg string, c *analysis.Comparison) {
	r.Verdict = analysis.Diverged
	r.splitAt(c.WhenSplit())
	r.Causes = append(r.Causes, Cause{
		Kind: Restore, Legs: []string{leg}, Tick: c.FirstDivergentTick,
		Evidence: fmt.Sprintf("Within one run of %s, %s has other values when it is simulated again.", leg, c.Name(c.FirstDivergentTick)),
		Advice:   "Look for state that a rollback does not save or restore, such as a timer, a cache or a generator.",
	})
	if r.Comparison == nil {
		r.Comparison, r.Differences = c, orEmpty(c.Differences)
	}
}
