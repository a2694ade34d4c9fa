package logs

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"

	"github.com/ulplab/ulplab/data/logs/internal/formats"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/record"
)

// maxReplayBytes is how much of a pipe is kept, in case its ticks turn out to need a second reading.
const maxReplayBytes = 16 << 20

// pipes remembers the inputs that cannot be opened a second time.
type pipes struct {
	mu     sync.Mutex
	byPath map[string]*replay
	opened []*os.File
	copies map[string]string // by path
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

// copy unpacks a file of arrays to one that can be read at any place, and returns the path of that.
func (p *pipes) copy(path string, in *lineio.Input) (string, error) {
	copied, err := os.CreateTemp("", "ulplab-")
	if err != nil {
		return "", record.TempError(err)
	}
	_, err = io.Copy(copied, in)
	if in.Meter.Cut {
		err = errors.New("its gzip data is cut off")
	}
	if err := cmp.Or(err, copied.Close()); err != nil {
		os.Remove(copied.Name())
		return "", err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.copies == nil {
		p.copies = map[string]string{}
	}
	p.copies[path] = copied.Name()
	return copied.Name(), nil
}

// copyOf returns the path of a file's copy, or "".
func (p *pipes) copyOf(path string) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.copies[path]
}

func (p *pipes) close() {
	for _, path := range p.copies {
		os.Remove(path)
	}
	for _, file := range p.opened {
		file.Close()
	}
	p.byPath, p.opened, p.copies = nil, nil, nil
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
