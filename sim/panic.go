package sim

import (
	"fmt"
	"path"
	"reflect"
	"runtime"
	"strings"
)

// PanicError says that a model's code panicked, on any worker.
type PanicError struct {
	Model string
	Tick  int64 // the one being computed; 0 is Init
	// File and Line are the innermost place that is in neither the standard library nor
	// this package.
	File    string
	Line    int
	Message string
}

func (e *PanicError) Error() string {
	when := fmt.Sprintf("in the step to tick %d", e.Tick)
	if e.Tick == 0 {
		when = "at tick 0"
	}
	return fmt.Sprintf("%s:%d: %s panicked %s: %s", e.File, e.Line, e.Model, when, e.Message)
}

// catch, when deferred, turns a panic into a failure that has its place and message.
func catch(failure **PanicError) {
	switch value := recover().(type) {
	case nil:
	case *PanicError: // from another worker
		*failure = value
	default:
		at := culprit()
		*failure = &PanicError{File: at.File, Line: at.Line, Message: fmt.Sprint(value)}
	}
}

// culprit finds, on the stack of a panicking goroutine, the model's own line.
func culprit() runtime.Frame {
	ours := reflect.TypeFor[PanicError]().PkgPath()
	callers := make([]uintptr, 256)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	// The first frame is runtime.Callers, whose file shows where the standard library is.
	frame, more := frames.Next()
	library := path.Dir(path.Dir(frame.File)) + "/"
	for more {
		frame, more = frames.Next()
		isOurs := strings.HasPrefix(frame.Function, ours+".")
		isLibrary := strings.HasPrefix(frame.File, library) || strings.HasPrefix(frame.File, "runtime/")
		if !isOurs && !isLibrary {
			break
		}
	}
	return frame
}
