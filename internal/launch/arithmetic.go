package launch

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/ulplab/ulplab/internal/launch/tracer"
)

// Arithmetic has a run compute in another mode: all its threads and children, on this machine. The zero value changes nothing.
type Arithmetic struct {
	Mode tracer.Mode
	// AfterBytes, if not 0, holds the mode back until the run has written so much to its output. That is
	// all files whose paths start with Output, or without one, standard output.
	AfterBytes int64
	Output     string
}

// ErrNoArithmetic is the error of a run whose [Arithmetic] cannot be set.
var ErrNoArithmetic = errors.New("a program's arithmetic can be set only on x86-64 Linux, where ptrace is allowed")

// steering returns nil if nothing is to change. stdout is the file that the run gets as standard output.
func (a Arithmetic) steering(stdout *os.File) *tracer.Steering {
	if a.Mode == 0 {
		return nil
	}
	s := &tracer.Steering{Mode: a.Mode}
	if a.AfterBytes == 0 {
		return s
	}
	if a.Output == "" {
		a.Output, _ = os.Readlink(fmt.Sprint("/proc/self/fd/", stdout.Fd())) // it is open
	}
	s.Begins = func(file string, bytes int64) bool {
		if strings.HasPrefix(file, a.Output) {
			a.AfterBytes -= bytes
		}
		return a.AfterBytes <= 0
	}
	return s
}
