package sim

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
)

// A snapshot is a line of text that names its format and the kind of world,
// then, little-endian: the tick, the six columns and a CRC-32 of all before it.
const (
	snapshotMagic = "ulplab world "
	snapshotLine  = snapshotMagic + "1: model %s, %d bodies, sum %s, schedule seed %d\n"
)

func (w *World) appendSnapshotLine(buf []byte) []byte {
	p := w.params
	return fmt.Appendf(buf, snapshotLine, p.Model, p.Bodies, p.Sum, p.ScheduleSeed)
}

// Save appends a snapshot of the world to buf and returns the result. The
// bytes are the same on every platform.
func (w *World) Save(buf []byte) []byte {
	start := len(buf)
	buf = w.appendSnapshotLine(buf)
	buf = binary.LittleEndian.AppendUint64(buf, uint64(w.tick))
	for _, column := range w.bodies.Columns() {
		for _, v := range column {
			buf = binary.LittleEndian.AppendUint32(buf, math.Float32bits(v))
		}
	}
	return binary.LittleEndian.AppendUint32(buf, crc32.ChecksumIEEE(buf[start:]))
}

// Restore puts the world back to a snapshot of a world with the same model,
// bodies, sum and schedule seed. After an error the world is as it was.
func (w *World) Restore(snapshot []byte) error {
	if !bytes.HasPrefix(snapshot, []byte(snapshotMagic)) {
		return errors.New("not a snapshot of a world")
	}
	body, crc := snapshot[:len(snapshot)-4], snapshot[len(snapshot)-4:]
	if crc32.ChecksumIEEE(body) != binary.LittleEndian.Uint32(crc) {
		return errors.New("the snapshot is damaged or cut short")
	}
	line := w.appendSnapshotLine(nil)
	rest, ok := bytes.CutPrefix(body, line)
	if !ok || len(rest) != 8+6*4*w.params.Bodies {
		theirs, _, _ := bytes.Cut(body, []byte("\n"))
		return fmt.Errorf("the snapshot is of %.100q, but this is %q", theirs, bytes.TrimSpace(line))
	}
	w.tick, rest = int64(binary.LittleEndian.Uint64(rest)), rest[8:]
	for _, column := range w.bodies.Columns() {
		for i := range column {
			column[i], rest = math.Float32frombits(binary.LittleEndian.Uint32(rest)), rest[4:]
		}
	}
	return nil
}
