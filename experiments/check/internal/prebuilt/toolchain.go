// Package prebuilt is the toolchain of a program that comes without its source. Its legs change what is around the
// program: its libraries, its runtime or its processor. Each is an entry of [variations].
package prebuilt

import (
	"context"
	"slices"

	"github.com/ulplab/ulplab/experiments/check/internal/estimates"
	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
	"github.com/ulplab/ulplab/internal/launch"
)

// Toolchain implements [inquiry.Toolchain], once it has made its [Toolchain.Survey].
type Toolchain struct {
	*inquiry.Inquiry
	How   string // the program is built or run
	Built inquiry.Built

	code      code
	estimates []estimates.Instruction // in that
	targets   []inquiry.Target
}

// The names of legs that other toolchains know.
const (
	Base    = "base"
	LibmLeg = "other-libm"
)

// Survey runs the program once on each input, to learn which code it has, and prepares the legs for that.
func (t *Toolchain) Survey(ctx context.Context, p runs.Program) (run launch.Ending, err error) {
	p = t.Built.Of(p)
	run, err = t.Watch(ctx, p) // the legs report a run that fails
	if err != nil {
		return run, err
	}
	t.code = codeOf(run, t.locate(p.Path))
	for _, v := range variations {
		if v.language != nil && !t.code.has(v.language) {
			continue
		}
		target := inquiry.Target{Name: v.name, Varies: v.varies, How: "the same, with " + v.how, Pins: v.pins, IfItFails: v.ifItFails}
		err := v.prepare(ctx, t, &target)
		if err != nil {
			return run, err
		}
		t.targets = append(t.targets, target)
	}
	return run, nil
}

// Targets implements [inquiry.Toolchain].
func (t *Toolchain) Targets() []inquiry.Target {
	return slices.Concat([]inquiry.Target{{Name: Base, How: t.How}}, t.targets)
}

// Build implements [inquiry.Toolchain].
func (t *Toolchain) Build(_ context.Context, target string, _ []string) (inquiry.Built, error) {
	built := t.Built
	if target == estimatesLeg { // qemu does not search PATH
		built.Path = t.code.first
	}
	return built, nil
}

// Suspects implements [inquiry.Toolchain].
func (t *Toolchain) Suspects(reference *inquiry.Subject, subjects []*inquiry.Subject) (suspects []inquiry.Suspect) {
	for _, s := range subjects {
		for _, v := range variations {
			if v.name == s.Name {
				suspects = append(suspects, v.suspect(pair{t, reference, s}))
			}
		}
	}
	return suspects
}

// dispatch is what no leg varies, since all run on this processor or are built for another.
const dispatch = "code that is picked by the processor at run time, as in BLAS or gfortran's matmul"

// NotTried implements [inquiry.Toolchain].
func (t *Toolchain) NotTried() []string {
	const builds = "another compiler, other compiler flags or another processor, which --build tries for C, C++ and Fortran"
	return append([]string{builds}, t.NotTriedAround()...)
}

// NotTriedAround lists what the legs of this package leave as it is.
func (t *Toolchain) NotTriedAround() []string {
	list := []string{dispatch, "another operating system"}
	for _, l := range t.code.languages {
		list = append(list, l.notTried...)
	}
	return list
}

// The rest of [inquiry.Toolchain] needs source.

func (*Toolchain) Hint(context.Context, runs.Side, []string, *inquiry.Finding) error { return nil }

func (*Toolchain) Force(context.Context, runs.Side) (inquiry.Forced, error) {
	return inquiry.Forced{}, nil
}

func (*Toolchain) Fix(context.Context) (inquiry.Fixed, error) { return inquiry.Fixed{}, nil }
