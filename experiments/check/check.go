package check

import (
	"context"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs"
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
	inputs, err := o.inputs()
	if err != nil {
		return nil, fixed, err
	}
	reading := o.Reading
	reading.SyncTest = false // legs are compared by their last values
	runner, err := runs.NewRunner(o.Timeout, reading, launch.Options{AllowWrite: o.AllowWrite})
	if err != nil {
		return nil, fixed, err
	}
	defer runner.Close()
	runner.Compared, runner.Inputs = cmdline.Compared(o.Compare), inputs
	planned, err := plan(ctx, o, &inquiry.Inquiry{Runner: runner, Progress: o.Progress, MaxBuilds: o.Trials}, edits)
	if err != nil {
		return nil, fixed, err
	}
	for _, input := range inputs {
		one, err := planned.fresh().check(ctx, input, o.Reading, golden)
		if err != nil {
			return nil, fixed, err
		}
		if r = r.join(one); r.Verdict == analysis.Diverged {
			break
		}
	}
	if len(r.LeftOut) > 0 {
		r.Notes = append(r.Notes, "Left out of the comparisons: "+strings.Join(r.LeftOut, "; ")+".")
	}
	if o.Fix || o.Patch != "" {
		fixed, err = planned.toolchain.Fix(ctx)
		r.Notes = union(r.Notes, planned.Notes)
	}
	return r, fixed, err
}

// check runs the legs on one input, and explains their differences.
func (m *matrix) check(ctx context.Context, input data.Params, reading logs.Options, golden goldenFile) (r *Result, err error) {
	m.Input, m.Untried = input, nil
	err = m.run(ctx)
	if err == nil {
		err = m.explain(ctx)
	}
	if err == nil {
		r, err = m.result(ctx)
	}
	if err == nil && reading.SyncTest {
		err = m.syncTest(ctx, reading, r)
	}
	if err == nil {
		err = golden.settle(ctx, r, m)
	}
	return r, err
}

// result gives the verdict on the legs.
func (m *matrix) result(ctx context.Context) (*Result, error) {
	for _, l := range m.legs {
		l.settleReach()
	}
	groups, err := m.group(ctx)
	if err != nil {
		return nil, err
	}
	r := &Result{Verdict: analysis.Same, Groups: []Group{}, Causes: causesOf(m.Findings), Provenance: data.Host()}
	r.Untried, r.Fixed, r.NotTried = orEmpty(placesOf(m.Untried)), []Cause{}, m.toolchain.NotTried()
	r.Input, r.Inputs = m.Input.String(), []string{}
	if r.Input != "" {
		r.Inputs = []string{r.Input}
	}
	for _, g := range groups {
		r.Groups = append(r.Groups, g.Group)
	}
	for _, l := range m.legs {
		if l.Outcome == Agrees && len(l.doubts) > 0 {
			l.Outcome, l.Reason = InDoubt, strings.Join(l.doubts, " ")
		}
		r.Legs = append(r.Legs, l.Leg)
		r.splitAt(l.splitMoment)
		if l.Outcome != Agrees && l.Outcome != NothingToActOn && (l.Required || l.Status != Skipped) {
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

// doubt keeps a result from being a pass, and says why.
func (r *Result) doubt(why string) {
	r.Notes = union(r.Notes, []string{why})
	if r.Verdict == analysis.Same {
		r.Verdict = analysis.Inconclusive
	}
}

// splitAt keeps the earliest tick at which anything differs.
func (r *Result) splitAt(m analysis.Moment) {
	if m.Tick.OK && (!r.FirstDivergentTick.OK || m.Tick.N < r.FirstDivergentTick.N) {
		r.FirstDivergentTick, r.splitMoment = m.Tick, m
	}
}
