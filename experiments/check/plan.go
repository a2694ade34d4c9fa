package check

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/internal/words"
)

// role is what a leg changes.
type role int

const (
	referenceLeg role = iota
	workersLeg
	platformLeg
	ownLeg
)

type leg struct {
	Leg
	role     role
	program  program
	platform *platform // nil unless the leg is built
	buildEnv []string
	out      *output    // of its first run, or nil
	odd      *output    // of a repeat that differed, or nil
	diff     difference // from the reference, or of odd from out
	failed   bool
}

func (l *leg) skip(reason, remedy string) { l.Status, l.Reason, l.Remedy = Skipped, reason, remedy }

// plan lists the legs, and builds the reference.
func (c *checker) plan(ctx context.Context) error {
	reference := &leg{Leg: Leg{Name: "base", Status: Native, Required: true}}
	var others []*leg
	if c.Package == "" {
		if _, err := exec.LookPath(c.Command[0]); err != nil {
			return fmt.Errorf("cannot run %s: %w", c.Command[0], errors.Unwrap(err))
		}
		reference.program = program{path: c.Command[0], args: c.Command[1:], workers: c.Workers[0]}
		reference.How = words.Command(c.Command...)
	} else if legs, err := c.planPlatforms(ctx); err != nil {
		return err
	} else {
		reference, others = legs[0], legs[1:]
	}
	c.legs = slices.Concat([]*leg{reference}, c.planWorkers(reference), others)
	reference.How += ", with " + words.Count(c.Workers[0], "worker")
	for _, v := range c.Legs {
		if slices.ContainsFunc(c.legs, func(l *leg) bool { return l.Name == v.Name }) {
			return fmt.Errorf("two legs are called %q", v.Name)
		}
		l := &leg{Leg: Leg{Name: v.Name, Status: Native, Required: true, How: words.Command(slices.Concat(v.Env, v.Command)...)}, role: ownLeg, program: reference.program}
		l.program.env = slices.Concat(l.program.env, v.Env)
		if len(v.Command) > 0 {
			l.program.path, l.program.args = v.Command[0], v.Command[1:]
		} else {
			l.platform, l.buildEnv = reference.platform, v.Env
		}
		c.legs = append(c.legs, l)
	}
	return nil
}

func (c *checker) planWorkers(reference *leg) (legs []*leg) {
	like := func(name, how string) *leg {
		legs = append(legs, &leg{Leg: Leg{Name: name, Status: Native, Required: true, How: how}, role: workersLeg, program: reference.program})
		return legs[len(legs)-1]
	}
	for _, n := range c.Workers[1:] {
		like(fmt.Sprint("workers-", n), "the same, with "+words.Count(n, "worker")).program.workers = n
	}
	pinned := like("one-core", "the same, seeing only one core")
	pinned.program.oneCore, pinned.Required = true, false
	if !canLimitCores {
		pinned.skip("only Linux can hide cores from a program", "run the check on Linux")
	} else if runtime.NumCPU() == 1 {
		pinned.skip("there is only one core anyway, so a race between workers may not show either", "use a machine with more")
	}
	if c.Package == "" && !strings.Contains(strings.Join(c.Command, " "), "{workers}") && len(c.Workers) > 1 {
		c.note("The command has no {workers}, so the worker count was given only in %s. Whether the program reads any of those is unknown.", words.List(workerVariables))
	}
	return legs
}

func (c *checker) planPlatforms(ctx context.Context) (legs []*leg, err error) {
	platforms, err := pick(c.Platforms)
	if err != nil {
		return nil, err
	}
	c.Progress("building for " + platforms[0].name)
	c.builder, err = newBuilder(ctx, c.scratch, c.Package, c.BuildFlags, platforms[0])
	if err != nil {
		return nil, err
	}
	for _, p := range platforms {
		h := p.host()
		l := &leg{Leg: Leg{Name: p.name, Status: Native, Required: h.reason == "" || len(c.Platforms) > 0, How: c.builder.version + " " + p.describe(h)}, role: platformLeg, platform: p}
		l.program = program{emulator: h.emulator, args: c.Command, workers: c.Workers[0], wasm: p.arch == "wasm"}
		// CPU features that the user hides would make two legs one.
		debug := slices.DeleteFunc(strings.Split(os.Getenv("GODEBUG"), ","), func(s string) bool { return s == "" || strings.HasPrefix(s, "cpu.") })
		if p.noFMA {
			debug = append(debug, hideFMA)
		}
		l.program.env = []string{"GODEBUG=" + strings.Join(debug, ",")}
		if h.reason != "" {
			l.skip(h.reason, h.remedy)
		} else if h.emulated != "" {
			l.Status = Emulated
		}
		legs = append(legs, l)
	}
	legs[0].role = referenceLeg
	legs[0].program.path, _, err = c.builder.build(ctx, platforms[0], variant{})
	if err != nil {
		return nil, fmt.Errorf("%s does not build: %w", c.Package, err)
	}
	left := slices.DeleteFunc(Platforms(), func(name string) bool {
		return slices.ContainsFunc(legs, func(l *leg) bool { return l.Name == name })
	})
	if len(left) > 0 {
		c.note("Not picked, so not checked: %s.", words.List(left))
	}
	if len(c.builder.given("race")) > 0 {
		c.note("Building with -race can hide fusing. Check without it too.")
	}
	return legs, nil
}
