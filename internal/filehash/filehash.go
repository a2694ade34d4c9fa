// Package filehash hashes the files that decide a result.
package filehash

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"sync"
)

// Cache reads a file again only if its size or its time has changed. The zero value is
// ready, and safe for concurrent use.
type Cache struct {
	mu    sync.Mutex
	known map[version]string
}

type version struct {
	path           string
	size, modified int64
}

// Sum returns the first 16 hexadecimal digits of a file's SHA-256.
func (c *Cache) Sum(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	v := version{path, info.Size(), info.ModTime().UnixNano()}
	if c.known[v] != "" {
		return c.known[v], nil
	}
	sum, err := Sum(path)
	if c.known == nil {
		c.known = map[version]string{}
	}
	c.known[v] = sum
	return sum, err
}

// Sum is [Cache.Sum] for a file that is hashed once.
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
