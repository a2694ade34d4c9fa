package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/ulplab/ulplab/experiments/check/internal/cfamily"
	"github.com/ulplab/ulplab/experiments/check/internal/gobuild"
	"github.com/ulplab/ulplab/experiments/check/internal/golang"
	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/experiments/check/internal/prebuilt"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim"
)

// Platforms returns the names of the platforms, the native one first.
func Platforms() []string { return gobuild.Names() }

// NativePlatforms returns the names of those that a check of a build can pick.
func NativePlatforms() []string { return slices.Clone(cfamily.Names) }

// plan lists the legs, and builds the reference.
func plan(ctx context.Context, o Options, in *inquiry.Inquiry, edits []inquiry.Edit) (*matrix, error) {
	toolchain, err := toolchainFor(ctx, o, in, edits)
	if err != nil {
		return nil, err
	}
	var targets []*leg
	for _, t := range toolchain.Targets() {
		l := targetLeg(t)
		l.program.Args, l.program.Workers = o.arguments(), o.Workers[0]
		targets = append(targets, l)
	}
	reference := targets[0]
	reference.role, reference.How = referenceLeg, reference.How+", with "+words.Count(o.Workers[0], "worker")
	if o.Package == "" {
		reference.publicHow = "your command, with " + words.Count(o.Workers[0], "worker")
	}
	built, err := toolchain.Build(ctx, reference.target, nil)
	if err != nil {
		return nil, fmt.Errorf("%s does not build: %w", o.Package, err)
	}
	reference.program = built.Of(reference.program)
	m := &matrix{Inquiry: in, toolchain: toolchain, repeats: o.Repeats, pkg: o.Package, builds: new(sync.Map)}
	isTold := strings.Contains(strings.Join(o.Command, " "), "{workers}")
	m.legs = slices.Concat(targets[:1], workerLegs(reference, o.Workers[1:], isTold), []*leg{m.elsewhere(ctx, reference)})
	if o.Package != "" {
		m.legs = append(m.legs, choicesLeg(reference, o.NoForcing))
	}
	m.legs = append(m.legs, targets[1:]...)
	for _, v := range o.Legs {
		if slices.Contains(names(m.legs), v.Name) {
			return nil, fmt.Errorf("two legs are called %q", v.Name)
		}
		m.legs = append(m.legs, v.leg(reference))
	}
	if o.Package == "" && !isTold && len(o.Workers) > 1 {
		const format = "The command has no {workers}, so the worker count was given only in %s. Whether the program reads any of those is unknown."
		in.Note(format, words.List(runs.WorkerVariables))
	}
	return m, m.skip(o.Skip)
}

// skip leaves out the legs that the user has named.
func (m *matrix) skip(named []string) error {
	others := m.legs[1:]
	for _, name := range named {
		i := slices.Index(names(others), name)
		if i < 0 {
			return &sim.ParamError{Name: "skip", Takes: "some of " + strings.Join(names(others), ", "), Got: name}
		}
		others[i].Required, others[i].evidence = false, inquiry.Evidence{}
		others[i].skip("--skip leaves it out", "")
	}
	return nil
}

func toolchainFor(ctx context.Context, o Options, in *inquiry.Inquiry, edits []inquiry.Edit) (inquiry.Toolchain, error) {
	switch {
	case o.Package != "":
		err := cfamily.SuggestBuild(o.Package)
		if err != nil {
			return nil, err
		}
		o.Progress("building " + o.Package)
		toolchain, err := golang.New(ctx, in, golang.Options{Package: o.Package, Flags: o.BuildFlags, Platforms: o.Platforms, Edits: edits, WantsFixes: o.Fix || o.Patch != "", WritesFixes: o.Fix})
		return toolchain, err
	case o.Build != "":
		o.Progress("running your build")
		program := runs.Program{Path: o.Command[0], Args: o.arguments(), Workers: o.Workers[0]}
		toolchain, err := cfamily.New(ctx, in, cfamily.Options{Command: o.Build, Program: program, Platforms: o.Platforms})
		return toolchain, err
	}
	_, err := exec.LookPath(o.Command[0])
	if err != nil {
		return nil, cmp.Or(cfamily.SuggestBuild(o.Command[0]), fmt.Errorf("cannot run %s: %w", o.Command[0], errors.Unwrap(err)))
	}
	toolchain := &prebuilt.Toolchain{Inquiry: in, How: words.Command(o.Command...), Built: inquiry.Built{Path: o.Command[0]}}
	o.Progress("looking at what the program uses")
	_, err = toolchain.Survey(ctx, runs.Program{Args: o.arguments(), Workers: o.Workers[0]})
	return toolchain, err
}

func targetLeg(t inquiry.Target) *leg {
	l := &leg{Leg: Leg{Name: t.Name, Status: Native, Required: t.Reason == "" || t.Named, How: t.How, Varies: t.Varies}, witness: t.Evidence, pins: t.Pins, unless: t.Unless}
	l.role, l.target, l.program, l.mayNotStart, l.ifItFails = platformLeg, t.Name, t.Program, !t.Named, t.IfItFails
	switch {
	case t.Reason != "":
		l.skip(t.Reason, t.Remedy)
	case t.Foregone != nil:
		l.Status, l.Required, l.evidence = Skipped, false, *t.Foregone
	case t.Emulated:
		l.Status = Emulated
	}
	return l
}

// like returns a leg that runs the reference's executable.
func like(reference *leg, r role, name, varies, how string) *leg {
	return &leg{Leg: Leg{Name: name, Status: Native, Required: true, Varies: varies, How: how}, role: r, program: reference.program}
}

// workerLegs is told whether the count is among the program's arguments.
func workerLegs(reference *leg, counts []int, isTold bool) (legs []*leg) {
	for _, n := range counts {
		l := like(reference, workersLeg, fmt.Sprint("workers-", n), "the number of workers", "the same, with "+words.Count(n, "worker"))
		l.program.Workers = n
		if !isTold {
			l.witness = threadEvidence
		}
		legs = append(legs, l)
	}
	oneCore := like(reference, workersLeg, "one-core", "the number of cores", "the same, seeing only one core")
	oneCore.program.OneCore, oneCore.Required, oneCore.witness = true, false, threadEvidence
	if !launch.CanLimitCores {
		oneCore.skip("only Linux can hide cores from a program", "run the check on Linux")
	} else if runtime.NumCPU() == 1 {
		oneCore.skip("there is only one core anyway, so a race between workers may not show either", "use a machine with more")
	}
	return append(legs, oneCore)
}

func (v Variant) leg(reference *leg) *leg {
	l := like(reference, ownLeg, v.Name, "your leg "+v.Name, words.Command(slices.Concat(v.Env, v.Command)...))
	l.program, l.publicHow = l.program.With(v.Env...), "a command or settings of your own"
	if len(v.Command) > 0 {
		l.program.Path, l.program.Args = v.Command[0], v.Command[1:]
	} else {
		l.target, l.buildEnv = reference.target, v.Env
	}
	return l
}
