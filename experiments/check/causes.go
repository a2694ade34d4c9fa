package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/internal/words"
)

func (m *matrix) differing(roles ...role) []*leg {
	return m.where(func(l *leg) bool { return slices.Contains(roles, l.role) && l.diff.Diverged && l.causedBy == "" })
}

// explain finds the causes of the differences.
func (m *matrix) explain(ctx context.Context) error {
	if m.varying() != nil {
		return m.explainVarying(ctx, m.varying())
	}
	err := m.excuse(ctx)
	if err != nil {
		return err
	}
	platforms, err := m.explainWorkers(ctx, m.differing(platformLeg))
	if err != nil {
		return err
	}
	for _, l := range m.differing(environmentLeg) {
		err := m.explainEnvironment(ctx, l)
		if err != nil {
			return err
		}
	}
	unexplained, err := m.explainPlatforms(ctx, platforms)
	if err != nil {
		return err
	}
	for _, l := range m.where(func(l *leg) bool { return l.causedBy != "" }) {
		m.shareCauses(l.causedBy, l.Name, "With that taken away, %[1]s agrees too.")
	}
	for _, l := range m.differing(ownLeg) {
		unexplained = append(unexplained, l.subject())
	}
	return m.admit(ctx, unexplained)
}

// excuse finds the legs that differ only since they happen to vary what another leg is there to vary.
func (m *matrix) excuse(ctx context.Context) error {
	for _, cause := range m.where(func(l *leg) bool { return l.pins != nil && l.diff.Diverged }) {
		pinned, err := m.Output(ctx, m.reference().Name, m.reference().program.Adding(cause.pins...))
		for _, l := range m.differing(workersLeg, environmentLeg, platformLeg) {
			if err != nil || l == cause {
				continue
			}
			effect, failed := m.Effect(ctx, l.Name, l.program.Adding(cause.pins...), pinned)
			if failed == nil && !effect.Changed() {
				l.causedBy = cause.Name
			}
		}
		if err := cmp.Or(inquiry.IgnoreUndecided(err), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

func (m *matrix) unsteadiness(l *leg) inquiry.Finding {
	f := inquiry.Finding{
		Kind: inquiry.RunToRun, Legs: []string{l.Name}, Tick: l.diff.First,
		Evidence: fmt.Sprintf("Two runs of %s, with the same program and arguments, differ %s.", l.Name, l.diff.When()),
		Advice: "Look for iteration over a map or hash table, a clock, an unseeded generator, an address or uninitialised memory. " +
			"If what differs is only incidental, --ignore leaves it out.",
	}
	reference := m.reference()
	if l.role == workersLeg && reference.Outcome == Agrees {
		f.Evidence += fmt.Sprintf(" All %d runs with %s agree.", reference.Runs, words.Count(reference.program.Workers, "worker"))
		f.Advice += " Look also for a data race, or for results that are gathered in the order in which workers finish."
	}
	return f
}

// explainWorkers returns the platforms that the number of workers does not account for.
func (m *matrix) explainWorkers(ctx context.Context, platforms []*leg) (rest []*leg, err error) {
	legs, reference := m.differing(workersLeg), m.reference()
	if len(legs) == 0 {
		return platforms, nil
	}
	first := legs[0]
	workers := words.Count(first.program.Workers, "worker")
	f := inquiry.Finding{
		Kind: inquiry.Workers, Legs: names(legs), Tick: first.diff.First,
		Evidence: fmt.Sprintf("With %s the output differs from that with %d, %s.", workers, reference.program.Workers, first.diff.When()),
		Advice:   m.toolchain.WorkersAdvice(),
	}
	if first.program.OneCore {
		f.Evidence = fmt.Sprintf("When the program sees only one core its output differs, %s.", first.diff.When())
	}
	if !first.failed {
		f.Evidence += fmt.Sprintf(" Each side repeats itself, in %d and %d runs.", first.Runs, reference.Runs)
	}
	for _, l := range platforms {
		givesTheSame := func(other *leg) bool {
			d, _ := m.Compare(ctx, other.out, l.out) // its only error is the context's
			return !d.Changed()
		}
		if l.program.Wasm && slices.ContainsFunc(legs, givesTheSame) { // it has one core
			f.Legs = append(f.Legs, l.Name)
		} else {
			rest = append(rest, l)
		}
	}
	found, err := m.toolchain.Parallel(ctx, reference.side(), first.side(), f)
	if !found {
		m.Findings = append(m.Findings, f)
	}
	return rest, cmp.Or(err, ctx.Err())
}

func (l *leg) subject() *inquiry.Subject {
	return &inquiry.Subject{Name: l.Name, Program: l.program, Now: l.out, Left: l.diff}
}

// explainPlatforms examines the toolchain's suspects, and returns the platforms that differ even so.
func (m *matrix) explainPlatforms(ctx context.Context, legs []*leg) (unexplained []*inquiry.Subject, err error) {
	var sound []*inquiry.Subject
	for _, l := range legs {
		unexplained = append(unexplained, l.subject())
		if !l.failed {
			sound = append(sound, unexplained[len(unexplained)-1])
		}
	}
	err = m.Explain(ctx, m.toolchain.Suspects(m.reference().subject(), sound), sound)
	isExplained := func(s *inquiry.Subject) bool { return !s.Left.Changed() }
	for i, s := range unexplained {
		for j, other := range unexplained {
			apart, _ := m.Compare(ctx, legs[i].out, legs[j].out) // its only error is the context's
			if !isExplained(s) && isExplained(other) && !apart.Changed() {
				m.shareCauses(other.Name, s.Name, "%s gives the same output as %s.")
				s.Left = other.Left
			}
		}
	}
	return slices.DeleteFunc(unexplained, isExplained), err
}

// shareCauses gives a leg the causes of another. why is the format of a sentence about the two.
func (m *matrix) shareCauses(from, to, why string) {
	for i, f := range m.Findings {
		if slices.Contains(f.Legs, from) && !slices.Contains(f.Legs, to) {
			m.Findings[i].Legs = append(slices.Clip(f.Legs), to)
			m.Findings[i].Evidence += " " + fmt.Sprintf(why, to, from)
		}
	}
}

// admit says that some differences have no shown cause. Legs that give the same output share an entry.
func (m *matrix) admit(ctx context.Context, subjects []*inquiry.Subject) error {
	explained := slices.Clone(m.Findings)
	for len(subjects) > 0 {
		d := subjects[0].Left
		f := inquiry.Finding{Kind: inquiry.Platform, Tick: d.First}
		for _, s := range subjects {
			apart, _ := m.Compare(ctx, subjects[0].Now, s.Now) // its only error is the context's
			if !apart.Changed() {
				f.Legs = append(f.Legs, s.Name)
			}
		}
		isAdmitted := func(name string) bool { return slices.Contains(f.Legs, name) }
		subjects = slices.DeleteFunc(subjects, func(s *inquiry.Subject) bool { return isAdmitted(s.Name) })
		const format = "The output of %s differs from that of %s, %s. The cause was not shown."
		f.Evidence = fmt.Sprintf(format, words.List(f.Legs), m.reference().Name, d.When())
		if slices.ContainsFunc(explained, func(other inquiry.Finding) bool { return slices.ContainsFunc(other.Legs, isAdmitted) }) {
			f.Evidence += " A difference remains with the causes above taken away."
		}
		targets := names(m.where(func(l *leg) bool { return l.role == platformLeg && isAdmitted(l.Name) }))
		err := m.toolchain.Hint(ctx, m.reference().side(), targets, &f)
		if err != nil {
			return err
		}
		m.Findings = append(m.Findings, f)
	}
	return nil
}
