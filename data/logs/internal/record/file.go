// Package record is what a format yields. A format gives a [File] rows of named cells, and each line that
// it passes over. The file spools the values, and accounts for the rest as remarks or as set aside.
package record

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/lex"
	"github.com/ulplab/ulplab/data/logs/internal/limits"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/numeral"
	"github.com/ulplab/ulplab/data/logs/internal/spool"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
	"github.com/ulplab/ulplab/internal/words"
)

// The kinds of file that later stages tell apart.
const (
	ConsoleKind = "console log"
	UntimedKind = "log without ticks"
)

// File is a log that has been read into a spool. The formats give it rows.
type File struct {
	Path    string
	Options *vocab.Settings
	Traits
	Findings
	Table
	Settled

	Clock   clock
	Order   order
	Ending  ending
	Remarks remarks
	plain   lex.Tokeniser // for text that is not a console log's
	masker  Masker
}

// Traits is what a format says about a file as a whole.
type Traits struct {
	Kind       string // such as "console log"
	Semicolons bool   // separate its cells
	ByPosition bool   // it has no ticks
}

// Findings is what the user is told about the reading.
type Findings struct {
	Lines         int64
	Notes, Doubts []string
	Sources       Sources
	Skipped       [reasons]Skipped
	Passed        []string // names of values in a console log that are compared as text
}

// Table is the values of a file.
type Table struct {
	Columns   []*Column
	ByName    map[string]*Column
	Labels    map[int64]string
	Spool     spool.Spool
	Rows      int64
	LastCells int   // of the last row
	lastLine  int64 // that gave a row
	// numbered gives entities to the rows of each tick, for the entity "row".
	numbered struct{ tick, next int64 }
}

// Settled is what is decided once all files are read.
type Settled struct {
	Picked   bool      // one of its runs is asked for by number
	Checksum *Column   // nil if it has none
	Fields   []*Column // the others that are compared
	Doubtful []string  // names that are compared as text, and may be state
	Lacking  []string  // fields of text that some other run lacks
}

// Row is what a line gives for one entity.
type Row struct {
	Tick, Entity int64
	Cells        []Cell
	Left         *Remark // of its line, or nil
}

// NewFile returns an empty file. Close it when done.
func NewFile(path string, o *vocab.Settings) *File {
	f := &File{Path: path, Options: o, Remarks: newRemarks()}
	f.ByName, f.Labels = map[string]*Column{}, map[int64]string{}
	f.Order.window, f.Order.syncTest = o.Window, o.SyncTest
	f.plain.Options, f.masker.File = o, f
	return f
}

func (f *File) Close() {
	f.Spool.Close()
	f.Remarks.Spool.Close()
}

func (f *File) IsConsole() bool { return strings.HasPrefix(f.Kind, ConsoleKind) }

// Note adds a sentence for the user, once.
func (f *File) Note(format string, args ...any) {
	text := format
	if len(args) > 0 {
		text = fmt.Sprintf(format, args...)
	}
	if !slices.Contains(f.Notes, text) {
		f.Notes = append(f.Notes, text)
	}
}

// LineError says in which line an error is. It returns nil for nil.
func LineError(l *lineio.Line, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("line %d: %w", l.Number, err)
}

// Column returns the column of a name in the file, making it if it is new.
func (f *File) Column(source string, m vocab.Meaning) (*Column, error) {
	if c := f.ByName[source]; c != nil {
		return c, nil
	}
	if len(source) > limits.MaxNameBytes {
		return nil, fmt.Errorf("the name %.40q… is longer than the limit of %d bytes", source, limits.MaxNameBytes)
	}
	source = strings.Clone(source)
	name, isBits := vocab.FieldName(source)
	i := slices.IndexFunc(f.Columns, func(c *Column) bool { return c.Name == name && c.IsBits == isBits })
	if i < 0 && len(f.Columns) == limits.MaxColumns || len(f.ByName) > 4*limits.MaxColumns {
		return nil, fmt.Errorf("it has more than the limit of %d columns", limits.MaxColumns)
	} else if i >= 0 {
		f.ByName[source] = f.Columns[i]
		return f.Columns[i], nil
	}
	c := &Column{Index: len(f.Columns), Name: name, Source: source, Meaning: m, IsBits: isBits}
	switch {
	case vocab.AnyCovers(f.Options.Ignore, name) || vocab.AnyCovers(f.Options.Ignore, source):
		c.LeftOut = Ignored
	case m.Role == vocab.Incidental:
		c.LeftOut = "incidental by its name or unit"
	case m.Role == vocab.ChecksumRole:
		c.Hashes = new(Checksums)
	}
	f.Columns, f.ByName[source] = append(f.Columns, c), c
	return c, nil
}

// Two reasons for leaving a column out, after which it is not compared as text either.
const (
	Ignored = "--ignore"
	Timed   = "a timing, by how it changes"
)

// LabelKey lies far below any entity's number.
func LabelKey(text []byte) int64 { return int64(xxh3.Hash(text)>>2|1) + data.World }

// Label returns the key of a text, and remembers the text.
func (f *File) Label(text []byte) (int64, error) {
	key := LabelKey(text)
	if _, known := f.Labels[key]; !known {
		if len(f.Labels) == limits.MaxLabels {
			return 0, fmt.Errorf("it has more than the limit of %d different names and texts; --ignore leaves a column out", limits.MaxLabels)
		}
		f.Labels[key] = strings.ToValidUTF8(string(text[:min(len(text), limits.MaxNameBytes)]), "?")
	}
	return key, nil
}

// Entity returns the entity that a cell names.
func (f *File) Entity(text []byte) (int64, error) {
	if n, ok := numeral.Small(text); ok {
		return n, nil
	}
	if len(text) == 0 {
		return data.World, nil
	}
	var n numeral.Number
	if n.ParseDecimal(text) && (n.Tag == numeral.TagInt || strings.HasSuffix(numeral.View(text), ".0") || n.Scientific && bytes.ContainsAny(text, "+")) {
		if whole, err := numeral.ParseWhole(text, ""); err == nil && whole > -numeral.MaxTick {
			return whole, nil
		}
	}
	return f.Label(text)
}

// nextRow numbers a row within its tick.
func (f *File) nextRow(tick int64) int64 {
	if f.numbered.tick != tick {
		f.numbered.tick, f.numbered.next = tick, 0
	}
	f.numbered.next++
	return f.numbered.next - 1
}

// Add takes a record of a line. The records of a last line that may be cut off
// wait until that is settled.
func (f *File) Add(l *lineio.Line, r *Row) error {
	if l.Open {
		f.Ending.hold(l, r)
		return nil
	}
	first := -1
	for i := range r.Cells {
		v := &r.Cells[i]
		if v.Column.Count == 0 {
			v.Column.reconsider(v.Text)
		}
		if first < 0 && v.counts() {
			first = i
		}
	}
	if first < 0 && (r.Entity == data.World || len(r.Cells) == 0) {
		f.remarkRecord(l, r)
		return nil
	}
	if err := f.Order.see(r.Tick, r.Entity, r.Cells[max(first, 0)].Column.Index, l.Number, f.Spool.Position()); err != nil {
		return LineError(l, err)
	}
	f.Remarks.seeRow(f.Rows, r.Tick, r.Entity, r.Cells[max(first, 0)].Column.Index)
	f.Rows++
	if f.lastLine != l.Number {
		f.lastLine = l.Number
		f.Sources.Lines++
		if len(f.Sources.Examples) < mostExamples && len(l.Text) > 0 {
			f.Sources.Examples = append(f.Sources.Examples, exampleLine(l))
		}
	}
	f.LastCells = len(r.Cells)
	start := f.Spool.Begin(r.Tick, r.Entity, l.Number)
	for i := range r.Cells {
		if err := f.addCell(&r.Cells[i], r, l.Number); err != nil {
			return LineError(l, err)
		}
	}
	f.remarkRecord(l, r)
	return f.Spool.End(start)
}

// remarkRecord accounts for what a record has beside the values of columns.
func (f *File) remarkRecord(l *lineio.Line, r *Row) {
	if r.Left != nil {
		f.Remarks.Layouts[r.Left.Layout]++
		f.Remarks.Add(r.Left)
	}
	for i := range r.Cells {
		f.remarkCell(&r.Cells[i], r, l)
	}
}

func (f *File) addCell(v *Cell, r *Row, line int64) error {
	c := v.Column
	if !v.counts() {
		return nil
	}
	c.Count++
	if c.Count == 1 {
		c.Owner = r.Entity
	}
	if c.Name == "time" && v.binary == nil {
		c.Time.see(v.Text, r.Tick)
	}
	c.ManyOwners = c.ManyOwners || r.Entity != c.Owner
	if c.Hashes != nil && r.Entity != data.World && len(c.Owners) <= limits.MostPeers && !slices.Contains(c.Owners, r.Entity) {
		c.Owners = append(c.Owners, r.Entity)
	}
	switch {
	case v.binary == nil && c.Hashes == nil:
		if f.addFloat(c, v.Text) {
			return nil
		}
		return f.addValue(c, v.Text, line)
	case v.binary == nil:
		return f.addChecksum(c, v.Text, r.Tick, line)
	case c.Hashes != nil && v.binary.Type.IsFloat():
		return fmt.Errorf("the checksums in %s are floats, and may have lost bits; if they are meant to be floats give --values %s", c.Source, words.Shell(c.Source))
	case c.Hashes != nil:
		bits := v.binary.Bits // of a signed one, in its own width
		return f.addChecksum(c, strconv.AppendUint([]byte("0x"), bits, 16), r.Tick, line)
	}
	f.addBinary(c, *v.binary)
	return nil
}
