// Package console reads logs in which ticks, checksums and values stand among other text.
package console

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/data/logs/internal/lex"
	"github.com/ulplab/ulplab/data/logs/internal/limits"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/numeral"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
)

// console reads a log in which ticks, checksums and values stand among other
// text. It knows no engine: it looks for labels, and for the habits of the file.
type console struct {
	file    *record.File
	phrases phrases
	habits  habits
	block   block
	masker  record.Masker
	remark  record.Remark

	textOnly bool // its start names ticks, but has no checksum or value
	hasTick  bool
	tick     int64
	locked   bool             // the tick is from the source, and no checksum has used it
	used     []*record.Column // the checksums that this tick's line has had
	waiting  []*lineio.Line   // lines whose tick is yet to come
	cells    []record.Cell
	row      int64  // counts the rows
	uses     []use  // by column
	noted    string // the last label that went into the file's sources
	carrying bool
	label    string // of the last tick that was used
}

func newConsole(f *record.File) *console {
	f.Kind = record.ConsoleKind
	return &console{file: f, masker: record.Masker{File: f}, phrases: phrases{Tokeniser: lex.Tokeniser{Options: f.Options}}}
}

func (c *console) read(r *lineio.Lines) error {
	// A long start-up is passed over, in search of lines to learn from.
	const mostSurveys, tickLinesOneIn = 16, 4
	for round := 0; round < mostSurveys && c.habits.ticks < 2 && (round == 0 || !r.Eof); round++ {
		head := r.Head(limits.SurveyBytes / 16)
		c.habits = survey(c.file.Options, head, r.Eof && r.At == r.End)
		if round == 0 && c.habits.ticks == 0 && c.goesByPosition(head) {
			return readByPosition(c.file, r)
		}
		isMostlyTicks := c.habits.tickLines*tickLinesOneIn >= len(head) || len(c.file.Options.Tick) > 0
		if round == 0 && c.habits.ticks == 0 && c.habits.namesTicks && isMostlyTicks {
			c.textOnly = true
		}
		p, h := &c.phrases, &c.habits
		p.leeway, p.subjects, p.dialect = h.leeway, h.subjects, h.dialect
		c.block.members = h.members
		for range head {
			l, _ := r.Next()
			if err := c.line(l); err != nil {
				return err
			}
		}
	}
	for l, ok := r.Next(); ok; l, ok = r.Next() {
		if err := c.line(l); err != nil {
			return err
		}
	}
	for _, l := range c.waiting {
		c.file.Skip(l, record.NoTickYet)
	}
	if c.textOnly && len(c.file.Columns) == 1 {
		c.file.Doubts = append(c.file.Doubts, "No checksum or value was recognised in it, so only its text was compared. --checksum, --values or --pattern names one.")
	}
	c.file.Passed = c.phrases.passed
	return nil
}

// line takes the next line of the file. One whose tick comes after it waits for that.
func (c *console) line(l *lineio.Line) error {
	err := c.block.read(&c.phrases, l)
	if err != nil {
		return record.LineError(l, err)
	}
	if c.waits() {
		c.waiting = append(c.waiting, l.Clone())
		return nil
	}
	releases := len(c.waiting) > 0 && c.isAwaited(l)
	err = c.take(l)
	if err != nil || !releases {
		return err
	}
	c.carrying = true
	c.file.Note("Lines without a tick were given that of the line after them.")
	for _, l := range c.waiting {
		err := cmp.Or(c.block.read(&c.phrases, l), c.take(l))
		if err != nil {
			return err
		}
	}
	c.waiting = c.waiting[:0]
	return nil
}

// waits reports whether the line that was just parsed belongs to a tick that is yet to be named.
func (c *console) waits() bool {
	p, h := &c.phrases, &c.habits
	switch {
	case p.hasTick:
		return false
	case h.ticksLast:
		return (len(p.items) > 0 || p.owner.label != nil || len(c.waiting) > 0) && len(c.waiting) < limits.MaxWaitingLines
	}
	return h.checksumFirst && len(p.items) > 0 && p.items[0].isChecksum() && len(c.waiting) < limits.MaxColumns
}

// isAwaited reports whether a line names the tick of those that wait.
func (c *console) isAwaited(l *lineio.Line) bool {
	p, h := &c.phrases, &c.habits
	if !p.hasTick || p.shape != h.source {
		return false
	}
	if len(p.items) > 0 {
		return h.ticksLast
	}
	return !l.Open // its number may be cut short
}

// take accounts for the line that was just parsed.
func (c *console) take(l *lineio.Line) error {
	p := &c.phrases
	if p.hasTick && (p.fraction || c.file.Options.Ticks.Kind != vocab.WholeTicks) {
		var err error
		p.tick, err = c.file.Clock.Tick(p.Text[p.tickSpan.Start:p.tickSpan.End])
		if err != nil {
			return record.LineError(l, err)
		}
	}
	why := record.NoLabels
	if p.hasTick {
		why = record.OnlyTick
	}
	if p.garbled && !l.Open {
		why = record.Garbled
	}
	if l.Open {
		c.file.Ending.Open = true
	}
	switch {
	case p.hasTick && len(p.items) > 0:
		c.mention()
		return c.emit(l, p.tick, p.tickLabel, false)
	case p.hasTick:
		if !l.Open { // its number may be cut short
			c.mention()
		}
		return c.remarkLine(l, why)
	case len(p.items) == 0:
		return c.remarkLine(l, why)
	case !c.hasTick:
		return c.remarkLine(l, record.NoTickYet)
	default:
		if !c.carrying {
			c.carrying = true
			c.file.Note("Lines without a tick were given that of an earlier line.")
		}
		return c.emit(l, c.tick, c.label, true)
	}
}

// mention makes the line's tick the one for lines that have none, unless it is
// a kind of line that speaks of other ticks.
func (c *console) mention() {
	p, h := &c.phrases, &c.habits
	if p.shape != h.source && (c.locked && len(p.items) == 0 || len(h.distrusted) > 0 && h.distrusted[p.shape]) {
		return
	}
	c.hasTick, c.tick, c.label, c.used = true, p.tick, p.tickLabel, c.used[:0]
	c.locked = p.shape == h.source && len(p.items) == 0
}

// emit adds the items of a line, as a record for each entity.
func (c *console) emit(l *lineio.Line, tick int64, label string, carried bool) error {
	f, items := c.file, c.phrases.items
	if label != c.noted {
		c.noted = label
		f.Sources.Add(&f.Sources.Tick, label)
	}
	c.locked = false
	if !carried {
		c.used = c.used[:0]
	}
	var firstEntity int64
	for first := true; len(items) > 0; first = false {
		o := &items[0].owner
		c.row++
		if o.label != nil && !o.label.Noted {
			o.label.Noted, c.habits.entity = true, cmp.Or(c.habits.entity, o.label.Lower)
			f.Sources.Add(&f.Sources.Entity, o.label.Lower)
		}
		entity, err := entityID(f, o, c.habits.entity)
		var end int32 // of the last cell
		for c.cells = c.cells[:0]; err == nil && len(items) > 0 && items[0].owner.is(o); items = items[1:] {
			var column *record.Column
			end = items[0].at.End
			column, err = c.column(&items[0], carried)
			if err == nil {
				c.cells = append(c.cells, record.Cell{})
				v := &c.cells[len(c.cells)-1]
				v.Column, v.Text = column, items[0].text
			}
		}
		if err != nil {
			return record.LineError(l, err)
		}
		r := &record.Row{Tick: tick, Entity: entity, Cells: c.cells, Trailed: l.Open && len(bytes.TrimRight(l.Text[end:], ".,")) > 0}
		if first {
			r.Left, firstEntity = c.remarkRow(l, tick, entity), entity
		}
		if err := f.Add(l, r); err != nil {
			return err
		}
	}
	return c.leaveOutNamed(l, tick, firstEntity)
}

// column returns an item's column. A name that comes again on a line, or a
// checksum's name under one tick line, is another column, so that nothing is
// overwritten.
func (c *console) column(it *item, carried bool) (col *record.Column, err error) {
	f, m := c.file, it.meaning
	if m.Role == vocab.ChecksumRole {
		m.Rank = max(m.Rank, vocab.WeakRank)
	}
	first, err := f.Column(numeral.View(it.name), m)
	if err != nil {
		return nil, err
	}
	col = first
	for c.useOf(col).count > 0 || it.owner.label == nil && slices.Contains(c.used, col) {
		use := c.useOf(first)
		use.count = max(use.count, 1) + 1
		col, err = f.Column(fmt.Sprintf("%s #%d", it.name, use.count), m)
		if err != nil {
			return nil, err
		}
	}
	c.useOf(col).count++
	if it.isChecksum() && it.owner.label == nil {
		c.used = append(c.used, col)
	}
	col.MayBeTiming = true
	col.Inline = col.Inline || !carried
	col.Loose = it.owner.label == nil && !it.isChecksum() && !it.wanted
	return col, nil
}

// use counts the values that one row gives under a column's name.
type use struct {
	row   int64
	count int
}

// useOf returns the use of a column by the row that is being gathered.
func (c *console) useOf(col *record.Column) *use {
	for len(c.uses) <= col.Index {
		c.uses = append(c.uses, use{})
	}
	u := &c.uses[col.Index]
	if u.row != c.row {
		*u = use{row: c.row}
	}
	return u
}

// Format takes any text.
func Format(f *record.File, head []*lineio.Line) record.ReadFunc {
	return func(r *lineio.Lines) error {
		r.Unwrap = lineio.WrapsLists(head)
		return newConsole(f).read(r)
	}
}
