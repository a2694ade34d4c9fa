package golang

import (
	"context"
	"os"
	"slices"

	"github.com/ulplab/ulplab/experiments/check/internal/gobuild"
	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
)

// subject is a platform under investigation. Each suspect is taken out of its recipe, and out of
// the reference's, before the next is examined.
type subject struct {
	*inquiry.Subject
	platform *gobuild.Platform
	recipe   recipe
}

// lab is the platforms that differ from the reference, and the reference.
type lab struct {
	*Toolchain
	reference *subject
	subjects  []*subject
}

// Suspects implements [inquiry.Toolchain].
func (t *Toolchain) Suspects(reference *inquiry.Subject, subjects []*inquiry.Subject) []inquiry.Suspect {
	l := &lab{Toolchain: t, reference: &subject{reference, t.platforms[0], recipe{edits: t.pins}}}
	for _, s := range subjects {
		l.subjects = append(l.subjects, &subject{s, t.platform(s.Name), recipe{edits: t.pins}})
	}
	return []inquiry.Suspect{&fusing{lab: l}, &mathCalls{lab: l}, &distributions{l}, &conversions{lab: l}, &libraryFusing{l}}
}

// everyone returns the reference and the subjects.
func (l *lab) everyone() []*subject { return append([]*subject{l.reference}, l.subjects...) }

// trial builds and runs a recipe on a subject's platform. It returns the effect on the subject's
// output, and what the compiler printed.
func (l *lab) trial(ctx context.Context, s *subject, r recipe) (effect runs.Difference, printed []byte, err error) {
	path, printed, err := l.build(ctx, s.platform, r)
	if err != nil {
		return effect, nil, err
	}
	defer os.Remove(path)
	effect, err = l.Effect(ctx, s.Name, s.Program.At(path), s.Now)
	return effect, printed, err
}

// change is what a new recipe did to a subject.
type change struct {
	*subject
	effect  runs.Difference // on its output
	before  runs.Difference // from the reference
	printed []byte          // by the compiler
}

// alter changes the recipes of the reference and of all subjects that still differ, or of none.
// edit returns false where the change cannot matter. The reference's change comes first.
func (l *lab) alter(ctx context.Context, edit func(*subject) (recipe, bool)) (changes []change, err error) {
	l.subjects = slices.DeleteFunc(l.subjects, func(s *subject) bool { return !s.Left.Changed() })
	var next []subject
	var outputs []*runs.Output
	for _, s := range l.everyone() {
		c, after := change{subject: s}, subject{new(*s.Subject), s.platform, s.recipe}
		r, matters := edit(s)
		if matters {
			after.recipe = r
			c.printed, err = l.rebuild(ctx, &after)
		}
		if err != nil {
			return nil, err
		}
		changes, next, outputs = append(changes, c), append(next, after), append(outputs, after.Now)
	}
	moved, err := l.Advance(ctx, l.compared(), outputs)
	if err != nil {
		return nil, err
	}
	for i, m := range moved {
		c := &changes[i]
		c.Program, c.recipe, c.effect, c.before = next[i].Program, next[i].recipe, m.Effect, m.Before
	}
	return changes, nil
}

func (l *lab) compared() (subjects []*inquiry.Subject) {
	for _, s := range l.everyone() {
		subjects = append(subjects, s.Subject)
	}
	return subjects
}

func (l *lab) rebuild(ctx context.Context, s *subject) (printed []byte, err error) {
	s.Program.Path, printed, err = l.build(ctx, s.platform, s.recipe)
	if err == nil {
		s.Now, err = l.Output(ctx, s.Name, s.Program)
	}
	return printed, err
}

// cured names the subjects that the last change has brought to agree with the reference.
func (l *lab) cured() []string { return inquiry.Agreeing(l.compared()) }

func (l *lab) agreement(condition string) string { return inquiry.Agreement(condition, l.compared()) }

// findingAt starts the finding about a culprit.
func (l *lab) findingAt(kind inquiry.Kind, c inquiry.Culprit) inquiry.Finding {
	f := inquiry.Finding{Kind: kind, Position: c.Site.Position, Tick: c.Effect.First}
	source, err := l.source()
	if err == nil { // otherwise the line's number has to do
		f.Source = source.Line(f.Position)
	}
	return f
}

// addFindings adds findings at lines, with the user's lines that lead to those in dependencies.
func (l *lab) addFindings(ctx context.Context, findings []inquiry.Finding) error {
	err := l.findCallers(ctx, l.reference.Program, findings)
	l.Findings = append(l.Findings, findings...)
	return err
}

// byBuilding tries the sites of a debug flag, with a build for each trial.
func (l *lab) byBuilding(s *subject, r recipe, listing gobuild.Listing) inquiry.Lineup {
	try := func(ctx context.Context, on []inquiry.Site) (runs.Difference, error) {
		effect, _, err := l.trial(ctx, s, r.withFlags(listing.Only(on)))
		return effect, err
	}
	return inquiry.Lineup{Leg: s.Name, Sites: listing.Sites(), Builds: true, Open: inquiry.Always(try)}
}
