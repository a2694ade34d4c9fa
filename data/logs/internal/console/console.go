// Package console reads logs in which ticks, checksums and values stand among other text. It knows
// no engine: it looks for labels, and for the habits of the file. It takes any text.
package console

import (
	"bytes"
	"cmp"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/internal/lex"
	"github.com/ulplab/ulplab/internal/numeral"
)

// Kind is what a [record.File] calls such a log.
const Kind = "console log"

// mostColumns is how many names a log may give values under. Lines with further ones are compared as text.
const mostColumns = 1024

// console gives each line a tick.
type console struct {
	file *record.File
	parser

	hasTick bool
	now     int64 // the tick of lines that name none

	// held has the lines whose tick is in doubt until the next line that begins or ends one.
	held      []*lineio.Line
	heldBytes int
	heldBlock block // as it was before them
	// hasMinorTicks means that some tick was named only by a line that does not begin one.
	hasMinorTicks bool

	cells     []record.Cell
	restText  []byte
	lastUse   []use // by column
	rows      int64
	lastLabel *word // of an entity
	// chatter has the messages of lines that gave nothing, by their text. Stack traces repeat such lines.
	chatter map[string][]byte

	templates templates
	fitted    *template // that the last line was read through, or nil
}

// use counts the values that one row gives under a column's name.
type use struct {
	row   int64
	count int
}

// Read reads any text. Without ticks, it goes line by line.
func Read(f *record.File, r *lineio.Lines) error {
	f.Kind = Kind
	c := &console{file: f, chatter: map[string][]byte{}, parser: parser{scanner: scanner{options: f.Options}, layout: findLayout(f.Options, r)}}
	take := c.line
	if c.layout.tickLabel == "" {
		f.Kind, take = "text without ticks", f.AddAsTick
		f.NameTick(data.ByLine, "the line's number", "Nothing in it counts the steps, so it is compared line by line. --tick or --pattern names what does.")
	} else {
		f.Sources.Add(&f.Sources.Tick, c.layout.tickLabel)
	}
	for l, ok := r.Next(); ok; l, ok = r.Next() {
		if err := take(l); err != nil {
			return err
		}
	}
	return c.release(nil)
}

// findLayout surveys the start of a log. A long start-up is passed over, in search of lines to learn from.
func findLayout(o *record.Settings, r *lineio.Lines) *layout {
	const surveyLines, mostSurveys = 10_000, 16
	for n := 1; ; n *= 4 {
		head := r.Head(n*surveyLines, n*lineio.SurveyBytes/2)
		if !r.Unwrap && lineio.WrapsLists(head) {
			r.Unwrap = true
			head = r.Head(n*surveyLines, n*lineio.SurveyBytes/2)
		}
		var lines [][]byte
		for _, l := range head {
			lines = append(lines, plainSpaces(l.Text[lex.Preamble(l.Text):]))
		}
		whole := r.IsAllRead()
		if l := survey(o, lines, whole); l.tickLabel != "" || whole || n == mostSurveys {
			return l
		}
	}
}

// plainSpaces undoes what a chat or a web page makes of the spaces in a pasted log.
func plainSpaces(text []byte) []byte {
	const noBreakSpace = "\u00A0"
	if bytes.IndexByte(text, noBreakSpace[0]) < 0 {
		return text
	}
	return bytes.ReplaceAll(text, []byte(noBreakSpace), []byte(" "))
}

// parse reads a line, and returns its tick if it names one.
func (c *console) parse(l *lineio.Line) (tick int64, ok bool, err error) {
	text := plainSpaces(c.file.Message(l.Text))
	if tag := c.layout.tag; len(tag) > 0 && bytes.HasPrefix(text, tag) {
		text = text[len(tag):]
		c.file.LeaveOut(record.Preambles)
	}
	c.readLine(text, l.Open)
	if c.tick.text == nil {
		return 0, false, nil
	}
	tick, err = c.file.Clock.Tick(c.tick.text)
	return tick, true, record.LineError(l, err)
}

// line takes the next line of the file.
func (c *console) line(l *lineio.Line) error {
	if len(l.Text) == 0 || c.file.IsSpeedReport(l.Text) {
		return nil
	}
	isSettled := c.hasTick && len(c.held) == 0 && !c.layout.leadEnds && c.block.owner.label == nil
	if message, isKnown := c.chatter[string(l.Text)]; isKnown && isSettled {
		c.file.SkipText(l, record.NoLabels, message)
		return nil
	}
	before := c.block
	tick, isNamed, err := c.parse(l)
	if err != nil {
		return err
	}
	if isSettled && !isNamed && len(c.items) == 0 && c.owner.label == nil {
		c.remember(l.Text)
	}
	isLead := isNamed && (c.hasState || c.tick.shape == c.layout.lead)
	isCutShort := l.Open && c.tick.last == len(c.tokens)-1 && !c.hasState
	switch {
	case isNamed && isCutShort && c.hasTick && tick < c.now:
		c.file.Ending.Drop(l)
		return nil
	case isLead && len(c.held) > 0:
		if err := c.release(&tick); err != nil {
			return err
		}
		c.parse(l) // its error would have come above
	case isLead:
	case len(c.held) > 0, isNamed && (!c.hasTick || tick != c.now), c.layout.leadEnds && (c.hasTick || c.hasState || len(c.items) > 0 && c.layout.recurring[lex.KindOf(c.text, c.plain)] != ""):
		return c.hold(l, before)
	default:
		tick = c.now
	}
	return c.emit(l, tick, isNamed)
}

// remember keeps a line that was just parsed and gave nothing.
func (c *console) remember(text []byte) {
	const mostLines, longest = 1024, 512
	if len(c.chatter) < mostLines && len(text) <= longest {
		c.chatter[string(text)] = bytes.Clone(c.text)
	}
}

func (c *console) hold(l *lineio.Line, before block) error {
	const mostLines, mostBytes = 1 << 20, 64 << 20
	if len(c.held) == 0 {
		c.heldBlock, c.heldBytes = before, 0
		c.heldBlock.owner.text = bytes.Clone(before.owner.text)
	}
	c.held, c.heldBytes = append(c.held, l.Clone()), c.heldBytes+len(l.Text)
	if len(c.held) < mostLines && c.heldBytes < mostBytes {
		return nil
	}
	c.hasMinorTicks = true
	return c.release(nil)
}

// release gives the held lines their ticks. next is that of the line after them, or nil at the end.
//
// A line keeps its own tick if that lies on the way to next. Any other only speaks of a tick, as
// "received input for frame 9" does. So does one after the last tick, in a log whose ticks all have a lead.
func (c *console) release(next *int64) error {
	if len(c.held) == 0 {
		return nil
	}
	c.block = c.heldBlock
	for _, l := range c.held {
		tick, isNamed, err := c.parse(l)
		isAhead := !c.hasTick || tick > c.now
		switch {
		case err != nil:
			return err
		case !isNamed && c.layout.leadEnds && next != nil:
			err = cmp.Or(c.begin(l, *next), c.emit(l, *next, false))
		case !isNamed:
			err = c.emit(l, c.now, false)
		case c.hasTick && tick == c.now, next != nil && tick == *next:
			err = c.emit(l, tick, true)
		case isAhead && (next != nil && tick < *next || next == nil && (c.hasMinorTicks || !c.hasTick)):
			c.hasMinorTicks = true
			err = c.emit(l, tick, true)
		default:
			c.file.Skip(l, record.OtherTick)
		}
		if err != nil {
			return err
		}
	}
	c.held = c.held[:0]
	return nil
}

// begin makes a tick the current one.
func (c *console) begin(l *lineio.Line, tick int64) error {
	if c.hasTick && c.now == tick {
		return nil
	}
	c.hasTick, c.now = true, tick
	return c.file.Add(l, &record.Row{Tick: tick, Entity: data.World})
}

// emit adds the line that was just parsed. isNamed says that it names its tick.
func (c *console) emit(l *lineio.Line, tick int64, isNamed bool) error {
	f, o := c.file, &c.owner
	if !isNamed && !c.hasTick {
		c.addToBanner(l)
		return nil
	}
	c.hasTick, c.now = true, tick
	row := record.Row{Tick: tick, Entity: data.World}
	if !c.hasColumnsLeft() {
		c.items, c.fitted = c.items[:0], nil
		c.scan(c.text)
	}
	isHeading := len(c.items) == 0 && o.label != nil && !c.inBlock && o.last == len(c.tokens)-1 && (o.first == 0 || !c.isFree(o.first-1))
	if isHeading {
		c.take(o.first, o.last)
	}
	if c.fitted != nil {
		c.restText = append(c.restText[:0], c.fitted.rest...)
	} else {
		c.restText = c.rest(c.restText[:0])
	}
	c.restText = bytes.TrimSpace(c.restText)
	isOther := !isNamed && o.label == nil
	if !isOther {
		row.Rest = c.restText
	}
	var err error
	switch {
	case len(c.items) > 0:
		err = c.emitItems(l, &row, isOther)
	case isOther:
		f.SkipText(l, record.NoLabels, c.text)
		return nil
	case isHeading || c.inBlock:
		row.Entity, err = c.entity(o)
		err = cmp.Or(record.LineError(l, err), f.Add(l, &row))
	default:
		err = f.Add(l, &row)
	}
	if isOther && len(c.restText) > 0 {
		f.AddOther(l.Number, c.restText)
	}
	return err
}

// addToBanner takes a line before the first tick. One that holds state, or that comes again with other numbers, is no banner.
func (c *console) addToBanner(l *lineio.Line) {
	later, recurs := c.layout.recurring[lex.KindOf(c.text, c.plain)]
	if c.hasState || recurs && later != string(c.text) && bytes.ContainsAny(c.text, "0123456789") {
		c.file.SkipText(l, record.NoTickYet, c.text)
	} else {
		c.file.Skip(l, record.NoLabels)
	}
}

// hasColumnsLeft reports whether the line's values fit the limit.
func (c *console) hasColumnsLeft() bool {
	if len(c.file.Columns)+len(c.items) <= mostColumns {
		return true
	}
	uses, owner := map[string]int{}, &c.items[:1][0].owner
	for i := range c.items {
		it := &c.items[i]
		if !it.owner.is(owner) {
			clear(uses)
			owner = &it.owner
		}
		name := string(it.name)
		uses[name]++
		if uses[name] > 1 {
			name = numbered(it.name, uses[name])
		}
		isNew := c.file.ByName[name] == nil
		if isNew && len(c.file.Columns)+len(uses) > mostColumns || uses[string(it.name)] > mostColumns/4 {
			return false
		}
	}
	return true
}

// emitItems adds the items of a line, as a row for each entity. The first has the line's rest.
func (c *console) emitItems(l *lineio.Line, row *record.Row, isLoose bool) (err error) {
	for items := c.items; len(items) > 0; row.Rest = nil {
		o := &items[0].owner
		c.rows++
		row.Entity, err = c.entity(o)
		for row.Cells = c.cells[:0]; err == nil && len(items) > 0 && items[0].owner.is(o); items = items[1:] {
			var column *record.Column
			column, err = c.column(&items[0], isLoose)
			row.Cells = append(row.Cells, record.Cell{Column: column, Text: items[0].text, Verbatim: items[0].verbatim})
		}
		if err != nil {
			return record.LineError(l, err)
		}
		c.cells, row.Trailed = row.Cells, l.Open && c.tick.text != nil && c.tick.last == len(c.tokens)-1
		if err := c.file.Add(l, row); err != nil {
			return err
		}
	}
	return nil
}

func (c *console) entity(o *owner) (int64, error) {
	if o.label != nil && o.label != c.lastLabel {
		c.lastLabel, c.layout.mainEntity = o.label, cmp.Or(c.layout.mainEntity, o.label.lower)
		c.file.Sources.Add(&c.file.Sources.Entity, o.label.lower)
	}
	return o.id(c.file, c.layout.mainEntity)
}

// column returns an item's column. A name that comes again in a row is another column.
func (c *console) column(it *item, isLoose bool) (*record.Column, error) {
	column, err := c.file.Column(numeral.View(it.name), it.meaning)
	if err != nil {
		return nil, err
	}
	for len(c.lastUse) <= column.Index {
		c.lastUse = append(c.lastUse, use{})
	}
	u := &c.lastUse[column.Index]
	if u.row != c.rows {
		*u = use{row: c.rows}
	}
	u.count++
	if u.count > 1 {
		column, err = c.file.Column(numbered(it.name, u.count), it.meaning)
	}
	if err == nil && isLoose {
		column.Loose = true
	}
	return column, err
}
