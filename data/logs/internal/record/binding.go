package record

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/internal/arrowfile"
	"github.com/ulplab/ulplab/data/logs/internal/clock"
	"github.com/ulplab/ulplab/data/logs/internal/limits"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/numeral"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
	"github.com/ulplab/ulplab/internal/leftover"
	"github.com/ulplab/ulplab/internal/words"
)

// Binding says what each of a row's named cells is. Tables, JSON objects, dumps
// and the groups of a pattern all come down to one.
type Binding struct {
	file         *File
	Tick         int // or -1
	TickCells    clock.Cells
	entity       []int     // several make one name
	byRow        bool      // the entity is the row's place in its tick
	field, value int       // of a table with a row for each value, or -1
	Columns      []*Column // by position; nil for the cells above
	places       []int     // the position of each of cells
	cells        []Cell
	key          []byte
	layout       uint64
	Nulls        bool // an empty cell is a null, which says that there is no value
}

// Bind works out the roles of names. With hasTick, the tick is given elsewhere.
func (f *File) Bind(names []string, hasTick bool) (*Binding, error) {
	if len(names) > limits.MaxColumns+2 {
		return nil, fmt.Errorf("it has more than the limit of %d columns", limits.MaxColumns)
	}
	meanings := f.Options.Meanings(names)
	b := &Binding{file: f, Tick: -1, Columns: make([]*Column, len(names)), byRow: slices.Contains(f.Options.Entity, "row")}
	if !hasTick {
		b.Tick = vocab.Best(meanings, vocab.TickRole)
	}
	named := func(choices ...string) int {
		return slices.IndexFunc(names, func(n string) bool { return slices.Contains(choices, strings.ToLower(n)) })
	}
	b.field, b.value = named("field", "key", "property", "variable", "attribute"), named("value", "val")
	if b.field < 0 || b.value < 0 {
		b.field, b.value = -1, -1
	}
	b.chooseEntity(meanings)
	b.TickCells = clock.FindCells(f.Options, names, b.Tick)
	checksum := vocab.Best(meanings, vocab.ChecksumRole)
	for i, name := range names {
		m := meanings[i]
		if i == b.Tick || b.TickCells.IsPart(i) || i == b.field || i == b.value || slices.Contains(b.entity, i) {
			continue
		}
		if isUnnamed(name) {
			name = fmt.Sprint("column ", i+1)
		}
		if j := slices.IndexFunc(names[:i], func(n string) bool { return strings.EqualFold(n, name) }); j >= 0 {
			return nil, fmt.Errorf("columns %d and %d are both called %q", j+1, i+1, name)
		}
		switch hasChecksum := checksum >= 0 && meanings[checksum].Rank >= vocab.WeakRank; {
		case b.Tick >= 0 && isIndex(i, names[i]) && !vocab.AnyCovers(f.Options.Values, name):
			m = vocab.Meaning{Role: vocab.Incidental, Nature: vocab.RowNumber}
		case m.Role == vocab.TickRole && m.Rank >= vocab.WeakRank && b.Tick >= 0:
			f.Note("The tick was taken from %s, not %s; --tick chooses.", names[b.Tick], name)
			m.Role, m.Nature = vocab.Incidental, vocab.Counter
		case m.Role == vocab.TickRole && hasChecksum && name != "f", // a clock
			m.Role == vocab.EntityRole && m.Rank < vocab.WeakRank && hasChecksum && len(b.entity) == 0:
			m.Role = vocab.Incidental
		case m == (vocab.Meaning{}) && len(b.entity) == 0 && vocab.IsTrainerTiming(name):
			m = vocab.Vocabulary["fps"]
		case m.Role != vocab.Incidental && (m.Role != vocab.ChecksumRole || m.Rank < vocab.WeakRank):
			m.Role = vocab.Plain
		}
		var err error
		b.Columns[i], err = f.Column(name, m)
		if err != nil {
			return nil, err
		}
		b.Columns[i].MayBeTiming = true
		b.places, b.cells = append(b.places, i), append(b.cells, Cell{Column: b.Columns[i]})
	}
	b.layout = LayoutOf(f.Kind, names)
	f.Remarks.Layouts[b.layout]++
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

// isIndex reports whether a column is where pandas and R number the rows.
func isIndex(at int, name string) bool {
	return at == 0 && name == "" || name == "Unnamed: 0" || strings.HasPrefix(name, "__index_level_")
}

func (b *Binding) chooseEntity(meanings []vocab.Meaning) {
	values := b.value >= 0
	for i, m := range meanings {
		if m.Role == vocab.EntityRole && m.Rank >= vocab.GivenRank {
			b.entity, b.byRow = append(b.entity, i), false
		}
		values = values || m.Role == vocab.Plain
	}
	slices.SortFunc(b.entity, func(i, j int) int { return meanings[j].Rank - meanings[i].Rank })
	i := vocab.Best(meanings, vocab.EntityRole)
	// Beside only a checksum, an id is more likely that of a message than of an
	// entity. A player or a peer may be either, which is settled later.
	if len(b.entity) == 0 && !b.byRow && i >= 0 && (values || meanings[i] != vocab.Vocabulary["id"] && meanings[i] != vocab.Vocabulary["index"]) {
		b.entity = []int{i}
	}
}

// Take adds a row of text. tick and entity apply where the row has none.
func (b *Binding) Take(l *lineio.Line, tick, entity int64, texts [][]byte) (err error) {
	if b.Tick >= 0 {
		tick, err = b.file.Clock.RowTick(&b.TickCells, texts)
		if err != nil {
			return LineError(l, err)
		}
	}
	b.cells = b.cells[:len(b.places)]
	for k, i := range b.places {
		b.cells[k].Text = texts[i]
	}
	return b.finish(l, tick, entity, texts, nil)
}

// finish adds the cells so far. number is the row's value cell if it is binary.
func (b *Binding) finish(l *lineio.Line, tick, entity int64, texts [][]byte, number *data.Value) (err error) {
	f := b.file
	switch {
	case b.byRow:
		entity = f.nextRow(tick)
	case len(b.entity) == 1:
		entity, err = f.Entity(texts[b.entity[0]])
	case len(b.entity) > 1:
		b.key = b.key[:0]
		for _, i := range b.entity {
			b.key = append(append(b.key, texts[i]...), '/')
		}
		entity, err = f.Entity(bytes.TrimSuffix(b.key, []byte("/")))
	}
	if b.field >= 0 && len(texts[b.field]) > 0 && err == nil {
		value := Cell{Text: texts[b.value], binary: number}
		value.Column = f.ByName[numeral.View(texts[b.field])]
		if value.Column == nil {
			m := f.Options.MeaningOf(numeral.View(texts[b.field]))
			if m.Role != vocab.ChecksumRole || m.Rank < vocab.WeakRank {
				m = vocab.Meaning{}
			}
			value.Column, err = f.Column(numeral.View(texts[b.field]), m)
		}
		b.cells = append(b.cells, value)
	}
	if err != nil {
		return LineError(l, err)
	}
	err = f.Add(l, &Row{Tick: tick, Entity: entity, Cells: b.cells, Trailed: l.Open && b.endsInKey(l, texts)})
	if b.Nulls && entity != data.World {
		b.remarkNulls(l, tick, entity)
	}
	return err
}

// endsInKey reports whether a line ends in its tick or its entity.
func (b *Binding) endsInKey(l *lineio.Line, texts [][]byte) bool {
	last := len(b.Columns) - 1
	return last >= 0 && b.Columns[last] == nil && last != b.value && endsWith(l.Text, texts[last])
}

// remarkNulls accounts for an entity's nulls, so that one against a value is a difference.
func (b *Binding) remarkNulls(l *lineio.Line, tick, entity int64) {
	for _, v := range b.cells {
		if len(v.Text) == 0 && v.Column.LeftOut == "" && v.Column.Hashes == nil {
			b.file.Remarks.Add(&Remark{Class: leftover.Null, Flags: OfEntity, Tick: tick, Entity: entity, Line: l.Number, Layout: b.layout, name: v.Column.Name, Text: []byte("null")})
		}
	}
}

// LayoutOf stands for a kind of file with certain names.
func LayoutOf(kind string, names []string) uint64 {
	return xxh3.HashString(kind + "\x00" + strings.Join(names, "\x00"))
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
			b.cells = append(b.cells, Cell{b.Columns[i], texts[i], number})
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
	tick, err := b.file.Clock.RowTick(&b.TickCells, texts)
	if err != nil {
		return fmt.Errorf("row %d: %w", l.Number, err)
	}
	return b.finish(l, tick, data.World, texts, value)
}

func NoTickColumn(names []string) error {
	return fmt.Errorf("none of its columns (%.300s) is called tick, frame, step or the like; --tick names the one that is", words.Some(names))
}
