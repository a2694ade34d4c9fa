package trace

import (
	"errors"
	"io"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/internal/wait"
)

// The system takes large writes at aligned offsets twice as fast as others.
const (
	blockBytes = 512 << 10
	mostBlocks = 4
)

// sink hashes and counts what goes to a file. Whole blocks are written in the
// background. Close it to end that.
type sink struct {
	file  io.Writer
	hash  xxh3.Hasher
	size  int64
	block []byte // being filled

	queue   chan []byte // nil until there is a whole block
	written chan written
	queued  int
	spare   [][]byte
	err     error
}

type written struct {
	block []byte
	err   error
}

func (s *sink) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		n := min(len(rest), blockBytes-int(s.size%blockBytes))
		s.block, rest, s.size = append(s.block, rest[:n]...), rest[n:], s.size+int64(n)
		if s.size%blockBytes == 0 {
			s.handOver()
		}
	}
	return len(p), s.err
}

func (s *sink) handOver() {
	if s.queue == nil {
		s.queue, s.written = make(chan []byte, mostBlocks), make(chan written, mostBlocks)
		go s.drain(s.queue)
	}
	if s.err == nil {
		s.queue <- s.block
		s.queued++
	}
	s.await(mostBlocks - 1)
	if n := len(s.spare); n > 0 {
		s.block, s.spare = s.spare[n-1], s.spare[:n-1]
	} else {
		s.block = make([]byte, 0, blockBytes)
	}
}

// await takes back the blocks that are written, until at most so many are queued.
func (s *sink) await(most int) {
	for ; s.queued > most || len(s.written) > 0; s.queued-- {
		w, _ := wait.Receive(s.written)
		s.spare, s.err = append(s.spare, w.block[:0]), w.err
	}
}

// drain writes nothing after an error, so that the file has no hole.
func (s *sink) drain(queue <-chan []byte) {
	var err error
	for block, ok := wait.Receive(queue); ok; block, ok = wait.Receive(queue) {
		if err == nil {
			err = s.write(block)
		}
		s.written <- written{block, err}
	}
}

func (s *sink) write(block []byte) error {
	s.hash.Write(block)
	_, err := s.file.Write(block)
	return err
}

// flush returns once the system has all that was written.
func (s *sink) flush() error {
	s.await(0)
	if s.err == nil && len(s.block) > 0 {
		s.err = s.write(s.block)
	}
	s.block = s.block[:0]
	return s.err
}

func (s *sink) close() error {
	s.flush()
	if s.queue != nil {
		close(s.queue)
		s.queue = nil
	}
	return s.err
}

// Seek answers the only question that Arrow's writer asks: where it is.
func (s *sink) Seek(offset int64, whence int) (int64, error) {
	if offset != 0 || whence != io.SeekCurrent {
		return 0, errors.ErrUnsupported
	}
	return s.size, nil
}
