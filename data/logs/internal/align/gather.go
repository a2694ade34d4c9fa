package align

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/internal/numeral"
)

// gatherer turns a draft into a frame, reusing its memory.
type gatherer struct {
	File     *record.File
	Peer     *int64 // the only entity whose rows count, or nil
	log      data.Log
	checksum *record.Column
	places   []int // by column: its place among the fields, or -1
	fields   []fieldValues

	draft        *draft
	frame        data.Frame
	checksumLine int64
	order        []int64 // the entity of each row with state, in the file's order
	entities     []int64
	columns      []data.Column
	lines        [len(data.LineColumns)]lineBuffer
	givenAgain   bool // some value of the tick comes more than once
}

// fieldValues is a field's values at one tick, by entity.
type fieldValues struct {
	*record.Column
	bits   []uint64
	narrow []uint32 // the same, for a float32
	texts  []string // for text, whose keys the bits are
	last   string   // the latest text, which the next is often equal to
}

// lineBuffer is a column of lines at one tick.
type lineBuffer struct {
	text    []byte
	numbers []int64
	last    string
}

func (b *lineBuffer) begin(number int64) {
	if len(b.numbers) > 0 {
		b.text = append(b.text, '\n')
	}
	b.numbers = append(b.numbers, number)
}

// finish returns the lines as one text.
func (b *lineBuffer) finish() string {
	if b.last != string(b.text) {
		b.last = string(b.text)
	}
	return b.last
}

// hasState reports whether a row has a value, or else says that its entity exists.
func (g *gatherer) hasState(r *draftRow) bool {
	isEntity := r.entity != data.World
	for rest := g.draft.cellsOf(r); len(rest) > 0; {
		var i int
		i, _, _, rest = record.NextCell(rest)
		if i >= len(g.places) {
			continue
		}
		if g.places[i] >= 0 {
			return true
		}
		isEntity = isEntity && g.File.Columns[i] != g.checksum && !g.File.Columns[i].Ignored
	}
	return isEntity
}

func (g *gatherer) gather(d *draft) error {
	g.draft, g.checksumLine, g.givenAgain, g.order = d, 0, false, g.order[:0]
	g.frame = data.Frame{Tick: d.tick, Lines: g}
	for i := range g.lines {
		g.lines[i].text, g.lines[i].numbers = g.lines[i].text[:0], g.lines[i].numbers[:0]
	}
	if len(g.fields) > 0 {
		if err := g.makeRoom(); err != nil {
			return err
		}
	}
	next := 0
	for k := range d.rows {
		next = g.takeRow(&d.rows[k], next)
	}
	if g.givenAgain && !g.File.Options.Ignore.Cover(data.Repeats.String()) {
		g.listRepeats()
	}
	if len(d.rows) > 1 && !g.File.Framed && !g.File.IsFolder() {
		g.listSequence()
	}
	for i := range g.lines {
		if len(g.lines[i].text) > 0 {
			g.frame.Text[i] = g.lines[i].finish()
		}
	}
	if len(g.order) > 0 {
		g.finish()
	}
	return nil
}

// takeRow puts the cells of a row in their places. It takes and returns a guess at the next entity's slot.
func (g *gatherer) takeRow(r *draftRow, guess int) int {
	slot := -1
	for rest := g.draft.cellsOf(r); len(rest) > 0; {
		i, tag, value, after := record.NextCell(rest)
		rest = after
		switch {
		case i >= len(g.places):
			g.addLine(data.LineColumn(i-record.LineCell(0)), r, value)
		case g.places[i] >= 0:
			if slot < 0 {
				slot = g.slot(r.entity, guess)
				guess = slot + 1
			}
			f := &g.fields[g.places[i]]
			g.givenAgain = g.givenAgain || f.bits[slot] != f.Absent
			if f.texts == nil {
				f.bits[slot] = convert(f.Column, tag, value)
			} else {
				f.setText(slot, tag, value)
			}
		case g.File.Columns[i] == g.checksum:
			g.givenAgain = g.givenAgain || g.frame.Checksum.IsSet()
			g.frame.Checksum, g.checksumLine = digest(g.checksum, tag, value), r.line
			if r.entity != data.World && g.Peer == nil {
				g.addLine(data.RestOfLines, r, []byte("checksum")) // whose it is
			}
		}
	}
	return guess
}

func (f *fieldValues) setText(slot int, tag numeral.Tag, value []byte) {
	if text := textOf(tag, value); text != f.last {
		f.last = strings.Clone(text) // the draft is used again
	}
	f.texts[slot], f.bits[slot] = f.last, uint64(data.TextKey(f.last))
}

// addLine adds a line, after the name of its entity.
func (g *gatherer) addLine(c data.LineColumn, r *draftRow, text []byte) {
	b := &g.lines[c]
	b.begin(r.line)
	if r.entity != data.World && g.Peer == nil {
		b.text = append(b.text, "entity "...)
		if label, ok := g.log.Labels[r.entity]; ok {
			b.text = append(b.text, label...)
		} else {
			b.text = strconv.AppendInt(b.text, r.entity, 10)
		}
		b.text = append(b.text, ' ')
	}
	b.text = append(b.text, text...)
}

// makeRoom lists the entities, and gives each field an absent value for each.
func (g *gatherer) makeRoom() error {
	for k := range g.draft.rows {
		r := &g.draft.rows[k]
		if n := len(g.order); (n == 0 || g.order[n-1] != r.entity) && g.hasState(r) {
			g.order = append(g.order, r.entity)
		}
	}
	g.entities = append(g.entities[:0], g.order...)
	if !slices.IsSorted(g.entities) {
		slices.Sort(g.entities)
	}
	g.entities = slices.Compact(g.entities)
	n := len(g.entities)
	if int64(n)*int64(len(g.fields)) > lineio.MaxTickCells {
		return fmt.Errorf("tick %s has %d entities of %d fields, past the limit of %d values", g.File.Clock.Spell(g.draft.tick), n, len(g.fields), lineio.MaxTickCells)
	}
	for i := range g.fields {
		f := &g.fields[i]
		f.bits = filled(f.bits, n, f.Absent)
		if f.Field.Type == data.Text {
			f.texts = filled(f.texts, n, "")
		}
	}
	return nil
}

func filled[T string | uint64](s []T, n int, v T) []T {
	s = slices.Grow(s[:0], n)[:n]
	for i := range s {
		s[i] = v
	}
	return s
}

// slot returns an entity's row in the frame, which is usually the guess.
func (g *gatherer) slot(entity int64, guess int) int {
	if guess < len(g.entities) && g.entities[guess] == entity {
		return guess
	}
	// Where entities are numbered without gaps, the distance from the last tells.
	if i := int64(len(g.entities)-1) - (g.entities[len(g.entities)-1] - entity); uint64(i) < uint64(len(g.entities)) && g.entities[i] == entity {
		return int(i)
	}
	i, _ := slices.BinarySearch(g.entities, entity)
	return i
}

func (g *gatherer) finish() {
	g.columns = g.columns[:0]
	for i := range g.fields {
		g.columns = append(g.columns, g.fields[i].column())
	}
	g.frame.Entities, g.frame.Columns = g.entities, g.columns
}

func (f *fieldValues) column() data.Column {
	switch {
	case f.Narrow:
		f.narrow = slices.Grow(f.narrow[:0], len(f.bits))[:len(f.bits)]
		for row, bits := range f.bits {
			f.narrow[row] = uint32(bits)
		}
		return data.RawColumn(f.Field, data.BytesOf(f.narrow))
	case f.texts != nil:
		return data.KeyedText(f.Field.Name, data.BytesOf(f.bits), f.texts)
	}
	return data.RawColumn(f.Field, data.BytesOf(f.bits))
}

// ChecksumLine implements [data.Locator].
func (g *gatherer) ChecksumLine() int64 { return g.checksumLine }

// TextLine implements [data.Locator].
func (g *gatherer) TextLine(c data.LineColumn, i int) int64 {
	if numbers := g.lines[c].numbers; i < len(numbers) {
		return numbers[i]
	}
	return 0
}

// Line implements [data.Locator].
func (g *gatherer) Line(entity int64, field string) (line int64) {
	place := slices.IndexFunc(g.fields, func(f fieldValues) bool { return f.Field.Name == field })
	for k := range g.draft.rows {
		r := &g.draft.rows[k]
		if r.entity != entity {
			continue
		}
		if place < 0 && g.hasState(r) {
			return r.line
		}
		for rest := g.draft.cellsOf(r); place >= 0 && len(rest) > 0; {
			var i int
			if i, _, _, rest = record.NextCell(rest); i == g.fields[place].Index {
				line = r.line
			}
		}
	}
	return line
}
