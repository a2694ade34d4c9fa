package check

import (
	"cmp"
	"context"

	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
	"github.com/ulplab/ulplab/internal/launch"
)

// role is what a leg changes.
type role int

const (
	referenceLeg role = iota
	workersLeg
	environmentLeg
	forcedLeg
	platformLeg
	ownLeg
)

type leg struct {
	Leg
	role        role
	program     runs.Program
	target      string // of the toolchain, or "" unless the leg has a build of its own
	buildEnv    []string
	mayNotStart bool                                 // on this machine, in a pass
	ifItFails   string                               // the remedy
	unless      string                               // as in [inquiry.Target]
	pins        []string                             // as in [inquiry.Target]
	witness     func(launch.Ending) inquiry.Evidence // or nil, if the leg acts by being what it is

	out      *runs.Output     // of its first run, or nil
	odd      *runs.Side       // a repeat that differed, or nil
	diff     runs.Difference  // from the reference, or of odd from out
	evidence inquiry.Evidence // of its first run
	causedBy string           // the leg whose cause accounts for its difference, or ""
	failed   bool
	doubts   []string // why its first inconclusive comparison was so
}

func names(legs []*leg) (list []string) {
	for _, l := range legs {
		list = append(list, l.Name)
	}
	return list
}

func (l *leg) side() runs.Side { return runs.Side{Name: l.Name, Program: l.program, Output: l.out} }

func (l *leg) skip(reason, remedy string) { l.Status, l.Reason, l.Remedy = Skipped, reason, remedy }

func (l *leg) fail(f *runs.Failure) {
	l.failed, l.Outcome, l.Reason, l.Remedy, l.LastOutput = true, Outcome(f.Outcome), f.Reason, cmp.Or(f.Remedy, l.ifItFails), f.LastOutput
	if f.Outcome == runs.NoOutput { // the reader may quote a line
		l.publicReason = "it gave nothing to compare"
	}
}

func (l *leg) split(outcome Outcome, d runs.Difference) {
	l.Outcome, l.diff, l.FirstDivergentTick, l.splitMoment = outcome, d, d.First, d.Moment
}

// run runs the leg some more times, unless it has failed or varied.
func (l *leg) run(ctx context.Context, in *inquiry.Inquiry, reference *leg, times int) error {
	for ; times > 0 && l.Status != Skipped && !l.failed && l.odd == nil; times-- {
		in.Progress("running " + l.Name)
		out, failed, end, err := in.Observe(ctx, l.program)
		if err != nil {
			return err
		}
		if failed != nil && failed.Outcome == runs.NotStarted {
			l.Required = l.Required && !(l.role == platformLeg && l.mayNotStart)
			l.skip(failed.Reason, "check that this machine can run it")
			l.publicReason = "it does not start"
			return nil
		}
		l.Runs++
		if l.witness != nil && l.Runs == 1 {
			l.evidence = l.witness(end)
		}
		if out != nil {
			doubt, err := l.weigh(ctx, in, reference, out)
			if err != nil {
				return err
			}
			failed = cmp.Or(failed, doubt)
		}
		if failed != nil {
			l.fail(failed)
		}
	}
	return nil
}

// weigh compares the leg's first output with the reference, and later ones with its first.
func (l *leg) weigh(ctx context.Context, in *inquiry.Inquiry, reference *leg, out *runs.Output) (*runs.Failure, error) {
	isFirst := l.out == nil
	before, rival := l.out, "its first run"
	if isFirst {
		l.out, l.Ticks, l.Outcome = out, out.Ticks(), Agrees
		before, rival = reference.out, reference.Name
	}
	d, err := in.Compare(ctx, before, out)
	switch {
	case err != nil:
		return nil, err
	case d.Diverged && isFirst:
		l.split(Differs, d)
	case d.Diverged:
		l.split(Varies, d)
		l.odd = &runs.Side{Name: l.Name + " again", Program: l.program, Output: out}
	case d.Uneven != "":
		return &runs.Failure{Outcome: runs.StoppedEarly, Reason: d.Uneven + " in " + rival, Remedy: "run the same ticks every time"}, nil
	case l.doubts == nil: // the check goes on, since another leg may differ for certain
		l.doubts = d.Doubts
	}
	return nil, nil
}
