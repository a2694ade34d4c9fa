package formats

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/record"
)

// trrMagic starts each frame of a .trr file of GROMACS: the number 1993, and the lengths and letters of a name.
const trrMagic = "\x00\x00\x07\xC9\x00\x00\x00\x0D\x00\x00\x00\x0CGMX_trn_file"

// trrHeader follows that. It has the sizes in bytes of the frame's blocks, and is big-endian, as they are.
type trrHeader struct {
	_                     [2]uint32 // blocks that GROMACS no longer writes
	Box, Virial, Pressure uint32
	_                     [2]uint32
	X, V, F               uint32
	Atoms, Step           uint32
	_                     uint32
}

var (
	trrAtomNames = [3][]string{{"x", "y", "z"}, {"vx", "vy", "vz"}, {"fx", "fy", "fz"}}
	// The names of the box are those of a .gro file.
	matrixParts = []string{".x", ".xy", ".xz", ".yx", ".y", ".yz", ".zx", ".zy", ".z"}
)

// trrReader reads frames. Their numbers, from 1, stand for lines.
type trrReader struct {
	file     *record.File
	from     *bufio.Reader
	raw      bytes.Buffer
	firstBox box
}

func readTRR(_ context.Context, f *record.File, in *lineio.Input, _ io.Reader) error {
	f.Kind, f.Framed = "GROMACS .trr file", true
	f.Sources.Add(&f.Sources.Tick, "step")
	f.Sources.Add(&f.Sources.Entity, "the atom's place, from 1")
	t := &trrReader{file: f, from: bufio.NewReader(in)}
	defer t.firstBox.apply(f)
	for frame := int64(1); ; frame++ {
		if _, err := t.from.Peek(1); err == io.EOF {
			return nil
		}
		err := t.frame(&lineio.Line{Number: frame})
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			f.Ending.Cut, f.Ending.BetweenTicks = true, true
			f.Note("It is cut off within frame %d, which was not read.", frame)
			return nil
		}
		if err != nil {
			return fmt.Errorf("frame %d: %w", frame, err)
		}
		f.Lines++
	}
}

// realType returns the type of the frame's numbers, or "" if its sizes do not fit together.
func (h *trrHeader) realType() data.Type {
	for _, t := range []data.Type{data.Float32, data.Float64} {
		fits := func(bytes, numbers uint32) bool { return bytes == 0 || bytes == numbers*uint32(t.Size()) }
		hasAny := h.Box|h.X|h.V|h.F != 0
		if hasAny && h.Atoms < lineio.MaxTickRows && fits(h.Box, 9) && fits(h.Virial, 9) && fits(h.Pressure, 9) && fits(h.X, 3*h.Atoms) && fits(h.V, 3*h.Atoms) && fits(h.F, 3*h.Atoms) {
			return t
		}
	}
	return ""
}

func (t *trrReader) frame(l *lineio.Line) error {
	var front struct {
		Magic [len(trrMagic)]byte
		trrHeader
	}
	if err := binary.Read(t.from, binary.BigEndian, &front); err != nil {
		return err
	}
	h := &front.trrHeader
	real := h.realType()
	if string(front.Magic[:]) != trrMagic || real == "" {
		return fmt.Errorf("its header is damaged, or it has more than the limit of %d atoms", lineio.MaxTickRows-1)
	}
	t.raw.Reset()
	size := int64(2*real.Size()) + int64(h.Box) + int64(h.Virial) + int64(h.Pressure) + int64(h.X) + int64(h.V) + int64(h.F)
	if _, err := io.CopyN(&t.raw, t.from, size); err != nil {
		return err
	}
	tick, err := t.file.Clock.Tick(strconv.AppendUint(nil, uint64(h.Step), 10))
	if err == nil {
		err = t.addWorld(l, tick, h, real)
	}
	if err != nil {
		return err
	}
	return t.addAtoms(l, tick, h, real)
}

func realAt(raw []byte, t data.Type, i int) data.Value {
	if t == data.Float32 {
		return data.Value{Type: t, Bits: uint64(binary.BigEndian.Uint32(raw[4*i:]))}
	}
	return data.Value{Type: t, Bits: binary.BigEndian.Uint64(raw[8*i:])}
}

// cells returns one for each name, and the numbers that those stand for.
func (t *trrReader) cells(names []string) ([]record.Cell, []data.Value, error) {
	columns, err := plainColumns(t.file, names...)
	cells, values := make([]record.Cell, len(columns)), make([]data.Value, len(columns))
	for i, c := range columns {
		cells[i] = record.NumberCell(c, &values[i])
	}
	return cells, values, err
}

func (t *trrReader) addWorld(l *lineio.Line, tick int64, h *trrHeader, real data.Type) error {
	names := []string{"time", "lambda"}
	for i, size := range []uint32{h.Box, h.Virial, h.Pressure} {
		for k := 0; size > 0 && k < len(matrixParts); k++ {
			names = append(names, [...]string{"box", "virial", "pressure"}[i]+matrixParts[k])
		}
	}
	cells, values, err := t.cells(names)
	if err != nil {
		return err
	}
	raw := t.raw.Next(len(names) * real.Size())
	for i := range values {
		values[i] = realAt(raw, real, i)
	}
	for axis := 0; l.Number == 1 && h.Box > 0 && axis < len(t.firstBox); axis++ {
		t.firstBox[axis] = values[2+4*axis].Float()
	}
	return t.file.Add(l, &record.Row{Tick: tick, Entity: data.World, Cells: cells})
}

func (t *trrReader) addAtoms(l *lineio.Line, tick int64, h *trrHeader, real data.Type) error {
	var names []string
	var blocks [][]byte
	for i, size := range []uint32{h.X, h.V, h.F} {
		if size > 0 {
			names, blocks = append(names, trrAtomNames[i]...), append(blocks, t.raw.Next(int(size)))
		}
	}
	cells, values, err := t.cells(names)
	for atom := 0; atom < int(h.Atoms) && len(blocks) > 0 && err == nil; atom++ {
		for i := range values {
			values[i] = realAt(blocks[i/3], real, 3*atom+i%3)
		}
		err = t.file.Add(l, &record.Row{Tick: tick, Entity: int64(atom + 1), Cells: cells})
	}
	return err
}
