package record

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"math/bits"
	"os"
	"slices"

	"github.com/ulplab/ulplab/internal/numeral"
)

const (
	chunkBytes  = 256 << 10
	chunksInRAM = 16
)

// Spool keeps a file's rows in chunks: the first few in memory, the rest in a
// temporary file.
//
// A row is the uvarints tick, entity and line, the length of its cells in four
// bytes, and the cells. A cell is its column in two bytes, its tag, and either
// eight bytes or, from numeral.TagNull on, a uvarint and as much text.
type Spool struct {
	Current []byte
	Err     error // the first in writing
	memory  [][]byte
	file    *os.File
	ends    []int64 // in file, of each chunk after those in memory
}

// Position is where a row starts.
type Position struct{ chunk, offset int }

// StoredRow is a row as it comes back from a spool.
type StoredRow struct {
	Tick, Entity, Line int64
	Cells              []byte
}

func (s *Spool) Position() Position { return Position{len(s.memory) + len(s.ends), len(s.Current)} }

// Begin starts a row, and returns what end needs.
func (s *Spool) Begin(tick, entity, line int64) int {
	b := binary.AppendUvarint(s.Current, uint64(tick))
	b = binary.AppendUvarint(b, bits.RotateLeft64(uint64(entity), 1)) // data.World becomes 1
	s.Current = append(binary.AppendUvarint(b, uint64(line)), 0, 0, 0, 0)
	return len(s.Current)
}

func (s *Spool) AddBits(column int, t numeral.Tag, bits uint64) {
	s.Current = binary.LittleEndian.AppendUint64(append(s.Current, byte(column), byte(column>>8), byte(t)), bits)
}

// AddText adds a cell whose tag is one of those for text.
func (s *Spool) AddText(column int, t numeral.Tag, text []byte) {
	b := binary.AppendUvarint(append(s.Current, byte(column), byte(column>>8), byte(t)), uint64(len(text)))
	s.Current = append(b, text...)
}

// End ends a row.
func (s *Spool) End(start int) {
	binary.LittleEndian.PutUint32(s.Current[start-4:], uint32(len(s.Current)-start))
	if len(s.Current) >= chunkBytes {
		s.Err, s.Current = cmp.Or(s.Err, s.flush()), s.Current[:0]
	}
}

func (s *Spool) flush() (err error) {
	if len(s.memory) < chunksInRAM {
		s.memory, s.Current = append(s.memory, bytes.Clone(s.Current)), s.Current[:0]
		return nil
	}
	if s.file == nil {
		s.file, err = TempFile()
	}
	if err == nil {
		_, err = s.file.Write(s.Current)
	}
	if err != nil {
		return TempError(err)
	}
	s.ends, s.Current = append(s.ends, s.start(len(s.ends))+int64(len(s.Current))), s.Current[:0]
	return nil
}

func (s *Spool) start(i int) int64 {
	if i == 0 {
		return 0
	}
	return s.ends[i-1]
}

// chunk returns chunk i, read into buf if that is large enough.
func (s *Spool) chunk(i int, buf []byte) ([]byte, error) {
	if i < len(s.memory) {
		return s.memory[i], nil
	}
	i -= len(s.memory)
	if i == len(s.ends) {
		return s.Current, nil
	}
	size := int(s.ends[i] - s.start(i))
	buf = slices.Grow(buf[:0], size)[:size]
	if _, err := s.file.ReadAt(buf, s.start(i)); err != nil {
		return nil, TempError(err)
	}
	return buf, nil
}

func (s *Spool) Close() { CloseTemp(s.file) }

// Cursor reads the rows between two positions.
type Cursor struct {
	Spool     *Spool
	Next, End Position
	buf, left []byte
}

// Read reads the next row, whose cells are valid until the next call. After the
// last it returns io.EOF.
func (c *Cursor) Read(r *StoredRow) (err error) {
	for len(c.left) == 0 {
		if c.Next.chunk > c.End.chunk {
			return io.EOF
		}
		c.left, err = c.Spool.chunk(c.Next.chunk, c.buf)
		if err != nil {
			return err
		}
		if inFile := c.Next.chunk - len(c.Spool.memory); inFile >= 0 && inFile < len(c.Spool.ends) {
			c.buf = c.left
		}
		if c.Next.chunk == c.End.chunk {
			c.left = c.left[:c.End.offset]
		}
		c.left, c.Next = c.left[c.Next.offset:], Position{c.Next.chunk + 1, 0}
	}
	c.left = c.left[r.decode(c.left):]
	return nil
}

// decode reads the row that b starts with, and returns its length.
func (r *StoredRow) decode(b []byte) int {
	tick, n := binary.Uvarint(b)
	entity, m := binary.Uvarint(b[n:])
	n += m
	line, m := binary.Uvarint(b[n:])
	n += m + 4
	end := n + int(binary.LittleEndian.Uint32(b[n-4:]))
	r.Tick, r.Entity, r.Line, r.Cells = int64(tick), int64(bits.RotateLeft64(entity, -1)), int64(line), b[n:end]
	return end
}

// NextCell splits the first cell off a row's. Its value is eight bytes, or text.
func NextCell(cells []byte) (column int, t numeral.Tag, value, rest []byte) {
	column, t = int(cells[0])|int(cells[1])<<8, numeral.Tag(cells[2])
	if t < numeral.TagNull {
		return column, t, cells[3:11], cells[11:]
	}
	size, n := binary.Uvarint(cells[3:])
	return column, t, cells[3+n:][:size], cells[3+n+int(size):]
}

// TempFile returns a file that is gone when the process ends, where the system
// lets an open file be removed.
func TempFile() (*os.File, error) {
	f, err := os.CreateTemp("", "ulplab-")
	if err == nil {
		os.Remove(f.Name())
	}
	return f, err
}

func CloseTemp(f *os.File) {
	if f != nil {
		f.Close()
		os.Remove(f.Name())
	}
}

func TempError(err error) error {
	return fmt.Errorf("a large log needs up to four times its size in the temporary folder, which TMPDIR sets: %w", err)
}
