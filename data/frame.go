package data

import (
	"cmp"
	"fmt"
	"slices"
)

// Frame is what a run recorded at one tick.
type Frame struct {
	Tick int64
	// Checksum is the simulation's own, if it has one. It may cover only part
	// of the state.
	Checksum Digest
	// Entities names the rows, in ascending order. Nil means 0, 1, 2, ….
	Entities []int64
	// Columns is the state, or nil if only its hashes were kept. In a run of arrays a column
	// may be shorter than others, and the rows that it lacks count as [Absent].
	Columns []Column
	// Stored holds the hashes that a recording kept. See [Frame.Hashes].
	Stored Hashes
	// Text is what a log has at this tick beside its checksum and its values.
	Text   TickText
	Extent Extent
	// Span is zero unless the frame is of a log that is Hashed.
	Span Span
	// Lines is nil unless the frame was read from a log.
	Lines Locator
}

// Span is the ticks that a frame stands for, up to its own.
type Span struct{ First, Count int64 }

// Extent says whether a frame has all of its tick.
type Extent uint8

// The extents.
const (
	Whole     Extent = iota
	Cut              // the log starts within this tick, so what the frame lacks is no difference
	MaybeCut         // the log may stop within this tick, so what the frame lacks is a doubtful difference
	Outermost        // the log starts or stops here, which may have cost the frame values and lines, but no entity
	Predicted        // a rollback went back past this tick and never returned, so any difference is doubtful
)

// HasState reports whether the frame holds values, not only hashes.
func (f *Frame) HasState() bool { return len(f.Columns) > 0 }

// Len returns the number of entities whose state the frame holds.
func (f *Frame) Len() (n int) {
	if f.Entities != nil && f.HasState() {
		return len(f.Entities)
	}
	for i := range f.Columns {
		n = max(n, f.Columns[i].Len())
	}
	return n
}

// Entity returns the entity of row i.
func (f *Frame) Entity(i int) int64 {
	if f.Entities == nil {
		return int64(i)
	}
	return f.Entities[i]
}

// Fields returns the names and types of the columns.
func (f *Frame) Fields() []Field {
	fields := make([]Field, len(f.Columns))
	for i, c := range f.Columns {
		fields[i] = c.Field
	}
	return fields
}

// Conform checks that the state has the given fields, all of one length unless it is of arrays,
// and no entity twice. If the entities are not ascending it replaces them and the
// columns with sorted copies, leaving the caller's slices alone. log may be nil.
func (f *Frame) Conform(fields []Field, log *Log) error {
	if !slices.EqualFunc(f.Columns, fields, func(c Column, want Field) bool { return c.Field == want }) {
		return fmt.Errorf("tick %d has the columns %v, but the run has %v", f.Tick, f.Fields(), fields)
	}
	for i := 0; i < len(f.Columns) && (log == nil || log.Shapes == nil); i++ {
		first, c := &f.Columns[0], &f.Columns[i]
		if c.Len() != first.Len() {
			return fmt.Errorf("tick %d has %d values of %q but %d of %q", f.Tick, first.Len(), first.Name, c.Len(), c.Name)
		}
		if f.Entities != nil && len(f.Entities) != c.Len() {
			return fmt.Errorf("tick %d has %d entities but %d values in a column", f.Tick, len(f.Entities), c.Len())
		}
	}
	if !slices.IsSorted(f.Entities) {
		f.sort()
	}
	for i := 1; i < len(f.Entities); i++ {
		if f.Entities[i] == f.Entities[i-1] {
			return fmt.Errorf("tick %d has entity %d twice", f.Tick, f.Entities[i])
		}
	}
	return nil
}

func (f *Frame) sort() {
	rows := make([]int, len(f.Entities))
	for i := range rows {
		rows[i] = i
	}
	slices.SortFunc(rows, func(a, b int) int { return cmp.Compare(f.Entities[a], f.Entities[b]) })
	f.Entities = slices.Sorted(slices.Values(f.Entities))
	f.Columns = slices.Clone(f.Columns)
	for i, c := range f.Columns {
		f.Columns[i] = c.Pick(rows)
	}
}
