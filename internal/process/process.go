// Package process runs a user's program once: within a time limit, with its output
// kept, and so that nothing which it started is left behind.
package process

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/ulplab/ulplab/internal/procgroup"
)

// ErrTimeout is the error of a run that passed its time limit.
var ErrTimeout = errors.New("timed out")

// StartError is the error of a program that did not start.
type StartError struct{ Err error }

func (e StartError) Error() string { return e.Err.Error() }

// Command is a program with its arguments. Its standard input is empty.
type Command struct {
	Line    []string
	Env     []string      // all of it
	Dir     string        // "" is the working folder
	Timeout time.Duration // 0 is none
}

// Run runs the command to its end. The error is [ErrTimeout], a [StartError], the cause
// with which ctx ended, or an [*exec.ExitError].
func (c Command) Run(ctx context.Context, stdout, stderr io.Writer) error {
	if c.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, c.Timeout, ErrTimeout)
		defer cancel()
	}
	mark := "ULPLAB_RUN_" + rand.Text() + "=1" // a name of its own survives a run within a run
	defer KillMarked(mark)
	cmd := exec.Command(c.Line[0], c.Line[1:]...)
	cmd.Env, cmd.Dir = append(slices.Clip(c.Env), mark), c.Dir
	cmd.Stdout, cmd.Stderr = stdout, stderr
	err := procgroup.Run(ctx, cmd)
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay): // a child outlived it
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case cmd.Process == nil:
		return StartError{err}
	}
	return err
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
