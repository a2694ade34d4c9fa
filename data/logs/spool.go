package logs

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math/bits"
	"os"
	"slices"
)

const (
	chunkBytes  = 256 << 10
	chunksInRAM = 16
)

// spool keeps a file's rows in chunks: the first few in memory, the rest in a
// temporary file.
//
// A row is the uvarints tick, entity and line, the length of its cells in four
// bytes, and the cells. A cell is its column in two bytes, its tag, and either
// eight bytes or, for tagText, a length byte and as much text.
type spool struct {
	current []byte
	memory  [][]byte
	file    *os.File
	ends    []int64 // in file, of each chunk after those in memory
}

// position is where a row starts.
type position struct{ chunk, offset int }

// row is a row as it comes back from a spool.
type row struct {
	tick, entity, line int64
	cells              []byte
}

func (s *spool) position() position { return position{len(s.memory) + len(s.ends), len(s.current)} }

// begin starts a row, and returns what end needs.
func (s *spool) begin(tick, entity, line int64) int {
	b := binary.AppendUvarint(s.current, uint64(tick))
	b = binary.AppendUvarint(b, bits.RotateLeft64(uint64(entity), 1)) // data.World becomes 1
	s.current = append(binary.AppendUvarint(b, uint64(line)), 0, 0, 0, 0)
	return len(s.current)
}

func (s *spool) addBits(column int, t tag, bits uint64) {
	s.current = binary.LittleEndian.AppendUint64(append(s.current, byte(column), byte(column>>8), byte(t)), bits)
}

// addText takes up to 255 bytes.
func (s *spool) addText(column int, text []byte) {
	s.current = append(append(s.current, byte(column), byte(column>>8), byte(tagText), byte(len(text))), text...)
}

func (s *spool) end(start int) error {
	binary.LittleEndian.PutUint32(s.current[start-4:], uint32(len(s.current)-start))
	if len(s.current) < chunkBytes {
		return nil
	}
	return s.flush()
}

func (s *spool) flush() (err error) {
	if len(s.memory) < chunksInRAM {
		s.memory, s.current = append(s.memory, bytes.Clone(s.current)), s.current[:0]
		return nil
	}
	if s.file == nil {
		s.file, err = tempFile()
	}
	if err == nil {
		_, err = s.file.Write(s.current)
	}
	if err != nil {
		return tempError(err)
	}
	s.ends, s.current = append(s.ends, s.start(len(s.ends))+int64(len(s.current))), s.current[:0]
	return nil
}

func (s *spool) start(i int) int64 {
	if i == 0 {
		return 0
	}
	return s.ends[i-1]
}

// chunk returns chunk i, read into buf if that is large enough.
func (s *spool) chunk(i int, buf []byte) ([]byte, error) {
	if i < len(s.memory) {
		return s.memory[i], nil
	}
	if i -= len(s.memory); i == len(s.ends) {
		return s.current, nil
	}
	size := int(s.ends[i] - s.start(i))
	buf = slices.Grow(buf[:0], size)[:size]
	if _, err := s.file.ReadAt(buf, s.start(i)); err != nil {
		return nil, tempError(err)
	}
	return buf, nil
}

func (s *spool) close() { closeTemp(s.file) }

// cursor reads the rows between two positions.
type cursor struct {
	spool     *spool
	next, end position
	buf, left []byte
}

// read reads the next row, whose cells are valid until the next call. After the
// last it returns io.EOF.
func (c *cursor) read(r *row) (err error) {
	for len(c.left) == 0 {
		if c.next.chunk > c.end.chunk {
			return io.EOF
		}
		if c.left, err = c.spool.chunk(c.next.chunk, c.buf); err != nil {
			return err
		}
		if inFile := c.next.chunk - len(c.spool.memory); inFile >= 0 && inFile < len(c.spool.ends) {
			c.buf = c.left
		}
		if c.next.chunk == c.end.chunk {
			c.left = c.left[:c.end.offset]
		}
		c.left, c.next = c.left[c.next.offset:], position{c.next.chunk + 1, 0}
	}
	c.left = c.left[r.decode(c.left):]
	return nil
}

// decode reads the row that b starts with, and returns its length.
func (r *row) decode(b []byte) int {
	tick, n := binary.Uvarint(b)
	entity, m := binary.Uvarint(b[n:])
	n += m
	line, m := binary.Uvarint(b[n:])
	n += m + 4
	end := n + int(binary.LittleEndian.Uint32(b[n-4:]))
	r.tick, r.entity, r.line, r.cells = int64(tick), int64(bits.RotateLeft64(entity, -1)), int64(line), b[n:end]
	return end
}

// nextCell splits the first cell off a row's. Its value is eight bytes, or text.
func nextCell(cells []byte) (column int, t tag, value, rest []byte) {
	column, t = int(cells[0])|int(cells[1])<<8, tag(cells[2])
	if t == tagText {
		end := 4 + int(cells[3])
		return column, t, cells[4:end], cells[end:]
	}
	return column, t, cells[3:11], cells[11:]
}

// tempFile returns a file that is gone when the process ends, where the system
// lets an open file be removed.
func tempFile() (*os.File, error) {
	f, err := os.CreateTemp("", "ulplab-")
	if err == nil {
		os.Remove(f.Name())
	}
	return f, err
}

func closeTemp(f *os.File) {
	if f != nil {
		f.Close()
		os.Remove(f.Name())
	}
}

func tempError(err error) error {
	return fmt.Errorf("a large log needs up to four times its size in the temporary folder, which TMPDIR sets: %w", err)
}
