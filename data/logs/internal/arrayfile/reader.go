package arrayfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/ulplab/ulplab/data"
)

// MaxSliceBytes is the most that one slice of an array may take in memory.
const MaxSliceBytes = min(4<<30, math.MaxInt/2)

// store is where the bytes of some variables lie. Opening one may unpack it.
type store struct {
	open func(context.Context) (storage, error)
}

type storage interface {
	io.ReaderAt
	io.Closer
}

func (f plainFile) store() *store {
	return &store{func(context.Context) (storage, error) { return os.Open(f.path) }}
}

// tempFile is a file that is removed as it is closed.
type tempFile struct{ *os.File }

func newTempFile() (tempFile, error) {
	f, err := os.CreateTemp("", "ulplab-")
	if err != nil {
		err = fmt.Errorf("its arrays have to be unpacked in the temporary folder, which TMPDIR sets: %w", err)
	}
	return tempFile{f}, err
}

// unlink has the system remove the file even if the process is killed, where it can.
func (f tempFile) unlink() { os.Remove(f.Name()) }

func (f tempFile) Close() error {
	defer f.unlink()
	return f.File.Close()
}

// Reader reads slices of variables. The zero value is ready for use. Close it when done.
type Reader struct {
	storages map[*store]storage
	blocks   map[*Variable]*block
}

// block is some slices of a variable that were read together, one after the other.
type block struct {
	first, count int64
	raw          []byte
}

// Whole stands for no axis, so that a slice is all of its array.
const Whole = -1

// Slice says which part of a variable to read: the cells that have an index along an axis.
type Slice struct {
	*Variable
	Axis  int
	Index int64
}

// Shape returns the dimensions that the slice has.
func (s Slice) Shape() []Dim { return without(s.Dims, s.Axis) }

// Bytes returns how much memory the slice takes.
func (s Slice) Bytes() int64 {
	return times(Cells(s.Shape()), max(s.Element.Size, int64(s.Element.Type().Size())))
}

func without[T Dim | int64](list []T, i int) []T {
	if i <= 0 {
		return list[i+1:]
	}
	return slices.Concat(list[:i], list[i+1:])
}

// Read returns a slice as a column, in the order in which the last index runs fastest. It may reuse the memory of spare.
func (r *Reader) Read(ctx context.Context, s Slice, name string, spare []byte) (data.Column, error) {
	if s.Bytes() > MaxSliceBytes {
		return data.Column{}, fmt.Errorf("%s takes %d MiB at one tick, and the limit is %d", name, s.Bytes()>>20, MaxSliceBytes>>20)
	}
	cells := Cells(s.Shape())
	raw := sized(spare, cells*s.Element.Size)
	if len(raw) > 0 {
		err := r.fill(ctx, s, raw)
		if errors.Is(err, io.EOF) {
			err = errors.New("the file has become shorter since it was opened")
		}
		if err != nil {
			return data.Column{}, err
		}
	}
	return s.Element.decode(data.Field{Name: name, Type: s.Element.Type()}, raw, int(cells)), nil
}

// sized returns aligned memory of a size, which is that of spare if that is large enough.
func sized(spare []byte, size int64) []byte {
	if int64(cap(spare)) >= size {
		return spare[:size]
	}
	return data.BytesOf(make([]uint64, (size+7)/8))[:size]
}

// The sizes of a block. Slices that lie scattered take a pass through the whole array for each block.
const (
	smallBlock     = 64 << 10
	scatteredBlock = 64 << 20
)

func (r *Reader) fill(ctx context.Context, s Slice, raw []byte) error {
	if b := r.blocks[s.Variable]; b != nil && s.Axis != Whole && b.first <= s.Index && s.Index < b.first+b.count {
		copy(raw, b.raw[(s.Index-b.first)*int64(len(raw)):])
		return nil
	}
	from, err := r.open(ctx, s.store)
	if err != nil {
		return err
	}
	size, start := int64(len(raw)), s.offset
	axes := []axis{{count: 1, to: size}}
	for i, to := range rowMajor(s.Shape(), s.Element.Size) {
		axes = append(axes, axis{s.Shape()[i].Len, without(s.strides, s.Axis)[i], to})
	}
	if s.Axis == Whole {
		return gather(from, raw, start, axes, s.Element.Size)
	}
	axes[0].from, start = s.strides[s.Axis], start+s.Index*s.strides[s.Axis]
	room := int64(smallBlock)
	if slices.ContainsFunc(axes, func(a axis) bool { return a.count > 1 && a.from > axes[0].from }) {
		room = min(max(scatteredBlock/int64(1+len(r.blocks)), 16*size), scatteredBlock)
	}
	if 2*size > room {
		return gather(from, raw, start, axes, s.Element.Size)
	}
	b := cmp.Or(r.blocks[s.Variable], new(block))
	axes[0].count = min(room/size, s.Dims[s.Axis].Len-s.Index)
	*b, r.blocks[s.Variable] = block{s.Index, axes[0].count, sized(b.raw, axes[0].count*size)}, b
	err = gather(from, b.raw, start, axes, s.Element.Size)
	copy(raw, b.raw)
	return err
}

func (r *Reader) open(ctx context.Context, s *store) (storage, error) {
	if r.storages == nil {
		r.storages, r.blocks = map[*store]storage{}, map[*Variable]*block{}
	}
	if r.storages[s] == nil {
		opened, err := s.open(ctx)
		if err != nil {
			return nil, err
		}
		r.storages[s] = opened
	}
	return r.storages[s], nil
}

// Close frees the reader's files and memory. It can then be used again.
func (r *Reader) Close() {
	for _, s := range r.storages {
		s.Close()
	}
	*r = Reader{}
}

// axis is a dimension along which cells are copied, with its stride in the file and in memory.
type axis struct{ count, from, to int64 }

// gather copies cells of a size from a file, going through it from front to back.
func gather(file io.ReaderAt, to []byte, start int64, axes []axis, size int64) error {
	axes = slices.DeleteFunc(axes, func(a axis) bool { return a.count == 1 })
	slices.SortStableFunc(axes, func(a, b axis) int { return cmp.Compare(b.from, a.from) })
	for last := len(axes) - 1; last >= 0 && axes[last].from == size && axes[last].to == size; last-- {
		size, axes = size*axes[last].count, axes[:last] // cells that are neighbours on both sides are copied as one
	}
	w := window{file: file}
	return w.gather(to, start, axes, size)
}

// window keeps the part of a file that was last read, so that small reads nearby cost no call of the system.
type window struct {
	file  io.ReaderAt
	start int64
	bytes []byte
}

const windowBytes = 16 << 10

func (w *window) gather(to []byte, start int64, axes []axis, size int64) error {
	if len(axes) == 0 {
		return w.read(to[:size], start)
	}
	a := axes[0]
	for i := range a.count {
		if err := w.gather(to[i*a.to:], start+i*a.from, axes[1:], size); err != nil {
			return err
		}
	}
	return nil
}

func (w *window) read(to []byte, at int64) error {
	if len(to) > windowBytes/2 {
		_, err := w.file.ReadAt(to, at)
		return err
	}
	if at < w.start || at+int64(len(to)) > w.start+int64(len(w.bytes)) {
		w.bytes = sized(w.bytes, windowBytes)
		n, err := w.file.ReadAt(w.bytes, at)
		w.start, w.bytes = at, w.bytes[:n]
		if n < len(to) {
			return err
		}
	}
	copy(to, w.bytes[at-w.start:])
	return nil
}
