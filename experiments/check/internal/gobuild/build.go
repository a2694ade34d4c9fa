// Package gobuild builds a user's Go program for several platforms, and in variants whose flags or
// source differ. The variants go through an overlay, so the user's files are never touched.
package gobuild

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/internal/launch"
)

// Builder builds one main package, into a scratch folder. It is safe for concurrent use.
type Builder struct {
	Dir     string   // to run go in
	Target  []string // the package, or its files
	Flags   []string // the user's
	Edited  Files    // stand in for the user's files in every build
	Version string
	GOROOT  string

	launcher *launch.Launcher
	scratch  string
	home     Module // that added packages go into; its GoMod is "" for loose files
	cache    string // GOMODCACHE
	// compilerFlags has the user's own -gcflags, by import path. For each package
	// only the last -gcflags counts, so ours have to repeat them.
	compilerFlags map[string]string
	settings      []string // GOFLAGS, then Flags

	serial atomic.Int64
	lists  sync.Map // of []Package, by *Platform
	copies sync.Map // of func() error, by a dependency's folder
}

// Files is the text of some files, by path.
type Files map[string][]byte

// New returns the builder of a folder, a file or an import path.
func New(ctx context.Context, l *launch.Launcher, name string, flags []string, edited Files, native *Platform) (*Builder, error) {
	_, err := exec.LookPath("go")
	if err != nil {
		return nil, errors.New("checking a package needs the go command on PATH; a program that is built already goes after --")
	}
	b := &Builder{launcher: l, scratch: l.Scratch(), Flags: flags, Edited: edited}
	packages, err := b.locate(ctx, name, native)
	if err != nil {
		return nil, err
	}
	return b, b.readSettings(ctx, packages)
}

// command runs go. Its complaint is an [*inquiry.BuildError].
func (b *Builder) command(ctx context.Context, env []string, args ...string) (stdout, stderr []byte, err error) {
	var out, complaints bytes.Buffer
	env = slices.Concat(os.Environ(), env, []string{"GOTMPDIR=" + b.scratch})
	end, err := b.launcher.Run(ctx, launch.Command{Line: append([]string{"go"}, args...), Env: env, Dir: b.Dir, Stdout: &out, Stderr: &complaints, EndsWithFirst: true})
	if err = cmp.Or(ctx.Err(), err); err == nil && end.Err != nil {
		err = &inquiry.BuildError{Reason: summary(cmp.Or(complaints.String(), end.Err.Error()))}
	}
	return out.Bytes(), complaints.Bytes(), err
}

// summary returns the first few complaints of the go command, on one line.
func summary(printed string) string {
	isChatter := func(line string) bool {
		return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "go: downloading")
	}
	lines := slices.DeleteFunc(launch.LastLines([]byte(printed)), isChatter)
	return strings.Join(strings.Fields(strings.Join(lines[:min(len(lines), 3)], "; ")), " ")
}

// Variant is a change to a build.
type Variant struct {
	Flags   []func(Package) string // for the compiler
	GoFlags []string
	Env     []string
	Files   Files   // stand in for others
	Added   []Added // packages that those files import
}

// With returns the variant with further flags for the compiler, which override earlier ones.
func (v Variant) With(flags func(Package) string) Variant {
	v.Flags = append(slices.Clip(v.Flags), flags)
	return v
}

// Build returns a new executable, and what the compiler printed.
func (b *Builder) Build(ctx context.Context, p *Platform, v Variant) (path string, printed []byte, err error) {
	path = b.newPath(".exe")
	args := []string{"build", "-buildvcs=false"}
	if !b.Given("ldflags") { // without debug information it links faster
		args = append(args, "-ldflags=-w")
	}
	if p.noOpt {
		v = v.With(func(Package) string { return noOptFlags })
	}
	packages, err := b.Packages(ctx, p)
	if err != nil {
		return "", nil, err
	}
	overlay, err := b.overlay(v, packages)
	if err != nil {
		return "", nil, err
	}
	args = slices.Concat(args, b.Flags, v.GoFlags, b.gcflags(v, packages), overlay, []string{"-o", path}, b.Target)
	_, printed, err = b.command(ctx, append(p.BuildEnv(), v.Env...), args...)
	return path, printed, err
}

func (b *Builder) gcflags(v Variant, packages []Package) (args []string) {
	for i, pkg := range packages {
		var list []string
		for _, flags := range v.Flags {
			list = append(list, strings.Fields(flags(pkg))...)
		}
		isRewritten := slices.ContainsFunc(pkg.GoFiles, func(name string) bool { return v.Files[filepath.Join(pkg.Dir, name)] != nil })
		if isRewritten && len(v.Added) > 0 && !pkg.Standard && !pkg.AtLeast(lastOldLoops) {
			list = append(list, "-lang="+lastOldLoops) // for generics
		}
		pattern := pkg.ImportPath + "="
		if i == len(packages)-1 {
			pattern = "" // it may have no import path
		}
		if len(list) > 0 {
			args = append(args, "-gcflags="+pattern+strings.TrimSpace(b.compilerFlags[pkg.ImportPath]+" "+strings.Join(list, " ")))
		}
	}
	for _, a := range v.Added {
		args = append(args, fmt.Sprintf("-gcflags=%s=-lang=%s %s", b.ImportPath(a.Name), a.Language, a.Flags))
	}
	return args
}

// lastOldLoops is the newest version of the language in which older programs mean the same.
const lastOldLoops = "go1.21"

func (b *Builder) newPath(extension string) string {
	return filepath.Join(b.scratch, fmt.Sprint("sim", b.serial.Add(1), extension))
}
