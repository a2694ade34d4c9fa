package runs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments/internal/cmdline"
	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/launch/mirror"
	"github.com/ulplab/ulplab/internal/words"
)

// Program is something to run.
type Program struct {
	Emulator []string // to put before the path
	Path     string
	Args     []string
	Folder   *launch.Folder // to run in; nil is the runner's
	Env      []string       // beside that of this process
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

// Adding is for variables that hold lists of options. It puts those of some settings after the ones that the program has.
func (p Program) Adding(env ...string) Program {
	for _, setting := range env {
		name, options, _ := strings.Cut(setting, "=")
		p = p.With(name + "=" + strings.TrimSpace(launch.Getenv(p.Env, name)+" "+options))
	}
	return p
}

// At returns the same way of running another executable.
func (p Program) At(path string) Program {
	p.Path = path
	return p
}

// Qemu returns the path of the emulator for programs of an architecture, or "".
func Qemu(architecture string) string {
	static, _ := exec.LookPath("qemu-" + architecture + "-static")
	dynamic, _ := exec.LookPath("qemu-" + architecture)
	return cmp.Or(static, dynamic)
}

// WorkerVariables are set to the worker count.
var WorkerVariables = []string{"ULPLAB_WORKERS", "GOMAXPROCS", "OMP_NUM_THREADS", "RAYON_NUM_THREADS"}

// expand fills in the placeholders. out is "" unless the program is told where to write.
func (p Program) expand(dir string, input data.Params) (args, env []string, out string) {
	workers := strconv.Itoa(p.Workers)
	pairs := []string{"{workers}", workers, "{out}", filepath.Join(dir, "out")}
	for _, param := range input {
		pairs = append(pairs, "{"+param.Name+"}", param.Value)
	}
	placeholders := strings.NewReplacer(pairs...)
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

// launch runs a program once, with dir for its output, and then undoes what it wrote. It returns where the output is, or "".
func (r *Runner) launch(ctx context.Context, p Program, dir string) (path string, end launch.Ending, err error) {
	args, env, path := p.expand(dir, r.Input)
	c := launch.Command{Line: slices.Concat(p.Emulator, []string{p.Path}, args), Env: env, Folder: cmp.Or(p.Folder, r.Folder), Timeout: r.limit(p), OneCore: p.OneCore}
	if path != "" {
		err = cmdline.PrepareOut(path, slices.Concat(args, env))
	}
	if p.Wasm && err == nil {
		c, err = inWasmHost(c, filepath.Join(r.Scratch(), "wasm"))
	}
	if err != nil {
		return "", end, err
	}
	stdoutFile := ""
	if path == "" && r.Compared == "" {
		path = filepath.Join(dir, stdoutName)
		stdoutFile = path
	}
	if p.stopsUnlike != nil && stdoutFile != "" {
		var done func()
		ctx, c.Stdout, done = watchForChange(ctx, p.stopsUnlike)
		defer done()
	}
	end, err = r.Capture(ctx, c, stdoutFile)
	r.Refused, r.Unconfined = append(r.Refused, end.Refused...), r.Unconfined || end.Unconfined
	r.Unseen = cmp.Or(r.Unseen, end.Unseen)
	for _, changed := range end.Changed {
		if mirror.IsWithin(c.Folder.Source, changed) {
			err = cmp.Or(err, fmt.Errorf("%s changed during the check, so its runs did not all start from the same files", changed))
		}
	}
	if r.Compared == "" {
		path = cmdline.Written(path)
	} else if err == nil {
		path, err = r.Compared.Collect(c.Folder, dir)
	}
	if end.Err == launch.ErrFlood {
		path = ""
	}
	return path, end, cmp.Or(err, c.Folder.Reset())
}

// failureOf returns nil for a run that came to its end.
func (r *Runner) failureOf(end launch.Ending, p Program) *Failure {
	_, notStarted := errors.AsType[launch.StartError](end.Err)
	switch {
	case end.Err == launch.ErrFlood:
		return &Failure{Outcome: StoppedEarly, Reason: end.Err.Error(), Remedy: "print a checksum a tick, or fewer ticks"}
	case end.Err == errSeenEnough:
		return &Failure{Outcome: seenEnough}
	case notStarted:
		return &Failure{Outcome: NotStarted, Reason: "it does not start: " + end.Err.Error()}
	case end.Err == launch.ErrTimeout && len(end.Lingering) > 0:
		reason := fmt.Sprintf("it was stopped after %v, since it left %s running", r.limit(p), words.Some(end.Lingering))
		return &Failure{Outcome: TimedOut, Reason: reason, Remedy: "end what the program starts before it exits"}
	case end.Err == launch.ErrTimeout:
		return &Failure{Outcome: TimedOut, Reason: fmt.Sprintf("it was stopped after %v", r.limit(p)), Remedy: "run fewer ticks, or raise --timeout if it is only slow"}
	case end.Err != nil:
		return &Failure{Outcome: Crashed, Reason: "it ended with " + end.Err.Error()}
	}
	return nil
}
