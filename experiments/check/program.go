package check

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/internal/procgroup"
)

// program is something to run.
type program struct {
	emulator []string
	path     string
	args     []string
	env      []string
	workers  int
	wasm     bool
	oneCore  bool
}

// workerVariables are set to the worker count.
var workerVariables = []string{"ULPLAB_WORKERS", "GOMAXPROCS", "OMP_NUM_THREADS", "RAYON_NUM_THREADS"}

// outPattern takes in an extension, by which some programs choose a format.
var outPattern = regexp.MustCompile(`\{out\}((?:\.\w+)*)`)

// expand fills in the placeholders. out is "" unless the program is told where to write.
func (p program) expand(dir string) (args, env []string, out string) {
	workers := strconv.Itoa(p.workers)
	fill := func(list []string) (filled []string) {
		for _, text := range list {
			if m := outPattern.FindStringSubmatch(text); m != nil {
				out = filepath.Join(dir, "out"+m[1])
			}
			filled = append(filled, strings.NewReplacer("{workers}", workers, "{out}", filepath.Join(dir, "out")).Replace(text))
		}
		return filled
	}
	env = os.Environ()
	for _, name := range workerVariables {
		env = append(env, name+"="+workers)
	}
	args, env = fill(p.args), append(env, fill(p.env)...)
	return args, env, out
}

// failure is why a run does not count.
type failure struct {
	outcome        Outcome // "" if it never started
	reason, remedy string
	lastOutput     []string
}

var (
	errTimeout = errors.New("timed out")
	errFlood   = fmt.Errorf("it printed more than the limit of %d GiB", maxOutputBytes>>30)
)

// startError is the error of a program that did not start.
type startError struct{ error }

// launch runs a program once, in a folder of its own for its output. It returns
// where that is, and the end of all that it printed.
func (c *checker) launch(ctx context.Context, p program, dir string) (path string, printed []string, failed *failure, err error) {
	args, env, path := p.expand(dir)
	var outTail, errTail tail
	stdout := io.Writer(&outTail)
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	kept := &capped{left: maxOutputBytes, stop: stop}
	if path == "" {
		path = filepath.Join(dir, "stdout")
		kept.file, err = os.Create(path)
		if err != nil {
			return "", nil, nil, err
		}
		defer kept.file.Close()
		stdout = io.MultiWriter(&outTail, kept)
	}
	if p.wasm {
		err = c.runWasm(running, p.path, args, env, stdout, &errTail)
	} else {
		err = c.runProcess(running, p, args, env, stdout, &errTail)
	}
	printed = append(lastLines(outTail.text), lastLines(errTail.text)...)
	if ctx.Err() != nil || kept.err != nil {
		return "", nil, nil, errors.Join(ctx.Err(), kept.err)
	}
	switch _, notStarted := errors.AsType[startError](err); {
	case context.Cause(running) == errFlood:
		return "", printed, &failure{outcome: StoppedEarly, reason: errFlood.Error(), remedy: "print a checksum a tick, or fewer ticks"}, nil
	case notStarted:
		failed = &failure{reason: "it does not start: " + err.Error()}
	case err == errTimeout:
		failed = &failure{outcome: TimedOut, reason: fmt.Sprintf("it was stopped after %v", c.Timeout), remedy: "run fewer ticks, or raise --timeout if it is only slow"}
	case err != nil:
		failed = &failure{outcome: Crashed, reason: "it ended with " + err.Error()}
	}
	return path, printed, failed, nil
}

func (c *checker) runProcess(ctx context.Context, p program, args, env []string, stdout, stderr io.Writer) error {
	ctx, cancel := context.WithTimeoutCause(ctx, c.Timeout, errTimeout)
	defer cancel()
	line := slices.Concat(p.emulator, []string{p.path}, args)
	cmd, mark := exec.Command(line[0], line[1:]...), "ULPLAB_CHECK="+c.scratch
	cmd.Env, cmd.Stdout, cmd.Stderr = append(env, mark), stdout, stderr
	defer killMarked(mark)
	run := func() error { return procgroup.Run(ctx, cmd) }
	var err error
	if p.oneCore {
		err = onOneCore(run)
	} else {
		err = run()
	}
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay): // a child outlived it
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case cmd.Process == nil:
		return startError{err}
	}
	return err
}

// capped writes to a file, and stops the run if that gets too large or fails.
type capped struct {
	file *os.File
	left int64
	stop context.CancelCauseFunc
	err  error
}

func (w *capped) Write(p []byte) (int, error) {
	w.left -= int64(len(p))
	if w.left < 0 {
		w.stop(errFlood)
	} else if _, err := w.file.Write(p); err != nil {
		w.err = err
		w.stop(err)
	}
	return len(p), nil
}

// tail keeps the end of what is written to it.
type tail struct{ text []byte }

func (t *tail) Write(p []byte) (int, error) {
	const keep = 8 << 10
	t.text = append(t.text, p[max(len(p)-keep, 0):]...)
	if len(t.text) > 2*keep {
		t.text = t.text[:copy(t.text, t.text[len(t.text)-keep:])]
	}
	return len(p), nil
}

// lastLines returns the last few lines that have text. Of a Go program's crash it
// returns the start, since the stacks after it say less.
func lastLines(text []byte) (lines []string) {
	const most, longest = 8, 200
	crash := -1
	for line := range bytes.Lines(text) {
		line = bytes.TrimSpace(line)
		if len(line) == 0 {
			continue
		}
		if crash < 0 && (bytes.HasPrefix(line, []byte("panic: ")) || bytes.HasPrefix(line, []byte("fatal error: "))) {
			crash = len(lines)
		}
		lines = append(lines, strings.ToValidUTF8(string(line[:min(len(line), longest)]), "?"))
	}
	if crash >= 0 {
		lines = lines[:min(len(lines), crash+most)]
	}
	return lines[max(len(lines)-most, 0):]
}
