package prebuilt

import (
	"cmp"
	"debug/buildinfo"
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/internal/filehash"
	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/usage"
)

// code is the machine code that a run has used.
type code struct {
	first     string   // the command's own file
	programs  []string // that were executed
	files     []string // those, and the libraries
	languages []*language
	isAlone   bool // the first is machine code, and starts no other program
}

// folder returns the one that the program runs in.
func (t *Toolchain) folder() *launch.Folder { return cmp.Or(t.Built.Folder, t.Folder) }

// inFolder makes a path absolute, as the program would read it.
func (t *Toolchain) inFolder(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(t.folder().Dir, path)
}

// locate returns the real path of a command's program. If there is none, the legs report that.
func (t *Toolchain) locate(path string) string {
	if !strings.ContainsRune(path, filepath.Separator) {
		path, _ = exec.LookPath(path)
	}
	path = t.inFolder(path)
	t.folder().Fetch(path)
	real, _ := filepath.EvalSymlinks(path)
	return cmp.Or(real, path)
}

// codeOf knows only the command's own file of a run that was not watched.
func codeOf(run launch.Ending, first string) code {
	c := code{first: first, isAlone: true}
	uses := run.Uses
	if !slices.ContainsFunc(uses, func(u launch.Use) bool { return u.Executed }) {
		uses = []launch.Use{{Seen: first, Executed: true}}
	}
	for _, u := range uses {
		c.isAlone = c.isAlone && (!u.Executed || u.Seen == first)
		path := u.Seen
		if _, err := os.Stat(path); err != nil { // the copy has been reset
			path = u.Path
		}
		if !u.Executed && u.How != usage.Read || !filehash.StampOf(path).IsFile() {
			continue
		}
		if f, err := elf.Open(path); err == nil {
			c.add(u, path, f)
			f.Close()
		}
	}
	return c
}

func (c *code) add(u launch.Use, path string, f *elf.File) {
	c.files = append(c.files, path)
	if u.Executed && !hasNoLibc(path, f) {
		c.programs = append(c.programs, u.Seen)
	}
	var comment []byte
	if section := f.Section(".comment"); section != nil {
		comment, _ = section.Data() // without it the language is unknown
	}
	for _, l := range languages {
		isIt := l.isRuntime(path) || l.compiler != "" && u.Executed && strings.Contains(string(comment), l.compiler)
		if isIt && !c.has(l) {
			c.languages = append(c.languages, l)
		}
	}
}

// hasNoLibc reports whether a program is in pure Go, and so has nothing that a preloaded library could change.
func hasNoLibc(path string, f *elf.File) bool {
	info, err := buildinfo.ReadFile(path)
	isDynamic := slices.ContainsFunc(f.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP })
	return err == nil && info != nil && !isDynamic && f.Section(".eh_frame") == nil // which only C code brings
}

func (l *language) isRuntime(path string) bool {
	return l.file != nil && l.file.MatchString(filepath.Base(path))
}

func (c *code) has(l *language) bool { return slices.Contains(c.languages, l) }

// language returns the one to give advice in.
func (c *code) language() *language { return cmp.Or(append(slices.Clip(c.languages), native)...) }

// ReadsLocaleByName reports whether the program has a runtime with its own data on zones and locales.
func (t *Toolchain) ReadsLocaleByName() bool { return t.code.has(node) || t.code.has(dotNet) }
