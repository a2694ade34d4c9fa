package golden

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/lex"
)

// The columns that are no field of the run.
const (
	checksumName = "checksum"
	entitiesName = "@entities"
)

// hasher hashes each column of a run, over a span of ticks at a time.
type hasher struct {
	clock   data.Clock
	columns []column
	places  map[string]int
	hashes  []uint64
	fields  []int // the place of each of the run's fields
	grows   bool  // a new kind of line gets columns of its own

	raw    []byte
	tokens []lex.Token
}

// newHasher returns one for a run, with the given columns and then any that the run has beside them.
func newHasher(info data.Info, columns []column) *hasher {
	h := &hasher{places: map[string]int{}, grows: columns == nil}
	for _, c := range columns {
		h.place(c)
	}
	hasChecksum := info.Log == nil || info.Log.ChecksumBits > 0
	if info.Log != nil {
		h.clock = info.Log.Clock
	}
	for _, f := range info.Fields {
		format := info.Log.Format(f.Name)
		c := column{name: f.Name, typ: f.Type, looks: format.Looks, loose: format.Loose, rounded: format.Step > 0 && !hasChecksum}
		if format.State {
			c.looks, c.loose = "", false
		}
		h.fields = append(h.fields, h.place(c))
	}
	if hasChecksum {
		h.place(column{name: checksumName})
	}
	h.place(column{name: entitiesName})
	for i := 0; info.Log != nil && i < len(data.LineColumns); i++ {
		c := data.LineColumns[i]
		place := h.place(column{name: c.String(), loose: c != data.RestOfLines, rounded: info.Log.Format(c.String()).Step > 0})
		if c == data.Sequence {
			h.columns[place].looks = data.Order
		}
	}
	return h
}

// place returns where a column is, and adds it if it is new.
func (h *hasher) place(c column) int {
	i, ok := h.places[c.name]
	if !ok {
		i = len(h.columns)
		h.places[c.name], h.columns, h.hashes = i, append(h.columns, c), append(h.hashes, absent)
	}
	return i
}

func (h *hasher) mix(place int, raw []byte) { h.hashes[place] = xxh3.HashSeed(raw, h.hashes[place]) }

// begin returns room for what a column has at a tick. A time is hashed as such, whatever its scale.
func (h *hasher) begin(tick int64) []byte {
	if h.clock.Counting == data.Times {
		tick = int64(math.Float64bits(h.clock.Value(tick)))
	}
	return binary.LittleEndian.AppendUint64(h.raw[:0], uint64(tick))
}

func (h *hasher) add(f *data.Frame) {
	const tickBytes = 8
	if f.Checksum.IsSet() {
		h.raw, _ = f.Checksum.AppendText(h.begin(f.Tick)) // it cannot fail
		h.mix(h.places[checksumName], h.raw)
	}
	h.raw = h.begin(f.Tick)
	for row := range f.Len() {
		if entity := f.Entity(row); entity != data.World {
			h.raw = binary.LittleEndian.AppendUint64(h.raw, uint64(entity))
		}
	}
	if len(h.raw) > tickBytes {
		h.mix(h.places[entitiesName], h.raw)
	}
	for i, c := range f.Columns {
		h.raw = h.begin(f.Tick)
		for row := range c.Len() {
			if v := c.At(row); v != data.Absent(v.Type) {
				h.raw = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(h.raw, uint64(f.Entity(row))), bitsOf(v))
			}
		}
		if len(h.raw) > tickBytes {
			h.mix(h.fields[i], h.raw)
		}
	}
	if !f.Stored.State.IsSet() || f.HasState() {
		h.addLines(f)
		return
	}
	h.raw, _ = f.Stored.State.AppendText(h.begin(f.Tick)) // of a trace that keeps only hashes
	h.mix(h.places[entitiesName], h.raw)
}

// bitsOf returns bits that a number keeps when a later value makes its column one of floats.
func bitsOf(v data.Value) uint64 {
	x := v.Float()
	if v.Type == data.Text || x != x || !v.Type.IsFloat() && math.Abs(x) >= 1<<53 {
		return ^v.Bits
	}
	return math.Float64bits(x)
}

func (h *hasher) addLines(f *data.Frame) {
	for _, c := range data.LineColumns {
		for _, line := range f.Text.Lines(c) {
			if c != data.Sequence {
				h.addLine(f.Tick, c, []byte(line))
				continue
			}
			if _, text, isLine := data.SplitEntry(line); isLine {
				line = lex.KindName([]byte(text), lex.Scan(nil, []byte(text)))
			}
			h.mix(h.places[c.String()], []byte(line))
		}
	}
}

// addLine hashes a line under its kind. Its dates and its timings have columns of their own, since they are doubtful.
func (h *hasher) addLine(tick int64, of data.LineColumn, line []byte) {
	h.tokens = lex.Scan(h.tokens[:0], line)
	name := of.String() + ":" + lex.KindName(line, h.tokens)
	var dates, timings []byte
	rest, from := h.begin(tick), int32(0)
	for i, t := range h.tokens {
		switch {
		case t.Class == lex.Date && lex.IsTimestamp(t.Text(line)):
			dates = append(append(dates, t.Text(line)...), ' ')
		case t.Class != lex.Word && lex.IsDoubtful(line, h.tokens, i):
			timings = append(append(timings, t.Text(line)...), ' ')
		default:
			continue
		}
		rest, from = append(append(rest, line[from:t.Start]...), 0), t.End
	}
	h.raw = append(rest, line[from:]...)
	h.mix(h.places[data.Sequence.String()], h.raw)
	h.mixKind(of, column{name: name, loose: of != data.RestOfLines}, h.raw)
	if dates != nil {
		h.mixKind(of, column{name: name + ".dates", looks: data.Dates, loose: true}, dates)
	}
	if timings != nil {
		h.mixKind(of, column{name: name + ".timings", looks: data.Durations, loose: true}, timings)
	}
}

// mixKind hashes a part of a line. Kinds that have no column of their own share that of all their lines.
func (h *hasher) mixKind(of data.LineColumn, c column, raw []byte) {
	const mostKinds = 128
	place, ok := h.places[c.name]
	switch {
	case ok:
	case h.grows && len(h.columns) < len(h.fields)+mostKinds:
		place = h.place(c)
	default:
		place = h.places[of.String()]
	}
	h.hashes[place] += xxh3.Hash(raw) // in any order, since that has a column of its own
}

// take returns the hashes so far, and starts anew.
func (h *hasher) take() []uint64 {
	hashes := slices.Clone(h.hashes)
	for i, c := range h.columns {
		// A tick's own line that one run lacks is a certain difference, so there "none" is a value too.
		if hashes[i] == absent && !c.loose && (strings.HasPrefix(c.name, "@") || c.typ != "") {
			hashes[i] = 0
		}
		h.hashes[i] = absent
	}
	return hashes
}
