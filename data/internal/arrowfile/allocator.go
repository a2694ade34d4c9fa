package arrowfile

import (
	"fmt"

	"github.com/apache/arrow/go/v15/arrow/memory"
)

// allocator reuses Arrow's buffers from batch to batch. It panics, which Arrow
// turns into an error, rather than hold more than the file could justify.
type allocator struct {
	limit, used int64
	free        [][]byte
	fresh       bool // nothing is reused, since the reader of Parquet goes on using pages that it has freed
}

// BoundedAllocator returns one that reuses nothing, and panics rather than hold more than some bytes.
func BoundedAllocator(limit int64) memory.Allocator { return &allocator{limit: limit, fresh: true} }

func (a *allocator) Allocate(size int) []byte {
	if size < 0 || int64(size) > a.limit-a.used {
		panic(fmt.Sprintf("a batch claims a buffer of %d bytes", size))
	}
	a.used += int64(size)
	if n := len(a.free); n > 0 {
		buf := a.free[0]
		a.free = append(a.free[:0], a.free[1:]...)
		if cap(buf) >= size {
			return buf[:size]
		}
	}
	return memory.NewGoAllocator().Allocate(size)
}

func (a *allocator) Reallocate(size int, old []byte) []byte {
	buf := a.Allocate(size)
	copy(buf, old)
	a.Free(old)
	return buf
}

func (a *allocator) Free(buf []byte) {
	a.used -= int64(len(buf))
	if !a.fresh {
		a.free = append(a.free, buf)
	}
}
