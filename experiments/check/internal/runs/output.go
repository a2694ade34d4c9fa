package runs

import (
	"context"
	"errors"
	"io"
	"io/fs"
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
	info, err := os.Stat(path)
	if err != nil {
		return nil, errors.New("it wrote nothing to {out}")
	}
	if info.Size() == 0 && filepath.Base(path) == stdoutName {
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
	set, err := logs.Open(ctx, r.reading, path, path)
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
		o.Runs, o.Notes = append(o.Runs, self.Runs[0]), append(o.Notes, self.Notes...)
		o.Hollow = o.Hollow || self.Verdict != analysis.Same
	}
	o.Notes = slices.DeleteFunc(o.Notes, func(note string) bool { return strings.Contains(note, path) })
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

// Forget frees the disk of a trial's output, unless an earlier run gave the same.
func (r *Runner) Forget(o *Output) {
	if !o.shared {
		maps.DeleteFunc(r.outputs, func(_ xxh3.Uint128, known *Output) bool { return known == o })
		os.RemoveAll(filepath.Dir(o.Path))
	}
}
