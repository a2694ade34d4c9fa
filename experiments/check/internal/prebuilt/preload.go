package prebuilt

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/words"
)

//go:embed preload
var sources embed.FS

var glibcVersion = sync.OnceValue(func() string {
	printed, _ := exec.Command("getconf", "GNU_LIBC_VERSION").Output() // other systems print none
	return string(printed)
})

var (
	errNoGlibc    = fmt.Errorf("%w: it needs Linux with glibc", inquiry.ErrUndecided)
	errNoCompiler = fmt.Errorf("%w: it needs gcc, for a small library", inquiry.ErrUndecided)
)

// preload returns a program with one of the sources loaded ahead of all other libraries.
func (t *Toolchain) preload(ctx context.Context, p runs.Program, name string) (runs.Program, error) {
	library, err := t.library(ctx, name)
	if err != nil {
		return p, err
	}
	env := slices.Concat(os.Environ(), p.Env)
	first := func(variable, value string) string {
		return variable + "=" + strings.TrimSuffix(value+":"+launch.Getenv(env, variable), ":")
	}
	p = p.With(first("ASAN_OPTIONS", "verify_asan_link_order=0"))
	if strings.Contains(library, " ") { // which LD_PRELOAD cannot hold
		return p.With(first("LD_PRELOAD", filepath.Base(library)), first("LD_LIBRARY_PATH", filepath.Dir(library))), nil
	}
	return p.With(first("LD_PRELOAD", library)), nil
}

// library compiles a source, unless the user's cache folder has that from an earlier check.
func (t *Toolchain) library(ctx context.Context, name string) (path string, err error) {
	if glibcVersion() == "" {
		return "", errNoGlibc
	}
	text := sourceOf(name)
	file := fmt.Sprintf("ulplab-%s-%x.so", name, xxh3.HashString(string(text)+glibcVersion()+runtime.GOARCH))
	cache, _ := os.UserCacheDir() // without one, it is compiled each time
	cached, path := filepath.Join(cmp.Or(cache, t.Scratch()), "ulplab", "preload", file), filepath.Join(t.Scratch(), file)
	for _, made := range []string{cached, path} {
		if _, err := os.Stat(made); err == nil {
			return made, nil
		}
	}
	if compile(ctx, text, path) != nil {
		return "", cmp.Or(ctx.Err(), errNoCompiler)
	}
	compiled, err := os.ReadFile(path)
	if err == nil {
		outdir.WriteFile(cached, compiled) // if that fails, the next check compiles it again
	}
	return path, err
}

// sourceOf returns the C source of a preloaded library, with report.h pasted in.
func sourceOf(name string) []byte {
	header, _ := sources.ReadFile("preload/report.h") // the names are ours
	text, _ := sources.ReadFile("preload/" + name + ".c")
	return bytes.Replace(text, []byte(`#include "report.h"`), header, 1)
}

func compile(ctx context.Context, source []byte, library string) error {
	compiler, err := exec.LookPath("gcc")
	if err != nil {
		compiler = "cc"
	}
	cmd := exec.CommandContext(ctx, compiler, "-O1", "-w", "-shared", "-fPIC", "-fno-builtin", "-U_FORTIFY_SOURCE", "-x", "c", "-",
		"-o", library, "-Wl,--no-as-needed", "-lm", "-ldl", "-pthread")
	cmd.Stdin = bytes.NewReader(source)
	return cmd.Run()
}

// preloading prepares a leg with a library. The texts are those of [report.evidence].
func preloading(library, acted, noun, idle string, env ...string) preparation {
	return func(ctx context.Context, t *Toolchain, target *inquiry.Target) (err error) {
		target.Program, err = t.preload(ctx, runs.Program{}.With(env...).With(t.reportSetting(target.Name)), library)
		switch {
		case errors.Is(err, errNoGlibc):
			target.Reason, target.Remedy = "it needs Linux with glibc", "run the check there, in a container or in WSL"
		case errors.Is(err, errNoCompiler):
			target.Reason, target.Remedy = "it needs gcc, for a small library", "install gcc"
		}
		target.Evidence = func(run launch.Ending) inquiry.Evidence {
			r := t.takeReport(target.Name)
			run.Uses = slices.DeleteFunc(slices.Clone(run.Uses), func(u launch.Use) bool { return !u.Executed }) // its libraries need not be opened
			if missed := r.missed(codeOf(run, t.code.first)); len(missed) > 0 {
				const format = "its library did not get into %s, which is static, is not for this glibc, has its own malloc, or was not given LD_PRELOAD"
				return inquiry.Evidence{Reach: inquiry.Unreached, Text: fmt.Sprintf(format, words.Some(missed)), Remedy: "check a build that is linked dynamically with glibc"}
			}
			return r.evidence(acted, noun, idle)
		}
		return inquiry.IgnoreUndecided(err)
	}
}

// report is what a library says of one run. preload/report.h has the format.
type report struct {
	programs []string
	sites    []string // whole lines, sorted
	times    int64
}

func (t *Toolchain) reportPath(name string) string { return filepath.Join(t.Scratch(), name+"-report") }

// reportSetting starts an empty report.
func (t *Toolchain) reportSetting(name string) string {
	os.WriteFile(t.reportPath(name), nil, 0o600) // without it, no run seems to have been reached
	return "ULPLAB_REPORT=" + t.reportPath(name)
}

// takeReport returns what has been added to a report since it was last taken.
func (t *Toolchain) takeReport(name string) (r report) {
	text, _ := os.ReadFile(t.reportPath(name)) // without it, the run does not seem to have been reached
	os.Truncate(t.reportPath(name), 0)
	for line := range strings.Lines(string(text)) {
		switch kind, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " "); kind {
		case "in":
			r.programs = append(r.programs, rest)
		case "at":
			r.sites = append(r.sites, line)
		case "times":
			n, _ := strconv.ParseInt(rest, 10, 64) // these are digits
			r.times += n
		}
	}
	slices.Sort(r.sites)
	r.sites = slices.Compact(r.sites)
	return r
}

// missed names the programs of a run that did not load the library.
func (r report) missed(c code) (names []string) {
	for _, program := range c.programs {
		if !slices.Contains(r.programs, program) {
			names = append(names, filepath.Base(program))
		}
	}
	return names
}

// evidence takes the format of a clause about a count of some noun, and the clause for a library that was never asked.
func (r report) evidence(acted, noun, idle string) inquiry.Evidence {
	var functions []string
	for _, line := range r.sites {
		functions = append(functions, parseSite(line).function)
	}
	if len(functions) == 0 {
		return inquiry.Evidence{Reach: inquiry.Idle, Text: idle}
	}
	count := words.Count(r.times, noun)
	if r.times == 0 { // it ended without running its destructors
		count = "some " + words.Plural(noun)
	}
	return inquiry.Evidence{Text: fmt.Sprintf(acted, count+" of "+words.Some(slices.Compact(functions)))}
}
