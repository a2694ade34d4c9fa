package launch

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/ulplab/ulplab/internal/launch/tracer"
	"github.com/ulplab/ulplab/internal/words"
)

// Refusal is a write that a run was not allowed.
type Refusal struct {
	Path  string
	Allow string // what has to be allowed for it: the file, or its folder

	wouldRead bool // the run may be content to read it
}

// judgeWrite decides on a write outside the places that allow any. One that fails anyway is left to the kernel.
func (o *observer) judgeWrite(f found, a tracer.Access) (allow bool) {
	exists := f.stamp.Exists()
	if f.isBlocked || !exists && !a.Creates || exists && a.Op == tracer.Create {
		o.note(f, tracer.Access{Op: tracer.Look})
		return true
	}
	r := Refusal{Path: f.path, Allow: f.path, wouldRead: a.Op == tracer.Update}
	if !exists || a.Op == tracer.Remove || a.Op == tracer.Move {
		r.Allow = filepath.Dir(f.path)
	}
	isKnown := slices.ContainsFunc(o.refusals, func(other Refusal) bool { return other.Path == r.Path })
	// A program that cannot link a file copies it.
	if !isKnown && a.Op != tracer.Link && !o.places.isSpeedUp(f.path) && userMayWrite(r.Allow) {
		o.refusals = append(o.refusals, r)
	}
	return false
}

// Explain returns sentences on some refusals, with the flags that allow them. It returns "" for none.
func Explain(refusals []Refusal) string {
	var paths, flags []string
	for _, r := range refusals {
		flag := "--allow-write " + words.Shell(r.Allow)
		if !slices.Contains(paths, r.Path) {
			paths = append(paths, r.Path)
		}
		if !slices.Contains(flags, flag) {
			flags = append(flags, flag)
		}
	}
	if len(paths) == 0 {
		return ""
	}
	const format = "A write to %s was refused, since a run may write only in its own copy of the folder. To allow it, add %s"
	return fmt.Sprintf(format, words.Some(paths), words.Some(flags))
}
