package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/ulplab/ulplab/internal/launch/keeper"
	"github.com/ulplab/ulplab/internal/launch/mirror"
	"github.com/ulplab/ulplab/internal/launch/tracer"
	"github.com/ulplab/ulplab/internal/usage"
)

// Command is a program with its arguments. Its standard input is empty.
type Command struct {
	Line []string
	Env  []string // all of it, in which the last setting of a name counts
	// Folder is the copy to work in. Without one the command runs in place, and is not watched.
	Folder         *Folder
	Dir            string // by default the copy's top folder, or else the working folder
	Stdout, Stderr io.Writer
	Timeout        time.Duration // 0 is none
	OneCore        bool          // it sees only one core, where [CanLimitCores]
	Arithmetic     Arithmetic    // needs a Folder
	// EndsWithFirst is for a build or a cell, whose servers are ended and not waited for.
	EndsWithFirst bool
	// Stops are the signals that ask it to end, before it is killed. The default is an interrupt.
	Stops []syscall.Signal
	// Lingering, if set, is told of the processes that are waited for after the first has ended.
	Lingering func(names []string)
}

// CanLimitCores says whether [Command.OneCore] may be set.
const CanLimitCores = runtime.GOOS == "linux"

// ErrTimeout is how a run ends that passes its time limit.
var ErrTimeout = errors.New("timed out")

// These are how a run ends that does not start, and one that fails.
type (
	StartError = keeper.StartError
	ExitError  = keeper.ExitError
)

// Ending is how a run ended. A program that crashes or hangs is a result, not an error.
type Ending struct {
	// Err is nil after a success. Otherwise it is [ErrTimeout], [ErrFlood], a [StartError], an [ExitError], or
	// the cause with which the context ended.
	Err       error
	Lingering []string // the processes that were left after the first
	LastLines []string // from [Launcher.Capture]: of standard output, and then of standard error

	Uses    []Use
	Changed []string // the user's files that changed after the run had first met them
	Refused []Refusal
	Threads int64 // that its processes started, beside their first
	// Unseen says why Uses may lack something, or is "".
	Unseen string
	// Unconfined says that nothing kept the run from writing outside its copy.
	Unconfined bool
	// ModeUndone says that some thread left the mode of its [Arithmetic] again.
	ModeUndone bool
}

// HasRead reports whether the run was seen to read a file, or any below a folder.
func (e Ending) HasRead(path string) bool {
	path, err := RealPath(path)
	return err == nil && slices.ContainsFunc(e.Uses, func(u Use) bool { return u.How == usage.Read && mirror.IsWithin(path, u.Seen) })
}

// UnconfinedNote is for an answer that rests on an unconfined run.
const UnconfinedNote = "This system cannot confine a run. Each had its own copy of the folder, but could write elsewhere by a full path or through a link."

// Run runs a command until it and all its descendants have ended. The error is for what is no fault of the program.
func (l *Launcher) Run(ctx context.Context, c Command) (end Ending, err error) {
	s, err := l.take(c.Folder != nil)
	if err != nil {
		return end, err
	}
	defer func() {
		if errors.Is(err, keeper.ErrLost) {
			s.Close()
		} else {
			l.put(s)
		}
	}()
	if c.Arithmetic.Mode != 0 && !(s.Traced && tracer.CanSteer) {
		return end, ErrNoArithmetic
	}
	end.Unconfined = !s.Confined && !s.Traced
	if c.Folder == nil {
		if l.places.writable() != nil {
			c.Env = append(slices.Clip(c.Env), "TMPDIR="+l.Scratch())
		}
		return end, start(ctx, s, c, func(string) {}, &end)
	}
	o := newObserver(c.Folder, l.places)
	if !s.Traced {
		o.LoseSight("this system does not let a program be watched")
	}
	c.Dir = cmp.Or(c.Dir, c.Folder.Dir)
	// LeakSanitizer fails a program that is traced.
	c.Env = append(slices.Clip(c.Env), "TMPDIR="+c.Folder.temp, "LSAN_OPTIONS="+strings.TrimPrefix(Getenv(c.Env, "LSAN_OPTIONS")+":detect_leaks=0", ":"))
	look := func(path string) { o.See(tracer.Access{Path: path, Op: tracer.Look, Follows: true}) }
	if o.err == nil {
		s.run.Store(o) // from here on the tracer shares it
		err = start(ctx, s, c, look, &end)
	}
	c.Folder.mu.Lock()
	defer c.Folder.mu.Unlock()
	end.Uses, end.Changed = o.inputs()
	end.Refused, end.Unseen, end.Threads = o.refusals, o.unseen, o.threads.Load()
	return end, cmp.Or(err, o.err)
}

// start runs the command on a keeper, and sets how it ended. look is given each path at which the program is sought.
func start(ctx context.Context, s *starter, c Command, look func(path string), end *Ending) error {
	p, err := c.program(look)
	if err != nil || ctx.Err() != nil {
		end.Err = cmp.Or(context.Cause(ctx), err)
		return nil
	}
	if c.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, c.Timeout, ErrTimeout)
		defer cancel()
	}
	streams, err := connect(c.Stdout, c.Stderr)
	if err != nil {
		return err
	}
	w := keeper.Watch{Stdout: streams.stdout, Stderr: streams.stderr, Stops: c.Stops}
	if w.Stops == nil {
		w.Stops = []syscall.Signal{syscall.SIGINT}
	}
	w.Lingering = func(names []string) {
		end.Lingering = names
		if c.Lingering != nil {
			c.Lingering(names)
		}
	}
	steering := c.Arithmetic.steering(streams.stdout)
	s.steering.Store(steering)
	end.Err = s.Run(ctx, p, w)
	s.steering.Store(nil)
	if steering != nil {
		end.ModeUndone = steering.Undone()
	}
	if err := streams.finish(ctx); end.Err == nil {
		end.Err = err
	}
	if end.Err == keeper.ErrLost {
		return end.Err
	}
	return nil
}

// program finds the executable by the command's own PATH.
func (c Command) program(look func(path string)) (p keeper.Program, err error) {
	p = keeper.Program{Args: c.Line, OneCore: c.OneCore, EndsWithFirst: c.EndsWithFirst}
	p.Dir, err = filepath.Abs(c.Dir)
	if err != nil {
		return p, StartError{Reason: err.Error()}
	}
	p.Env = (&exec.Cmd{Env: append(slices.Clip(c.Env), "PWD="+p.Dir)}).Environ() // each name once
	name := c.Line[0]
	if filepath.Base(name) != name {
		p.Path = name
		return p, nil
	}
	for _, folder := range filepath.SplitList(cmp.Or(Getenv(c.Env, "PATH"), os.Getenv("PATH"))) {
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(p.Dir, folder)
		}
		look(filepath.Join(folder, name))
		if p.Path, err = exec.LookPath(filepath.Join(folder, name)); err == nil {
			return p, nil
		}
	}
	return p, StartError{Reason: fmt.Sprintf("%s is not on PATH", name)}
}

// Getenv returns a variable's value in an environment, where the last setting counts.
func Getenv(env []string, name string) (value string) {
	for _, setting := range env {
		rest, isIt := strings.CutPrefix(setting, name+"=")
		if isIt {
			value = rest
		}
	}
	return value
}
