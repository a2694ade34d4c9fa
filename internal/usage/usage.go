// Package usage records what the runs of a job have used, and later tells whether all that is still the same.
package usage

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/ulplab/ulplab/internal/filehash"
	"github.com/ulplab/ulplab/internal/launch/mirror"
)

// How says how closely a run has looked at a path.
type How int

// The ways, from the least.
const (
	Seen   How = iota // whether it exists, and what it is
	Read              // its content
	Listed            // a folder's entries
)

// Look is a path that a run has used, and what was there then.
type Look struct {
	Path  string // absolute, and without links but at its end
	How   How
	Stamp filehash.Stamp
}

// Job is what the runs of a job have used.
type Job struct {
	Folder string // the user's, without links
	Looks  []Look
	Unseen string // why there may be more, or ""
}

// Record is a part of what a job has used, as it is stored. Most jobs of a sweep have the same parts.
type Record struct {
	Files []File `json:"files,omitempty"`
	// Variables has a hash of each value, which may be a secret.
	Variables map[string]string `json:"variables,omitempty"`
	Unseen    string            `json:"unseen,omitempty"`
}

// File is a path that was used.
type File struct {
	Path  string `json:"path"` // relative for one in the user's folder, so that that may move
	How   How    `json:"how"`
	State string `json:"state"`
	// Stamp spares reading a regular file again.
	Stamp filehash.Stamp `json:"stamp,omitzero"`
}

// The states of a path, beside a file's hash.
const (
	Missing = "missing"
	folder  = "folder"
	special = "special"
)

// Records returns the parts for the files in the user's folder, and for those outside.
func (j Job) Records(hashes *filehash.Cache) (inside, outside Record) {
	looks := map[string]Look{}
	for _, l := range j.Looks {
		l.How = max(l.How, looks[l.Path].How)
		looks[l.Path] = l
	}
	for _, path := range slices.Sorted(maps.Keys(looks)) {
		l := looks[path]
		f := File{Path: path, How: l.How, State: stateOf(path, l.How, l.Stamp, hashes)}
		if l.Stamp.IsFile() {
			f.Stamp = l.Stamp
		}
		if relative, err := filepath.Rel(j.Folder, path); err == nil && mirror.IsWithin(j.Folder, path) {
			f.Path = filepath.ToSlash(relative)
			inside.Files = append(inside.Files, f)
		} else {
			outside.Files = append(outside.Files, f)
		}
	}
	outside.Unseen = j.Unseen
	return inside, outside
}

// stateOf describes what is at a path, as far as a run could tell.
func stateOf(path string, how How, s filehash.Stamp, hashes *filehash.Cache) string {
	// A small file is hashed even if it was only seen: Python and make go by a source's time, and then use what was compiled of it.
	const mostIdleBytes = 1 << 20
	switch {
	case !s.Exists():
		return Missing
	case s.IsLink():
		target, _ := os.Readlink(path) // one that is gone has changed
		return "link to " + target
	case s.Mode.IsDir() && how == Listed:
		return folder + " " + listing(path)
	case s.Mode.IsDir():
		return folder
	case !s.IsFile():
		return special
	case how == Seen && s.Size > mostIdleBytes:
		return fmt.Sprintf("%d bytes at %d", s.Size, s.Modified)
	}
	sum, _ := hashes.Sum(path, s) // a run could not read it either
	return cmp.Or(sum, "unreadable")
}

// listing returns a hash of a folder's names, less those that come and go without an edit.
func listing(path string) string {
	entries, _ := os.ReadDir(path) // one that cannot be read is empty
	var names []string
	for _, e := range entries {
		if !e.IsDir() || !IsIncidental(filepath.Join(path, e.Name())) {
			names = append(names, e.Name())
		}
	}
	return hash(fmt.Sprintf("%q", names))
}

// IsIncidental reports whether a folder changes without an edit: a tool's, or one of ulplab's own.
func IsIncidental(folder string) bool {
	return slices.Contains([]string{"__pycache__", ".ipynb_checkpoints"}, filepath.Base(folder)) || mirror.IsUnlisted(folder)
}

func hash(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }
