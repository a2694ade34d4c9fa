// Package mirror keeps a private copy of a folder for one run after another.
//
// The copy starts empty. Whoever watches a run says which path it is about to use, and only that is
// brought over. A file that has only been seen is hollow: it has its size, mode and time, but no
// content. A large file that is only read is lent, as a link to the original. For a run that cannot be watched,
// [Copy.Complete] brings over everything. [Copy.Reset] undoes what a run changed and leaves the rest, so
// that no file is copied twice.
//
// The copy lies below copies of its parent folders, so ../data is brought over in the same way.
package mirror

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/ulplab/ulplab/internal/filehash"
)

// largeFile is the size above which a file is lent to a run that reads it.
const largeFile = 1 << 20

// Options says what to copy.
type Options struct {
	Source string // an absolute path without links
	// Extra are further files and folders, each of which takes the place of what the source has under its name.
	Extra []Extra
	// Shared are files and folders that runs work on in place, through a link. The source and its parents never are.
	Shared []string
	// Adapt, if set, may change how an original is copied. It is given the copy's top folder too.
	Adapt func(original, copy string) Adaptation
}

// Extra is a file or a folder from anywhere.
type Extra struct {
	Name     string // in the copy's top folder
	Original string // an absolute path without links
}

// Adaptation is how a copy differs from its original. The zero value is no difference.
type Adaptation struct {
	LeftOut  bool
	Content  []byte
	Modified time.Time
}

// Copy is a private copy. It is not safe for concurrent use.
type Copy struct {
	Dir string // stands for the source

	options Options
	root    *node
	// linksBeside makes links of what is beside the source and its parents, since all that cannot be copied ahead.
	linksBeside bool
	kept        string          // the folder of what Keep has saved
	gone        map[string]bool // the paths whose originals no longer count, since Keep found them changed
	fits        map[string]bool // by original: whether a folder is within the limits of Complete
	borrowing   map[int]*node   // by thread: the lent file that its latest call names
}

// state is how much of a file is in the copy.
type state int

const (
	whole state = iota
	hollow
	lent
)

// node is something that was brought over. A run may have removed or replaced it since.
type node struct {
	path     string
	original string         // "" for what only Keep has
	was      filehash.Stamp // of the original
	stamp    filehash.Stamp // of the copy
	state    state

	children map[string]*node // nil unless it is a folder
	isListed bool             // all its children are there
	isAbove  bool             // it stands for a parent of the source
}

// New makes an empty copy within an empty folder, whose path has no links.
func New(within string, o Options) (*Copy, error) {
	c := &Copy{options: o, kept: filepath.Join(within, "kept"), gone: map[string]bool{}, fits: map[string]bool{}, borrowing: map[int]*node{}}
	volume := filepath.VolumeName(o.Source)
	c.root = &node{path: filepath.Join(within, "copy"), original: volume + string(filepath.Separator)}
	c.Dir = filepath.Join(c.root.path, o.Source[len(volume):])
	defer c.root.resetTimes()
	return c, c.makeParents()
}

// makeParents makes the folders down to the copy's top one, where they are missing.
func (c *Copy) makeParents() error {
	if err := os.MkdirAll(c.Dir, 0o777); err != nil {
		return err
	}
	n := c.root
	for _, name := range c.names(c.Dir) {
		n.adoptFolder(true)
		if n.children[name] == nil {
			n.children[name] = &node{path: filepath.Join(n.path, name), original: filepath.Join(n.original, name)}
		}
		n = n.children[name]
	}
	n.adoptFolder(false)
	return nil
}

func (n *node) adoptFolder(isAbove bool) {
	if n.children == nil {
		n.children = map[string]*node{}
	}
	n.isAbove, n.was, n.stamp = isAbove, filehash.StampOf(n.original), filehash.StampOf(n.path)
}

// Holds reports whether a clean path is in the copy, or in its parent folders.
func (c *Copy) Holds(path string) bool { return IsWithin(c.root.path, path) }

// IsWithin reports whether a clean path is a folder's own, or that of something in it.
func IsWithin(folder, path string) bool {
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(folder, string(filepath.Separator)))
	return ok && (rest == "" || rest[0] == filepath.Separator)
}

// names returns the steps from the root to a path that the copy holds.
func (c *Copy) names(path string) []string {
	return strings.FieldsFunc(path[len(c.root.path):], func(r rune) bool { return r == filepath.Separator })
}

// Origin is where a path of the copy comes from.
type Origin struct {
	Path  string         // "" if it is a run's own, or only leads elsewhere
	Stamp filehash.Stamp // when it was brought over; zero if there is no such original
	// IsLent says that the link at the path stands for a regular file.
	IsLent bool
}

// Place brings over what belongs at a path, unless that has been done. Only the path's end may be a link.
func (c *Copy) Place(path string) (Origin, error) {
	n, original, err := c.find(path)
	if n == nil {
		return Origin{Path: original}, err
	}
	return Origin{n.original, n.was, n.state == lent && n.isIntact()}, nil
}

// find returns the node at a path, or else the original that it would have had.
func (c *Copy) find(path string) (n *node, original string, err error) {
	n, names := c.root, c.names(path)
	for i, name := range names {
		if n.children == nil {
			return nil, "", nil
		}
		parent := n
		n, err = c.child(parent, name)
		if n == nil && i == len(names)-1 {
			return nil, c.originalOf(parent, name), err
		}
		if n == nil {
			return nil, "", err
		}
	}
	return n, n.original, nil
}

// isIntact reports whether what is at the node's path is still what was put there.
func (n *node) isIntact() bool {
	now := filehash.StampOf(n.path)
	if n.children != nil {
		return now.Mode == n.stamp.Mode && now.Inode == n.stamp.Inode
	}
	return now == n.stamp
}

// List brings over all the entries of a folder, for a run that is about to read them.
func (c *Copy) List(path string) error {
	n, _, err := c.find(path)
	if n == nil || n.children == nil {
		return err
	}
	err = c.list(n)
	for _, child := range n.children {
		err = errors.Join(err, c.unlend(child))
	}
	return err
}

// Lend lets a thread read a file, or see it through a call that follows links. Such a call then gives the inode
// number of a large file's original, as fstat will after it is opened, while lstat gives that of the hollow copy.
func (c *Copy) Lend(path string, thread int, isRead bool) error {
	n, _, err := c.find(path)
	switch {
	case n == nil || n.state == whole || !n.isIntact():
		return err
	case n.was.Size <= largeFile && isRead:
		return c.fill(n)
	case n.was.Size <= largeFile:
		return nil
	}
	c.borrowing[thread] = n
	if n.state == lent {
		return nil
	}
	return n.become(lent, func(path string) error { return os.Symlink(n.original, path) })
}

// Proceed says that a thread has come to its next call, and so is done with the last.
func (c *Copy) Proceed(thread int) { delete(c.borrowing, thread) }

// Unlend hides that a file is lent from a call that does not follow links.
func (c *Copy) Unlend(path string) error {
	n, _, err := c.find(path)
	if n == nil {
		return err
	}
	return c.unlend(n)
}

func (c *Copy) unlend(n *node) error {
	if n.state != lent || !n.isIntact() {
		return nil
	}
	for thread, borrowed := range c.borrowing {
		if borrowed == n && filehash.StampOf(fmt.Sprint("/proc/", thread)).Exists() { // it may be opening the file just now
			return c.fill(n)
		}
	}
	return n.become(hollow, n.writeHollow)
}

// Fill gives a file its content. Without content, for one that is about to be emptied, it only makes it the copy's own.
func (c *Copy) Fill(path string, withContent bool) error {
	n, _, err := c.find(path)
	switch {
	case n == nil || n.state == whole || !n.isIntact():
		return err
	case withContent:
		return c.fill(n)
	}
	err = n.become(whole, n.writeHollow)
	n.stamp = filehash.Stamp{Mode: fs.ModeIrregular} // so that it is replaced even if the call fails
	return err
}
