package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/ulplab/ulplab/internal/wait"
)

// runLegs runs one program at a time, since two may want the same file or port.
func (c *checker) runLegs(ctx context.Context) error {
	reference := c.legs[0]
	if err := c.runLeg(ctx, reference, c.Repeats-1); err != nil {
		return err
	}
	if reference.Status == Skipped {
		return fmt.Errorf("%s: %s", cmp.Or(c.Package, reference.program.path), reference.Reason)
	}
	nextSecond := wait.NextSecond()
	for _, l := range c.withRole(workersLeg) {
		if err := c.runIfUseful(ctx, l, c.Repeats); err != nil {
			return err
		}
	}
	if reference.Outcome == Agrees {
		wait.For(ctx, time.Until(nextSecond))
		if err := c.runLeg(ctx, reference, 1); err != nil {
			return err
		}
	}
	if err := c.confirm(ctx, c.withRole(workersLeg)); err != nil {
		return err
	}
	others := c.withRole(platformLeg, ownLeg)
	if reason, _ := c.futile(); reason == "" {
		if err := c.buildLegs(ctx, others); err != nil {
			return err
		}
	}
	for _, l := range others {
		if err := c.runIfUseful(ctx, l, 1); err != nil {
			return err
		}
	}
	return c.confirm(ctx, others)
}

func (c *checker) withRole(roles ...role) []*leg {
	return slices.DeleteFunc(slices.Clone(c.legs), func(l *leg) bool { return !slices.Contains(roles, l.role) })
}

func (c *checker) varying() []*leg {
	return slices.DeleteFunc(slices.Clone(c.legs), func(l *leg) bool { return l.odd == nil })
}

// futile says why further legs would show nothing, or returns "".
func (c *checker) futile() (reason, remedy string) {
	if reference := c.legs[0]; reference.failed {
		return reference.Name + " gave nothing to compare it with", "mend that first"
	} else if len(c.varying()) > 0 {
		return "repeats differ, so a difference here would show nothing", "mend that first"
	}
	return "", ""
}

func (c *checker) runIfUseful(ctx context.Context, l *leg, times int) error {
	if reason, remedy := c.futile(); reason != "" && l.Status != Skipped {
		l.skip(reason, remedy)
	}
	return c.runLeg(ctx, l, times)
}

// confirm repeats the legs that differ, and the reference. A program that differs
// only now and then must not get its leg the blame.
func (c *checker) confirm(ctx context.Context, legs []*leg) error {
	legs = slices.DeleteFunc(slices.Clone(legs), func(l *leg) bool { return l.Outcome != Differs })
	for i, l := range legs {
		if len(c.varying()) > 0 {
			break
		}
		times := 1
		if l.Status == Native {
			times = c.Repeats
		}
		if err := c.runLeg(ctx, l, times); err != nil {
			return err
		}
		if i == 0 {
			if err := c.runLeg(ctx, c.legs[0], 2*c.Repeats); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *checker) buildLegs(ctx context.Context, legs []*leg) error {
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), 4))
	for _, l := range legs {
		if l.platform == nil || l.Status == Skipped {
			continue
		}
		if reference := c.legs[0]; l.platform.noFMA && reference.platform.arch == l.platform.arch {
			l.program.path = reference.program.path
			continue
		}
		c.Progress("building for " + l.Name)
		group.Go(func() (err error) {
			l.program.path, _, err = c.builder.build(ctx, l.platform, variant{env: l.buildEnv})
			if bad, ok := errors.AsType[*buildError](err); ok {
				l.skip("it does not build: "+bad.Error(), "mend that, or leave it out with --platforms")
				native, _ := c.builder.packages(ctx, c.legs[0].platform) // it has been built
				if slices.ContainsFunc(native, func(p goPackage) bool { return !p.Standard && len(p.CgoFiles) > 0 }) {
					l.Remedy = "the program uses cgo, which does not cross-compile by itself, so pick the native platforms with --platforms"
				}
				return nil
			}
			return err
		})
	}
	return group.Wait()
}

// runLeg runs a leg some more times, unless it has failed or varied.
func (c *checker) runLeg(ctx context.Context, l *leg, times int) error {
	for ; times > 0 && l.Status != Skipped && !l.failed && l.odd == nil; times-- {
		c.Progress("running " + l.Name)
		out, failed, err := c.attempt(ctx, l.program)
		if err != nil {
			return err
		}
		if failed != nil && failed.outcome == "" {
			l.Required = l.Required && (l.role != platformLeg || len(c.Platforms) > 0)
			l.skip(failed.reason, "check that this machine can run it")
			return nil
		}
		l.Runs++
		if out != nil {
			doubt, err := c.weigh(ctx, l, out)
			failed = cmp.Or(failed, doubt)
			if err != nil {
				return err
			}
		}
		if failed != nil {
			l.failed, l.Outcome, l.Reason, l.Remedy, l.LastOutput = true, failed.outcome, failed.reason, failed.remedy, failed.lastOutput
		}
	}
	return nil
}

// weigh compares a leg's first output with the reference, and later ones with its first.
func (c *checker) weigh(ctx context.Context, l *leg, out *output) (*failure, error) {
	first, rival := l.out == nil, "its first run"
	before := l.out
	if first {
		l.out, l.Ticks, l.Outcome = out, out.ticks(), Agrees
		before, rival = c.legs[0].out, c.legs[0].Name
	}
	d, err := c.compare(ctx, before, out)
	switch {
	case err != nil:
		return nil, err
	case d.diverged && first:
		l.Outcome, l.diff, l.FirstDivergentTick = Differs, d, d.first
	case d.diverged:
		l.Outcome, l.diff, l.FirstDivergentTick, l.odd = Varies, d, d.first, out
	case d.uneven != "":
		return &failure{outcome: StoppedEarly, reason: d.uneven + " in " + rival, remedy: "run the same ticks every time"}, nil
	case d.doubts != nil:
		return &failure{outcome: NoOutput, reason: strings.Join(d.doubts, " ")}, nil
	}
	return nil, nil
}
