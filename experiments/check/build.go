package check

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/ulplab/ulplab/internal/process"
	"github.com/ulplab/ulplab/internal/procgroup"
	"github.com/ulplab/ulplab/internal/words"
)

// builder builds the user's package, into a scratch folder.
type builder struct {
	scratch string
	dir     string   // to run go in
	target  []string // the package, or its files
	flags   []string // the user's
	goroot  string
	version string
	// compilerFlags has the user's own -gcflags, by import path. For each package
	// only the last -gcflags counts, so ours have to repeat them.
	compilerFlags map[string]string
	settings      []string // GOFLAGS, then flags

	builds atomic.Int64
	lists  sync.Map // of []goPackage, by *platform
}

// goPackage is what go list says of a package.
type goPackage struct {
	ImportPath, Name, Dir     string
	Standard                  bool
	GoFiles, CgoFiles, SFiles []string
}

// buildError is the go command's complaint.
type buildError struct{ output string }

func (e *buildError) Error() string {
	lines := slices.DeleteFunc(process.LastLines([]byte(e.output)), func(l string) bool { return strings.HasPrefix(l, "#") || strings.HasPrefix(l, "go: downloading") })
	return strings.Join(strings.Fields(strings.Join(lines[:min(len(lines), 3)], "; ")), " ")
}

func (b *builder) command(ctx context.Context, env []string, args ...string) (stdout, stderr []byte, err error) {
	var out, complaints bytes.Buffer
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = b.dir, &out, &complaints
	cmd.Env = slices.Concat(cmd.Environ(), env, []string{"GOTMPDIR=" + b.scratch})
	err = procgroup.Run(ctx, cmd)
	if err != nil && ctx.Err() == nil {
		err = &buildError{cmp.Or(complaints.String(), err.Error())}
	}
	return out.Bytes(), complaints.Bytes(), err
}

func newBuilder(ctx context.Context, scratch, name string, flags []string, native *platform) (*builder, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return nil, fmt.Errorf("checking a package needs the go command on PATH; a program that is built already goes after --")
	}
	b := &builder{scratch: scratch, flags: flags}
	places, err := placesFor(name)
	if err != nil {
		return nil, err
	}
	var packages []goPackage
	for i, place := range places {
		b.dir, b.target = place.dir, place.target
		list, listErr := b.packages(ctx, native)
		packages = list
		if listErr == nil || i == 0 || strings.Contains(err.Error(), "main module") {
			err = listErr
		}
		if err == nil {
			break
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(packages) == 0 || packages[len(packages)-1].Name != "main" || slices.ContainsFunc(packages[:len(packages)-1], func(p goPackage) bool { return p.Name == "main" }) {
		return nil, fmt.Errorf("%s is not one main package; for a library, write a main that steps it and prints its state, or use package simtest", name)
	}
	return b, b.readSettings(ctx, packages[len(packages)-1])
}

type place struct {
	dir    string
	target []string
}

// placesFor lists the ways to name a package to the go command: from here, from
// its own module, and as loose files.
func placesFor(name string) ([]place, error) {
	here, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(name)
	path, _ := filepath.Abs(name) // Getwd works
	switch {
	case err != nil && (strings.HasPrefix(name, "-") || strings.HasPrefix(name, ".") && !strings.Contains(name, "...") || filepath.IsAbs(name)):
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	case err != nil:
		return []place{{here, []string{name}}}, nil
	case !info.IsDir() && filepath.Ext(name) != ".go":
		return nil, fmt.Errorf("%s is not a Go package; to check a program, put it after --, as in ulplab check -- %s", name, words.ShellPath(name))
	case !info.IsDir():
		return []place{{filepath.Dir(path), []string{filepath.Base(path)}}}, nil
	}
	places := []place{{here, []string{path}}, {path, []string{"."}}}
	entries, _ := os.ReadDir(path) // go list reports what is wrong with it
	var files []string
	for _, e := range entries {
		if strings.HasSuffix(e.Name(), ".go") && !strings.HasSuffix(e.Name(), "_test.go") {
			files = append(files, e.Name())
		}
	}
	if len(files) > 0 {
		places = append(places, place{path, files})
	}
	return places, nil
}

// packages returns what the program is made of on a platform, its main package last.
func (b *builder) packages(ctx context.Context, p *platform) ([]goPackage, error) {
	if known, ok := b.lists.Load(p); ok {
		return known.([]goPackage), nil
	}
	out, _, err := b.command(ctx, p.buildEnv(), slices.Concat([]string{"list", "-buildvcs=false"}, b.flags, []string{"-deps", "-json=ImportPath,Name,Dir,Standard,GoFiles,CgoFiles,SFiles"}, b.target)...)
	var list []goPackage
	for d := json.NewDecoder(bytes.NewReader(out)); err == nil && d.More(); {
		list = append(list, goPackage{})
		err = d.Decode(&list[len(list)-1])
	}
	if err == nil {
		b.lists.Store(p, list)
	}
	return list, err
}

// variant is a change to a build, for an experiment.
type variant struct {
	flags   []func(goPackage) string // for the compiler
	overlay map[string]string        // files to stand in for others
	env     []string
}

func (v variant) with(flags func(goPackage) string) variant {
	v.flags = append(slices.Clip(v.flags), flags)
	return v
}

// build returns a new executable, and what the compiler printed.
func (b *builder) build(ctx context.Context, p *platform, v variant) (path string, printed []byte, err error) {
	path = filepath.Join(b.scratch, fmt.Sprintf("sim%d.exe", b.builds.Add(1)))
	args := []string{"build", "-buildvcs=false"}
	if len(b.given("ldflags")) == 0 { // without debug information it links faster
		args = append(args, "-ldflags=-w")
	}
	if p.noOpt {
		v = v.with(func(goPackage) string { return noOptFlags })
	}
	ours, err := b.gcflags(ctx, p, v)
	if err != nil {
		return "", nil, err
	}
	args = slices.Concat(args, b.flags, ours)
	if v.overlay != nil {
		text, _ := json.Marshal(struct{ Replace map[string]string }{v.overlay}) // strings cannot fail
		if err := os.WriteFile(path+".json", text, 0o666); err != nil {
			return "", nil, err
		}
		args = append(args, "-overlay="+path+".json")
	}
	_, printed, err = b.command(ctx, append(p.buildEnv(), v.env...), slices.Concat(args, []string{"-o", path}, b.target)...)
	return path, printed, err
}

func (b *builder) gcflags(ctx context.Context, p *platform, v variant) (args []string, err error) {
	if len(v.flags) == 0 {
		return nil, nil
	}
	packages, err := b.packages(ctx, p)
	for i, pkg := range packages {
		var list []string
		for _, flags := range v.flags {
			list = append(list, strings.Fields(flags(pkg))...)
		}
		pattern := pkg.ImportPath + "="
		if i == len(packages)-1 {
			pattern = "" // it may have no import path
		}
		if len(list) > 0 {
			args = append(args, "-gcflags="+pattern+strings.TrimSpace(b.compilerFlags[pkg.ImportPath]+" "+strings.Join(list, " ")))
		}
	}
	return args, err
}

// write puts text in a new file, for an overlay.
func (b *builder) write(text []byte) (string, error) {
	path := filepath.Join(b.scratch, fmt.Sprintf("overlay%d.go", b.builds.Add(1)))
	return path, os.WriteFile(path, text, 0o666)
}
