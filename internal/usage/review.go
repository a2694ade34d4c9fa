package usage

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/internal/filehash"
)

// Present is the state of things now, against which records are held.
type Present struct {
	Folder    string
	Variables map[string]string
	Hashes    *filehash.Cache
}

// Findings are how a record stands against the present. Each names a file or a variable.
type Findings struct {
	// Changed lists what makes a result out of date.
	Changed []string
	// Doubts lists what may do so.
	Doubts []string
}

// Review holds a record against the present. That of another machine may rightly have other files outside the folder.
func (p Present) Review(r Record, isOfThisMachine bool) (found Findings) {
	for _, f := range r.Files {
		path := f.Path
		if !filepath.IsAbs(path) {
			path = filepath.Join(p.Folder, path)
		}
		stamp := filehash.StampOf(path)
		if stamp.IsFile() && stamp == f.Stamp {
			continue
		}
		mayBeRunAlike := !stamp.IsFile() || stamp.Mode&0o100 == f.Stamp.Mode&0o100
		switch isSame := mayBeRunAlike && stateOf(path, f.How, stamp, p.Hashes) == f.State; {
		case isSame && f.How == Seen && stamp.IsFile() && stamp.Modified != f.Stamp.Modified:
			found.Doubts = append(found.Doubts, f.Path+", which was looked at but not read, has another time")
		case isSame:
		case f.How == Listed && stamp.Mode.IsDir() && r.importsFrom(f.Path):
			found.Doubts = append(found.Doubts, "the folder "+f.Path+" has other entries")
		case !isOfThisMachine && filepath.IsAbs(f.Path):
			found.Doubts = append(found.Doubts, f.Path+" is not here as it was on the machine that ran them")
		default:
			found.Changed = append(found.Changed, f.Path)
		}
	}
	if r.Variables == nil {
		return found
	}
	names := slices.Concat(slices.Collect(maps.Keys(r.Variables)), slices.Collect(maps.Keys(p.Variables)))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if r.Variables[name] != p.Variables[name] {
			found.Changed = append(found.Changed, "$"+name)
		}
	}
	return found
}

// importsFrom reports whether a Python file in a folder was used. Python lists such a folder to import from it, so every
// new file of the user's changes what it sees. Whether that matters is for a run to show.
func (r Record) importsFrom(folder string) bool {
	return slices.ContainsFunc(r.Files, func(f File) bool {
		return filepath.Ext(f.Path) == ".py" && filepath.Dir(f.Path) == filepath.Clean(folder)
	})
}

// IsVariable reports whether a name among some findings is that of a variable.
func IsVariable(name string) bool { return strings.HasPrefix(name, "$") }

// Contents returns the hashes of the files in the user's folder that a record has as read.
func (r Record) Contents() map[string]string {
	sums := map[string]string{}
	for _, f := range r.Files {
		if f.How == Read && f.Stamp.IsFile() && !filepath.IsAbs(f.Path) {
			sums[f.Path] = f.State
		}
	}
	return sums
}
