package cbuild

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/experiments/check/internal/compiler"
)

// storeVariable tells a process that it is the wrapper, if it also has the name of a compiler.
const storeVariable = "ULPLAB_WRAPPER"

// settings is what the wrapper is told.
type settings struct {
	Recipe     compiler.Recipe
	Drivers    map[string]compiler.Driver // by the name that the wrapper is called by
	Root, Copy string                     // the user's tree, and the one that is built
	Wrappers   string                     // the folder on PATH that has those names
}

const settingsName = "settings"

// The wrapper is whichever program runs the check, be it ulplab, a cell or a test. So it takes over before main.
func init() {
	_, isCompiler := compiler.LanguageOf(os.Args[0])
	if !isCompiler || os.Getenv(storeVariable) == "" {
		return
	}
	err := wrap(store(os.Getenv(storeVariable)), filepath.Base(os.Args[0]), os.Args[1:])
	exit, hasComplained := errors.AsType[*exec.ExitError](err)
	switch {
	case hasComplained:
		os.Exit(max(exit.ExitCode(), 1))
	case err != nil:
		fmt.Fprintln(os.Stderr, "ulplab: error:", err)
		os.Exit(1)
	}
	os.Exit(0)
}

// call is one command of the user's build.
type call struct {
	settings
	store  store
	driver compiler.Driver
	dir    string
	args   compiler.Args
}

// wrap runs the real compiler by the recipe, and records what it made.
func wrap(s store, name string, words []string) (err error) {
	c := call{store: s}
	c.settings, _ = load[settings](s, settingsName) // without them the driver is unknown
	c.driver = c.Drivers[name]
	if c.driver.Path == "" {
		return fmt.Errorf("no compiler is called %s", name)
	}
	c.dir, err = os.Getwd()
	if err == nil {
		c.args, err = compiler.Parse(words)
	}
	if err != nil {
		return err
	}
	for _, output := range c.args.Values(compiler.Output) {
		if c.isUsers(output) {
			return fmt.Errorf("the build would write %s, in your own folder and not in its copy; give it relative paths", output)
		}
	}
	os.Setenv("PATH", strings.ReplaceAll(os.Getenv("PATH"), c.Wrappers+string(filepath.ListSeparator), ""))

	stages := c.args.Only(compiler.Stage).Words()
	hasFiles := len(c.args.Only(compiler.Source, compiler.Input, compiler.Library)) > 0
	isHeader := func(name string) bool { return strings.HasSuffix(name, "-header") }
	switch {
	case !hasFiles || slices.ContainsFunc(c.args.Values(compiler.SourceType), isHeader):
		return c.run(os.Stdout)
	case len(stages) == 0:
		return c.link()
	case slices.Equal(slices.Compact(stages), []string{"-c"}):
		return c.compile()
	}
	return c.run(os.Stdout)
}

// locate returns the absolute path of a file, through any links to folders.
func (c call) locate(path string) string {
	folder, name := filepath.Split(absolute(c.dir, path))
	real, _ := filepath.EvalSymlinks(folder) // the compiler reports a missing one
	return filepath.Join(cmp.Or(real, folder), name)
}

func (c call) isInCopy(path string) bool {
	_, isBelow := below(c.Copy, c.locate(path))
	return isBelow
}

// isUsers reports whether a file is in the user's own tree. That may hold the temporary folder.
func (c call) isUsers(path string) bool {
	_, isBelow := below(c.Root, c.locate(path))
	return isBelow && !c.isInCopy(path)
}

func (c call) run(stdout io.Writer, options ...string) error {
	line := append(commandLine(c.Recipe, c.driver, c.args, c.Copy, c.Root), options...)
	for {
		var complaints bytes.Buffer
		cmd := exec.Command(line[0], line[1:]...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, stdout, &complaints
		err := cmd.Run()
		shorter, dropped := compiler.WithoutUnknown(line, complaints.Bytes())
		if err == nil || len(dropped) == 0 || line[0] == c.driver.Path {
			io.Copy(os.Stderr, &complaints)
			return err
		}
		line = shorter
		for _, option := range dropped {
			os.WriteFile(c.store.path(droppedPrefix+hashOf([]byte(option))), []byte(option), 0o666) // it is only for a note
		}
	}
}

// commandLine applies a recipe. The debug information and __FILE__ name the user's tree, so that all legs have the same.
func commandLine(r compiler.Recipe, d compiler.Driver, args compiler.Args, copy, root string) []string {
	return append(r.Apply(d, args), "-ffile-prefix-map="+copy+"="+root)
}

// unit returns the compilation of the source at an index of the arguments.
func (c call) unit(i int) Unit {
	types := c.args[:i].Only(compiler.SourceType)
	args := slices.Concat(c.args.Only(compiler.Option), types[max(len(types)-1, 0):], c.args[i:i+1])
	return Unit{Driver: c.driver, Dir: c.dir, Args: args}
}

func (c call) compile() error {
	err := c.run(os.Stdout)
	if err != nil {
		return err
	}
	for i, a := range c.args {
		if a.Role != compiler.Source {
			continue
		}
		besideSource := strings.TrimSuffix(filepath.Base(a.Value), filepath.Ext(a.Value)) + ".o"
		object, err := os.ReadFile(cmp.Or(append(c.args.Values(compiler.Output), besideSource)...))
		if err != nil {
			continue // whatever is linked in its place is foreign
		}
		u, hash := c.unit(i), hashOf(object)
		u.Object = c.store.path(hash + ".o")
		err = errors.Join(os.WriteFile(u.Object, object, 0o666), save(c.store, hash, u))
		if err != nil {
			return err
		}
	}
	return nil
}

// link marks its output with a build id, which outlasts copying and stripping.
func (c call) link() error {
	id := hashOf([]byte(rand.Text()))
	var printed bytes.Buffer
	err := c.run(&printed, "-Wl,--build-id=0x"+id, "-Wl,--trace")
	read := filesRead(printed.String(), os.Stdout)
	if err != nil {
		return err
	}
	l, traced := link{Driver: c.driver, Dir: c.dir}, map[string]bool{}
	for i, a := range c.args {
		arg := linkArg{Arg: a}
		switch a.Role {
		case compiler.Output, compiler.SourceType, compiler.Dependencies:
			continue
		case compiler.Source:
			arg.Units = []Unit{c.unit(i)}
		case compiler.Input:
			err, traced[c.locate(a.Value)] = c.trace(&l, &arg, a.Value), true
		case compiler.Library:
			library := c.findLibrary(i)
			err, traced[c.locate(library)] = c.trace(&l, &arg, library), true
		}
		if err != nil {
			return err
		}
		l.Args = append(l.Args, arg)
	}
	for _, path := range read { // however they were named, even by a linker script
		if err == nil && !traced[c.locate(path)] && (c.isInCopy(path) || c.isUsers(path)) {
			err = c.trace(&l, new(linkArg), path)
		}
	}
	return cmp.Or(err, save(c.store, id, l))
}

// tracedFile matches a line of a linker's --trace: a file, or an archive with its member before or after it.
var tracedFile = regexp.MustCompile(`^(?:-l\S+ )?\((.+)\)[^()]*$|^(.+)\([^()]+\)$`)

// filesRead returns the files that a linker has listed, and passes on all else that it printed.
func filesRead(printed string, rest io.Writer) (paths []string) {
	for line := range strings.Lines(printed) {
		path := strings.TrimSuffix(line, "\n")
		if m := tracedFile.FindStringSubmatch(path); m != nil && readStart(path) == "" {
			path = m[1] + m[2]
		}
		if readStart(path) != "" {
			paths = append(paths, path)
		} else if !strings.HasSuffix(path, ".o") { // the driver has removed its own
			io.WriteString(rest, line)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// findLibrary returns the file of the -l at an index, or "" if it is one of the system's.
func (c call) findLibrary(i int) string {
	name := c.args[i].Value
	names := []string{"lib" + name + ".so", "lib" + name + ".a"}
	mode := c.args[:i].Last(func(option string) bool { return option == "-Wl,-Bstatic" || option == "-Wl,-Bdynamic" })
	if mode == "-Wl,-Bstatic" || slices.Contains(c.args.Words(), "-static") {
		names = names[1:]
	}
	if strings.HasPrefix(name, ":") {
		names = []string{name[1:]}
	}
	for _, dir := range slices.Concat(c.args.Values(compiler.LibraryDir), filepath.SplitList(os.Getenv("LIBRARY_PATH"))) {
		for _, name := range names {
			if readStart(filepath.Join(dir, name)) != "" {
				return filepath.Join(dir, name)
			}
		}
	}
	return ""
}

// isRust matches what rustc gives the linker. Its archives may hold objects of C too.
var isRust = regexp.MustCompile(`\.rlib$|\.rcgu\.o$|/rustc\w+/symbols\.o$`)

// trace finds out where the code in an input of a link comes from.
func (c call) trace(l *link, arg *linkArg, path string) (err error) {
	start := readStart(path)
	id, isShared := buildID(path)
	isProjects := c.isInCopy(path) || c.isUsers(path)
	var hashes []string
	isForeign := false
	switch {
	case isShared:
		_, isOurs := load[link](c.store, id)
		if isOurs {
			l.Needs = append(l.Needs, id)
		}
		isForeign = isProjects && !isOurs
	case isArchive(start):
		arg.IsArchive = true
		hashes, err = memberHashes(path)
	case isELF(start) || strings.HasSuffix(path, ".o"):
		var object []byte
		object, err = os.ReadFile(path)
		hashes, isProjects = []string{hashOf(object)}, true
	}
	for _, hash := range hashes {
		u, isOurs := load[Unit](c.store, hash)
		if isOurs {
			arg.Units = append(arg.Units, u)
		}
	}
	if isRust.MatchString(path) { // rustc computes as the source says, whatever the flags
		l.HasRust = true
	} else if len(arg.Units) < len(hashes) {
		isForeign, arg.Units = isProjects || len(arg.Units) > 0, nil
	}
	if isForeign && !slices.Contains(l.Foreign, c.locate(path)) {
		l.Foreign = append(l.Foreign, c.locate(path))
	}
	return err
}
