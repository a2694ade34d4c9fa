// Package trace records a run as a folder of Arrow files and reads it back as a
// [data.Stream]. docs/files.md defines the format.
//
// Nothing is yielded unverified. A complete trace's files are hashed before
// they are decoded, and every tick is checked against its own hashes, which
// also covers the trace of a killed run.
//
// Start with [Create] to record a simulation that has its own loop, and with [ReadColumn] or [Open] to
// read a trace.
package trace

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/internal/arrowfile"
)

// Format is the latest version of the traces that this package writes.
const Format = 2

// The limits of a trace.
const (
	MaxColumns   = arrowfile.MaxColumns
	MaxTickBytes = arrowfile.MaxTickBytes // the state of one tick
)

const (
	checksumsFile = "checksums.arrow"
	stateFile     = "state.arrow"
	manifestFile  = "run.json"

	formatKey = "ulplab.format"
	paramsKey = "ulplab.params"
	layoutKey = "ulplab.layout"
	hashKey   = "ulplab.hash"

	maxManifestBytes = 256 << 20 // it holds the labels of an imported run
	maxCells         = 9         // in a row of the checksums file
)

// ErrDamaged is wrapped by every error that reports a file changed or cut short.
var ErrDamaged = arrowfile.ErrDamaged

func damaged(path, format string, args ...any) error {
	return fmt.Errorf("%s is %w: %s", path, ErrDamaged, fmt.Sprintf(format, args...))
}

// ErrNewer is wrapped by the error for a trace in a later format.
var ErrNewer = errors.New("written by a newer ulplab")

func newer(path string, format int) error {
	return fmt.Errorf("%s was %w: it has trace format %d, and this version reads format %d", path, ErrNewer, format, Format)
}

// layout is all that fixes the schemas of a trace's two files.
type layout struct {
	Fields      []data.Field `json:"fields"`
	Checksum    bool         `json:"checksum"`
	StateEvery  int64        `json:"state_every,omitempty"` // 0: there is no state file
	IndexType   data.Type    `json:"index_type"`            // of tick and entity in the state file
	TickSeconds float64      `json:"tick_seconds,omitempty"`
	TimeUnit    string       `json:"time_unit,omitempty"`
	Noun        string       `json:"noun,omitempty"`
	Log         *data.Log    `json:"log,omitempty"` // of an imported run
}

// The bits of the column "holds", which an imported run has.
const (
	holdsChecksum = 1 << iota
	holdsState
	extentUnit // the higher bits are a [data.Extent]
)

// format returns the version that a trace needs. Format 2 adds only what an imported log or text takes.
func (l layout) format() int {
	if l.Log != nil || slices.ContainsFunc(l.Fields, func(f data.Field) bool { return f.Type == data.Text }) {
		return Format
	}
	return 1
}

func (l layout) hasLines() bool { return l.Log != nil && l.Log.HasLines }

// checksumWords returns the number of columns that the checksum takes.
func (l layout) checksumWords() int {
	switch {
	case l.Log != nil:
		return (l.Log.ChecksumBits + 63) / 64
	case l.Checksum:
		return 1
	}
	return 0
}

// noun returns what the run calls an entity. Format 1 lets a trace leave that out,
// and one that has the parameter "bodies" then holds bodies.
func (h header) noun() string {
	if h.layout.Noun == "" && h.params.Get("bodies") != "" {
		return "body"
	}
	return h.layout.Noun
}

func (l layout) keepsState(tick int64) bool { return l.StateEvery > 0 && tick%l.StateEvery == 0 }

func (l layout) checksumFields() []data.Field {
	fields := []data.Field{{Name: "tick", Type: data.Int64}}
	names := []string{"checksum", "checksum_1", "checksum_2", "checksum_3"}[:l.checksumWords()]
	if l.Log != nil {
		names = append(names, "holds")
	}
	for _, name := range append(names, "state_hash", "entity_hash", "row_hash") {
		fields = append(fields, data.Field{Name: name, Type: data.Uint64})
	}
	for i := 0; l.hasLines() && i < len(data.LineColumns); i++ {
		fields = append(fields, data.Field{Name: data.LineColumns[i].String(), Type: data.Text})
	}
	return fields
}

func (l layout) stateFields() []data.Field {
	return append([]data.Field{{Name: "tick", Type: l.IndexType}, {Name: "entity", Type: l.IndexType}}, l.Fields...)
}

func (l layout) validate() error {
	if len(l.Fields) == 0 && (l.Log == nil || l.StateEvery > 0) || len(l.Fields) > MaxColumns {
		return fmt.Errorf("a trace takes 1 to %d columns, not %d", MaxColumns, len(l.Fields))
	}
	if l.IndexType != data.Int32 && l.IndexType != data.Int64 || l.StateEvery < 0 || l.Log != nil && uint(l.Log.ChecksumBits) > 256 {
		return errors.New("the layout is not valid")
	}
	taken := map[string]bool{}
	for _, f := range l.stateFields() {
		switch {
		case f.Name == "" || !utf8.ValidString(f.Name):
			return fmt.Errorf("%q is not a name for a column", f.Name)
		case taken[f.Name]:
			return fmt.Errorf("the column name %q is taken; tick and entity are reserved", f.Name)
		case f.Type.Size() == 0:
			return fmt.Errorf("the column %q has the unknown type %q", f.Name, f.Type)
		}
		taken[f.Name] = true
	}
	return nil
}

// rowHash guards the other cells of a row of the checksums file. It is seeded
// with the hash of the row before, so a row cannot go missing either.
func rowHash(previous uint64, cells []uint64) uint64 {
	var buf [maxCells * 8]byte
	raw := buf[:0]
	for _, c := range cells {
		raw = binary.LittleEndian.AppendUint64(raw, c)
	}
	return xxh3.HashSeed(raw, previous)
}

// header is what both Arrow files repeat in their schema metadata.
type header struct {
	params data.Params
	layout layout
	hash   string

	labelled []string // as in [labelledFields]
}

func hashHeader(values ...string) string {
	return data.NewDigest(xxh3.HashString(strings.Join(values, "\n"))).String()
}

func (h header) metadata() (arrow.Metadata, error) {
	params, _ := json.Marshal(h.params) // strings always marshal
	layout, err := json.Marshal(h.layout)
	if err != nil {
		return arrow.Metadata{}, fmt.Errorf("the length of a tick is not a number: %w", err)
	}
	if n := len(params) + len(layout); n > arrowfile.MaxHeaderBytes/4 {
		return arrow.Metadata{}, fmt.Errorf("the parameters and column names take %d bytes; the limit is %d", n, arrowfile.MaxHeaderBytes/4)
	}
	values := []string{strconv.Itoa(h.layout.format()), string(params), string(layout)}
	return arrow.NewMetadata([]string{formatKey, paramsKey, layoutKey, hashKey}, append(values, hashHeader(values...))), nil
}

func parseHeader(path string, m arrow.Metadata) (header, error) {
	get := func(key string) string {
		value, _ := m.GetValue(key)
		return value
	}
	h := header{hash: get(hashKey)}
	if format, _ := strconv.Atoi(get(formatKey)); format > Format {
		return h, newer(path, format)
	}
	if get(formatKey) == "" && h.hash == "" {
		return h, fmt.Errorf("%s is an Arrow file, but not part of a ulplab trace", path)
	}
	if h.hash != hashHeader(get(formatKey), get(paramsKey), get(layoutKey)) {
		return h, damaged(path, "its schema metadata does not match its hash")
	}
	err := errors.Join(json.Unmarshal([]byte(get(paramsKey)), &h.params), json.Unmarshal([]byte(get(layoutKey)), &h.layout))
	if err == nil {
		err = h.layout.validate()
	}
	if err != nil {
		return h, damaged(path, "%v", err)
	}
	if h.layout.Log != nil && get(formatKey) == "1" {
		h.layout.Log.ValuesOnly, h.labelled = true, labelledFields([]byte(get(layoutKey)))
	}
	return h, nil
}

func arrowSchema(fields []data.Field, m arrow.Metadata) *arrow.Schema {
	out := make([]arrow.Field, len(fields))
	for i, f := range fields {
		out[i] = arrow.Field{Name: f.Name, Type: arrowfile.Types[f.Type]}
	}
	return arrow.NewSchema(out, &m)
}
