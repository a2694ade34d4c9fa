// Package server runs notebooks: as batch jobs, as a Jupyter kernel, and in
// JupyterLab. It is what the ulplab command calls.
package server

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"

	"github.com/ulplab/ulplab/internal/outdir"
)

const modulePath = "github.com/ulplab/ulplab"

// Source is where cells import ulplab from.
type Source struct {
	Dir      string
	Checkout bool // Dir is a working copy, not a copy in the cache

	own fs.FS // what the program carries, or nil
}

// FindSource returns the checkout around the working folder. Outside one, it
// unpacks embedded, a copy of the module, into the user's cache.
func FindSource(embedded fs.FS) (Source, error) {
	dir, err := os.Getwd()
	for ; err == nil; dir = filepath.Dir(dir) {
		if text, err := os.ReadFile(filepath.Join(dir, "go.mod")); err == nil && modfile.ModulePath(text) == modulePath {
			return Source{dir, true, embedded}, nil
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	dir, err = unpack(embedded)
	return Source{Dir: dir, own: embedded}, err
}

func cacheDir(name string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("cannot find a cache folder: %w", err)
	}
	return filepath.Join(cache, "ulplab", name), nil
}

// unpack names the copy by its content, so versions never mix. It writes each
// file that is missing or changed, whole, so it can run twice at once and repairs
// a cache that was partly cleared.
func unpack(embedded fs.FS) (string, error) {
	files := map[string][]byte{}
	err := fs.WalkDir(embedded, ".", func(name string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() {
			files[name], err = fs.ReadFile(embedded, name)
		}
		return err
	})
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintf(hash, "%q %d\n%s", name, len(files[name]), files[name])
	}
	dir, err := cacheDir(fmt.Sprintf("source/%.10x", hash.Sum(nil)))
	if err != nil {
		return "", err
	}
	for name, content := range files {
		path := filepath.Join(dir, name)
		if have, err := os.ReadFile(path); err == nil && bytes.Equal(have, content) {
			continue
		}
		if err := outdir.WriteFile(path, content); err != nil {
			return "", err
		}
	}
	return dir, nil
}
