// Package runs runs a user's program, reads what it prints and compares the outputs. It
// knows nothing of how the program was built.
package runs

import (
	"context"
	"os"
	"strings"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/data/logs"
	"github.com/ulplab/ulplab/internal/scratch"
)

// Runner runs one program at a time, since two may want the same file or port. It keeps their
// outputs in a temporary folder until Close.
type Runner struct {
	// LeftOut names what its comparisons left out, and SuggestedIgnore what would settle the inconclusive ones.
	LeftOut, SuggestedIgnore []string

	dir       *scratch.Dir
	timeout   time.Duration
	reading   logs.Options
	outputs   map[xxh3.Uint128]*Output
	wasmCache wazero.CompilationCache
	// bytesMislead is set once outputs with other bytes have agreed, as they do if they have timestamps.
	bytesMislead bool
}

// NewRunner returns a runner that stops each run after timeout.
func NewRunner(timeout time.Duration, reading logs.Options) (*Runner, error) {
	dir, err := scratch.New()
	if err != nil {
		return nil, err
	}
	r := &Runner{dir: dir, timeout: timeout, reading: reading, outputs: map[xxh3.Uint128]*Output{}}
	r.wasmCache = wazero.NewCompilationCache()
	return r, nil
}

// Scratch returns the temporary folder, which builds may use too.
func (r *Runner) Scratch() string { return r.dir.Path }

// Close removes the temporary folder.
func (r *Runner) Close() {
	r.wasmCache.Close(context.Background())
	r.dir.Remove()
}

// Attempt runs a program once, and reads what it gave. Without an error there is an output, a
// failure or both.
func (r *Runner) Attempt(ctx context.Context, p Program) (out *Output, failed *Failure, err error) {
	dir, err := os.MkdirTemp(r.dir.Path, "run")
	if err != nil {
		return nil, nil, err
	}
	path, printed, failed, err := r.launch(ctx, p, dir)
	if err != nil {
		return nil, nil, err
	}
	out, unread := r.read(ctx, path, failed != nil)
	if out == nil || out.Path != path {
		os.RemoveAll(dir)
	}
	if unread != nil && failed == nil {
		failed = &Failure{
			Outcome: NoOutput,
			Reason:  strings.NewReplacer(path+": ", "", path, "its output").Replace(unread.Error()),
			Remedy:  `print a line such as "tick 5 checksum 1A2B3C4D" for each tick, to standard output or to the file {out}`,
		}
	}
	if failed != nil {
		failed.LastOutput = printed
	}
	return out, failed, ctx.Err()
}
