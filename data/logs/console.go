package logs

import (
	"cmp"
	"fmt"
	"slices"
)

// console reads a log in which ticks, checksums and values stand among other
// text. It knows no engine: it looks for labels, and for the habits of the file.
type console struct {
	file    *file
	phrases phrases
	habits  habits
	block   block
	masker  masker
	remark  remark

	hasTick  bool
	tick     int64
	locked   bool      // the tick is from the source, and no checksum has used it
	used     []*column // the checksums that this tick's line has had
	waiting  []*line   // checksums whose tick is yet to come
	cells    []cell
	noted    string // the last label that went into the file's sources
	carrying bool
	label    string // of the last tick that was used
}

const consoleKind = "console log"

func newConsole(f *file) *console {
	f.kind = consoleKind
	return &console{file: f, masker: masker{file: f}, phrases: phrases{tokeniser: tokeniser{options: f.options}}}
}

func (c *console) read(r *lines) error {
	// A long start-up is passed over, in search of lines to learn from.
	const mostSurveys = 16
	for round := 0; round < mostSurveys && c.habits.ticks < 2 && (round == 0 || !r.eof); round++ {
		head := r.head(surveyBytes / 16)
		c.habits = survey(c.file.options, head, r.eof && r.at == r.end)
		if round == 0 && c.habits.ticks == 0 && c.goesByPosition(head) {
			return c.file.readByPosition(r)
		}
		p, h := &c.phrases, &c.habits
		p.leeway, p.subjects, p.dialect = h.leeway, h.subjects, h.dialect
		c.block.members = h.members
		for range head {
			l, _ := r.next()
			if err := c.line(l); err != nil {
				return err
			}
		}
	}
	for l, ok := r.next(); ok; l, ok = r.next() {
		if err := c.line(l); err != nil {
			return err
		}
	}
	for _, l := range c.waiting {
		c.file.skip(l, noTickYet)
	}
	c.file.passed = c.phrases.passed
	return nil
}

func (c *console) line(l *line) error {
	p, h := &c.phrases, &c.habits
	if err := c.block.read(p, l); err != nil {
		return lineError(l, err)
	}
	if p.hasTick && (p.fraction || c.file.options.ticks.kind != wholeTicks) {
		var err error
		p.tick, err = c.file.tick(p.text[p.tickSpan.start:p.tickSpan.end])
		if err != nil {
			return lineError(l, err)
		}
	}
	why := noLabels
	if p.hasTick {
		why = onlyTick
	}
	if p.garbled && !l.open {
		why = garbled
	}
	if l.open {
		c.file.ending.open = true
	}
	switch {
	case p.hasTick && len(p.items) > 0:
		c.mention()
		return c.emit(l, p.tick, p.tickLabel, false)
	case p.hasTick && h.checksumFirst && p.shape == h.source && len(c.waiting) > 0 && !l.open:
		c.mention()
		return cmp.Or(c.remarkLine(l, why), c.emitWaiting())
	case p.hasTick:
		if !l.open { // its number may be cut short
			c.mention()
		}
		return c.remarkLine(l, why)
	case len(p.items) == 0:
		return c.remarkLine(l, why)
	case h.checksumFirst && p.items[0].isChecksum() && len(c.waiting) < maxColumns:
		c.waiting = append(c.waiting, l.clone())
	case !c.hasTick:
		return c.remarkLine(l, noTickYet)
	default:
		if !c.carrying {
			c.carrying = true
			c.file.note("Lines without a tick were given that of an earlier line.")
		}
		return c.emit(l, c.tick, c.label, true)
	}
	return nil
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

func (c *console) emitWaiting() error {
	c.file.note("Each checksum was given the tick of the line after it, since the first comes before any tick.")
	for _, l := range c.waiting {
		if err := new(block).read(&c.phrases, l); err != nil {
			return err
		}
		if err := c.emit(l, c.tick, c.label, true); err != nil {
			return err
		}
	}
	c.waiting = c.waiting[:0]
	return nil
}

// emit adds the items of a line, as a record for each entity.
func (c *console) emit(l *line, tick int64, label string, carried bool) error {
	f, items := c.file, c.phrases.items
	if label != c.noted {
		c.noted = label
		f.sources.add(&f.sources.Tick, label)
	}
	if c.locked = false; !carried {
		c.used = c.used[:0]
	}
	for first := true; len(items) > 0; first = false {
		o := &items[0].owner
		if o.label != nil && !o.label.noted {
			o.label.noted, c.habits.entity = true, cmp.Or(c.habits.entity, o.label.lower)
			f.sources.add(&f.sources.Entity, o.label.lower)
		}
		entity, err := f.entityID(o, c.habits.entity)
		for c.cells = c.cells[:0]; err == nil && len(items) > 0 && items[0].owner.is(o); items = items[1:] {
			var column *column
			if column, err = c.column(&items[0], carried); err == nil {
				c.cells = append(c.cells, cell{})
				v := &c.cells[len(c.cells)-1]
				v.column, v.text = column, items[0].text
			}
		}
		if err != nil {
			return lineError(l, err)
		}
		r := &record{tick: tick, entity: entity, cells: c.cells}
		if first {
			r.left = c.remarkRow(l, tick, entity)
		}
		if err := f.add(l, r); err != nil {
			return err
		}
		if first {
			c.leaveOutNamed(l, tick, entity)
		}
	}
	return nil
}

// column returns an item's column. A name that comes again on a line, or a
// checksum's name under one tick line, is another column, so that nothing is
// overwritten.
func (c *console) column(it *item, carried bool) (col *column, err error) {
	f, m := c.file, it.meaning
	if m.role == checksumRole {
		m.rank = max(m.rank, weakRank)
	}
	if col = it.column; col == nil {
		if col, err = f.column(view(it.name), m); err != nil {
			return nil, err
		}
		it.column = col
	}
	taken := func() bool {
		return slices.Contains(c.used, col) && it.owner.label == nil || slices.ContainsFunc(c.cells, func(v cell) bool { return v.column == col })
	}
	for n := 2; len(c.cells)+len(c.used) > 0 && err == nil && taken(); n++ {
		col, err = f.column(fmt.Sprintf("%s #%d", it.name, n), m)
	}
	if err != nil {
		return nil, err
	}
	if it.isChecksum() && it.owner.label == nil {
		c.used = append(c.used, col)
	}
	col.mayBeTiming = true
	col.inline = col.inline || !carried
	col.loose = it.owner.label == nil && !it.isChecksum() && !it.wanted
	return col, nil
}
