package golang

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/experiments/check/internal/gobuild"
	"github.com/ulplab/ulplab/experiments/check/internal/gosource"
	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
)

// fix is a change that takes a cause away.
type fix struct {
	gosource.Fix
	cause inquiry.Finding
}

// propose shows a fix in a finding, and keeps it for [Toolchain.Fix].
func (t *Toolchain) propose(f *inquiry.Finding, x gosource.Fix) {
	if x.Exists() {
		f.Source, f.Fix = x.Lines(f.Line)
		t.fixes = append(t.fixes, fix{x, *f})
	}
}

// Fix implements [inquiry.Toolchain].
func (t *Toolchain) Fix(ctx context.Context) (inquiry.Fixed, error) {
	fixed := inquiry.Fixed{Root: t.builder.Home()}
	var chosen []gosource.Fix
	isMath := func(x fix) bool { return x.cause.Kind == inquiry.MathLibrary }
	lacksDetmath := slices.ContainsFunc(t.fixes, isMath) && !t.builder.CanImport(ctx, gosource.Detmath)
	for _, x := range t.fixes {
		switch {
		case !x.MayApply():
			t.Note("Lines in a dependency or in a generated file were not fixed.")
		case isMath(x) && lacksDetmath:
			t.Note(`The calls into package math were not fixed, since your module cannot import detmath64. Run "go get %s", `+
				`or with a clone of ulplab in DIR "go work init . DIR". Then fix again.`, gosource.Detmath)
		default:
			chosen, fixed.Causes = append(chosen, x.Fix), append(fixed.Causes, x.cause)
		}
	}
	if len(chosen) == 0 {
		return fixed, nil
	}
	edits, err := gosource.ApplyFixes(chosen)
	if err == nil {
		files := gobuild.Files{}
		for _, e := range edits {
			files[e.Path] = e.After
		}
		_, _, err = t.builder.Build(ctx, t.platforms[0], gobuild.Variant{Files: files})
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		t.Note("The fixes were left out, since the result does not build: %s.", strings.TrimSuffix(err.Error(), "."))
		return inquiry.Fixed{}, ctx.Err()
	}
	fixed.Edits = edits
	return fixed, err
}
