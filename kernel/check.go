package kernel

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync/atomic"
)

// Must returns value, or ends the cell with err as [Check] does.
func Must[T any](value T, err error) T {
	fail(err)
	return value
}

// Check ends the cell if err is not nil, printing it with the caller's line.
func Check(err error) { fail(err) }

// cellError is an error that ends the cell, with the line that met it.
type cellError struct {
	position string
	err      error
}

func (e cellError) Error() string { return e.position + ": " + e.err.Error() }

// slidersAtWork counts the calls of [Sliders] that are working out their combinations. An error then
// unwinds to there, so that its message can say which combination it was.
var slidersAtWork atomic.Int32

func fail(err error) {
	if err == nil {
		return
	}
	placed, isPlaced := errors.AsType[cellError](err)
	if !isPlaced {
		_, file, line, _ := runtime.Caller(2)
		placed = cellError{fmt.Sprint(file, ":", line), err}
	}
	if slidersAtWork.Load() > 0 {
		panic(placed)
	}
	bar.end()
	fmt.Fprintln(os.Stderr, placed)
	os.Exit(1)
}
