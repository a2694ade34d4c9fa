package mirror

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// The most that is copied of a whole folder.
const (
	maxFiles = 200_000
	maxBytes = 4 << 30
)

// ErrTooLarge is the error of a folder that is past the limits of [Copy.Complete].
var ErrTooLarge = fmt.Errorf("it has more than %d files or %d GiB", maxFiles, maxBytes>>30)

// Complete brings over all that is at or below a path, with its content. It leaves out .git.
func (c *Copy) Complete(path string) error {
	n, _, err := c.find(path)
	if n == nil {
		return err
	}
	fits, isKnown := c.fits[n.original]
	if !isKnown {
		fits = n.original == "" || checkSize(n.original) == nil
		c.fits[n.original] = fits
	}
	if !fits {
		return ErrTooLarge
	}
	return c.complete(n)
}

// CompleteParents makes links of what stands beside the copy's top folder and its parents. What has been brought
// over of that already, it completes.
func (c *Copy) CompleteParents() error {
	c.linksBeside = true
	n := c.root
	for _, name := range c.names(c.Dir) {
		err := c.list(n)
		for _, beside := range n.children {
			if beside != n.children[name] && beside.original != "" {
				err = cmp.Or(err, c.Complete(beside.path))
			}
		}
		if err != nil {
			return err
		}
		n = n.children[name]
	}
	return nil
}

func (c *Copy) complete(n *node) error {
	if n.state != whole && n.isIntact() {
		err := c.fill(n)
		if errors.Is(err, fs.ErrPermission) { // a run must not read it as zeros
			return n.become(whole, func(path string) error { return os.Symlink(n.original, path) })
		}
		return err
	}
	if n.children == nil || filepath.Base(n.path) == ".git" {
		return nil
	}
	if err := c.list(n); err != nil {
		return err
	}
	for _, child := range n.children {
		if err := c.complete(child); err != nil {
			return err
		}
	}
	return nil
}

// checkSize stops as soon as it is past a limit.
func checkSize(folder string) error {
	var files, size int64
	return filepath.WalkDir(folder, func(path string, e fs.DirEntry, err error) error {
		if err != nil {
			return nil // it is not copied either
		}
		if e.IsDir() && path != folder && (e.Name() == ".git" || IsUnlisted(path)) {
			return fs.SkipDir
		}
		if info, err := e.Info(); err == nil {
			files, size = files+1, size+info.Size()
		}
		if files > maxFiles || size > maxBytes {
			return ErrTooLarge
		}
		return nil
	})
}
