package golang

import (
	"context"
	"os"
	"slices"

	"github.com/ulplab/ulplab/experiments/check/internal/gobuild"
	"github.com/ulplab/ulplab/experiments/check/internal/gosource"
	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/launch/mirror"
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
	var chosen []fix
	isMath := func(x fix) bool { return x.cause.Kind == inquiry.MathLibrary }
	lacksDetmath := slices.ContainsFunc(t.fixes, isMath) && !t.builder.CanImport(ctx, gosource.Detmath)
	for _, x := range t.fixes {
		switch {
		case !x.MayApply():
			t.Note("Lines in a dependency or in a generated file were not fixed.")
		case !staysWithin(t.builder.Home(), x.Path()):
			t.Note("%s was not fixed, since it is a link to a file outside the module.", inquiry.ShortPath(x.Path()))
		case t.writesFixes && isReadOnly(x.Path()):
			t.Note("%s was not fixed, since it is read-only. --patch writes the fixes to a file of their own.", inquiry.ShortPath(x.Path()))
		case isMath(x) && lacksDetmath:
			t.Note(`The calls into package math were not fixed, since your module cannot import detmath64. Run "go get %s", `+
				`or with a clone of ulplab in DIR "go work init . DIR". Then fix again.`, gosource.Detmath)
		default:
			chosen = append(chosen, x)
		}
	}
	fixed, builds := t.apply(ctx, chosen)
	if builds {
		return fixed, ctx.Err()
	}
	var kept []fix
	for _, x := range chosen {
		more, builds := t.apply(ctx, append(slices.Clip(kept), x))
		if builds {
			fixed, kept = more, append(kept, x)
		} else {
			t.Note("The fix at %v was left out, since the result does not build.", x.cause.Position)
		}
	}
	return fixed, ctx.Err()
}

// staysWithin reports whether a file is still in a folder once all links are followed.
func staysWithin(folder, path string) bool {
	folder, errFolder := launch.RealPath(folder)
	path, errPath := launch.RealPath(path)
	return errFolder == nil && errPath == nil && mirror.IsWithin(folder, path)
}

// isReadOnly goes by the mode too, since root may write anything.
func isReadOnly(path string) bool {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return true
	}
	defer f.Close()
	info, err := f.Stat()
	return err != nil || info.Mode()&0o222 == 0
}

// apply returns no edits unless the source builds with them.
func (t *Toolchain) apply(ctx context.Context, fixes []fix) (fixed inquiry.Fixed, builds bool) {
	fixed.Root = t.builder.Home()
	if len(fixes) == 0 {
		return fixed, true
	}
	var changes []gosource.Fix
	var causes []inquiry.Finding
	for _, x := range fixes {
		changes, causes = append(changes, x.Fix), append(causes, x.cause)
	}
	edits, err := gosource.ApplyFixes(changes)
	if err != nil {
		return fixed, false
	}
	files := gobuild.Files{}
	for _, e := range edits {
		files[e.Path] = e.After
	}
	_, _, err = t.builder.Build(ctx, t.platforms[0], gobuild.Variant{Files: files})
	if err == nil {
		fixed.Edits, fixed.Causes = edits, causes
	}
	return fixed, err == nil
}
