package check

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs"
)

// output is what a run gave to compare. Runs that gave the same bytes share one.
type output struct {
	path   string
	runs   []analysis.Run // a program may print several, each from its first tick
	cut    bool           // the program failed, so its last tick may be partial
	shared bool           // by several runs
	notes  []string       // of the reader
	hollow bool           // agreement with it would show nothing; the notes say why
	// against remembers comparisons with other outputs.
	against map[*output]difference
}

func (o *output) ticks() (n int64) {
	for _, r := range o.runs {
		n += r.Ticks
	}
	return n
}

// difference is how one output stands against another.
type difference struct {
	diverged         bool
	run              int // within the outputs
	lastEqual, first analysis.Tick
	exact            bool
	// Where nothing differs:
	uneven string   // how the second has other ticks than the first, or ""
	doubts []string // why the comparison was inconclusive
}

// changed reports whether the outputs are unlike in any way.
func (d difference) changed() bool { return d.diverged || d.uneven != "" }

func (d difference) sameStart(e difference) bool {
	return d.diverged && e.diverged && d.run == e.run && d.first == e.first
}

// when returns "from tick 5", for the end of a sentence.
func (d difference) when() string {
	text := fmt.Sprint("from tick ", d.first)
	if !d.diverged {
		return "in how it ends"
	} else if !d.exact {
		text = fmt.Sprint("by tick ", d.first)
	}
	if d.run > 0 {
		text += fmt.Sprintf(" of the output's run %d", d.run+1)
	}
	return text
}

// attempt runs a program once, and reads what it gave. Without an error there is
// an output, a failure or both.
func (c *checker) attempt(ctx context.Context, p program) (out *output, failed *failure, err error) {
	dir, err := os.MkdirTemp(c.scratch, "run")
	if err != nil {
		return nil, nil, err
	}
	path, printed, failed, err := c.launch(ctx, p, dir)
	if err != nil {
		return nil, nil, err
	}
	out, unread := c.read(ctx, path, failed != nil)
	if out == nil || out.path != path {
		os.RemoveAll(dir)
	}
	if unread != nil && failed == nil {
		failed = &failure{
			outcome: NoOutput, reason: strings.NewReplacer(path+": ", "", path, "its output").Replace(unread.Error()),
			remedy: "print a line such as \"tick 5 checksum 1A2B3C4D\" for each tick, to standard output or to the file {out}",
		}
	}
	if failed != nil {
		failed.lastOutput = printed
	}
	return out, failed, ctx.Err()
}

func (c *checker) read(ctx context.Context, path string, cut bool) (*output, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("it wrote nothing to {out}")
	} else if info.Size() == 0 && filepath.Base(path) == "stdout" {
		return nil, fmt.Errorf("it printed nothing to standard output")
	}
	sum, hashed := hashFile(path)
	if known := c.outputs[sum]; known != nil && hashed && !cut {
		known.shared = true
		return known, nil
	}
	o := &output{path: path, cut: cut, against: map[*output]difference{}}
	set, err := logs.Open(ctx, c.Reading, path, path)
	if err != nil {
		return nil, err
	}
	defer set.Close()
	n := len(set.Runs) / 2
	for i := range n {
		self, err := analysis.Compare(ctx, analysis.Options{}, named{set.Runs[i], "The output"}, named{set.Runs[n+i], "The output"})
		if err != nil {
			return nil, err
		}
		o.runs, o.hollow, o.notes = append(o.runs, self.Runs[0]), o.hollow || self.Verdict != analysis.Same, append(o.notes, self.Notes...)
	}
	o.notes = slices.DeleteFunc(o.notes, func(note string) bool { return strings.Contains(note, path) })
	if hashed && !cut {
		c.outputs[sum] = o
	}
	return o, nil
}

// hashFile returns false for a folder.
func hashFile(path string) (sum xxh3.Uint128, ok bool) {
	f, err := os.Open(path)
	if err != nil {
		return sum, false
	}
	defer f.Close()
	h := xxh3.New()
	_, err = io.Copy(h, f)
	return h.Sum128(), err == nil
}

// named is a run under a name that means more to the user than a scratch file's.
type named struct {
	data.Stream
	name string
}

func (n named) Info() data.Info {
	info := n.Stream.Info()
	info.Name = n.name
	if info.Log != nil {
		info.Log = new(*info.Log)
		info.Log.File = "output"
	}
	return info
}

// compare takes the outputs' runs pair by pair, up to the first that differs.
func (c *checker) compare(ctx context.Context, a, b *output) (d difference, err error) {
	if d, known := a.against[b]; known || a == b {
		return d, nil
	}
	d, err = compareRuns(ctx, c.Reading, a, b)
	if err != nil { // each can be read, but not along with the other
		d = difference{doubts: []string{strings.NewReplacer(a.path, "one output", b.path, "the other output").Replace(err.Error())}}
	}
	a.against[b] = d
	return d, ctx.Err()
}

func compareRuns(ctx context.Context, reading logs.Options, a, b *output) (d difference, err error) {
	set, err := logs.Open(ctx, reading, a.path, b.path)
	if err != nil {
		return d, err
	}
	defer set.Close()
	runs := set.Runs
	if len(runs) != len(a.runs)+len(b.runs) {
		return d, fmt.Errorf("%s and %s cannot be split into runs in the same way", a.path, b.path)
	}
	if len(a.runs) != len(b.runs) {
		d.uneven = fmt.Sprintf("the number of its runs is %d, not %d", len(b.runs), len(a.runs))
	}
	for i := range min(len(a.runs), len(b.runs)) {
		found, err := analysis.Compare(ctx, analysis.Options{}, named{runs[i], "the reference"}, named{runs[len(a.runs)+i], "this leg"})
		if err != nil {
			return d, err
		}
		x, y := found.Runs[0], found.Runs[1]
		atCut := b.cut && i == len(b.runs)-1 && found.FirstDivergentTick == y.LastTick
		switch {
		case found.Verdict == analysis.Diverged && !atCut:
			return difference{diverged: true, run: i, lastEqual: found.LastEqualTick, first: found.FirstDivergentTick, exact: *found.Exact}, nil
		case found.TicksCompared != x.Ticks || found.TicksCompared != y.Ticks:
			d.uneven = cmp.Or(d.uneven, fmt.Sprintf("it gave %d ticks, from %v to %v, against %d from %v to %v", y.Ticks, y.FirstTick, y.LastTick, x.Ticks, x.FirstTick, x.LastTick))
		case found.Verdict == analysis.Inconclusive && !a.hollow:
			d.doubts = found.Notes
		}
	}
	return d, nil
}

// forget frees the disk of a trial's output, unless an earlier run gave the same.
func (c *checker) forget(o *output) {
	if !o.shared {
		maps.DeleteFunc(c.outputs, func(_ xxh3.Uint128, known *output) bool { return known == o })
		os.RemoveAll(filepath.Dir(o.path))
	}
}
