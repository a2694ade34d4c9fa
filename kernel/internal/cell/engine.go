// Package cell runs notebook cells in the part of GoNB's dialect that ulplab's
// notebooks need. Each cell is compiled by the Go toolchain, together with the
// declarations of earlier cells, and run as a program of its own.
package cell

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/words"
)

// Output is a piece of what a cell produced: text on a stream, or a display.
type Output struct {
	Stream, Text string // "stdout" or "stderr"
	Data         Bundle
	DisplayID    string // if set, a later display with this ID replaces this one
}

// Bundle is a display's content by MIME type, as Jupyter stores it.
type Bundle map[string]json.RawMessage

// Failure is why a cell did not succeed.
type Failure struct {
	Name, Message string
	Detail        []string // further lines
}

func (f *Failure) Error() string { return f.Message }

// Traceback returns the lines that a notebook shows.
func (f *Failure) Traceback() []string {
	return append([]string{f.Name + ": " + f.Message}, f.Detail...)
}

// Engine holds a notebook's state. It runs one cell at a time.
type Engine struct {
	launcher *launch.Launcher
	scratch  string // its folder: the module in which cells are compiled
	cwd      string
	env      []string // what %env has set
	args     []string // for the current cell's program
	decls    []decl
	known    map[string]string // import paths that need no import, by name
	types    typeCache
	emit     func(Output) // for the current cell
}

// ErrNoGo means that the Go toolchain is missing.
var ErrNoGo = errors.New("notebook cells are compiled by the Go toolchain, but there is no go command on PATH; install it from https://go.dev/dl/")

// New returns an engine whose cells run in cwd and can import the module whose
// source is in moduleDir. Close it to remove its files.
func New(moduleDir, cwd string) (*Engine, error) {
	if err := Supported(); err != nil {
		return nil, err
	}
	if _, err := exec.LookPath("go"); err != nil {
		return nil, ErrNoGo
	}
	cwd, err := filepath.Abs(cwd)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(cwd); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", cwd)
	}
	launcher, err := launch.New(launch.Options{Unconfined: true})
	if err != nil {
		return nil, err
	}
	e := &Engine{launcher: launcher, scratch: launcher.Scratch(), cwd: cwd}
	if err := e.initWorkspace(moduleDir); err != nil {
		e.Close()
		return nil, err
	}
	return e, nil
}

// Scratch returns the folder of the engine's files.
func (e *Engine) Scratch() string { return e.scratch }

// Close removes the engine's files.
func (e *Engine) Close() {
	e.types.reset()
	e.launcher.Close()
}

// Execute runs a cell, which its messages call cell[count]. Output goes to emit as it comes,
// one call at a time. Once the cell has compiled, its declarations are kept, but for those
// that would make later cells fail. When ctx ends, so do the cell's processes.
func (e *Engine) Execute(ctx context.Context, count int, source string, emit func(Output)) *Failure {
	e.emit, e.args = emit, nil
	own, program, err := e.prepare(ctx, split(fmt.Sprintf("cell[%d]", count), source))
	failure, _ := errors.AsType[*Failure](err)
	switch {
	case err != nil && ctx.Err() != nil:
		failure = stopped(ctx, "")
		failure.Detail = e.notKept("The cell had not been compiled yet", lastingNames(own))
		return failure
	case err != nil:
		failure = cmp.Or(failure, &Failure{Name: "Error", Message: err.Error()})
		redefined := slices.DeleteFunc(lastingNames(own), func(name string) bool { return !slices.Contains(e.Names(), name) })
		failure.Detail = append(failure.Detail, e.notKept("The cell was not run", redefined)...)
		return failure
	case len(own) == 0:
		return nil
	}
	stderr, err := e.runProgram(ctx, program, merge(e.decls, own))
	if err != nil {
		var dropped []string
		failure = whyItFailed(ctx, err, stderr)
		own, dropped = e.survivors(own, stderr)
		failure.Detail = append(failure.Detail, e.notKept("The cell failed before main", dropped)...)
	}
	e.decls = slices.DeleteFunc(merge(e.decls, own), decl.transient)
	return failure
}

// notKept tells what later cells have in place of some names that a cell has failed to declare.
func (e *Engine) notKept(reason string, names []string) (lines []string) {
	var lacking, earlier, results []string
	for _, name := range names {
		if slices.Contains(e.Names(), name) {
			earlier = append(earlier, name)
		} else {
			lacking = append(lacking, name)
		}
	}
	if len(lacking) > 0 {
		results = append(results, "do not get its "+words.List(lacking))
	}
	if len(earlier) > 0 {
		results = append(results, "still have the earlier "+words.List(earlier))
	}
	if len(results) == 0 {
		return nil
	}
	return []string{reason + ", so later cells " + strings.Join(results, ", and ") + "."}
}

// prepare runs a cell's commands, which as in GoNB come first, and compiles its Go code. It returns the
// cell's declarations even if that fails.
func (e *Engine) prepare(ctx context.Context, c source) (own []decl, program string, err error) {
	own, syntaxErr := parse(c)
	for _, command := range c.commands {
		err = e.command(ctx, command.text)
		if err != nil {
			return own, "", fmt.Errorf("%s:%d: %w", c.name, command.line, err)
		}
	}
	if syntaxErr != nil || len(own) == 0 {
		return nil, "", syntaxErr
	}
	program, err = e.build(ctx, own)
	return own, program, err
}

// Names lists what earlier cells have declared, in order.
func (e *Engine) Names() []string { return lastingNames(e.decls) }

// lastingNames lists those that later cells can have.
func lastingNames(decls []decl) (names []string) {
	for _, d := range decls {
		if !d.transient() {
			names = append(names, d.liveNames()...)
		}
	}
	return names
}

func (e *Engine) print(lines ...string) {
	e.emit(Output{Stream: "stdout", Text: strings.Join(lines, "\n") + "\n"})
}
