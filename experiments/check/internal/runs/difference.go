package runs

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
)

// Difference is how one output stands against another.
type Difference struct {
	Diverged         bool
	Run              int // within the outputs
	LastEqual, First analysis.Tick
	Moment           analysis.Moment // of First
	// Where nothing differs:
	Uneven string   // how the second has other ticks than the first, or ""
	Doubts []string // why the comparison was inconclusive
}

// Changed reports whether the outputs are unlike in any way.
func (d Difference) Changed() bool { return d.Diverged || d.Uneven != "" }

// SameStart reports whether two pairs of outputs split at the same tick.
func (d Difference) SameStart(e Difference) bool {
	return d.Diverged && e.Diverged && d.Run == e.Run && d.First == e.First
}

// Before reports whether d is a change that begins earlier than any in e.
func (d Difference) Before(e Difference) bool {
	if d.Diverged && e.Diverged {
		return cmp.Or(cmp.Compare(d.Run, e.Run), cmp.Compare(d.First.N, e.First.N)) < 0
	}
	return d.Diverged || d.Changed() && !e.Changed()
}

// Compare orders differences by [Difference.Before].
func (d Difference) Compare(e Difference) int {
	switch {
	case d.Before(e):
		return -1
	case e.Before(d):
		return 1
	}
	return 0
}

// When returns "from tick 5", for the end of a sentence.
func (d Difference) When() string {
	if !d.Diverged {
		return "in how it ends"
	}
	text := d.Moment.Since()
	if d.Run > 0 {
		text += fmt.Sprintf(" of the output's run %d", d.Run+1)
	}
	return text
}

// Compare takes the outputs' runs pair by pair, up to the first that differs.
func (r *Runner) Compare(ctx context.Context, a, b *Output) (Difference, error) {
	d, known := a.against[b]
	if known || a == b {
		return d, nil
	}
	d, err := r.compareRuns(ctx, a, b)
	if err != nil { // each can be read, but not along with the other
		d = Difference{Doubts: []string{err.Error()}}
	}
	a.against[b] = d
	return d, ctx.Err()
}

func (r *Runner) compareRuns(ctx context.Context, a, b *Output) (d Difference, err error) {
	set, err := r.open(ctx, []string{"the reference", "this leg"}, a.Path, b.Path)
	if err != nil {
		return d, err
	}
	defer set.Close()
	runs := set.Runs
	if len(runs) != len(a.Runs)+len(b.Runs) {
		return d, errors.New("the two outputs cannot be split into runs in the same way")
	}
	if len(a.Runs) != len(b.Runs) {
		d.Uneven = fmt.Sprintf("the number of its runs is %d, not %d", len(b.Runs), len(a.Runs))
	}
	for i := range min(len(a.Runs), len(b.Runs)) {
		found, err := analysis.Compare(ctx, analysis.Options{}, runs[i], runs[len(a.Runs)+i])
		if err != nil {
			return d, err
		}
		r.learn(found)
		x, y := found.Runs[0], found.Runs[1]
		atCut := b.cut && i == len(b.Runs)-1 && found.FirstDivergentTick == y.LastTick
		switch {
		case found.Verdict == analysis.Diverged && !atCut:
			return Difference{Diverged: true, Run: i, LastEqual: found.LastEqualTick, First: found.FirstDivergentTick, Moment: found.WhenSplit()}, nil
		case found.Clock.Counting != data.ByLine && (x.Ticks != y.Ticks || x.FirstTick != y.FirstTick || x.LastTick != y.LastTick):
			const format = "it gave %d ticks, from %v to %v, against %d from %v to %v"
			d.Uneven = cmp.Or(d.Uneven, fmt.Sprintf(format, y.Ticks, y.FirstTick, y.LastTick, x.Ticks, x.FirstTick, x.LastTick))
		case found.Verdict == analysis.Inconclusive && !a.Hollow:
			d.Doubts = found.Noted().Doubts().Strings()
		}
	}
	return d, nil
}

// Side is an output with a name, and the program that gave it.
type Side struct {
	Name    string
	Program Program
	Output  *Output
}

// Comparison compares one run of each side's output in full, or returns nil if it cannot. A
// verdict stands without it.
func (r *Runner) Comparison(ctx context.Context, run int, sides []Side) *analysis.Comparison {
	var paths, names []string
	for _, s := range sides {
		paths, names = append(paths, s.Output.Path), append(names, s.Name)
	}
	set, err := r.open(ctx, names, paths...)
	if err != nil {
		return nil
	}
	defer set.Close()
	var streams []data.Stream
	at := run
	for _, s := range sides {
		if run < len(s.Output.Runs) && at < len(set.Runs) {
			streams = append(streams, set.Runs[at])
		}
		at += len(s.Output.Runs)
	}
	if len(streams) < 2 {
		return nil
	}
	c, _ := analysis.Compare(ctx, analysis.Options{}, streams...)
	return c
}
