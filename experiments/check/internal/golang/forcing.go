package golang

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/ulplab/ulplab/experiments/check/internal/gosource"
	"github.com/ulplab/ulplab/experiments/check/internal/hooks"
	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
	"github.com/ulplab/ulplab/internal/words"
)

// forcedBuild is the native program with a hook at each choice.
type forcedBuild struct {
	path   string
	hooked gosource.Hooked
	// loose is the choices that a run has reached, and that may differ although they are pinned.
	loose []inquiry.Place
}

// forcing is the forced runs of one leg.
type forcing struct {
	*Toolchain
	inquiry.Forced
	visits []visit
	limit  time.Duration // of a flipped run
}

// errVaries ends the forcing, since a difference would no longer show what was flipped.
var errVaries = errors.New("runs with every choice pinned differ")

// Force implements [inquiry.Toolchain].
func (t *Toolchain) Force(ctx context.Context, leg runs.Side) (inquiry.Forced, error) {
	f := &forcing{Toolchain: t, Forced: inquiry.Forced{Steady: true}}
	err := f.run(ctx, leg)
	switch {
	case errors.Is(err, errVaries):
		f.Steady = false
	case errors.Is(err, inquiry.ErrUndecided):
		f.Failure = &runs.Failure{Outcome: runs.NotStarted, Reason: err.Error()}
	case err != nil:
		return f.Forced, err
	}
	f.listUntried()
	return f.Forced, nil
}

func (f *forcing) run(ctx context.Context, leg runs.Side) error {
	err := f.buildOnce(ctx, leg.Program.Path)
	if err != nil {
		return err
	}
	f.Pinned = runs.Side{Name: "pinned", Program: leg.Program.At(f.forced.path)}
	reporting, read, err := f.reporting(ctx, f.Pinned.Program, f.forced.hooked)
	if err != nil {
		return err
	}
	started := time.Now()
	f.Pinned.Output, f.Failure, err = f.Attempt(ctx, reporting)
	f.Runs++
	f.visits, f.limit = read(), 10*time.Since(started).Round(time.Second)+10*time.Second
	if err != nil || f.Failure != nil {
		return err
	}
	// A busier garbage collector moves addresses, and lets goroutines take turns at other times.
	for _, p := range []runs.Program{f.Pinned.Program, f.Pinned.Program.With("GOGC=20")} {
		err := f.repeat(ctx, p)
		if err != nil {
			return err
		}
	}
	return f.Examine(ctx, &choices{forcing: f})
}

func (f *forcing) buildOnce(ctx context.Context, plain string) error {
	if f.forced != nil {
		return nil
	}
	source, err := f.source()
	if err != nil {
		return err
	}
	built := &forcedBuild{path: plain, hooked: source.Choices()}
	if len(built.hooked.Edits) > 0 {
		f.Progress("building with a switch at each choice")
		built.path, _, err = f.build(ctx, f.platforms[0], recipe{edits: built.hooked.Edits})
	}
	if err == nil {
		f.forced = built
	}
	return err
}

// repeat runs the program with every choice pinned, and returns errVaries if its output is new.
func (f *forcing) repeat(ctx context.Context, p runs.Program) error {
	again, d, err := f.compare(ctx, "pinned again", p)
	if err != nil || !d.Changed() {
		return err
	}
	f.Other, f.Difference = again, d
	return errVaries
}

// compare runs a program, and compares its output with the pinned one. A run that fails has changed.
func (f *forcing) compare(ctx context.Context, name string, p runs.Program) (side *runs.Side, d runs.Difference, err error) {
	out, failed, err := f.Attempt(ctx, p)
	f.Runs++
	if out != nil && err == nil {
		d, err = f.Compare(ctx, f.Pinned.Output, out)
	}
	if failed != nil && !d.Diverged {
		d.Uneven = failed.Reason
	}
	if d.Doubts != nil {
		f.doubt(d.Doubts...)
	}
	return &runs.Side{Name: name, Program: p, Output: out}, d, err
}

// doubt keeps the forced runs from counting as a pass.
func (f *forcing) doubt(reasons ...string) {
	f.Failure = cmp.Or(f.Failure, &runs.Failure{Outcome: runs.NoOutput, Reason: words.Sentences(reasons...)})
}

// flip runs with some sites flipped, and returns the effect.
func (f *forcing) flip(ctx context.Context, g group, on []inquiry.Site) (runs.Difference, error) {
	p := flipping(f.Pinned.Program, g.way, on)
	p.Timeout = f.limit
	side, d, err := f.compare(ctx, "flipped", p)
	if g.isClock && !d.Diverged && d.Changed() {
		// A time limit of the program's own may end it, and that is no fault.
		if g.way == hooks.Flipped {
			f.doubt("with its clock sped up, " + d.Uneven)
		} else {
			f.Note("With its clock moved far ahead or running very fast, the program ended early, and was compared only in part.")
		}
		d = runs.Difference{}
	}
	if d.Changed() && (f.Other == nil || d.Before(f.Difference)) {
		f.Other, f.Difference = side, d
	} else if side.Output != nil {
		f.Forget(side.Output)
	}
	return d, err
}

func (f *forcing) listUntried() {
	if f.forced == nil {
		return
	}
	add := func(list *[]inquiry.Place, what string, at inquiry.Position) {
		place := inquiry.Place{What: what, Position: at}
		if !slices.Contains(*list, place) {
			*list = append(*list, place)
		}
	}
	for _, s := range f.forced.hooked.Sites {
		if s.ID == gosource.Unwatched {
			add(&f.Untried, s.What, s.Position)
		}
	}
	for _, v := range f.visits {
		isBlamed := slices.ContainsFunc(f.Findings, func(found inquiry.Finding) bool { return found.Position == v.Position })
		switch {
		case v.Mechanism == "":
			add(&f.Untried, v.What, v.Position)
		case v.unordered && !isBlamed:
			const what = "walks a map whose keys have no order but their addresses"
			add(&f.Untried, what, v.Position)
			add(&f.forced.loose, what, v.Position)
		case v.Mechanism == inquiry.Clock && !f.Steady:
			add(&f.forced.loose, "reads the clock, which other goroutines may move", v.Position)
		}
	}
}
