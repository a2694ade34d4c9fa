package launch

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/ulplab/ulplab/internal/filehash"
	"github.com/ulplab/ulplab/internal/launch/tracer"
	"github.com/ulplab/ulplab/internal/usage"
)

// observer follows one run. At each file that the run names, it makes the copy ready, notes the use, and
// decides whether a write may go ahead. The folder's lock guards it.
type observer struct {
	folder *Folder
	places places

	uses     map[string]*Use // by the path in the run
	outside  map[string]found
	refusals []Refusal
	unseen   string // why some of the run is not watched, or ""
	err      error  // of the copy
	threads  atomic.Int64
}

// Use is a file that a run has used.
type Use struct {
	Seen       string // its path in the run, without links
	usage.Look        // whose Path is "" if it is none of the user's
	Executed   bool
	isOutput   bool
}

func newObserver(f *Folder, p places) *observer {
	return &observer{folder: f, places: p, uses: map[string]*Use{}, outside: map[string]found{}}
}

// See implements [tracer.Observer].
func (o *observer) See(a tracer.Access) bool {
	o.folder.mu.Lock()
	defer o.folder.mu.Unlock()
	o.folder.copy.Proceed(a.Thread)
	return o.see(a, 0)
}

// fetch does what opening a file would.
func (o *observer) fetch(path string) {
	o.See(tracer.Access{Path: path, Op: tracer.Link, Follows: true})
}

// LoseSight implements [tracer.Observer].
func (o *observer) LoseSight(why string) {
	o.folder.mu.Lock()
	defer o.folder.mu.Unlock()
	o.loseSight(why)
}

func (o *observer) loseSight(why string) {
	if o.unseen != "" {
		return
	}
	isPartial, err := o.folder.complete()
	if isPartial {
		why += ". The folder is too large to copy, so the runs had only the inputs and the files that the command names"
	}
	o.unseen, o.err = why, cmp.Or(o.err, err)
}

// see is given the depth of a script's interpreter, which may be a script too.
func (o *observer) see(a tracer.Access, depth int) (allow bool) {
	if a.Op < tracer.Create && strings.HasPrefix(a.Path, "/sys/") { // MPI reads hundreds of these, and none counts
		return true
	}
	f := o.resolve(a)
	isCopy := o.folder.copy.Holds(f.path)
	if isCopy && !o.prepare(f, a) {
		return false
	}
	if !isCopy && a.Op >= tracer.Create && !o.places.mayWrite(f.path) {
		return o.judgeWrite(f, a)
	}
	o.note(f, a)
	if a.Op == tracer.Read { // Fortran opens a file to update it, and else to read it
		o.refusals = slices.DeleteFunc(o.refusals, func(r Refusal) bool { return r.Path == f.path && r.wouldRead })
	}
	if a.Op == tracer.Execute && f.stamp.IsFile() {
		o.seeProgram(f.path, a, depth)
	}
	return o.err == nil
}

// prepare gives a path of the copy what a call is about to need.
func (o *observer) prepare(f found, a tracer.Access) (allow bool) {
	c := o.folder.copy
	var err error
	switch isFolder := f.stamp.Mode.IsDir(); {
	case a.Op == tracer.Move && isFolder:
		err = c.Complete(f.path)
	case a.Op == tracer.List, a.Op == tracer.Remove && isFolder:
		err = c.List(f.path)
	case isFolder, !f.stamp.Exists(), a.Op == tracer.Create, a.Op == tracer.Remove:
	case a.Op == tracer.Look && !a.Follows:
		err = c.Unlend(f.path)
	case a.Op == tracer.Look, a.Op == tracer.Read && a.Follows:
		err = c.Lend(f.path, a.Thread, a.Op == tracer.Read)
	default:
		err = c.Fill(f.path, a.Op != tracer.Replace)
	}
	if !errors.Is(err, fs.ErrPermission) { // the original would have refused the run too
		o.err = cmp.Or(o.err, o.folder.explain(err))
	}
	return err == nil
}

// note records a use, unless the run has made the file its own by then.
func (o *observer) note(f found, a tracer.Access) {
	op, u := a.Op, o.uses[f.path]
	if u == nil {
		u = &Use{Seen: f.path, Look: usage.Look{Path: f.origin.Path, Stamp: f.origin.Stamp}}
		o.uses[f.path] = u
		u.isOutput = op == tracer.Replace || op == tracer.Move && a.Creates
	}
	u.Executed = u.Executed || op == tracer.Execute && f.stamp.IsFile()
	switch {
	case op >= tracer.Create && !o.folder.copy.Holds(f.path): // it would differ at the next run
		u.isOutput = true
		clear(o.outside)
	case op == tracer.List:
		u.How = usage.Listed
	case op == tracer.Read && !f.stamp.Mode.IsDir(), op == tracer.Execute, op == tracer.Update, op == tracer.Write, op == tracer.Move, op == tracer.Link:
		u.How = max(u.How, usage.Read)
	}
}

// delegators have a server do their work, in processes that are no descendants of the run.
var delegators = strings.Fields("srun aprun jsrun blaunch flux ssh rsh docker podman-remote kubectl systemd-run")

// seeProgram takes in what the kernel opens to run a script.
func (o *observer) seeProgram(path string, a tracer.Access, depth int) {
	if name := filepath.Base(a.Path); slices.Contains(delegators, name) {
		o.loseSight(name + " starts programs out of sight")
	}
	const mostNested = 4
	interpreter := interpreterOf(path)
	if interpreter == "" || depth > mostNested {
		return
	}
	if !filepath.IsAbs(interpreter) {
		interpreter = fmt.Sprintf("/proc/%d/cwd/%s", a.Thread, interpreter)
	}
	a.Path = interpreter
	o.see(a, depth+1)
}

func interpreterOf(script string) string {
	f, err := os.Open(script)
	if err != nil {
		return ""
	}
	defer f.Close()
	var start [256]byte
	n, _ := f.Read(start[:]) // the kernel reports what cannot be read
	line, isScript := bytes.CutPrefix(start[:n], []byte("#!"))
	words := bytes.Fields(line)
	if !isScript || len(words) == 0 {
		return ""
	}
	return string(words[0])
}

// inputs returns what the run has used, and the originals among that which have changed since.
func (o *observer) inputs() (uses []Use, changed []string) {
	for _, u := range o.uses {
		if u.isOutput {
			continue
		}
		uses = append(uses, *u)
		if u.Path != "" && u.Stamp.IsFile() && filehash.StampOf(u.Path) != u.Stamp {
			changed, o.folder.outdated[u.Path] = append(changed, u.Path), true
		}
	}
	slices.SortFunc(uses, func(a, b Use) int { return strings.Compare(a.Seen, b.Seen) })
	slices.Sort(changed)
	return uses, changed
}
