// Package record is what a format yields. A format gives a [File] rows of named cells, and each line that
// it passes over. The file spools the values, and accounts for the rest as remarks or as set aside.
package record

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/clock"
	"github.com/ulplab/ulplab/data/logs/internal/lex"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/order"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
	"github.com/ulplab/ulplab/internal/leftover"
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

	Clock   clock.Clock
	Order   order.Watch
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

// Settled is what is decided once all files are read.
type Settled struct {
	Picked   bool            // one of its runs is asked for by number
	Checksum *Column         // nil if it has none
	Fields   []*Column       // the others that are compared
	Doubtful []string        // names that are compared as text, and may be state
	Lacking  []string        // fields of text that some other run lacks
	Aliases  map[int64]int64 // for each of its handles, the first file's that it goes with
}

// Alias returns the entity under which one of the file's is compared.
func (s *Settled) Alias(entity int64) int64 {
	if len(s.Aliases) == 0 {
		return entity
	}
	return cmp.Or(s.Aliases[entity], entity)
}

// FollowPointer takes a value that is the address of one of the file's entities
// as state, and gives it the address under which that entity is compared.
func (f *File) FollowPointer(m *leftover.Remark) {
	if len(f.Handles) == 0 || m.Class != leftover.Suspect {
		return
	}
	key := LabelKey([]byte(m.Text))
	if f.isHandle[key] {
		m.Class, m.Source = leftover.Value, m.Text
		m.Text = strconv.FormatInt(f.Alias(key), 16)
	}
}

// Row is what a line gives for one entity.
type Row struct {
	Tick, Entity int64
	Cells        []Cell
	Left         *Remark // of its line, or nil
	Trailed      bool    // on its line, something else follows its last cell
}

// NewFile returns an empty file. Close it when done.
func NewFile(path string, o *vocab.Settings) *File {
	f := &File{Path: path, Options: o, Remarks: newRemarks()}
	f.ByName, f.Labels, f.isHandle = map[string]*Column{}, map[int64]string{}, map[int64]bool{}
	f.Clock, f.Order, f.Table.options = clock.New(o), order.New(o.Window, o.SyncTest), o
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
	if err := f.Order.See(r.Tick, r.Entity, r.Cells[max(first, 0)].Column.Index, l.Number, f.Spool.Position()); err != nil {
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

// AddTick gives a row to a tick that has no values, so that its remarks can be lined up.
func (f *File) AddTick(l *lineio.Line, tick int64) error {
	if f.Rows > 0 && f.Order.Tick == tick {
		return nil
	}
	column, err := f.Column("tick", vocab.Meaning{})
	if err != nil {
		return err
	}
	cells := []Cell{{Column: column, Text: strconv.AppendInt(nil, tick, 10)}}
	return f.Add(l, &Row{Tick: tick, Entity: data.World, Cells: cells})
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
