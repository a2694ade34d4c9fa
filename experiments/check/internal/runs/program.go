package runs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ulplab/ulplab/internal/cmdline"
	"github.com/ulplab/ulplab/internal/process"
)

// Program is something to run.
type Program struct {
	Emulator []string // to put before the path
	Path     string
	Args     []string
	Dir      string   // to run in; "" is the current folder
	Env      []string // beside that of this process
	Workers  int
	Wasm     bool
	OneCore  bool
	Timeout  time.Duration // 0 is the runner's, which it cannot raise

	stopsUnlike *Output // the run ends soon after it differs from this, unless it is nil
}

// With returns the program with further settings in its environment.
func (p Program) With(env ...string) Program {
	p.Env = slices.Concat(p.Env, env)
	return p
}

// At returns the same way of running another executable.
func (p Program) At(path string) Program {
	p.Path = path
	return p
}

// WorkerVariables are set to the worker count.
var WorkerVariables = []string{"ULPLAB_WORKERS", "GOMAXPROCS", "OMP_NUM_THREADS", "RAYON_NUM_THREADS"}

// expand fills in the placeholders. out is "" unless the program is told where to write.
func (p Program) expand(dir string) (args, env []string, out string) {
	workers := strconv.Itoa(p.Workers)
	placeholders := strings.NewReplacer("{workers}", workers, "{out}", filepath.Join(dir, "out"))
	fill := func(list []string) (filled []string) {
		for _, text := range list {
			name := cmdline.OutFile(text)
			if name != "" {
				out = filepath.Join(dir, name)
			}
			filled = append(filled, placeholders.Replace(text))
		}
		return filled
	}
	env = os.Environ()
	for _, name := range WorkerVariables {
		env = append(env, name+"="+workers)
	}
	args, env = fill(p.Args), append(env, fill(p.Env)...)
	return args, env, out
}

// Outcome is a way for a run not to count.
type Outcome string

// The outcomes, as a check's result spells them.
const (
	NotStarted   Outcome = ""
	Crashed      Outcome = "crashed"
	TimedOut     Outcome = "timed-out"
	StoppedEarly Outcome = "stopped-early"
	NoOutput     Outcome = "nothing-to-compare"
	seenEnough   Outcome = "seen-enough" // only within a trial
)

// stdoutName is the file that keeps a run's standard output.
const stdoutName = "stdout"

// Failure is why a run does not count.
type Failure struct {
	Outcome        Outcome
	Reason, Remedy string
	LastOutput     []string
}

func (r *Runner) limit(p Program) time.Duration {
	if p.Timeout == 0 {
		return r.timeout
	}
	return min(p.Timeout, r.timeout)
}

// launch runs a program once, with dir for its output. It returns where the output is, and the
// end of all that the program printed.
func (r *Runner) launch(ctx context.Context, p Program, dir string) (path string, printed []string, failed *Failure, err error) {
	args, env, path := p.With(r.dir.Mark()).expand(dir)
	stdoutFile := ""
	if path == "" {
		path = filepath.Join(dir, stdoutName)
		stdoutFile = path
	}
	end, err := process.Capture(ctx, stdoutFile, func(ctx context.Context, stdout, stderr io.Writer) error {
		if p.stopsUnlike != nil && stdoutFile != "" {
			running, watcher, done := watchForChange(ctx, p.stopsUnlike)
			defer done()
			ctx, stdout = running, io.MultiWriter(stdout, watcher)
		}
		if p.Wasm {
			return r.runWasm(ctx, p, args, env, stdout, stderr)
		}
		command := process.Command{Line: slices.Concat(p.Emulator, []string{p.Path}, args), Env: env, Dir: p.Dir, Timeout: r.limit(p)}
		if p.OneCore {
			return onOneCore(func() error { return command.Run(ctx, stdout, stderr) })
		}
		return command.Run(ctx, stdout, stderr)
	})
	if err != nil {
		return "", nil, nil, err
	}
	_, notStarted := errors.AsType[process.StartError](end.Err)
	switch {
	case end.Err == process.ErrFlood:
		path = ""
		failed = &Failure{Outcome: StoppedEarly, Reason: end.Err.Error(), Remedy: "print a checksum a tick, or fewer ticks"}
	case end.Err == errSeenEnough:
		failed = &Failure{Outcome: seenEnough}
	case notStarted:
		failed = &Failure{Outcome: NotStarted, Reason: "it does not start: " + end.Err.Error()}
	case end.Err == process.ErrTimeout:
		failed = &Failure{Outcome: TimedOut, Reason: fmt.Sprintf("it was stopped after %v", r.limit(p))}
		failed.Remedy = "run fewer ticks, or raise --timeout if it is only slow"
	case end.Err != nil:
		failed = &Failure{Outcome: Crashed, Reason: "it ended with " + end.Err.Error()}
	}
	return path, end.LastLines, failed, nil
}
