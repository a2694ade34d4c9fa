//go:build unix

// Package testuser lets a test use a built ulplab from outside the checkout, as a user would.
package testuser

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

// Ulplab is the built program, and Cache its cache folder.
var Ulplab, Cache string

// Main builds the program, and runs the tests of a package one folder below the module's root.
func Main(m *testing.M) {
	dir, err := os.MkdirTemp("", "ulplab-test-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	Ulplab, Cache = filepath.Join(dir, "ulplab"), filepath.Join(dir, "a cache")
	// A test under the race detector gets a program under it.
	info, _ := debug.ReadBuildInfo()
	race := fmt.Sprint("-race=", slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}))
	out, err := exec.Command("go", "build", "-C", "..", race, "-o", Ulplab).CombinedOutput()
	if err != nil {
		log.Fatalf("%v\n%s", err, out)
	}
	// Go's own folders would move with the home folder.
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOENV"} {
		value, _ := exec.Command("go", "env", name).Output()
		os.Setenv(name, strings.TrimSpace(string(value)))
	}
	os.Setenv("XDG_CACHE_HOME", Cache)
	m.Run()
}

// User is a working folder with a Jupyter set-up of its own.
type User struct {
	*testing.T
	Dir string
	Env []string
}

// New returns a user whose folder lasts until the test ends.
func New(t *testing.T) *User {
	u := &User{T: t, Dir: t.TempDir()}
	for _, name := range []string{"DATA", "CONFIG", "RUNTIME"} {
		u.Env = append(u.Env, fmt.Sprintf("JUPYTER_%s_DIR=%s", name, u.Path(strings.ToLower(name))))
	}
	return u
}

// Path returns the path of a file in the user's folder.
func (u *User) Path(name string) string { return filepath.Join(u.Dir, name) }

// Command returns a command to run as the user.
func (u *User) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = u.Dir, append(os.Environ(), u.Env...)
	return cmd
}

// Exec runs a program that must exit with a given code, and returns its output.
func (u *User) Exec(want int, program string, args ...string) string {
	u.Helper()
	out, err := u.Command(program, args...).CombinedOutput()
	exit, failed := errors.AsType[*exec.ExitError](err)
	if failed && exit.ExitCode() != want || !failed && (err != nil || want != 0) {
		u.Fatalf("%s %q: %v, want exit code %d\n%s", filepath.Base(program), args, err, want, out)
	}
	return string(out)
}

// Write writes a file that can be run.
func (u *User) Write(name, text string) {
	u.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(u.Path(name)), 0o777), os.WriteFile(u.Path(name), []byte(text), 0o777)); err != nil {
		u.Fatal(err)
	}
}

// Read returns the text of a file.
func (u *User) Read(name string) string {
	u.Helper()
	if !filepath.IsAbs(name) {
		name = u.Path(name)
	}
	text, err := os.ReadFile(name)
	if err != nil {
		u.Fatal(err)
	}
	return string(text)
}

// Expect wants some pieces in a text, however they are spaced.
func (u *User) Expect(text string, pieces ...string) {
	u.Helper()
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	for _, piece := range pieces {
		if !strings.Contains(squeeze(text), squeeze(piece)) {
			u.Errorf("no %q in\n%.3000s", piece, text)
		}
	}
}

// OnlyOnPath leaves just the named programs on PATH, and the user's bin folder.
func (u *User) OnlyOnPath(programs ...string) {
	u.Write("bin/.keep", "")
	for _, name := range programs {
		if path, err := exec.LookPath(name); err != nil || os.Symlink(path, u.Path("bin/"+name)) != nil {
			u.Fatalf("cannot link %s: %v", name, err)
		}
	}
	u.Env = append(u.Env, "PATH="+u.Path("bin"))
}

// Notebook returns an old-style notebook, without cell IDs, of code cells. The
// first holds the parameters.
func Notebook(sources ...string) string {
	cells := []string{`{"cell_type": "markdown", "metadata": {}, "source": "# Title\n![dot](attachment:a.png)", "attachments": {"a.png": {"image/png": "AAAA"}}}`}
	for i, source := range sources {
		text, _ := json.Marshal(source)
		tags := []string{`["parameters"]`, `[]`}[min(i, 1)]
		cells = append(cells, fmt.Sprintf(`{"cell_type": "code", "execution_count": 9, "metadata": {"tags": %s, "mine": [1.50]}, "source": %s,
			"outputs": [{"output_type": "execute_result", "execution_count": 9, "metadata": {}, "data": {"text/plain": "stale"}}]}`, tags, text))
	}
	return `{"nbformat": 4, "nbformat_minor": 2, "metadata": {"big": 12345678901234567890}, "cells": [` + strings.Join(cells, ",") + `]}`
}

// HasProgram reports whether a program is on PATH.
func HasProgram(name string) bool {
	_, err := exec.LookPath(name)
	return err == nil
}

// NeedGoNB skips the test without GoNB, even in CI.
func NeedGoNB(t *testing.T) {
	for _, program := range []string{"gonb", "goimports"} {
		if !HasProgram(program) {
			t.Skip(program + " is not on PATH")
		}
	}
}
