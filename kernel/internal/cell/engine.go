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
	scratch string // the module in which cells are compiled
	cwd     string
	env     []string // what %env has set
	args    []string // for the current cell's program
	decls   []decl
	known   map[string]string // import paths that need no import, by name
	emit    func(Output)      // for the current cell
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
	scratch, err := os.MkdirTemp("", "ulplab-cells-")
	if err != nil {
		return nil, err
	}
	e := &Engine{scratch: scratch, cwd: cwd}
	if err := e.initWorkspace(moduleDir); err != nil {
		e.Close()
		return nil, err
	}
	return e, nil
}

// Close removes the engine's files.
func (e *Engine) Close() { os.RemoveAll(e.scratch) }

// Execute runs a cell, which its messages call cell[count]. Output goes to emit
// as it comes, one call at a time. The cell's declarations are kept only if it
// succeeds. When ctx ends, so do the cell's processes.
func (e *Engine) Execute(ctx context.Context, count int, source string, emit func(Output)) *Failure {
	e.emit, e.args = emit, nil
	err := e.execute(ctx, split(fmt.Sprintf("cell[%d]", count), source))
	if err == nil {
		return nil
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return &Failure{Name: "TimeOut", Message: context.Cause(ctx).Error()}
	} else if ctx.Err() != nil {
		return &Failure{Name: "Interrupted", Message: "the cell was interrupted"}
	}
	failure, _ := errors.AsType[*Failure](err)
	return cmp.Or(failure, &Failure{Name: "Error", Message: err.Error()})
}

func (e *Engine) execute(ctx context.Context, c source) error {
	// As in GoNB, a cell's commands run before its Go code.
	for _, command := range c.commands {
		if err := e.command(ctx, command.text); err != nil {
			return fmt.Errorf("%s:%d: %w", c.name, command.line, err)
		}
	}
	own, err := parse(c)
	if err != nil || len(own) == 0 {
		return err
	}
	decls := merge(e.decls, own)
	program, err := e.build(ctx, decls)
	if err != nil {
		return err
	}
	if err := e.runProgram(ctx, program); err != nil {
		return err
	}
	e.decls = slices.DeleteFunc(decls, decl.transient)
	return nil
}

// Names lists what earlier cells have declared, in order.
func (e *Engine) Names() (names []string) {
	for _, d := range e.decls {
		names = append(names, d.liveNames()...)
	}
	return names
}

func (e *Engine) print(lines ...string) {
	e.emit(Output{Stream: "stdout", Text: strings.Join(lines, "\n") + "\n"})
}
