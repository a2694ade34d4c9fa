package runs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data/logs"
)

// Output is what a run gave to compare. Runs that gave the same bytes share one.
type Output struct {
	Path   string
	Runs   []analysis.Run // a program may print several, each from its first tick
	Notes  []string       // of the reader
	Hollow bool           // agreement with it would show nothing; the notes say why

	cut     bool // the program failed, so its last tick may be partial
	shared  bool // by several runs
	against map[*Output]Difference
}

// Ticks counts the ticks of all its runs.
func (o *Output) Ticks() (n int64) {
	for _, r := range o.Runs {
		n += r.Ticks
	}
	return n
}

func (r *Runner) read(ctx context.Context, path string, cut bool) (*Output, error) {
	if path == "" {
		return nil, fmt.Errorf("it wrote nothing to %s", cmp.Or(r.Compared, "{out}"))
	}
	info, err := os.Stat(path)
	if err == nil && info.Size() == 0 && filepath.Base(path) == stdoutName {
		return nil, errors.New("it printed nothing to standard output")
	}
	err = filepath.WalkDir(path, refuseSpecialFile)
	if err != nil {
		return nil, err
	}
	sum, hashed := hashFile(path)
	isWholeFile := hashed && !cut
	known := r.outputs[sum]
	if known != nil && isWholeFile {
		known.shared = true
		return known, nil
	}
	o := &Output{Path: path, cut: cut, against: map[*Output]Difference{}}
	set, err := r.open(ctx, []string{"The output", "The output"}, path, path)
	if err != nil {
		return nil, err
	}
	defer set.Close()
	n := len(set.Runs) / 2
	for i := range n {
		self, err := analysis.Compare(ctx, analysis.Options{}, set.Runs[i], set.Runs[n+i])
		if err != nil {
			return nil, err
		}
		o.Runs, o.Notes = append(o.Runs, self.Runs[0]), append(o.Notes, self.Noted().Without(analysis.LeftOut).Strings()...)
		r.learn(self)
		o.Hollow = o.Hollow || self.Verdict != analysis.Same
	}
	if isWholeFile {
		r.outputs[sum] = o
	}
	return o, nil
}

// refuseSpecialFile stops at a pipe or a device: once the program has ended, reading one may never end.
func refuseSpecialFile(path string, _ fs.DirEntry, _ error) error {
	info, err := os.Stat(path) // through a link
	if err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return errors.New("it left a pipe or a device at {out}, and not a file")
	}
	return nil // the reader reports the rest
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

// open reads outputs under names that mean more to the user than those of scratch files.
func (r *Runner) open(ctx context.Context, names []string, paths ...string) (*logs.Set, error) {
	reading := r.reading
	reading.Names = names
	return logs.Open(ctx, reading, paths...)
}

// learn keeps what a comparison left out, and what it suggests to leave out too.
func (r *Runner) learn(c *analysis.Comparison) {
	add := func(list *[]string, more []string) {
		for _, name := range more {
			if !slices.Contains(*list, name) {
				*list = append(*list, name)
			}
		}
	}
	add(&r.LeftOut, c.LeftOut)
	if c.Verdict == analysis.Inconclusive {
		add(&r.SuggestedIgnore, c.SuggestedIgnore)
	}
}

// Forget frees the disk of a trial's output, unless an earlier run gave the same.
func (r *Runner) Forget(o *Output) {
	if !o.shared {
		maps.DeleteFunc(r.outputs, func(_ xxh3.Uint128, known *Output) bool { return known == o })
		os.RemoveAll(filepath.Dir(o.Path))
	}
}
