package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments/internal/grid"
)

// maxInputs is far more than anyone would wait for, since each takes some thirty runs.
const maxInputs = 10_000

// inputs returns each combination of the grid's values. Without a grid, that is one with no values.
func (o *Options) inputs() ([]data.Params, error) {
	axes, err := grid.Parse(o.Grid...)
	if err != nil {
		return nil, err
	}
	all := []data.Params{nil}
	for i, a := range axes {
		switch {
		case a.Name == "workers" || a.Name == "out":
			return nil, fmt.Errorf("check fills in {%s} itself; give the input another name", a.Name)
		case slices.ContainsFunc(axes[:i], func(other grid.Axis) bool { return other.Name == a.Name }):
			return nil, fmt.Errorf("%s is given twice", a.Name)
		case !slices.ContainsFunc(o.arguments(), func(word string) bool { return strings.Contains(word, "{"+a.Name+"}") }):
			return nil, fmt.Errorf("%s is not used: no argument after -- has {%[1]s}", a.Name)
		case len(all)*len(a.Values) > maxInputs:
			return nil, fmt.Errorf("a check takes at most %d inputs", maxInputs)
		}
		var longer []data.Params
		for _, input := range all {
			for _, value := range a.Values {
				longer = append(longer, append(slices.Clip(input), data.Param{Name: a.Name, Value: value}))
			}
		}
		all = longer
	}
	if len(all) > 1 && o.Golden != "" {
		return nil, fmt.Errorf("a golden file is of one input, but there are %d", len(all))
	}
	return all, nil
}

// arguments returns those of the program.
func (o *Options) arguments() []string {
	if o.Package != "" {
		return o.Command
	}
	return o.Command[1:]
}

// join returns the result of some inputs and one more. It is that of the first to diverge, or else of the first that is inconclusive.
func (r *Result) join(next *Result) *Result {
	if r == nil {
		return next
	}
	inputs, kept := slices.Concat(r.Inputs, next.Inputs), r
	switch {
	case next.Verdict == analysis.Diverged, r.Verdict == analysis.Same && next.Verdict != analysis.Same:
		kept = next
	case r.Verdict == analysis.Same:
		r.addRuns(next)
	}
	kept.Inputs = inputs
	return kept
}

// addRuns takes in another pass. A leg has acted if it did so on either input.
func (r *Result) addRuns(other *Result) {
	r.Input, r.Notes = "", union(r.Notes, other.Notes)
	for i, more := range other.Legs {
		l := &r.Legs[i]
		l.Runs, l.Ticks = l.Runs+more.Runs, l.Ticks+more.Ticks
		if l.Outcome == NothingToActOn && more.Outcome == Agrees {
			l.Outcome, l.Evidence, r.Groups[0].Legs = Agrees, more.Evidence, append(r.Groups[0].Legs, l.Name)
		}
	}
}
