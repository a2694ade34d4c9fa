package simtest

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/golden"
)

const updateHint = "ULPLAB_UPDATE=1 go test"

func updating() bool {
	f := flag.Lookup("update")
	return os.Getenv("ULPLAB_UPDATE") == "1" || f != nil && f.Value.String() == "true"
}

// checkGolden compares the hash of each tick with a golden file, or writes that.
func checkGolden(path string, hashes []uint64) error {
	ctx, last := context.Background(), int64(len(hashes)-1)
	run := data.Steps(&replay{hashes: hashes}, last)
	if path == "" {
		return nil
	} else if updating() {
		return golden.Write(ctx, path, golden.Counted{Stream: run, Ticks: last + 1})
	}
	file, err := golden.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no golden file %s; %s writes it", path, updateHint)
	} else if err != nil {
		return err
	}
	if len(file.Runs) > 1 {
		return fmt.Errorf("inconclusive: %s holds %d runs, not one; %s rewrites it", path, len(file.Runs), updateHint)
	}
	c, err := analysis.Compare(ctx, analysis.Options{}, file.Stream(0, path), file.Condense(ctx, 0, run))
	switch {
	case err != nil:
		return err
	case c.Verdict == analysis.Diverged:
		const format = "the run differs from %s %s; the simulation has changed, or this machine computes otherwise. If the change is meant, %s rewrites the file"
		return &Fault{Platform, int(c.FirstDivergentTick.N), fmt.Sprintf(format, path, golden.Where(c.DifferingNames(), c.Clock, c.FirstDivergentSpan), updateHint)}
	case c.Verdict == analysis.Inconclusive:
		return fmt.Errorf("inconclusive: %s matches as far as it can be compared. %s %s rewrites it", path, strings.Join(c.Doubts(), " "), updateHint)
	}
	return nil
}

// replay steps through the hashes of a run, as its checksums.
type replay struct {
	hashes []uint64
	tick   int64
}

func (r *replay) Info() data.Info { return data.Info{Name: "The run"} }

func (r *replay) Step() error {
	r.tick++
	return nil
}

func (r *replay) Frame() *data.Frame {
	return &data.Frame{Tick: r.tick, Checksum: data.NewDigest(r.hashes[r.tick])}
}
