package record

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/internal/arrowfile"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/internal/numeral"
	"github.com/ulplab/ulplab/internal/words"
)

// Binding says what each of a row's named cells is. Tables, JSON objects, dumps
// and the groups of a pattern all come down to one.
type Binding struct {
	file         *File
	Tick         int // or -1
	TickCells    TickCells
	entity       []int     // several make one name
	byRow        bool      // the entity is the row's place in its tick
	field, value int       // of a table with a row for each value, or -1
	Columns      []*Column // by position; nil for the cells above
	places       []int     // the position of each of cells
	cells        []Cell
	key          []byte
}

// Given says what a format knows of its rows, beside their cells.
type Given struct {
	Tick   bool // so no cell is the tick
	Entity bool // so no cell is the entity
	Places bool // rows without an entity are known by their place in the tick
}

// Bind works out the roles of names.
func (f *File) Bind(names []string, given Given) (*Binding, error) {
	if len(names) > lineio.MaxColumns+2 {
		return nil, fmt.Errorf("it has more than the limit of %d columns", lineio.MaxColumns)
	}
	meanings := f.Options.Meanings(names)
	b := &Binding{file: f, Tick: -1, Columns: make([]*Column, len(names)), byRow: slices.Contains(f.Options.Entity, "row")}
	if !given.Tick {
		b.Tick = Best(meanings, TickRole)
	}
	named := func(choices ...string) int {
		return slices.IndexFunc(names, func(n string) bool { return slices.Contains(choices, strings.ToLower(n)) })
	}
	b.field, b.value = named("field", "key", "property", "variable", "attribute"), named("value", "val")
	if b.field < 0 || b.value < 0 {
		b.field, b.value = -1, -1
	}
	if !given.Entity {
		b.chooseEntity(meanings)
	}
	b.byRow = b.byRow || given.Places && len(b.entity) == 0
	b.TickCells = FindTickCells(f.Options, names, b.Tick)
	uses := Namer{}
	for i, name := range names {
		m := meanings[i]
		if i == b.Tick || b.TickCells.IsPart(i) || i == b.field || i == b.value || slices.Contains(b.entity, i) {
			continue
		}
		if isUnnamed(name) {
			name = fmt.Sprint("column ", i+1)
		}
		if m.IsSure(TickRole) && b.Tick >= 0 {
			f.Note("The tick was taken from %s, not %s; --tick chooses.", names[b.Tick], name)
		}
		if !m.IsSure(ChecksumRole) {
			m.Role = Plain
		}
		var err error
		b.Columns[i], err = f.Column(uses.Distinct(name), m)
		if err != nil {
			return nil, err
		}
		b.places, b.cells = append(b.places, i), append(b.cells, Cell{Column: b.Columns[i]})
	}
	if b.Tick >= 0 {
		f.Sources.Add(&f.Sources.Tick, names[b.Tick])
	}
	for _, i := range b.entity {
		f.Sources.Add(&f.Sources.Entity, names[i])
	}
	return b, nil
}

// isUnnamed reports whether a column has no name, or the one that pandas gives it then.
func isUnnamed(name string) bool { return name == "" || strings.HasPrefix(name, "Unnamed: ") }

func (b *Binding) chooseEntity(meanings []Meaning) {
	values := b.value >= 0
	for i, m := range meanings {
		if m.Role == EntityRole && m.Rank >= GivenRank {
			b.entity, b.byRow = append(b.entity, i), false
		}
		values = values || m.Role == Plain
	}
	slices.SortFunc(b.entity, func(i, j int) int { return meanings[j].Rank - meanings[i].Rank })
	i := Best(meanings, EntityRole)
	// Beside only a checksum, an id is more likely that of a message than of an
	// entity. A player or a peer may be either, which is settled later.
	if len(b.entity) == 0 && !b.byRow && i >= 0 && (values || meanings[i] != Vocabulary["id"] && meanings[i] != Vocabulary["index"]) {
		b.entity = []int{i}
	}
}

// Texts is a row as its format has cut it up.
type Texts struct {
	Cells    [][]byte
	Verbatim []bool // by cell, as in [Cell]; it may be nil
	Rest     []byte // as in [Row]
	Prefix   string // of the name of an entity that a cell gives
}

// Take adds a row of text. tick and entity apply where the row has none.
func (b *Binding) Take(l *lineio.Line, tick, entity int64, row Texts) (err error) {
	texts := row.Cells
	if b.Tick >= 0 {
		tick, err = b.file.Clock.RowTick(&b.TickCells, texts)
		if err != nil {
			return LineError(l, err)
		}
	}
	b.cells = b.cells[:len(b.places)]
	for k, i := range b.places {
		b.cells[k].Text, b.cells[k].Verbatim = texts[i], row.Verbatim != nil && row.Verbatim[i]
	}
	return b.finish(l, tick, entity, row, nil)
}

// finish adds the cells so far. number is the row's value cell if it is binary.
func (b *Binding) finish(l *lineio.Line, tick, entity int64, row Texts, number *data.Value) (err error) {
	f, texts := b.file, row.Cells
	switch {
	case b.byRow && f.IsFolder() && f.Counting == data.ByRow: // Add numbers it, within its step
	case b.byRow:
		entity = f.nextRow(tick)
	case len(b.entity) == 1 && len(texts[b.entity[0]]) == 0:
	case len(b.entity) == 1 && row.Prefix == "":
		entity, err = f.Entity(texts[b.entity[0]])
	case len(b.entity) > 0:
		b.key = append(b.key[:0], row.Prefix...)
		for _, i := range b.entity {
			b.key = append(append(b.key, texts[i]...), '/')
		}
		entity, err = f.Entity(bytes.TrimSuffix(b.key, []byte("/")))
	}
	if b.field >= 0 && err == nil {
		name := cmp.Or(numeral.View(texts[b.field]), "value")
		value := Cell{Text: texts[b.value], binary: number}
		value.Column = f.ByName[name]
		if value.Column == nil {
			m := f.Options.MeaningOf(name)
			if !m.IsSure(ChecksumRole) {
				m = Meaning{}
			}
			value.Column, err = f.Column(name, m)
		}
		b.cells = append(b.cells, value)
	}
	if err != nil {
		return LineError(l, err)
	}
	return f.Add(l, &Row{Tick: tick, Entity: entity, Cells: b.cells, Rest: row.Rest, Trailed: l.Open && b.endsInKey(l, texts)})
}

// endsInKey reports whether a line ends in its tick or its entity.
func (b *Binding) endsInKey(l *lineio.Line, texts [][]byte) bool {
	last := len(b.Columns) - 1
	return last >= 0 && b.Columns[last] == nil && last != b.value && endsWith(l.Text, texts[last])
}

// TakeBinary adds a row of an Arrow file, whose numbers never become text.
func (b *Binding) TakeBinary(l *lineio.Line, row []arrowfile.Cell, texts [][]byte) error {
	b.cells = b.cells[:0]
	var value *data.Value
	for i, c := range row {
		texts[i] = append(texts[i][:0], c.Text...)
		var number *data.Value
		if c.Number.Type != "" {
			number = &row[i].Number
		}
		switch {
		case b.Columns[i] != nil:
			if number == nil && c.Text == "" && b.Columns[i].Hashes == nil {
				texts[i] = append(texts[i], "null"...)
			}
			b.cells = append(b.cells, Cell{Column: b.Columns[i], Text: texts[i], Verbatim: c.Verbatim, binary: number})
		case i == b.value:
			value = number
		case c.Number.Type.IsSigned():
			texts[i] = strconv.AppendInt(texts[i], c.Number.Int(), 10)
		case c.Number.Type.IsFloat():
			texts[i] = strconv.AppendFloat(texts[i], c.Number.Float(), 'f', -1, 64)
		case c.Number.Type != "":
			texts[i] = strconv.AppendUint(texts[i], c.Number.Bits, 10)
		}
	}
	tick := l.Number
	if b.Tick >= 0 {
		var err error
		tick, err = b.file.Clock.RowTick(&b.TickCells, texts)
		if err != nil {
			return fmt.Errorf("row %d: %w", l.Number, err)
		}
	}
	return b.finish(l, tick, data.World, Texts{Cells: texts}, value)
}

// CountRows makes a table without a tick go by the position of its rows, unless the user named one.
func (f *File) CountRows(names []string) error {
	if len(f.Options.Tick) == 0 || f.IsFolder() {
		f.NameTick(data.ByRow, "", "None of its columns is called step, time or the like, so its rows go by position, from 1. --tick names a column.")
		return nil
	}
	return fmt.Errorf("none of its columns (%.300s) is called tick, frame, step or the like; --tick names the one that is", words.Some(names))
}
