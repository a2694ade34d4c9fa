package check

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/words"
)

// maxRounds bounds the checks after a fix. One cause can hide another, but seldom more than a few.
const maxRounds = 10

// checkAndFix fixes a copy and checks that, for as long as there is something to fix. Only then does it write.
func checkAndFix(ctx context.Context, o Options) (*Result, error) {
	first, next, err := checkOnce(ctx, o, nil)
	if err != nil {
		return nil, err
	}
	last, done := first, inquiry.Fixed{Root: next.Root}
	for round := 0; round < maxRounds && len(next.Edits) > 0; round++ {
		edits := joinEdits(done.Edits, next.Edits)
		r, further, err := checkOnce(ctx, o, edits)
		if err != nil {
			return nil, err
		}
		broken := brokenLeg(last, r)
		if broken != nil {
			last.Notes = append(last.Notes, fmt.Sprintf("The fixes shown were left out, since with them %s fails: %s.", broken.Name, broken.Reason))
			break
		}
		done.Edits, done.Causes = edits, append(done.Causes, next.Causes...)
		last, next = r, further
	}
	if o.Patch != "" {
		return first, writePatch(o.Patch, done, first, last)
	}
	last.Fixed = causesOf(done.Causes)
	return last, writeEdits(done.Edits)
}

// joinEdits returns the edits that lead from before the earlier ones to after the later ones.
func joinEdits(earlier, later []inquiry.Edit) []inquiry.Edit {
	joined := slices.Clone(earlier)
	for _, e := range later {
		i := slices.IndexFunc(joined, func(known inquiry.Edit) bool { return known.Path == e.Path })
		if i < 0 {
			joined = append(joined, e)
		} else {
			joined[i].After = e.After
		}
	}
	return joined
}

// brokenLeg returns a leg that ran to its end before a fix, and does not after it.
func brokenLeg(before, after *Result) *Leg {
	ran := func(l Leg) bool {
		return slices.Contains([]Outcome{Agrees, NothingToActOn, Differs, Varies}, l.Outcome)
	}
	for i, l := range after.Legs {
		isFutile := l.Remedy == fixThatFirst
		if ran(before.Legs[i]) && !ran(l) && !isFutile {
			return &l
		}
	}
	return nil
}

func writeEdits(edits []inquiry.Edit) error {
	for _, e := range edits {
		now, err := os.ReadFile(e.Path)
		if err != nil {
			return err
		}
		if !bytes.Equal(now, e.Before) {
			return fmt.Errorf("%s changed during the check, so no file was fixed", inquiry.ShortPath(e.Path))
		}
	}
	for _, e := range edits {
		err := rewrite(e)
		if err != nil {
			return err
		}
	}
	return nil
}

// rewrite changes a file in place, so that it keeps its owner and its other names. It puts the old text back if that fails.
func rewrite(e inquiry.Edit) error {
	f, err := os.OpenFile(e.Path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	write := func(text []byte) error {
		_, err := f.WriteAt(text, 0)
		return cmp.Or(err, f.Truncate(int64(len(text))), f.Sync())
	}
	if err = write(e.After); err != nil {
		err = errors.Join(err, write(e.Before))
	}
	return cmp.Or(err, f.Close())
}

// writePatch tells the result of the source as it is what the patch would make of it.
func writePatch(path string, fixed inquiry.Fixed, asItIs, patched *Result) error {
	if len(fixed.Edits) == 0 {
		asItIs.Notes = append(asItIs.Notes, "No fix was made, so "+path+" is empty.")
		return outdir.WriteFile(path, nil)
	}
	root, apply := fixed.Root, "patch -p1 < "+words.Shell(path)
	if slices.ContainsFunc(fixed.Edits, func(e inquiry.Edit) bool { return filepath.IsAbs(inquiry.ShortPath(e.Path)) }) {
		apply = "patch -p1 -d " + words.Shell(root) + " < " + words.Shell(path)
	} else {
		root, _ = os.Getwd() // it gave the short paths
	}
	patch := []byte(outdir.PatchStart)
	for _, e := range fixed.Edits {
		name, err := filepath.Rel(root, e.Path)
		if err != nil {
			return err
		}
		name = filepath.ToSlash(name)
		patch = append(patch, diff.Diff("a/"+name, e.Before, "b/"+name, e.After)...)
	}
	outcome := "With it the check passes."
	if patched.Verdict != analysis.Same {
		outcome = "With it the check says: " + patched.headline() + "."
	}
	note := fmt.Sprintf("%s fixes %s. %s To apply it: %s", path, words.Count(len(fixed.Causes), "cause"), outcome, apply)
	asItIs.Notes = append(asItIs.Notes, note)
	return outdir.WriteFile(path, patch)
}
