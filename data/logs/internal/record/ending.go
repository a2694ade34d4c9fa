package record

import (
	"bytes"
	"slices"

	"github.com/ulplab/ulplab/data/logs/internal/lineio"
)

// ending deals with a last line that has no line end. It may be whole, or its
// writer may have died in the middle of a number.
type ending struct {
	Cut  bool         // the file is known to stop short
	Open bool         // its last line has no line end
	Line *lineio.Line // or nil
	Held []*Row
	Tail *Cell // the held cell that ends where the file does, or nil
}

func (e *ending) hold(l *lineio.Line, given *Row) {
	text := bytes.TrimRight(l.Text, ".,") // a number may stop at its decimal mark
	r := &Row{Tick: given.Tick, Entity: given.Entity, Cells: slices.Clone(given.Cells)}
	if given.Left != nil {
		r.Left = new(*given.Left)
		r.Left.Text, r.Left.Source = bytes.Clone(r.Left.Text), bytes.Clone(r.Left.Source)
	}
	e.Tail = nil
	for i, c := range r.Cells {
		if n, m := len(c.Text), len(text); n > 0 && m > 0 && (&c.Text[n-1] == &text[m-1] || &c.Text[n-1] == &l.Text[len(l.Text)-1]) {
			e.Tail = &r.Cells[i]
		}
		r.Cells[i].Text = bytes.Clone(c.Text)
	}
	if len(e.Held) == 0 {
		e.Line = l.Clone()
	}
	e.Held = append(e.Held, r)
}

func (e *ending) Drop(l *lineio.Line) { e.Cut, e.Line, e.Held, e.Tail = true, l.Clone(), nil, nil }
