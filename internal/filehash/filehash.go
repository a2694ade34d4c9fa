// Package filehash hashes the files that decide a result.
package filehash

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
)

// Stamp tells one version of a file from another without reading it. The zero value is that of no file.
type Stamp struct {
	Mode     fs.FileMode `json:"mode"`
	Size     int64       `json:"size"`
	Modified int64       `json:"modified_ns"`
	// A program can set the time of modification back, but not these. They are 0 on Windows.
	Changed int64  `json:"changed_ns"`
	Inode   uint64 `json:"inode"`
}

// StampOf returns the stamp of what is at a path. It does not follow a link there.
func StampOf(path string) Stamp {
	info, err := os.Lstat(path)
	if err != nil {
		return Stamp{}
	}
	s := Stamp{Mode: info.Mode(), Size: info.Size(), Modified: info.ModTime().UnixNano()}
	s.Changed, s.Inode = systemFacts(info)
	return s
}

// Exists reports whether there was anything at the path.
func (s Stamp) Exists() bool { return s != Stamp{} }

// IsFile reports whether it was a regular file.
func (s Stamp) IsFile() bool { return s.Exists() && s.Mode.IsRegular() }

// IsLink reports whether it was a symbolic link.
func (s Stamp) IsLink() bool { return s.Mode&fs.ModeSymlink != 0 }

// Cache reads a file again only if its stamp has changed. The zero value is ready, and safe for concurrent use.
type Cache struct {
	sums sync.Map // of func() (string, error), by version
}

type version struct {
	path  string
	stamp Stamp
}

// Sum is [Sum] for a file that has the given stamp.
func (c *Cache) Sum(path string, stamp Stamp) (string, error) {
	sum, _ := c.sums.LoadOrStore(version{path, stamp}, sync.OnceValues(func() (string, error) { return Sum(path) }))
	return sum.(func() (string, error))()
}

// Sum returns the first 16 hexadecimal digits of a file's SHA-256.
func Sum(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, f)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil)), nil
}
