package prebuilt

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
)

// WorkersAdvice implements [inquiry.Toolchain].
func (t *Toolchain) WorkersAdvice() string { return t.code.language().workersAdvice }

// Parallel implements [inquiry.Toolchain], for the regions of gcc's OpenMP.
func (t *Toolchain) Parallel(ctx context.Context, reference, leg runs.Side, f inquiry.Finding) (found bool, err error) {
	if !slices.ContainsFunc(t.code.files, func(path string) bool { return strings.HasPrefix(filepath.Base(path), "libgomp") }) {
		return false, nil
	}
	r := &regions{Toolchain: t, reference: reference, leg: leg, whole: f}
	before := len(t.Findings)
	err = t.Examine(ctx, r)
	if errors.Is(err, inquiry.ErrUndecided) {
		t.Note("No parallel region is named, since %v.", err)
	}
	return len(t.Findings) > before, inquiry.IgnoreUndecided(err)
}

// regions is the suspect for parallel regions. All get one thread, and then a few at a time get the leg's again.
type regions struct {
	*Toolchain
	reference, leg runs.Side
	whole          inquiry.Finding
}

func (*regions) Name() string { return "parallel regions" }

func (r *regions) Offer(ctx context.Context) ([]inquiry.Lineup, error) {
	p, err := r.preload(ctx, r.leg.Program, "openmp")
	if err != nil {
		return nil, err
	}
	lineup, err := r.lineupOf(ctx, r.leg.Name, p, r.reference.Output)
	return []inquiry.Lineup{lineup}, err
}

func (r *regions) Blame(ctx context.Context, culprits []inquiry.Culprit) error {
	for _, c := range culprits {
		f := r.whole
		f.Advice = r.WorkersAdvice()
		f.Evidence += fmt.Sprintf(" With one thread in every other region, this one%s changes the output %s.", c.Company(), c.Effect.When())
		r.place(ctx, parseSite(c.Site.Key), &f)
		f.Function, _, _ = strings.Cut(f.Function, "._omp_fn")
		r.Findings = append(r.Findings, f)
	}
	return ctx.Err()
}
