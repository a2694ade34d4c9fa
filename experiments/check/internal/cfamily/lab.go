package cfamily

import (
	"context"
	"slices"

	"github.com/ulplab/ulplab/experiments/check/internal/cbuild"
	"github.com/ulplab/ulplab/experiments/check/internal/compiler"
	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
)

// side is a build under investigation. Each suspect is taken out of its recipe before the next is examined.
type side struct {
	*inquiry.Subject
	build  *cbuild.Build
	recipe compiler.Recipe
}

// lab is the reference, and after it the builds that differ from it.
type lab struct {
	*Toolchain
	sides []*side
}

func (l *lab) subjects() (subjects []*inquiry.Subject) {
	for _, s := range l.sides {
		subjects = append(subjects, s.Subject)
	}
	return subjects
}

// mixture says how to link a side: by its present recipe, except for what is listed.
type mixture struct {
	linking *compiler.Recipe
	objects map[int]func() ([]string, error) // by the index of a unit
}

// compiled returns the objects of a mixture for one unit.
func (s *side) compiled(ctx context.Context, unit int, r compiler.Recipe) func() ([]string, error) {
	return func() ([]string, error) {
		object, err := s.build.Object(ctx, s.build.Units[unit], r)
		return []string{object}, err
	}
}

func (s *side) link(ctx context.Context, m mixture) (cbuild.Linked, error) {
	linking := s.recipe
	if m.linking != nil {
		linking = *m.linking
	}
	return s.build.Link(ctx, linking, func(unit int) ([]string, error) {
		if m.objects[unit] != nil {
			return m.objects[unit]()
		}
		return s.compiled(ctx, unit, s.recipe)()
	})
}

// effectOf runs a side with new executables, and compares that with an earlier output.
func (l *lab) effectOf(ctx context.Context, s *side, linked cbuild.Linked, before *runs.Output) (effect runs.Difference, err error) {
	err = s.build.With(linked, func() (err error) {
		effect, err = l.Effect(ctx, s.Name, s.Program, before)
		return err
	})
	return effect, err
}

// try returns the effect of a mixture on a side's present output.
func (l *lab) try(ctx context.Context, s *side, m mixture) (runs.Difference, error) {
	linked, err := s.link(ctx, m)
	if err != nil {
		return runs.Difference{}, err
	}
	defer s.build.Forget(linked)
	return l.effectOf(ctx, s, linked, s.Now)
}

// change is what a new recipe did to a side.
type change struct {
	inquiry.Change
	side *side
	was  compiler.Recipe
}

// alter changes the recipes of the reference and of all builds that still differ, or of none.
func (l *lab) alter(ctx context.Context, edit func(*compiler.Recipe)) (changes []change, err error) {
	agrees := func(s *side) bool { return !s.Left.Changed() }
	l.sides = append(l.sides[:1], slices.DeleteFunc(l.sides[1:], agrees)...)
	if len(l.sides) == 1 {
		return nil, nil
	}
	var next []side
	var outputs []*runs.Output
	for _, s := range l.sides {
		after, output := *s, s.Now
		edit(&after.recipe)
		differs := func(u cbuild.Unit) bool { return s.build.Differs(u, s.recipe, after.recipe) }
		if slices.ContainsFunc(s.build.Units, differs) || s.build.LinksDiffer(s.recipe, after.recipe) {
			output, err = l.rebuild(ctx, &after)
		}
		if err != nil {
			return nil, err
		}
		next, outputs = append(next, after), append(outputs, output)
	}
	moved, err := l.Advance(ctx, l.subjects(), outputs)
	for i, c := range moved {
		changes = append(changes, change{c, l.sides[i], l.sides[i].recipe})
		l.sides[i].recipe = next[i].recipe
	}
	return changes, err
}

func (l *lab) rebuild(ctx context.Context, s *side) (output *runs.Output, err error) {
	l.Progress("building " + s.Name + " again")
	linked, err := s.link(ctx, mixture{})
	if err != nil {
		return nil, err
	}
	err = s.build.With(linked, func() (err error) {
		output, err = l.Output(ctx, s.Name, s.Program)
		return err
	})
	return output, err
}
