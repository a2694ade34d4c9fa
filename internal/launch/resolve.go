package launch

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/ulplab/ulplab/internal/filehash"
	"github.com/ulplab/ulplab/internal/launch/mirror"
	"github.com/ulplab/ulplab/internal/launch/tracer"
)

// found is what is at the end of a path.
type found struct {
	path      string // without links, but for one at its end
	stamp     filehash.Stamp
	origin    mirror.Origin
	isBlocked bool // it is missing, and is a folder on the way
}

// resolve walks a path as the kernel will. It brings each step into the copy, and notes each link that it follows.
func (o *observer) resolve(a tracer.Access) found {
	const mostLinks = 40
	f, links := found{path: "/", stamp: filehash.Stamp{Mode: fs.ModeDir}}, 0
	for rest := filepath.ToSlash(a.Path); rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		if name == "" || name == "." {
			continue
		}
		if f.path == "/proc" && (name == "self" || name == "thread-self") {
			name = fmt.Sprint(a.Thread)
		}
		parent := f
		f = o.lookAt(filepath.Join(f.path, name))
		isLast := strings.Trim(rest, "/") == ""
		if !f.stamp.Exists() {
			f.isBlocked = !isLast
			break
		}
		if !f.stamp.IsLink() || f.origin.IsLent || isLast && !a.Follows {
			continue
		}
		target, _ := os.Readlink(f.path) // one that is gone leads nowhere
		if links++; links > mostLinks || strings.HasSuffix(target, tracer.Deleted) {
			break
		}
		o.note(f, tracer.Access{Op: tracer.Look})
		f, rest = parent, filepath.ToSlash(target)+"/"+rest
		if filepath.IsAbs(target) {
			f = o.lookAt("/")
		}
	}
	return f
}

func (o *observer) lookAt(path string) found {
	if f, isKnown := o.outside[path]; isKnown {
		return f
	}
	f := found{path: path}
	if o.folder.copy.Holds(path) {
		var err error
		f.origin, err = o.folder.copy.Place(path)
		f.stamp, o.err = filehash.StampOf(path), cmp.Or(o.err, o.folder.explain(err))
		return f
	}
	f.stamp = filehash.StampOf(path)
	if o.places.isRecorded(path) {
		f.origin = mirror.Origin{Path: path, Stamp: f.stamp}
	}
	if f.stamp.Mode.IsDir() && !isInAny(devices, path) { // most steps are the same few folders
		o.outside[path] = f
	}
	return f
}
