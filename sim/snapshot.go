package sim

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
)

// A snapshot is a line of text that names its format and the kind of run, then,
// little-endian: the tick, each column and a CRC-32 of all before it. Formats 1 and 2
// differ only in the line. Format 1 is of a built-in [Model], and is only read.
const (
	snapshotMagic = "ulplab world "
	format1Line   = snapshotMagic + "1: model %s, %d bodies, sum %s, schedule seed %d\n"
	format2Line   = snapshotMagic + "2: model %q, size %d, seed %d, sum %s, schedule seed %d, parameters %q, columns %v\n"
)

// snapshotLine returns the line of this run's snapshots.
func (r *Runner) snapshotLine() string {
	s := r.settings
	return fmt.Sprintf(format2Line, r.model.Name, s.Bodies, s.Seed, s.Sum, s.ScheduleSeed, r.params, r.model.Fields)
}

// lineFor returns the line that a snapshot of this run has, in the format of the given one.
func (r *Runner) lineFor(snapshot []byte) string {
	s := r.settings
	if bytes.HasPrefix(snapshot, []byte(snapshotMagic+"1:")) && StateOf[bodies](r) != nil {
		return fmt.Sprintf(format1Line, r.model.Name, s.Bodies, s.Sum, s.ScheduleSeed)
	}
	return r.snapshotLine()
}

// Save appends a snapshot of the tick and the columns to buf, and returns the result.
// The bytes are the same on every platform. The state's unexported fields are not saved.
func (r *Runner) Save(buf []byte) []byte {
	start := len(buf)
	buf = append(buf, r.snapshotLine()...)
	buf = binary.LittleEndian.AppendUint64(buf, uint64(r.tick))
	for _, slice := range r.slices {
		buf, _ = binary.Append(buf, binary.LittleEndian, slice.Interface()) // a column's values have a fixed size
	}
	return binary.LittleEndian.AppendUint32(buf, crc32.ChecksumIEEE(buf[start:]))
}

// Restore puts the run back to a snapshot of a run with the same model, parameters, size,
// seed, sum and schedule seed. After an error the run is as it was.
func (r *Runner) Restore(snapshot []byte) error {
	saved, err := r.open(snapshot, r.lineFor(snapshot))
	if err != nil {
		return err
	}
	if StateOf[bodies](r) != nil && saved.rows != r.settings.Bodies { // their loops are made for one size
		return errDamagedSnapshot
	}
	return r.load(saved)
}

// savedState is a snapshot that has been checked.
type savedState struct {
	tick    int64
	rows    int
	columns []byte
}

var errDamagedSnapshot = errors.New("the snapshot is damaged or cut short")

func (r *Runner) open(snapshot []byte, line string) (savedState, error) {
	if !bytes.HasPrefix(snapshot, []byte(snapshotMagic)) {
		return savedState{}, errors.New("not a snapshot of a world")
	}
	body, crc := snapshot[:len(snapshot)-4], snapshot[len(snapshot)-4:]
	if crc32.ChecksumIEEE(body) != binary.LittleEndian.Uint32(crc) {
		return savedState{}, errDamagedSnapshot
	}
	rest, ok := bytes.CutPrefix(body, []byte(line))
	if !ok {
		theirs, _, _ := bytes.Cut(body, []byte("\n"))
		return savedState{}, fmt.Errorf("the snapshot is of %.400q, but this is %q", theirs, line[:len(line)-1])
	}
	rowBytes := 0
	for _, f := range r.model.Fields {
		rowBytes += f.Type.Size()
	}
	if len(rest) < 8 || (len(rest)-8)%rowBytes != 0 {
		return savedState{}, errDamagedSnapshot
	}
	return savedState{int64(binary.LittleEndian.Uint64(rest)), (len(rest) - 8) / rowBytes, rest[8:]}, nil
}

// load writes into the state's own slices, unless they have another length.
func (r *Runner) load(saved savedState) error {
	if r.err != nil || saved.rows != r.frame.Len() { // a failed step may have left any lengths
		r.resize(saved.rows)
	}
	rest := saved.columns
	for _, slice := range r.slices {
		n, _ := binary.Decode(rest, binary.LittleEndian, slice.Interface()) // open has checked the length
		rest = rest[n:]
	}
	r.tick, r.err = saved.tick, nil
	r.injected = r.injected || r.settings.Inject.Tick <= r.tick // it is in the snapshot, if anywhere
	return r.followColumns()
}
