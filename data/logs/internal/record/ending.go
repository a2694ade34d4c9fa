package record

import (
	"bytes"
	"slices"

	"github.com/ulplab/ulplab/data/logs/internal/lineio"
)

// ending deals with a last line that has no line end. It may be whole, or its
// writer may have died in the middle of a number.
type ending struct {
	Cut          bool         // the file is known to stop short
	BetweenTicks bool         // and no part of the tick in which it does was read
	Open         bool         // its last line has no line end
	InText       bool         // and ends in something other than a value
	Line         *lineio.Line // or nil
	Held         []*Row
	Tail         *Cell // the held cell that ends where the file does, or nil
}

// hold keeps a row of the last line.
func (e *ending) hold(l *lineio.Line, given *Row) {
	r := &Row{Tick: given.Tick, Entity: given.Entity, Cells: slices.Clone(given.Cells), Rest: bytes.Clone(given.Rest)}
	for i, c := range r.Cells {
		r.Cells[i].Text = bytes.Clone(c.Text)
	}
	e.Tail = nil
	last := len(r.Cells) - 1
	for last > 0 && len(r.Cells[last].Text) == 0 {
		last--
	}
	if last >= 0 && !given.Trailed && endsWith(l.Text, r.Cells[last].Text) {
		e.Tail = &r.Cells[last]
	}
	e.InText = len(r.Rest) > 0
	if len(e.Held) == 0 {
		e.Line = l.Clone()
	}
	e.Held = append(e.Held, r)
}

// endsWith reports whether a value ends a line, which may stop at a number's decimal mark.
func endsWith(line, value []byte) bool {
	return len(value) > 0 && (bytes.HasSuffix(line, value) || bytes.HasSuffix(bytes.TrimRight(line, ".,"), value))
}

// Drop leaves out a last line that is known to be cut off.
func (e *ending) Drop(l *lineio.Line) { e.Cut, e.Line, e.Held, e.Tail = true, l.Clone(), nil, nil }
