package cfamily

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/ulplab/ulplab/experiments/check/internal/asmswitch"
	"github.com/ulplab/ulplab/experiments/check/internal/cbuild"
	"github.com/ulplab/ulplab/experiments/check/internal/compiler"
	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
	"github.com/ulplab/ulplab/experiments/check/internal/symbols"
	"github.com/ulplab/ulplab/internal/launch/mirror"
)

// switches is a side's program with a switch at each instruction of one kind. A site is the
// instructions of one line, as inlined through one chain of calls.
type switches struct {
	*lab
	side   *side
	linked cbuild.Linked
	all    []placedSwitch
	sites  []inquiry.Site
	frames map[inquiry.Site]symbols.Frames
}

type placedSwitch struct {
	asmswitch.Switch
	file string
	site inquiry.Site
}

func (l *lab) newSwitches(of *side) *switches {
	return &switches{lab: l, side: of, frames: map[inquiry.Site]symbols.Frames{}}
}

// switchesOf has one at each fused instruction. It returns nil and a sentence with the reason, if switches cannot stand for the real build.
func (l *lab) switchesOf(ctx context.Context, c change) (s *switches, obstacle string, err error) {
	s = l.newSwitches(c.side)
	if !compiler.IsX86 || c.was.Family == compiler.Arm64 {
		return nil, "No line is named, since lines are found only in x86-64 code, and fusing changed nothing there.", nil
	}
	l.Progress("building " + c.Name + " with a switch at each fused instruction")
	err = s.build(ctx, func(u cbuild.Unit) ([]byte, error) { return c.withFusingSwitched(ctx, u) })
	if err == nil {
		err = s.verify(ctx, c.Was)
	}
	if errors.Is(err, inquiry.ErrUndecided) {
		reason := err.Error()
		if c.side.build.Option(compiler.IsLTO) != "" {
			reason = "link-time optimisation decides what is fused"
		}
		return nil, "No line is named, since " + reason + ".", nil
	}
	return s, "", err
}

// withFusingSwitched returns nil for a unit that has nothing fused.
func (c change) withFusingSwitched(ctx context.Context, u cbuild.Unit) ([]byte, error) {
	b := c.side.build
	if !b.Differs(u, c.was, c.side.recipe) {
		return nil, nil
	}
	fused, err := b.Assembly(ctx, u, c.was.With(asmswitch.Options...))
	if err != nil || !asmswitch.MayFuse(fused) { // a source that is assembly gives none
		return nil, nil
	}
	strict, err := b.Assembly(ctx, u, c.side.recipe.With(asmswitch.Options...))
	return asmswitch.Fusing(fused, strict), err
}

// build links the side with the assembly that switched gives for each unit, unless that is nil.
func (s *switches) build(ctx context.Context, switched func(cbuild.Unit) ([]byte, error)) (err error) {
	b, m := s.side.build, mixture{objects: map[int]func() ([]string, error){}}
	for i, u := range b.Units {
		m.objects[i] = func() ([]string, error) {
			assembly, err := switched(u)
			if err != nil {
				return nil, err
			}
			if assembly == nil {
				return s.side.compiled(ctx, i, s.side.recipe)()
			}
			object, err := b.Assemble(ctx, u, s.side.recipe, assembly)
			return []string{object}, err
		}
	}
	s.linked, err = s.side.link(ctx, m)
	for _, file := range s.linked {
		if err == nil {
			err = s.place(ctx, file)
		}
	}
	return err
}

// place finds the switches of a linked file, and their lines.
func (s *switches) place(ctx context.Context, file string) error {
	found, err := asmswitch.Find(file)
	if err != nil {
		return fmt.Errorf("%w: %v", inquiry.ErrUndecided, err)
	}
	var addresses []uint64
	for _, one := range found {
		addresses = append(addresses, one.Address)
	}
	frames, err := symbols.Lookup(ctx, file, addresses)
	if err != nil {
		return err
	}
	for i, one := range found {
		site := inquiry.Site{Position: frames[i][0].Position, Key: fmt.Sprintf("%#v", frames[i])}
		if s.frames[site] == nil {
			s.sites, s.frames[site] = append(s.sites, site), frames[i]
		}
		s.all = append(s.all, placedSwitch{one, file, site})
	}
	slices.SortStableFunc(s.sites, func(a, b inquiry.Site) int { return a.Position.Compare(b.Position) })
	return nil
}

// verify checks that the program gives the strict output with nothing fused, and the real one with everything.
func (s *switches) verify(ctx context.Context, real *runs.Output) error {
	none, err := s.run(ctx, nil, s.side.Now)
	if err != nil {
		return err
	}
	all, err := s.run(ctx, s.sites, real)
	if err == nil && (none.Changed() || all.Changed()) {
		return fmt.Errorf("%w: with a switch at each fused instruction, the program computes otherwise than the real builds", inquiry.ErrUndecided)
	}
	return err
}

// run turns some sites on, and compares the output with an earlier one.
func (s *switches) run(ctx context.Context, on []inquiry.Site, before *runs.Output) (runs.Difference, error) {
	isOn := map[inquiry.Site]bool{}
	for _, site := range on {
		isOn[site] = true
	}
	for _, file := range s.linked {
		err := mirror.Write(file, 0, 0, func(f *os.File) (err error) {
			for _, one := range s.all {
				choice := one.Off
				if isOn[one.site] {
					choice = asmswitch.On
				}
				if one.file == file && err == nil {
					_, err = f.WriteAt([]byte{choice}, one.Offset)
				}
			}
			return err
		})
		if err != nil {
			return runs.Difference{}, err
		}
	}
	return s.effectOf(ctx, s.side, s.linked, before)
}

func (s *switches) lineup() inquiry.Lineup {
	try := func(ctx context.Context, on []inquiry.Site) (runs.Difference, error) {
		return s.run(ctx, on, s.side.Now)
	}
	return inquiry.Lineup{Leg: s.side.Name, Sites: s.sites, Open: inquiry.Always(try)}
}

// findings gives each line one, with the chain of calls through which it matters soonest.
func (s *switches) findings(whole inquiry.Finding, culprits []inquiry.Culprit) (findings []inquiry.Finding) {
	slices.SortStableFunc(culprits, func(a, b inquiry.Culprit) int { return a.Effect.Compare(b.Effect) })
	for _, c := range culprits {
		f := whole
		s.frames[c.Site].Describe(&f)
		f.Tick = c.Effect.First
		f.Evidence = fmt.Sprintf("Fusing this line%s changes the output of %s %s.", c.Company(), c.Leg, c.Effect.When())
		if !slices.ContainsFunc(findings, func(known inquiry.Finding) bool { return known.Position == f.Position }) {
			findings = append(findings, f)
		}
	}
	return findings
}
