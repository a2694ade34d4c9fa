//go:build unix

// These tests use a built ulplab from outside the checkout, as a user would.
package notebooks

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// ulplab is the built program, and cache its cache folder.
var ulplab, cache string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "ulplab-test-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	ulplab, cache = filepath.Join(dir, "ulplab"), filepath.Join(dir, "a cache")
	if out, err := exec.Command("go", "build", "-o", ulplab, "..").CombinedOutput(); err != nil {
		log.Fatalf("%v\n%s", err, out)
	}
	// Go's own folders would move with the home folder.
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOENV"} {
		value, _ := exec.Command("go", "env", name).Output()
		os.Setenv(name, strings.TrimSpace(string(value)))
	}
	os.Setenv("XDG_CACHE_HOME", cache)
	m.Run()
}

// user is a working folder with a Jupyter set-up of its own.
type user struct {
	*testing.T
	dir string
	env []string
}

func newUser(t *testing.T) *user {
	u := &user{T: t, dir: t.TempDir()}
	for _, name := range []string{"DATA", "CONFIG", "RUNTIME"} {
		u.env = append(u.env, fmt.Sprintf("JUPYTER_%s_DIR=%s", name, u.path(strings.ToLower(name))))
	}
	return u
}

func (u *user) path(name string) string { return filepath.Join(u.dir, name) }

func (u *user) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = u.dir, append(os.Environ(), u.env...)
	return cmd
}

// run runs a program that must exit with a given code, and returns its output.
func (u *user) run(want int, program string, args ...string) string {
	u.Helper()
	out, err := u.command(program, args...).CombinedOutput()
	exit, failed := errors.AsType[*exec.ExitError](err)
	if failed && exit.ExitCode() != want || !failed && (err != nil || want != 0) {
		u.Fatalf("%s %q: %v, want exit code %d\n%s", filepath.Base(program), args, err, want, out)
	}
	return string(out)
}

func (u *user) write(name, text string) {
	u.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(u.path(name)), 0o777), os.WriteFile(u.path(name), []byte(text), 0o777)); err != nil {
		u.Fatal(err)
	}
}

func (u *user) read(name string) string {
	u.Helper()
	if !filepath.IsAbs(name) {
		name = u.path(name)
	}
	text, err := os.ReadFile(name)
	if err != nil {
		u.Fatal(err)
	}
	return string(text)
}

func (u *user) expect(text string, pieces ...string) {
	u.Helper()
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	for _, piece := range pieces {
		if !strings.Contains(squeeze(text), squeeze(piece)) {
			u.Errorf("no %q in\n%.3000s", piece, text)
		}
	}
}

// onlyOnPath leaves just the named programs on PATH, and the user's bin folder.
func (u *user) onlyOnPath(programs ...string) {
	u.write("bin/.keep", "")
	for _, name := range programs {
		if path, err := exec.LookPath(name); err != nil || os.Symlink(path, u.path("bin/"+name)) != nil {
			u.Fatalf("cannot link %s: %v", name, err)
		}
	}
	u.env = append(u.env, "PATH="+u.path("bin"))
}

func here(name string) string {
	path, _ := filepath.Abs(name)
	return path
}

// goBlocks returns the Go code of a page of the manual.
func (u *user) goBlocks(page string) (blocks []string) {
	for _, block := range regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(u.read(here(page)), -1) {
		blocks = append(blocks, block[1])
	}
	return blocks
}
