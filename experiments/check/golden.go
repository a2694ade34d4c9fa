package check

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data/golden"
	"github.com/ulplab/ulplab/data/logs"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
)

// goldenFile is the file of a check's options.
type goldenFile struct {
	path    string // "" if there is none
	update  bool
	reading logs.Options
}

// openGolden fails before any time is spent on runs. What the file ignores is added to the options, unless it is to be replaced.
func openGolden(o *Options) (goldenFile, error) {
	g := goldenFile{path: o.Golden, update: o.Update, reading: o.Reading}
	g.reading.SyncTest = false // the file has the last values
	switch {
	case g.update:
		return g, golden.CheckWrite(g.path)
	case g.path == "":
		return g, nil
	}
	stored, err := golden.Read(g.path)
	if errors.Is(err, fs.ErrNotExist) {
		return g, fmt.Errorf("there is no golden file %s; --update writes it", g.path)
	} else if err != nil {
		return g, err
	}
	o.Reading.MayIgnore = slices.Concat(o.Reading.MayIgnore, stored.Ignored)
	return g, nil
}

// settle compares the reference with the golden file, or writes that.
func (g goldenFile) settle(ctx context.Context, r *Result, legs *matrix) error {
	reference := legs.reference()
	say := func(status, format string, args ...any) {
		r.Golden = &Golden{g.path, status, fmt.Sprintf(format, args...)}
	}
	switch {
	case g.path == "":
		return nil
	case g.update && r.Verdict != analysis.Same:
		say("not-updated", "%s was not updated, since the check did not pass.", g.path)
		return nil
	case reference.failed || reference.odd != nil || legs.pinned != nil:
		say("not-compared", "%s was not compared, since %s gave no steady output.", g.path, reference.Name)
		return nil
	case g.update:
		say("updated", "%s was updated.", g.path)
		return g.write(ctx, reference.out)
	}
	c, err := g.compare(ctx, reference.out, reference.Name)
	if err != nil {
		return err
	}
	r.LeftOut = union(r.LeftOut, c.LeftOut)
	switch c.Verdict {
	case analysis.Diverged:
		say("differs", "%s differs from %s %s.", reference.Name, g.path, golden.Where(c.DifferingNames(), c.Clock, c.FirstDivergentSpan))
		r.Verdict = analysis.Diverged
		r.splitAt(c.WhenSplit())
		r.Causes = append(r.Causes, Cause{
			Kind: Platform, Legs: []string{reference.Name}, Tick: c.FirstDivergentTick,
			Evidence: r.Golden.Text + " The cause was not shown: the simulation has changed, or the file was written on a machine that computes otherwise. " + g.origin(c),
			Advice:   "If the change is meant, --update rewrites the file.",
		})
	case analysis.Inconclusive:
		say("incomplete", "%s matches as far as it can be compared. %s", g.path, strings.Join(c.Noted().Doubts().Strings(), " "))
		r.SuggestedIgnore = union(r.SuggestedIgnore, c.SuggestedIgnore)
		if r.Verdict == analysis.Same {
			r.Verdict = analysis.Inconclusive
		}
	default:
		say("matches", "%s matches %s.", reference.Name, g.path)
	}
	return nil
}

// origin returns what the file says of where it was made.
func (g goldenFile) origin(c *analysis.Comparison) string {
	own := slices.DeleteFunc(c.Noted(), func(n analysis.Note) bool { return n.Run != c.Runs[c.Pair[0]].Name })
	return strings.Join(own.Strings(), " ")
}

func (g goldenFile) compare(ctx context.Context, out *runs.Output, name string) (*analysis.Comparison, error) {
	g.reading.Names = []string{g.path, name}
	set, err := logs.Open(ctx, g.reading, g.path, out.Path)
	if err != nil {
		return nil, err
	}
	defer set.Close()
	return analysis.Compare(ctx, analysis.Options{}, set.Runs...)
}

func (g goldenFile) write(ctx context.Context, out *runs.Output) error {
	set, err := logs.Open(ctx, g.reading, out.Path, out.Path) // as it is read for a comparison
	if err != nil {
		return err
	}
	defer set.Close()
	var counted []golden.Counted
	for i, run := range out.Runs {
		counted = append(counted, golden.Counted{Stream: set.Runs[i], Ticks: run.Ticks})
	}
	return golden.Write(ctx, g.path, counted...)
}
