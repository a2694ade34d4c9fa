// Package runs runs a user's program, reads what it prints and compares the outputs. It
// knows nothing of how the program was built.
package runs

import (
	"cmp"
	"context"
	"os"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs"
	"github.com/ulplab/ulplab/experiments/internal/cmdline"
	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/launch/mirror"
	"github.com/ulplab/ulplab/internal/usage"
)

// Runner runs one program at a time, since two may want the same file or port. It keeps their
// outputs in a temporary folder until Close.
type Runner struct {
	// LeftOut names what its comparisons left out, and SuggestedIgnore what would settle the inconclusive ones.
	LeftOut, SuggestedIgnore []string

	// Refused lists the writes that its runs were not allowed. Unconfined says that some run could write anywhere.
	Refused    []launch.Refusal
	Unconfined bool
	Unseen     string // why some run was not watched, or ""
	// Launcher is for builds too. Its scratch folder holds the outputs.
	*launch.Launcher
	// Folder is the copy of the current folder, in which a program runs unless it has its own.
	Folder *launch.Folder
	// Compared, if set, is what a run writes there in place of standard output.
	Compared cmdline.Compared
	// Input has the values of the placeholders, beside {workers} and {out}. It is one of Inputs, which are all that are to be checked.
	Input  data.Params
	Inputs []data.Params

	timeout time.Duration
	reading logs.Options
	outputs map[xxh3.Uint128]*Output
	// bytesMislead is set once outputs with other bytes have agreed, as they do if they have timestamps.
	bytesMislead bool
}

// NewRunner returns a runner that stops each run after timeout.
func NewRunner(timeout time.Duration, reading logs.Options, o launch.Options) (*Runner, error) {
	l, err := launch.New(o)
	if err != nil {
		return nil, err
	}
	r := &Runner{Launcher: l, timeout: timeout, reading: reading, outputs: map[xxh3.Uint128]*Output{}}
	r.Folder, err = l.NewFolder(mirror.Options{Source: "."})
	if err != nil {
		l.Close()
	}
	return r, err
}

// Attempt runs a program once, and reads what it gave. Without an error there is an output, a
// failure or both.
func (r *Runner) Attempt(ctx context.Context, p Program) (out *Output, failed *Failure, err error) {
	out, failed, _, err = r.Observe(ctx, p)
	return out, failed, err
}

// Observe is [Runner.Attempt], and also returns what the run was seen to do.
func (r *Runner) Observe(ctx context.Context, p Program) (out *Output, failed *Failure, end launch.Ending, err error) {
	dir, err := os.MkdirTemp(r.Scratch(), "run")
	if err != nil {
		return nil, nil, end, err
	}
	path, end, err := r.launch(ctx, p, dir)
	if err != nil {
		return nil, nil, end, err
	}
	failed = r.failureOf(end, p)
	out, unread := r.read(ctx, path, failed != nil)
	if out == nil || out.Path != path {
		os.RemoveAll(dir)
	}
	if unread != nil && failed == nil {
		reason := unread.Error()
		if path != "" {
			reason = strings.NewReplacer(path+": ", "", path, "its output").Replace(reason)
		}
		failed = &Failure{
			Outcome: NoOutput,
			Reason:  reason,
			Remedy:  `print a line such as "tick 5 checksum 1A2B3C4D" for each tick, to standard output or to the file {out}, or name the program's own file with --compare`,
		}
	}
	if failed != nil {
		failed.LastOutput = end.LastLines
	}
	return out, failed, end, ctx.Err()
}

// Watch runs a program once on each input, only to learn which files it uses on any. It returns their Uses and Unseen.
func (r *Runner) Watch(ctx context.Context, p Program) (all launch.Ending, err error) {
	defer func(current data.Params) { r.Input = current }(r.Input)
	type use struct {
		path     string
		how      usage.How
		executed bool
	}
	known := map[use]bool{}
	for _, r.Input = range r.Inputs {
		dir, err := os.MkdirTemp(r.Scratch(), "run")
		if err != nil {
			return all, err
		}
		_, end, err := r.launch(ctx, p, dir)
		os.RemoveAll(dir)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return all, err
		}
		all.Unseen = cmp.Or(all.Unseen, end.Unseen)
		for _, u := range end.Uses {
			if key := (use{u.Seen, u.How, u.Executed}); !known[key] {
				known[key], all.Uses = true, append(all.Uses, u)
			}
		}
	}
	return all, nil
}
