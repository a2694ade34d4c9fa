// Package golang is the toolchain for Go programs, with its suspects.
package golang

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ulplab/ulplab/experiments/check/internal/gobuild"
	"github.com/ulplab/ulplab/experiments/check/internal/gosource"
	"github.com/ulplab/ulplab/experiments/check/internal/hooks"
	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
	"github.com/ulplab/ulplab/internal/words"
)

// Options says what to build.
type Options struct {
	Package   string
	Flags     []string
	Platforms []string
	Edits     []inquiry.Edit // stand in for the user's files
	// WantsFixes says that Fix will be called, and WritesFixes that the fixes are to go into the files themselves, and not into a patch.
	WantsFixes, WritesFixes bool
}

// Toolchain builds one main package. It implements [inquiry.Toolchain].
type Toolchain struct {
	*inquiry.Inquiry
	builder   *gobuild.Builder
	platforms []*gobuild.Platform // the native one first
	arePicked bool                // by the user
	// source is read when it is first needed. Its error wraps [inquiry.ErrUndecided].
	source func() (*gosource.Program, error)
	hooks  gobuild.Added

	pins   gosource.Edits // of the choices, once any is known to matter
	forced *forcedBuild   // nil before the first forcing

	fixes                   []fix
	wantsFixes, writesFixes bool
}

// New finds the package. The toolchain adds its findings to in.
func New(ctx context.Context, in *inquiry.Inquiry, o Options) (*Toolchain, error) {
	platforms, err := gobuild.Pick(o.Platforms)
	if err != nil {
		return nil, err
	}
	edited := gobuild.Files{}
	for _, e := range o.Edits {
		edited[e.Path] = e.After
	}
	builder, err := gobuild.New(ctx, in.Launcher, o.Package, o.Flags, edited, platforms[0])
	if err != nil {
		return nil, err
	}
	t := &Toolchain{Inquiry: in, builder: builder, platforms: platforms, arePicked: len(o.Platforms) > 0, wantsFixes: o.WantsFixes, writesFixes: o.WritesFixes}
	t.source = sync.OnceValues(func() (*gosource.Program, error) {
		program, err := gosource.Load(ctx, builder, platforms[0])
		if err != nil && ctx.Err() == nil {
			err = fmt.Errorf("%w: %v", inquiry.ErrUndecided, err)
		}
		return program, err
	})
	var own []string
	for _, p := range t.packages(ctx, platforms[0]) {
		if p.Own() {
			own = append(own, symbolPrefix(p))
		}
	}
	start := time.Now().Truncate(time.Hour) // so that builds stay in the cache for a while
	t.hooks = gobuild.Added{Name: gosource.Hooks, Files: hooks.Source(own, start), Language: "go1.23"}

	left := slices.DeleteFunc(gobuild.Names(), func(name string) bool { return t.platform(name) != nil })
	if len(left) > 0 {
		in.Note("Not picked, so not checked: %s.", words.List(left))
	}
	if builder.Given("race") {
		in.Note("Building with -race can hide fusing. Check without it too.")
	}
	return t, nil
}

// symbolPrefix returns the name by which a stack trace knows a package.
func symbolPrefix(p gobuild.Package) string {
	if p.Name == "main" {
		return p.Name
	}
	return p.ImportPath
}

// packages lists those of a platform for which the program has been built.
func (t *Toolchain) packages(ctx context.Context, p *gobuild.Platform) []gobuild.Package {
	list, _ := t.builder.Packages(ctx, p) // the builder remembers them
	return list
}

func (t *Toolchain) platform(name string) *gobuild.Platform {
	i := slices.IndexFunc(t.platforms, func(p *gobuild.Platform) bool { return p.Name == name })
	if i < 0 {
		return nil
	}
	return t.platforms[i]
}

// Targets implements [inquiry.Toolchain].
func (t *Toolchain) Targets() (targets []inquiry.Target) {
	for _, p := range t.platforms {
		target := p.Target(t.builder.Version)
		target.Named, target.Varies = t.arePicked, "the platform"
		targets = append(targets, target)
	}
	return targets
}

// Build implements [inquiry.Toolchain].
func (t *Toolchain) Build(ctx context.Context, target string, env []string) (inquiry.Built, error) {
	r := recipe{edits: t.pins}
	r.Env = env
	path, _, err := t.builder.Build(ctx, t.platform(target), t.variant(r))
	bad, isComplaint := errors.AsType[*inquiry.BuildError](err)
	if !isComplaint {
		return inquiry.Built{Path: path}, err
	}
	bad.Remedy = "fix that, or leave it out with --platforms"
	usesCgo := func(p gobuild.Package) bool { return !p.Standard && len(p.CgoFiles) > 0 }
	if slices.ContainsFunc(t.packages(ctx, t.platforms[0]), usesCgo) {
		bad.Remedy = "the program uses cgo, which does not cross-compile by itself, so pick the native platforms with --platforms"
	}
	return inquiry.Built{}, bad
}

// WorkersAdvice implements [inquiry.Toolchain].
func (*Toolchain) WorkersAdvice() string {
	return "Split work into chunks of a fixed size and combine them in a fixed order, or use an exact sum such as sim/sum's."
}

// Parallel implements [inquiry.Toolchain]. Goroutines have no regions to try one by one.
func (*Toolchain) Parallel(context.Context, runs.Side, runs.Side, inquiry.Finding) (bool, error) {
	return false, nil
}

// NotTried implements [inquiry.Toolchain].
func (*Toolchain) NotTried() []string {
	return []string{"processors that are not among the legs", "another operating system or version of Go"}
}

// recipe is how a build differs from the user's own.
type recipe struct {
	gobuild.Variant
	edits gosource.Edits
}

func (r recipe) withEdits(edits ...gosource.Edits) recipe {
	r.edits = slices.Concat(r.edits, slices.Concat(edits...))
	return r
}

func (r recipe) withFlags(flags func(gobuild.Package) string) recipe {
	r.Variant = r.With(flags)
	return r
}

func (t *Toolchain) variant(r recipe) gobuild.Variant {
	v := r.Variant
	if len(r.edits) > 0 {
		v.Files, v.Added = r.edits.Apply(), append(slices.Clip(v.Added), t.hooks)
		for path, text := range r.Files {
			v.Files[path] = text
		}
	}
	return v
}

// build builds for an experiment, and returns what the compiler printed too.
func (t *Toolchain) build(ctx context.Context, p *gobuild.Platform, r recipe) (path string, printed []byte, err error) {
	path, printed, err = t.builder.Build(ctx, p, t.variant(r))
	bad, isComplaint := errors.AsType[*inquiry.BuildError](err)
	if isComplaint {
		err = fmt.Errorf("%w: the build for %s failed with %q", inquiry.ErrUndecided, p.Name, bad.Reason)
	}
	return path, printed, err
}

// Hint implements [inquiry.Toolchain].
func (t *Toolchain) Hint(ctx context.Context, reference runs.Side, targets []string, f *inquiry.Finding) (err error) {
	var advice []string
	for _, name := range targets {
		p := t.platform(name)
		if p.Trait != "" {
			advice = append(advice, fmt.Sprintf("On %s %s.", name, p.Trait))
		}
		own := words.Some(t.ownSources(ctx, p))
		if own != "" && !strings.Contains(strings.Join(advice, ""), own) {
			advice = append(advice, fmt.Sprintf("On %s other source files are built for %s.", name, own))
		}
	}
	if slices.Equal(targets, []string{"386"}) {
		advice = append(advice, "Since no other platform splits there, look first for an int or a uint that needs more, and make it an int64 or a uint64.")
		f.Candidates, err = t.wideIntegers(ctx, reference)
	}
	f.Advice = strings.Join(advice, " ")
	return inquiry.IgnoreUndecided(err)
}

// ownSources lists the packages that have files of their own for a platform, or for the native one.
func (t *Toolchain) ownSources(ctx context.Context, there *gobuild.Platform) (paths []string) {
	files := func(p gobuild.Package) []string { return slices.Concat(p.GoFiles, p.CgoFiles, p.SFiles) }
	for _, p := range t.packages(ctx, there) {
		isTheSame := func(q gobuild.Package) bool { return q.ImportPath == p.ImportPath && slices.Equal(files(p), files(q)) }
		if !p.Standard && !slices.ContainsFunc(t.packages(ctx, t.platforms[0]), isTheSame) {
			paths = append(paths, p.ImportPath)
		}
	}
	return paths
}

// wideIntegers lists the lines at which an int or a uint passes 32 bits, in the order in which that happens.
func (t *Toolchain) wideIntegers(ctx context.Context, reference runs.Side) (places []inquiry.Place, err error) {
	source, err := t.source()
	if err != nil {
		return nil, err
	}
	visits, err := t.watch(ctx, reference.Program, source.WideIntegers())
	for _, v := range visits {
		if !slices.Contains(places, v.Place) {
			places = append(places, v.Place)
		}
	}
	return places, err
}

// watch builds a native program with some hooks, and returns the sites that a run of it reaches.
func (t *Toolchain) watch(ctx context.Context, p runs.Program, hooked gosource.Hooked) ([]visit, error) {
	path, _, err := t.build(ctx, t.platforms[0], recipe{edits: t.pins}.withEdits(hooked.Edits))
	if err != nil {
		return nil, err
	}
	defer os.Remove(path)
	reporting, read, err := t.reporting(ctx, p.At(path), hooked)
	if err != nil {
		return nil, err
	}
	_, _, err = t.Attempt(ctx, reporting)
	return read(), err
}
