package check

import (
	"context"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
	"github.com/ulplab/ulplab/experiments/internal/cmdline"
	"github.com/ulplab/ulplab/internal/launch"
)

// Run checks a simulation. A program that crashes or hangs is a result, not an error.
func Run(ctx context.Context, o Options) (*Result, error) {
	err := o.prepare()
	if err != nil {
		return nil, err
	}
	if o.Fix || o.Patch != "" {
		return checkAndFix(ctx, o)
	}
	result, _, err := checkOnce(ctx, o, nil)
	return result, err
}

// checkOnce checks the program with some edits in place of the user's files. It returns the fixes too,
// if the options ask for them.
func checkOnce(ctx context.Context, o Options, edits []inquiry.Edit) (r *Result, fixed inquiry.Fixed, err error) {
	golden, err := openGolden(&o)
	if err != nil {
		return nil, fixed, err
	}
	runner, err := runs.NewRunner(o.Timeout, o.Reading, launch.Options{AllowWrite: o.AllowWrite})
	if err != nil {
		return nil, fixed, err
	}
	defer runner.Close()
	runner.Compared = cmdline.Compared(o.Compare)
	in := &inquiry.Inquiry{Runner: runner, Progress: o.Progress, MaxBuilds: o.Trials}
	m, err := plan(ctx, o, in, edits)
	if err != nil {
		return nil, fixed, err
	}
	err = m.run(ctx)
	if err == nil {
		err = m.explain(ctx)
	}
	if err == nil && (o.Fix || o.Patch != "") {
		fixed, err = m.toolchain.Fix(ctx)
	}
	if err == nil {
		r, err = m.result(ctx)
	}
	if err == nil {
		err = golden.settle(ctx, r, m)
	}
	if err == nil && len(r.LeftOut) > 0 {
		r.Notes = append(r.Notes, "Left out of the comparisons: "+strings.Join(r.LeftOut, "; ")+".")
	}
	return r, fixed, err
}

// result gives the verdict on the legs.
func (m *matrix) result(ctx context.Context) (*Result, error) {
	groups, err := m.group(ctx)
	if err != nil {
		return nil, err
	}
	r := &Result{Verdict: analysis.Same, Groups: []Group{}, Causes: causesOf(m.Findings), Provenance: data.Host()}
	r.Untried, r.Fixed, r.NotTried = orEmpty(placesOf(m.Untried)), []Cause{}, m.toolchain.NotTried()
	for _, g := range groups {
		r.Groups = append(r.Groups, g.Group)
	}
	for _, l := range m.legs {
		if l.Outcome == Agrees && len(l.doubts) > 0 {
			l.Outcome, l.Reason = InDoubt, strings.Join(l.doubts, " ")
		}
		r.Legs = append(r.Legs, l.Leg)
		r.splitAt(l.FirstDivergentTick)
		if l.Outcome != Agrees && (l.Required || l.Status != Skipped) {
			r.Verdict = analysis.Inconclusive
		}
	}
	r.Refused = launch.Explain(m.Refused)
	if len(r.Untried) > 0 || r.Refused != "" {
		r.Verdict = analysis.Inconclusive
	}
	if m.Unconfined {
		m.Note(launch.UnconfinedNote)
	} else if m.Unseen != "" {
		m.Note("Whether a run was refused a write outside its copy of the folder is unknown, since %s. --allow-write allows one.", m.Unseen)
	}
	if r.FirstDivergentTick.OK || len(r.Causes) > 0 {
		r.Verdict = analysis.Diverged
	}
	r.Comparison, err = m.comparison(ctx, groups)
	r.Differences, r.Next = []analysis.Difference{}, []string{}
	if r.Comparison != nil {
		r.Differences, r.Next = orEmpty(r.Comparison.Differences), nextSteps(r.Comparison)
	}
	r.LeftOut, r.SuggestedIgnore = orEmpty(m.Runner.LeftOut), orEmpty(m.Runner.SuggestedIgnore)
	out := m.reference().out
	if out != nil && !out.Hollow {
		for _, note := range out.Notes {
			m.Note("%s", note)
		}
	}
	r.Notes = slices.Clip(orEmpty(m.Notes))
	return r, err
}

// union appends the names that a list lacks.
func union(list, more []string) []string {
	return append(list, slices.DeleteFunc(slices.Clone(more), func(name string) bool { return slices.Contains(list, name) })...)
}

// splitAt keeps the earliest tick at which anything differs.
func (r *Result) splitAt(t analysis.Tick) {
	if t.OK && (!r.FirstDivergentTick.OK || t.N < r.FirstDivergentTick.N) {
		r.FirstDivergentTick = t
	}
}
