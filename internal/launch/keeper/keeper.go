// Package keeper starts programs from a helper process, which outlasts all that they start.
//
// The keeper is this same executable, which takes over before main. It adopts the orphans of a program,
// so it knows when the last descendant has ended. It ends them all when its connection closes, as
// it does if the process that owns it is killed. A keeper runs one program at a time, and is used
// again, since starting it takes longer than a small program runs.
package keeper

import (
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"
)

// Grace is how long an interrupted process has to end by itself.
const Grace = time.Second

// Setup says what holds for all the programs of a keeper.
type Setup struct {
	// Writable lists the files and folders in which they may write. If it is empty, they may write anywhere.
	Writable []string
	// Trace, if set, is given the thread that starts the programs. If it returns true, their calls that
	// name a file stop for that thread's tracer.
	Trace func(thread int) bool
}

// Program is what to run. Its standard input is empty.
type Program struct {
	Path      string
	Args, Env []string
	Dir       string
	OneCore   bool // it sees only one core, on Linux
	// EndsWithFirst ends what the first process leaves running. Otherwise that is waited for, unless the first fails.
	EndsWithFirst bool
}

// Watch is how the caller follows a run.
type Watch struct {
	Stdout, Stderr *os.File
	// Stops are the signals that are sent once the context is done, each with its [Grace], before SIGKILL.
	Stops []syscall.Signal
	// Lingering gets the names of the processes that are left a while after the first has ended.
	Lingering func(names []string)
}

// ErrLost is the error of a keeper that something else has ended.
var ErrLost = errors.New("the helper process that runs programs was ended")

// StartError is the error of a program that did not start.
type StartError struct{ Reason string }

func (e StartError) Error() string { return e.Reason }

// ExitError is the error of a program that failed.
type ExitError struct {
	Code   int    // -1 after a signal
	Signal string // its name, or ""
}

func (e ExitError) Error() string {
	if e.Signal != "" {
		return "signal: " + e.Signal
	}
	return fmt.Sprint("exit status ", e.Code)
}

// Self returns the path by which this executable is started again, as by a helper that takes over before main.
func Self() (string, error) {
	const running = "/proc/self/exe" // it holds even if the file is replaced
	if _, err := os.Stat(running); err == nil {
		return running, nil
	}
	return os.Executable()
}
