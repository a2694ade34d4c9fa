package cbuild

import (
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/ulplab/ulplab/experiments/check/internal/compiler"
)

// Unit is the compilation of one source file, as the user's build asked for it.
type Unit struct {
	Driver compiler.Driver
	Dir    string
	Args   compiler.Args // its options, and last its source
	Object string        // a copy of what the build made of it, or "" if it was linked at once
}

// Source returns the absolute path of the unit's source file, in the copy of the tree.
func (u Unit) Source() string { return absolute(u.Dir, u.Args[len(u.Args)-1].Value) }

func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// link is the making of an executable or a shared library.
type link struct {
	Driver compiler.Driver
	Dir    string
	Args   []linkArg
	Needs  []string // the build ids of shared libraries from the same build
	// Foreign lists the inputs with code that the wrapper did not compile. Libraries from outside the tree are not among them.
	Foreign []string
	HasRust bool
}

// linkArg is an argument, with the units that it stands for if it names sources, objects or an archive.
type linkArg struct {
	compiler.Arg
	Units     []Unit
	IsArchive bool
}

// store is the folder in which the wrapper keeps what one build did. Each record is a file of its own, since
// compilers run side by side. A unit's is named by the hash of its object, and a link's by its build id.
type store string

func (s store) path(name string) string { return filepath.Join(string(s), name) }

// The store also has a file for each option that was dropped, whose name starts with this.
const droppedPrefix = "dropped"

func save[T Unit | link | settings](s store, name string, record T) error {
	text, err := json.Marshal(record)
	if err != nil {
		return err
	}
	return os.WriteFile(s.path(name+".json"), text, 0o666)
}

func load[T Unit | link | settings](s store, name string) (record T, isThere bool) {
	text, err := os.ReadFile(s.path(name + ".json"))
	return record, err == nil && json.Unmarshal(text, &record) == nil
}
