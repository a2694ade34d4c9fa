// Package cbuild runs a user's build of C, C++ or Fortran in a copy of their tree, with a wrapper in
// place of each compiler. From the wrapper's records it can then compile and link any part again.
package cbuild

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ulplab/ulplab/experiments/check/internal/compiler"
	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/words"
)

// Project is what the user gave.
type Project struct {
	*Tree
	Command string // for a shell
	Program string // the first word of the command to check

	loaded []string // the files of the tree that the program was seen to load
}

// Build is one finished run of the user's build.
type Build struct {
	*launch.Folder        // the copy of the tree, as the build has left it
	Program        string // what to run there
	Recipe         compiler.Recipe
	// Units are those of the program and of the shared libraries that were built with it.
	Units []Unit
	// Foreign lists the files with code that the wrapper did not compile, so that the recipe has not reached it.
	Foreign []string
	// IsDirect says that Program was linked by this build, and is not a script or a launcher.
	IsDirect bool
	HasRust  bool
	Dropped  []string // options that the compiler did not know

	launcher *launch.Launcher
	root     string
	store    store
	products []product
	made     sync.Map // of func() error, by the path of a file that was made again
}

// product is a link, and the files in the tree that came of it.
type product struct {
	link
	paths []string
}

// Build builds in a new copy of the tree. The build's own complaint is an [*inquiry.BuildError].
func (p *Project) Build(ctx context.Context, l *launch.Launcher, recipe compiler.Recipe, env []string) (*Build, error) {
	dir, errStore := os.MkdirTemp(l.Scratch(), "build")
	folder, errCopy := p.newCopy(l)
	if err := cmp.Or(errStore, errCopy); err != nil {
		return nil, err
	}
	b := &Build{Folder: folder, Recipe: recipe, launcher: l, root: p.Root, store: store(dir)}
	env, err := b.installWrapper(slices.Concat(os.Environ(), env))
	if err != nil {
		return nil, err
	}
	printed, end, err := b.run(ctx, b.Dir, env, "sh", "-c", p.Command)
	if err == nil && end.Err != nil {
		err = b.complaint(printed, end)
	}
	if err = cmp.Or(err, b.Keep()); err != nil {
		return nil, err
	}
	return b, b.read(p.Inside(b.Dir, p.Program), p.loaded)
}

// run runs a command of the build in the copy, and returns all that it printed.
func (b *Build) run(ctx context.Context, dir string, env []string, line ...string) ([]byte, launch.Ending, error) {
	var printed bytes.Buffer
	end, err := b.launcher.Run(ctx, launch.Command{Line: line, Env: env, Folder: b.Folder, Dir: dir, Stdout: &printed, Stderr: &printed, EndsWithFirst: true})
	return printed.Bytes(), end, cmp.Or(ctx.Err(), err)
}

var errorLine = regexp.MustCompile(`(?mi)^.*(?:error\b|undefined reference|cannot find|cannot open|not found|no rule to make|no such file).*$`)

// complaint quotes the first errors that a command printed, or else its last lines.
func (b *Build) complaint(printed []byte, end launch.Ending) error {
	const most = 3
	text := strings.ReplaceAll(string(printed), b.Dir+string(filepath.Separator), "")
	isCommand := func(line string) bool { return strings.Contains(line, " -W") }
	lines := slices.DeleteFunc(errorLine.FindAllString(text, -1), isCommand)
	lines = launch.LastLines([]byte(strings.Join(lines[:min(len(lines), most)], "\n")))
	if len(lines) == 0 {
		lines = launch.LastLines([]byte(text))
		lines = lines[max(len(lines)-most, 0):]
	}
	reason := cmp.Or(strings.Join(lines, "; "), end.Err.Error())
	if len(end.Refused) > 0 {
		reason += ". " + launch.Explain(end.Refused)
	}
	return &inquiry.BuildError{Reason: reason}
}

// installWrapper returns the environment in which the wrapper stands for every compiler.
func (b *Build) installWrapper(env []string) ([]string, error) {
	s := settings{Recipe: b.Recipe, Drivers: compiler.Installed(), Root: b.root, Copy: b.Dir, Wrappers: b.store.path("bin")}
	for variable, usual := range map[string]string{"CC": "cc", "CXX": "c++", "FC": "gfortran"} {
		// Any other choice, such as mpicc, stays, and finds the wrapper on PATH.
		d, isDriver := compiler.Find(cmp.Or(launch.Getenv(env, variable), usual))
		if isDriver {
			s.Drivers[filepath.Base(d.Path)] = d
			env = append(env, variable+"="+filepath.Base(d.Path))
		}
	}
	self, err := os.Executable()
	if err == nil {
		err = os.Mkdir(s.Wrappers, 0o777)
	}
	for name := range s.Drivers {
		err = cmp.Or(err, os.Symlink(self, filepath.Join(s.Wrappers, name)))
	}
	path := s.Wrappers + string(filepath.ListSeparator) + launch.Getenv(env, "PATH")
	env = append(env, "PATH="+path, storeVariable+"="+string(b.store), "CCACHE_DISABLE=1", "CARGO_PROFILE_RELEASE_DEBUG=true")
	return env, cmp.Or(err, save(b.store, settingsName, s))
}

// read finds what the build made, and what it made without the wrapper.
func (b *Build) read(program string, loaded []string) error {
	b.Program, b.Units, b.Foreign, b.Dropped, b.products = program, nil, nil, nil, nil
	for _, path := range append([]string{program}, loaded...) {
		if err := b.Fetch(absolute(b.Dir, path)); err != nil {
			return err
		}
	}
	if strings.ContainsRune(program, filepath.Separator) || readStart(filepath.Join(b.Dir, program)) != "" {
		b.Program = absolute(b.Dir, program)
	}
	located, err := exec.LookPath(b.Program)
	if err != nil {
		return &inquiry.BuildError{Reason: "it leaves no program " + words.Shell(strings.TrimPrefix(program, b.Dir+"/"))}
	}
	paths := b.linkedFiles()
	id, isLinked := buildID(located)
	_, b.IsDirect = load[link](b.store, id)
	_, isInTree := below(b.Dir, located)
	var wanted []string
	switch {
	case b.IsDirect:
		wanted = []string{id}
	case isLinked && isInTree:
		b.Foreign = []string{located}
	default: // there is no telling which files it runs
		for id := range paths {
			wanted = append(wanted, id)
		}
		slices.Sort(wanted)
		if len(wanted) == 0 {
			b.Foreign = []string{located}
		}
	}
	for _, path := range loaded {
		id, isLinked := buildID(filepath.Join(b.Dir, path))
		if isLinked && !slices.Contains(wanted, id) {
			wanted = append(wanted, id)
		}
	}
	for i := 0; i < len(wanted); i++ {
		l, isOurs := load[link](b.store, wanted[i])
		if !isOurs {
			l.Foreign = paths[wanted[i]]
		}
		b.add(product{l, paths[wanted[i]]})
		wanted = append(wanted, slices.DeleteFunc(l.Needs, func(id string) bool { return slices.Contains(wanted, id) })...)
	}
	dropped, _ := filepath.Glob(b.store.path(droppedPrefix + "*")) // they are only for a note
	for _, path := range dropped {
		option, _ := os.ReadFile(path)
		b.Dropped = append(b.Dropped, string(option))
	}
	return nil
}

// linkedFiles returns the executables and shared libraries in the tree, by build id.
func (b *Build) linkedFiles() map[string][]string {
	paths := map[string][]string{}
	filepath.WalkDir(b.Dir, func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() && d.Name() == "CMakeFiles" { // CMake keeps its trial programs there
			return fs.SkipDir
		}
		if d.Type().IsRegular() {
			id, isLinked := buildID(path)
			if isLinked {
				paths[id] = append(paths[id], path)
			}
		}
		return nil
	})
	return paths
}

func (b *Build) add(p product) {
	b.Foreign, b.products = append(b.Foreign, p.Foreign...), append(b.products, p)
	b.HasRust = b.HasRust || p.HasRust
	for _, arg := range p.Args {
		b.Units = append(b.Units, arg.Units...)
	}
}

// UsersPath returns the path in the user's tree for one in the copy.
func (b *Build) UsersPath(path string) string {
	relative, isBelow := below(b.Dir, path)
	if isBelow {
		return filepath.Join(b.root, relative)
	}
	return path
}

// Option returns the first option that passes a test, among those that count in the user's
// compilations and links. It returns "" if there is none.
func (b *Build) Option(test func(string) bool) (option string) {
	for _, u := range b.Units {
		option = cmp.Or(option, u.Args.Last(test))
	}
	for _, p := range b.products {
		option = cmp.Or(option, p.options().Last(test))
	}
	return option
}

func (l link) options() (args compiler.Args) {
	for _, a := range l.Args {
		args = append(args, a.Arg)
	}
	return args.Only(compiler.Option)
}

// undecided makes the complaint of a tool the end of one experiment, and not of the check.
func undecided(err error) error { return fmt.Errorf("%w: %v", inquiry.ErrUndecided, err) }
