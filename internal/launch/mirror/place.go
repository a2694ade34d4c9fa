package mirror

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/ulplab/ulplab/internal/filehash"
	"github.com/ulplab/ulplab/internal/scratch"
)

// originalOf returns the path that an entry of a folder is copied from, or "".
func (c *Copy) originalOf(parent *node, name string) string {
	for _, e := range c.options.Extra {
		if parent.path == c.Dir && e.Name == name {
			return e.Original
		}
	}
	if parent.original == "" || c.gone[filepath.Join(parent.path, name)] {
		return ""
	}
	return filepath.Join(parent.original, name)
}

// keptPath returns where Keep saves what is at a path of the copy.
func (c *Copy) keptPath(path string) string { return c.kept + path[len(c.root.path):] }

// child returns an entry of a folder, which it brings over the first time. It returns nil if there is none.
func (c *Copy) child(parent *node, name string) (*node, error) {
	if n := parent.children[name]; n != nil {
		return n, nil
	}
	n := &node{path: filepath.Join(parent.path, name), original: c.originalOf(parent, name)}
	n.was = filehash.StampOf(n.original)
	kept := filehash.StampOf(c.keptPath(n.path))
	if isTaken := filehash.StampOf(n.path).Exists(); isTaken && !n.was.Mode.IsDir() || !isTaken && !kept.Exists() && !n.was.Exists() {
		return nil, nil
	}
	defer keepTime(parent.path)()
	var err error
	switch {
	case kept.Exists():
		err = c.restore(n, kept)
	case parent.isAbove && c.linksBeside, slices.Contains(c.options.Shared, n.original):
		original := n.original
		n.original, err = "", os.Symlink(original, n.path)
	default:
		err = c.bring(n)
	}
	if errors.Is(err, errLeftOut) || errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) { // or the run has removed the folder
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	n.stamp, parent.children[name] = filehash.StampOf(n.path), n
	return n, nil
}

// keepTime returns a function that sets a folder's time back, so that a run cannot tell when entries are brought over.
func keepTime(folder string) (restore func()) {
	modified := filehash.StampOf(folder).Modified
	return func() { setTime(folder, modified) }
}

func setTime(path string, modified int64) error {
	return os.Chtimes(path, time.Time{}, time.Unix(0, modified))
}

var errLeftOut = errors.New("it is left out of the copy")

// bring makes the copy of an original, as far as can be done without reading it.
func (c *Copy) bring(n *node) error {
	var a Adaptation
	if c.options.Adapt != nil {
		a = c.options.Adapt(n.original, c.Dir)
	}
	switch {
	case a.LeftOut:
		return errLeftOut
	case n.was.Mode.IsDir():
		n.children = map[string]*node{}
		return cmp.Or(os.MkdirAll(n.path, n.was.Mode.Perm()|0o700), setTime(n.path, n.was.Modified))
	case n.was.IsLink():
		return c.copyLink(n.original, n.path)
	case !n.was.IsFile(): // such as a socket
		return os.Symlink(n.original, n.path)
	case a.Content != nil:
		return writeFile(n.path, n.was, a.Modified, func(f *os.File) error { return copyInto(f, bytes.NewReader(a.Content)) })
	case !a.Modified.IsZero():
		return copyFile(n.original, n.path, n.was, a.Modified)
	}
	n.state = hollow
	return n.writeHollow(n.path)
}

// restore makes the copy of what Keep has saved.
func (c *Copy) restore(n *node, kept filehash.Stamp) error {
	if !kept.Mode.IsDir() || !n.was.Mode.IsDir() {
		n.original, n.was = "", filehash.Stamp{}
	}
	if kept.Mode.IsDir() {
		n.children = map[string]*node{}
	}
	return c.copyAny(c.keptPath(n.path), n.path, kept)
}

// copyAny copies a file, a link, or a folder without its entries.
func (c *Copy) copyAny(from, to string, s filehash.Stamp) error {
	switch {
	case s.Mode.IsDir():
		return os.MkdirAll(to, s.Mode.Perm()|0o700)
	case s.IsLink():
		return c.copyLink(from, to)
	case s.IsFile():
		return copyFile(from, to, s, time.Time{})
	}
	return nil
}

// copyLink keeps a link within the copy, if it was within the source.
func (c *Copy) copyLink(from, to string) error {
	target, err := os.Readlink(from)
	if err != nil {
		return err
	}
	if IsWithin(c.options.Source, target) && !c.Holds(target) {
		target = filepath.Join(c.Dir, target[len(c.options.Source):])
	}
	return os.Symlink(target, to)
}

// IsUnlisted reports whether a folder is one of ulplab's own, which changes as the runs go on. Those are
// in a copy only for a run that asks for them by name.
func IsUnlisted(folder string) bool {
	if scratch.IsOne(filepath.Base(folder)) {
		return true
	}
	plan, err := os.Open(filepath.Join(folder, "sweep.json"))
	if err != nil {
		return false
	}
	defer plan.Close()
	start, _ := io.ReadAll(io.LimitReader(plan, 64)) // what cannot be read is not ours
	return bytes.Contains(start, []byte(`"ulplab_sweep_format"`))
}

func (c *Copy) list(n *node) error {
	if n.isListed {
		return nil
	}
	var names []string
	for _, folder := range []string{n.original, c.keptPath(n.path)} {
		entries, _ := os.ReadDir(folder) // one that cannot be read is empty
		for _, e := range entries {
			if !e.IsDir() || !IsUnlisted(filepath.Join(folder, e.Name())) {
				names = append(names, e.Name())
			}
		}
	}
	for _, e := range c.options.Extra {
		if n.path == c.Dir {
			names = append(names, e.Name)
		}
	}
	for _, name := range names {
		if _, err := c.child(n, name); err != nil && !n.isAbove { // Windows lets few users make links
			return err
		}
	}
	n.isListed = true
	return nil
}

func (n *node) writeHollow(path string) error {
	return writeFile(path, n.was, time.Time{}, func(f *os.File) error { return f.Truncate(n.was.Size) })
}

// fill writes a hollow file in place, since a program such as cp checks that it opens the file that it has seen.
func (c *Copy) fill(n *node) error {
	write := func(path string) error { return copyFile(n.original, path, n.was, time.Time{}) }
	if n.state == lent {
		return n.become(whole, write)
	}
	err := write(n.path)
	if err == nil {
		n.state, n.stamp = whole, filehash.StampOf(n.path)
	}
	return err
}

// become replaces a file in one step, with what create makes at a path.
func (n *node) become(s state, create func(path string) error) error {
	defer keepTime(filepath.Dir(n.path))()
	staged := filepath.Join(filepath.Dir(n.path), ".ulplab-staged")
	err := create(staged)
	if err == nil {
		err = os.Rename(staged, n.path)
	}
	if err != nil {
		os.Remove(staged)
		return err
	}
	n.state, n.stamp = s, filehash.StampOf(n.path)
	return nil
}

// copyFile shares the blocks of the two files, where the file system can.
func copyFile(from, to string, like filehash.Stamp, modified time.Time) error {
	original, err := os.Open(from)
	if err != nil {
		return err
	}
	defer original.Close()
	return writeFile(to, like, modified, func(f *os.File) error { return copyInto(f, original) })
}

func copyInto(f *os.File, content io.Reader) error {
	size, err := io.Copy(f, content)
	return cmp.Or(err, f.Truncate(size))
}

// writeFile gives a file the mode of another, and its time unless that is given. Its owner may write it.
func writeFile(path string, like filehash.Stamp, modified time.Time, write func(*os.File) error) error {
	err := Write(path, os.O_CREATE, like.Mode.Perm()|0o600, write)
	if modified.IsZero() {
		modified = time.Unix(0, like.Modified)
	}
	return cmp.Or(err, os.Chtimes(path, modified, modified))
}

// Write opens a file that may later be run, for write to fill. It holds off new processes meanwhile: one
// that inherited the open file would make running it fail as "busy".
func Write(path string, flags int, mode fs.FileMode, write func(*os.File) error) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	f, err := os.OpenFile(path, os.O_WRONLY|flags, mode)
	if err != nil {
		return err
	}
	return cmp.Or(write(f), f.Close())
}
