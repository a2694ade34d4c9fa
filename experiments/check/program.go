package check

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

	"github.com/ulplab/ulplab/internal/cmdline"
	"github.com/ulplab/ulplab/internal/process"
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

// expand fills in the placeholders. out is "" unless the program is told where to write.
func (p program) expand(dir string) (args, env []string, out string) {
	workers := strconv.Itoa(p.workers)
	fill := func(list []string) (filled []string) {
		for _, text := range list {
			name := cmdline.OutFile(text)
			if name != "" {
				out = filepath.Join(dir, name)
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

// launch runs a program once, in a folder of its own for its output. It returns
// where that is, and the end of all that it printed.
func (c *checker) launch(ctx context.Context, p program, dir string) (path string, printed []string, failed *failure, err error) {
	args, env, path := p.expand(dir)
	stdoutFile := ""
	if path == "" {
		path = filepath.Join(dir, "stdout")
		stdoutFile = path
	}
	end, err := process.Capture(ctx, stdoutFile, func(ctx context.Context, stdout, stderr io.Writer) error {
		if p.wasm {
			return c.runWasm(ctx, p.path, args, env, stdout, stderr)
		}
		command := process.Command{Line: slices.Concat(p.emulator, []string{p.path}, args), Env: env, Timeout: c.Timeout}
		if p.oneCore {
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
		return "", end.LastLines, &failure{outcome: StoppedEarly, reason: end.Err.Error(), remedy: "print a checksum a tick, or fewer ticks"}, nil
	case notStarted:
		failed = &failure{reason: "it does not start: " + end.Err.Error()}
	case end.Err == process.ErrTimeout:
		failed = &failure{outcome: TimedOut, reason: fmt.Sprintf("it was stopped after %v", c.Timeout), remedy: "run fewer ticks, or raise --timeout if it is only slow"}
	case end.Err != nil:
		failed = &failure{outcome: Crashed, reason: "it ended with " + end.Err.Error()}
	}
	return path, end.LastLines, failed, nil
}
