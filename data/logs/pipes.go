package logs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"

	"github.com/ulplab/ulplab/data/logs/internal/formats"
)

// maxReplayBytes is how much of a pipe is kept, in case its ticks turn out to need a second reading.
const maxReplayBytes = 16 << 20

// pipes remembers the inputs that cannot be opened a second time.
type pipes struct {
	mu     sync.Mutex
	byPath map[string]*replay
	opened []*os.File
}

// open returns the content of a path from its start. The
// caller closes a reader that is an [os.File].
func (p *pipes) open(path string, stdin io.Reader) (io.Reader, error) {
	p.mu.Lock()
	known := p.byPath[path]
	p.mu.Unlock()
	switch {
	case known != nil && known.overflowed:
		return nil, fmt.Errorf("the ticks turn out not to be whole decimal numbers after the limit of %d MiB for a pipe; save it to a file first", maxReplayBytes>>20)
	case known != nil:
		known.at = 0
		return known, nil
	case path == "-" && stdin == nil:
		return nil, errors.New("there is no standard input to read")
	case path == "-":
		return p.keep(path, stdin, nil), nil
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fs.ErrNotExist
	}
	if err != nil {
		return nil, err
	}
	if plain, _ := formats.Seekable(file); plain != nil {
		return file, nil
	}
	return p.keep(path, file, file), nil
}

// keep starts to remember a pipe. own is the file to close in the end, or nil.
func (p *pipes) keep(path string, from io.Reader, own *os.File) *replay {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.byPath == nil {
		p.byPath = map[string]*replay{}
	}
	if own != nil {
		p.opened = append(p.opened, own)
	}
	p.byPath[path] = &replay{from: from}
	return p.byPath[path]
}

func (p *pipes) close() {
	for _, file := range p.opened {
		file.Close()
	}
	p.byPath, p.opened = nil, nil
}

// replay is a reader that can go back to its start, until it has overflowed.
type replay struct {
	from       io.Reader
	kept       []byte
	at         int // in kept
	overflowed bool
}

func (r *replay) Read(p []byte) (int, error) {
	if r.at < len(r.kept) {
		n := copy(p, r.kept[r.at:])
		r.at += n
		return n, nil
	}
	n, err := r.from.Read(p)
	if r.overflowed || len(r.kept)+n > maxReplayBytes {
		r.kept, r.overflowed = nil, true
	} else {
		r.kept = append(r.kept, p[:n]...)
	}
	r.at = len(r.kept)
	return n, err
}
