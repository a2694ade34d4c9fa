// Package record is what a format yields. A format gives a [File] rows of named cells, what is left
// of their lines, and every other line. The file keeps all of that in a spool, and watches the
// columns for what will settle their types.
package record

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/internal/lex"
	"github.com/ulplab/ulplab/internal/numeral"
)

// File is a log that has been read into a spool.
type File struct {
	Path    string // what to call it
	Source  string // where it can be read again, or ""
	Options *Settings
	Traits
	Findings
	Table
	Text
	Settled
	Members
	Clock  Clock
	Order  OrderWatch
	Ending ending
}

// Traits is what a format says about a file as a whole.
type Traits struct {
	Kind       string // such as "console log"
	Counting   data.Counting
	Semicolons bool // separate its cells
	// Framed means that the format says where each tick ends, and that ticks may come in any order.
	Framed bool
}

// Findings is what the user is told about the reading.
type Findings struct {
	Lines   int64
	Notes   []string
	Doubts  []string
	LeftOut []string // as in [data.Info]
	Sources Sources
	Skipped [reasons]Skipped
}

// Settled is what is decided once all files are read.
type Settled struct {
	Picked   bool            // one of its runs is asked for by number
	Checksum *Column         // nil if it has none
	Fields   []*Column       // the others that are compared
	Aliases  map[int64]int64 // for each of its handles, the first file's that it goes with
	Settling []string        // as in [data.Info]
}

// Alias returns the entity under which one of the file's is compared.
func (s *Settled) Alias(entity int64) int64 {
	if len(s.Aliases) == 0 {
		return entity
	}
	return cmp.Or(s.Aliases[entity], entity)
}

// Row is what a line gives for one entity. Without cells it says that the tick and the entity exist.
type Row struct {
	Tick, Entity int64
	Cells        []Cell
	Rest         []byte // what else is on its line, or nothing
	Trailed      bool   // on its line, something else follows its last cell
}

// NewFile returns an empty file. Close it when done.
func NewFile(path string, o *Settings) *File {
	f := &File{Path: path, Options: o, Clock: newClock(o)}
	f.Table = Table{options: o, ByName: map[string]*Column{}, byField: map[fieldKey]*Column{}, Labels: map[int64]string{}, isHandle: map[int64]bool{}}
	f.Order = newOrderWatch(o.Window, o.SyncTest, &f.Clock)
	return f
}

// Close frees the file's spool.
func (f *File) Close() { f.Spool.Close() }

// Note adds a sentence for the user, once.
func (f *File) Note(format string, args ...any) { addOnce(&f.Notes, fmt.Sprintf(format, args...)) }

// LeaveOut names a part of the file that is not compared.
func (f *File) LeaveOut(part string) { addOnce(&f.LeftOut, part) }

func addOnce(list *[]string, text string) {
	if !slices.Contains(*list, text) {
		*list = append(*list, text)
	}
}

// LineError says in which line an error is. It returns nil for nil.
func LineError(l *lineio.Line, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("line %d: %w", l.Number, err)
}

// Add takes a row of a line. The rows of a last line that may be cut off wait until that is settled.
func (f *File) Add(l *lineio.Line, r *Row) error {
	if l.Open {
		f.Ending.hold(l, r)
		return nil
	}
	if f.IsFolder() && f.Counting != data.Ticks {
		if err := f.placeInStep(r); err != nil {
			return err
		}
	}
	column := -1
	if len(r.Cells) > 0 {
		column = r.Cells[0].Column.Index
	}
	if err := f.Order.See(r.Tick, r.Entity, column, l.Number, f.Spool.Position()); err != nil {
		return LineError(l, err)
	}
	if f.Rows == 0 {
		f.endBanner(l.Text[lex.Preamble(l.Text):])
	}
	f.Rows, f.LastCells = f.Rows+1, len(r.Cells)
	f.HasEntities = f.HasEntities || r.Entity != data.World
	f.Sources.see(l)
	f.addEarly()
	start := f.Spool.Begin(r.Tick, r.Entity, f.lineNumber(l.Number))
	for i := range r.Cells {
		if err := f.addCell(&r.Cells[i], r); err != nil {
			return LineError(l, err)
		}
	}
	if len(r.Cells) > 0 && r.Cells[0].Column.Ignored && r.Entity != data.World && len(f.Spool.Current) == start {
		f.Spool.AddText(r.Cells[0].Column.Index, numeral.TagNull, nil) // a row of ignored values does not say that its entity exists
	}
	if len(r.Rest) > 0 {
		f.addLine(data.RestOfLines, r.Rest)
	}
	f.Spool.End(start)
	return f.Spool.Err
}

// FileError is why one of the files cannot be read.
type FileError struct {
	Name string
	Err  error
}

func (e *FileError) Error() string { return e.Name + ": " + e.Err.Error() }
func (e *FileError) Unwrap() error { return e.Err }
