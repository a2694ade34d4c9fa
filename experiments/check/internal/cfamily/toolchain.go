// Package cfamily is the toolchain for C, C++ and Fortran, with its suspects. It needs only the user's build command.
package cfamily

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/ulplab/ulplab/experiments/check/internal/cbuild"
	"github.com/ulplab/ulplab/experiments/check/internal/compiler"
	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/experiments/check/internal/prebuilt"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
	"github.com/ulplab/ulplab/internal/words"
)

// Options says what to build.
type Options struct {
	Command   string       // for a shell
	Program   runs.Program // that it makes, or that runs what it makes
	Platforms []string
}

// Toolchain implements [inquiry.Toolchain]. What needs no rebuild, it leaves to the one for any program.
type Toolchain struct {
	*prebuilt.Toolchain
	project cbuild.Project
	own     *cbuild.Build
	legs    []leg

	mu     sync.Mutex
	builds map[string]*cbuild.Build // by leg
}

// New runs the user's own build. The toolchain adds its findings to in.
func New(ctx context.Context, in *inquiry.Inquiry, o Options) (*Toolchain, error) {
	if runtime.GOOS != "linux" {
		return nil, errors.New("--build needs Linux; use a container or WSL, or compare builds of your own with --leg")
	}
	err := checkNames(o.Platforms)
	if err != nil {
		return nil, err
	}
	tree, err := cbuild.ReadTree()
	if err != nil {
		return nil, err
	}
	if namesFolder(o.Command, tree.Root) {
		return nil, fmt.Errorf("the build names %s, and so would change your folder and not its copy; use relative paths", tree.Root)
	}
	t := &Toolchain{Toolchain: &prebuilt.Toolchain{Inquiry: in}, project: cbuild.Project{Tree: tree, Command: o.Command, Program: o.Program.Path}}
	t.own, err = t.project.Build(ctx, in.Launcher, compiler.Recipe{}, nil)
	if err != nil {
		return nil, t.explainFailure(err)
	}
	t.builds, t.Built = map[string]*cbuild.Build{prebuilt.Base: t.own}, t.built(t.own)
	watched, err := t.Survey(ctx, o.Program)
	if err == nil {
		err = t.project.Learn(t.own, watched)
	}
	if err != nil {
		return nil, err
	}
	t.How = fmt.Sprintf("%s, with -g added, by %s", o.Command, words.List(t.versions("")))
	if err := t.checkPossible(o.Platforms); err != nil {
		return nil, err
	}
	var left []string
	t.legs, left = t.pick(o.Platforms)
	if len(left) > 0 {
		in.Note("Not picked, so not checked: %s.", words.List(left))
	}
	return t, nil
}

// namesFolder reports whether a shell command has the path of a folder, however that is quoted.
func namesFolder(command, folder string) bool {
	unquote := strings.NewReplacer(`"`, "", `'`, "", `\`, "").Replace
	return cbuild.Relocate(unquote(command), unquote(folder), "") != unquote(command)
}

func (t *Toolchain) explainFailure(err error) error {
	_, isComplaint := errors.AsType[*inquiry.BuildError](err)
	if !isComplaint {
		return err
	}
	hint := "It runs in a copy of the current folder"
	if len(t.project.LeftOut) > 0 {
		hint += fmt.Sprintf(". The copy lacks what was generated in %s, so the command has to configure too", words.Some(t.project.LeftOut))
	}
	return fmt.Errorf("your build fails: %w. %s", err, hint)
}

// built also points the search for shared libraries at the copy, or every leg would load the user's.
func (t *Toolchain) built(b *cbuild.Build) inquiry.Built {
	built := inquiry.Built{Path: b.Program, Folder: b.Folder}
	folders := filepath.SplitList(os.Getenv("LD_LIBRARY_PATH"))
	for i, folder := range folders {
		folders[i] = t.project.Inside(b.Dir, folder)
	}
	if len(folders) > 0 {
		built.Env = append(built.Env, "LD_LIBRARY_PATH="+strings.Join(folders, string(filepath.ListSeparator)))
	}
	return built
}

// Targets implements [inquiry.Toolchain].
func (t *Toolchain) Targets() []inquiry.Target {
	targets := t.Toolchain.Targets()
	for _, l := range t.legs {
		targets = append(targets, l.Target)
	}
	return targets
}

// Build implements [inquiry.Toolchain].
func (t *Toolchain) Build(ctx context.Context, target string, env []string) (inquiry.Built, error) {
	i := slices.IndexFunc(t.legs, func(l leg) bool { return l.Name == target })
	if i < 0 && len(env) == 0 {
		return t.Toolchain.Build(ctx, target, nil)
	}
	var recipe compiler.Recipe
	if i >= 0 {
		recipe, env = t.legs[i].recipe, slices.Concat(env, t.legs[i].env)
	}
	b, err := t.own, t.foreignCode(t.own)
	if err == nil {
		b, err = t.project.Build(ctx, t.Launcher, recipe, env)
	}
	if err == nil {
		err = t.foreignCode(b)
	}
	bad, isComplaint := errors.AsType[*inquiry.BuildError](err)
	if isComplaint && bad.Remedy == "" {
		bad.Remedy = "fix that, or add --skip " + target
	}
	if err != nil {
		return inquiry.Built{}, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if i >= 0 && t.legs[i].env == nil {
		t.builds[target] = b
	}
	if len(b.Dropped) > 0 {
		t.Note("%s was built without %s, which its compiler does not know.", target, words.List(b.Dropped))
	}
	return t.built(b), nil
}

// foreignCode returns an error if a build has code that a leg's flags did not reach.
func (t *Toolchain) foreignCode(b *cbuild.Build) error {
	var paths []string
	for _, path := range b.Foreign {
		paths = append(paths, inquiry.ShortPath(b.UsersPath(path)))
	}
	if len(paths) == 0 {
		return nil
	}
	slices.Sort(paths)
	const format = "%s: that is left from an earlier build, or is run from outside the copy, or the build bypasses ulplab's compiler wrapper"
	return &inquiry.BuildError{
		Lead:   "its flags would not reach ",
		Reason: fmt.Sprintf(format, words.Some(slices.Compact(paths))),
		Remedy: "build all that the program loads from source, name it by relative paths, and call the compiler as $CC, $CXX or $FC",
	}
}

// Suspects implements [inquiry.Toolchain].
func (t *Toolchain) Suspects(reference *inquiry.Subject, subjects []*inquiry.Subject) []inquiry.Suspect {
	l := &lab{Toolchain: t, sides: []*side{{reference, t.own, t.own.Recipe}}}
	for _, s := range subjects {
		b := t.builds[s.Name]
		if b != nil {
			l.sides = append(l.sides, &side{s, b, b.Recipe})
		}
	}
	var suspects []inquiry.Suspect
	for _, s := range subjects {
		for _, suspect := range t.Toolchain.Suspects(reference, []*inquiry.Subject{s}) {
			if s.Name == prebuilt.LibmLeg {
				suspect = plainCalls{suspect, l, s}
			}
			suspects = append(suspects, suspect)
		}
	}
	for _, s := range settings {
		suspects = append(suspects, &settingSuspect{lab: l, setting: s})
	}
	return append(suspects, &conversions{lab: l})
}

// Hint implements [inquiry.Toolchain].
func (t *Toolchain) Hint(_ context.Context, _ runs.Side, targets []string, f *inquiry.Finding) error {
	switch {
	case slices.Contains(targets, fmaLeg):
		f.Advice = "Try the whole build with -ffp-contract=off. A program that the build itself runs, such as one that generates a table, is not examined."
	case slices.Contains(targets, rustLeg):
		f.Advice = "The optimiser works out calls such as sin and powi itself, and may round otherwise than they do when they run."
	case slices.Contains(targets, arm64Leg):
		f.Advice = "On arm64 a negative float converts to another unsigned integer, a NaN has another sign, long double has " +
			"113 bits, libm is another, and code under #ifdef may differ."
	}
	return nil
}

// NotTried implements [inquiry.Toolchain].
func (t *Toolchain) NotTried() []string {
	return append([]string{"compilers and processors that are not among the legs", "other builds of libraries from outside this folder"}, t.NotTriedAround()...)
}
