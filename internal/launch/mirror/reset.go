package mirror

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ulplab/ulplab/internal/filehash"
	"github.com/ulplab/ulplab/internal/scratch"
)

// change is an entry of a folder that is not as it was brought over. It may be new or missing.
type change struct {
	parent *node
	name   string
}

func (ch change) path() string { return filepath.Join(ch.parent.path, ch.name) }

// forget makes the entry one that has not been brought over.
func (ch change) forget() {
	if ch.parent.children[ch.name] != nil {
		ch.parent.isListed = false
	}
	delete(ch.parent.children, ch.name)
}

// changes lists the topmost changes below a folder. isStale may add nodes that are intact.
func (n *node) changes(isStale func(*node) bool) (found []change) {
	entries, _ := os.ReadDir(n.path) // it is intact, and so can be read
	for _, e := range entries {
		if n.children[e.Name()] == nil {
			found = append(found, change{n, e.Name()})
		}
	}
	for name, child := range n.children {
		switch {
		case !child.isIntact() || isStale(child):
			found = append(found, change{n, name})
		case child.children != nil:
			found = append(found, child.changes(isStale)...)
		}
	}
	return found
}

// Reset undoes all that has changed since the last Keep. It also drops the copies of some originals that have changed.
func (c *Copy) Reset(outdated map[string]bool) error {
	clear(c.borrowing)
	changes := c.root.changes(func(n *node) bool { return n.state == lent || outdated[n.original] })
	for _, ch := range changes {
		if err := scratch.RemoveAll(ch.path()); err != nil {
			return err
		}
		ch.forget()
	}
	defer c.root.resetTimes()
	if len(changes) == 0 {
		return nil
	}
	return errors.Join(c.makeParents(), c.placeKept())
}

// resetTimes gives each folder the time of its original.
func (n *node) resetTimes() {
	if n.children == nil {
		return
	}
	if n.was.Exists() && filehash.StampOf(n.path).Modified != n.was.Modified {
		setTime(n.path, n.was.Modified) // few programs go by it
	}
	for _, child := range n.children {
		child.resetTimes()
	}
}

// Keep makes the copy as it is now the state that each later run starts from. All that was changed is then
// in the copy at all times, so it can be read without a call of Place.
func (c *Copy) Keep() error {
	for _, ch := range c.root.changes(func(*node) bool { return false }) {
		path, kept := ch.path(), c.keptPath(ch.path())
		c.gone[path] = true
		ch.forget()
		err := errors.Join(scratch.RemoveAll(kept), os.MkdirAll(filepath.Dir(kept), 0o777))
		if err == nil && filehash.StampOf(path).Exists() {
			err = c.move(path, kept)
		}
		if err != nil {
			return err
		}
	}
	return errors.Join(c.makeParents(), c.placeKept())
}

func (c *Copy) placeKept() error {
	return filepath.WalkDir(c.kept, func(kept string, _ fs.DirEntry, err error) error {
		if err == nil {
			_, _, err = c.find(c.root.path + kept[len(c.kept):])
		}
		if kept == c.kept { // there may be none
			return nil
		}
		return err
	})
}

// Collect moves what is new or changed in the copy's top folder into another folder.
func (c *Copy) Collect(to string) error {
	top, _, err := c.find(c.Dir)
	if top == nil {
		return err
	}
	for _, ch := range top.changes(func(*node) bool { return false }) {
		if !filehash.StampOf(ch.path()).Exists() {
			continue
		}
		target := to + ch.path()[len(c.Dir):]
		if err := errors.Join(os.MkdirAll(filepath.Dir(target), 0o777), c.move(ch.path(), target)); err != nil {
			return err
		}
	}
	return nil
}

// move copies where it cannot rename, as to another file system.
func (c *Copy) move(from, to string) error {
	if os.Rename(from, to) == nil {
		return nil
	}
	err := filepath.WalkDir(from, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return c.copyAny(path, to+path[len(from):], filehash.StampOf(path))
	})
	return errors.Join(err, scratch.RemoveAll(from))
}
