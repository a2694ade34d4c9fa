package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/internal/wait"
)

// matrix is the legs of one check.
type matrix struct {
	*inquiry.Inquiry
	toolchain inquiry.Toolchain
	pkg       string // "" for a command
	repeats   int
	legs      []*leg          // the reference first
	pinned    *inquiry.Forced // nil unless the legs are built with their choices pinned
	builds    *sync.Map       // of func() (inquiry.Built, error), by leg; for all inputs
}

// fresh returns a copy in which nothing has run, of a matrix in which nothing has.
func (m matrix) fresh() *matrix {
	m.legs = slices.Clone(m.legs)
	for i, l := range m.legs {
		m.legs[i] = new(*l)
	}
	return &m
}

func (m *matrix) reference() *leg { return m.legs[0] }

func (m *matrix) where(keep func(*leg) bool) []*leg {
	return slices.DeleteFunc(slices.Clone(m.legs), func(l *leg) bool { return !keep(l) })
}

func (m *matrix) withRole(roles ...role) []*leg {
	return m.where(func(l *leg) bool { return slices.Contains(roles, l.role) })
}

// varying returns the first leg whose repeats differ for no known reason, or nil.
func (m *matrix) varying() *leg {
	i := slices.IndexFunc(m.legs, func(l *leg) bool { return l.odd != nil })
	if i < 0 {
		return nil
	}
	return m.legs[i]
}

// run takes the legs in an order in which each can rely on the steadiness of those before.
func (m *matrix) run(ctx context.Context) error {
	reference := m.reference()
	err := reference.run(ctx, m.Inquiry, reference, m.repeats-1)
	if err != nil {
		return err
	}
	if reference.Status == Skipped {
		return fmt.Errorf("%s: %s", cmp.Or(m.pkg, reference.program.Path), reference.Reason)
	}
	err = m.force(ctx)
	if err != nil {
		return err
	}
	nextSecond := wait.NextSecond()
	workers := m.withRole(workersLeg)
	err = m.runEach(ctx, workers, m.repeats)
	if err != nil {
		return err
	}
	if !reference.failed && reference.odd == nil {
		wait.For(ctx, time.Until(nextSecond))
		err = reference.run(ctx, m.Inquiry, reference, 1)
	}
	if err == nil {
		err = m.confirm(ctx, workers)
	}
	others := m.withRole(environmentLeg, platformLeg, ownLeg)
	if err == nil && m.futile() == "" {
		err = m.build(ctx, others)
	}
	if err == nil {
		err = m.runEach(ctx, others, 1)
	}
	if err != nil {
		return err
	}
	return m.confirm(ctx, others)
}

// futile says why further legs would show nothing, or returns "".
func (m *matrix) futile() string {
	switch {
	case m.reference().failed:
		return m.reference().Name + " gave nothing to compare it with"
	case m.varying() != nil:
		return "repeats differ, so a difference here would show nothing"
	}
	return ""
}

const fixThatFirst = "fix that first"

// runEach runs one program at a time, since two may want the same file or port.
func (m *matrix) runEach(ctx context.Context, legs []*leg, times int) error {
	for _, l := range legs {
		if m.futile() != "" && l.Status != Skipped {
			l.skip(m.futile(), fixThatFirst)
		}
		if slices.Contains(names(m.differing(platformLeg)), l.unless) && l.Status != Skipped {
			l.skip("it changes what "+l.unless+" does too, so a difference here would show nothing", fixThatFirst)
		}
		err := l.run(ctx, m.Inquiry, m.reference(), times)
		if err != nil {
			return err
		}
	}
	return nil
}

// confirm repeats the legs that differ, and the reference. A program that differs
// only now and then must not get its leg the blame.
func (m *matrix) confirm(ctx context.Context, legs []*leg) error {
	reference := m.reference()
	legs = slices.DeleteFunc(slices.Clone(legs), func(l *leg) bool { return l.Outcome != Differs })
	for i, l := range legs {
		if m.varying() != nil {
			break
		}
		times := 1
		if l.Status == Native {
			times = m.repeats
		}
		err := l.run(ctx, m.Inquiry, reference, times)
		if err == nil && i == 0 {
			err = reference.run(ctx, m.Inquiry, reference, 2*m.repeats)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (m *matrix) build(ctx context.Context, legs []*leg) error {
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), 4))
	for _, l := range legs {
		if l.target == "" || l.Status == Skipped {
			continue
		}
		m.Progress("building for " + l.Name)
		group.Go(func() error {
			built, err := m.builtFor(ctx, l)
			l.program = built.Of(l.program)
			bad, isComplaint := errors.AsType[*inquiry.BuildError](err)
			if isComplaint {
				l.skip(cmp.Or(bad.Lead, "it does not build: ")+bad.Reason, bad.Remedy)
				if bad.Lead == "" {
					l.publicReason = "it does not build"
				}
				return nil
			}
			return err
		})
	}
	return group.Wait()
}

// builtFor builds a leg once for all inputs, unless its choices are now to be pinned.
func (m *matrix) builtFor(ctx context.Context, l *leg) (inquiry.Built, error) {
	build := func() (inquiry.Built, error) { return m.toolchain.Build(ctx, l.target, l.buildEnv) }
	if m.pinned != nil {
		return build()
	}
	once, _ := m.builds.LoadOrStore(l.Name, sync.OnceValues(build))
	return once.(func() (inquiry.Built, error))()
}
