package cfamily

import (
	"cmp"
	"context"
	"slices"

	"github.com/ulplab/ulplab/experiments/check/internal/compiler"
	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/experiments/check/internal/prebuilt"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
)

// Unsteady implements [inquiry.Toolchain]. An unset local variable may hold something else in each run, so that is looked for first.
func (t *Toolchain) Unsteady(ctx context.Context, varying runs.Side, f inquiry.Finding) error {
	before := len(t.Findings)
	if slices.ContainsFunc(t.legs, func(l leg) bool { return l.Name == localsLeg && l.Reason == "" }) {
		err := t.examineLocals(ctx, t.Built.Of(runs.Program{Args: varying.Program.Args, Workers: varying.Program.Workers}))
		if inquiry.IgnoreUndecided(err) != nil {
			return err
		}
	}
	if len(t.Findings) == before {
		return t.Toolchain.Unsteady(ctx, varying, f)
	}
	for i := before; i < len(t.Findings); i++ {
		found := &t.Findings[i]
		found.Legs, found.Evidence = f.Legs, f.Evidence+" "+found.Evidence
	}
	return nil
}

// examineLocals runs a build with zeros in its unset locals and one with junk, by turns. It goes on only if each repeats itself.
func (t *Toolchain) examineLocals(ctx context.Context, p runs.Program) error {
	const turns = 3
	zeros := &side{&inquiry.Subject{Name: prebuilt.Base, Program: p}, t.own, compiler.Recipe{Locals: compiler.Zeros}}
	junk := &side{&inquiry.Subject{Name: localsLeg, Program: p}, t.own, compiler.Recipe{Locals: compiler.Junk}}
	l := &lab{Toolchain: t, sides: []*side{zeros, junk}}
	for range turns {
		for _, s := range l.sides {
			output, err := l.rebuild(ctx, s)
			if err != nil {
				return err
			}
			s.Now = cmp.Or(s.Now, output)
			if d, err := t.Compare(ctx, s.Now, output); err != nil || d.Changed() {
				return err
			}
		}
	}
	junk.Left, _ = t.Compare(ctx, zeros.Now, junk.Now) // its only error is the context's
	return t.Explain(ctx, []inquiry.Suspect{&settingSuspect{lab: l, setting: unsetLocals}}, []*inquiry.Subject{junk.Subject})
}
