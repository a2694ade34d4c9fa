package logs

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/trace"
	"github.com/ulplab/ulplab/internal/leftover"
	"github.com/ulplab/ulplab/internal/words"
)

// binding says what each of a row's named cells is. Tables, JSON objects, dumps
// and the groups of a pattern all come down to one.
type binding struct {
	file         *file
	tick         int // or -1
	tickCells    tickCells
	entity       []int     // several make one name
	byRow        bool      // the entity is the row's place in its tick
	field, value int       // of a table with a row for each value, or -1
	columns      []*column // by position; nil for the cells above
	places       []int     // the position of each of cells
	cells        []cell
	key          []byte
	layout       uint64
	nulls        bool // an empty cell is a null, which says that there is no value
}

// best returns the position of the name of highest rank in a role, or -1.
func best(meanings []meaning, r role) int {
	at := -1
	for i, m := range meanings {
		if m.role == r && (at < 0 || m.rank > meanings[at].rank) {
			at = i
		}
	}
	return at
}

func (o *settings) meanings(names []string) []meaning {
	list := make([]meaning, len(names))
	for i, name := range names {
		list[i] = o.meaningOf(name)
	}
	return list
}

// bind works out the roles of names. With hasTick, the tick is given elsewhere.
func (f *file) bind(names []string, hasTick bool) (*binding, error) {
	if len(names) > maxColumns+2 {
		return nil, fmt.Errorf("it has more than the limit of %d columns", maxColumns)
	}
	meanings := f.options.meanings(names)
	b := &binding{file: f, tick: -1, columns: make([]*column, len(names)), byRow: slices.Contains(f.options.Entity, "row")}
	if !hasTick {
		b.tick = best(meanings, tickRole)
	}
	named := func(choices ...string) int {
		return slices.IndexFunc(names, func(n string) bool { return slices.Contains(choices, strings.ToLower(n)) })
	}
	if b.field, b.value = named("field", "key", "property", "variable", "attribute"), named("value", "val"); b.field < 0 || b.value < 0 {
		b.field, b.value = -1, -1
	}
	b.chooseEntity(meanings)
	b.tickCells = f.options.tickCells(names, b.tick)
	checksum := best(meanings, checksumRole)
	for i, name := range names {
		m := meanings[i]
		if i == b.tick || b.tickCells.isPart(i) || i == b.field || i == b.value || slices.Contains(b.entity, i) || name == "" || isPandasIndex(name) {
			continue
		}
		if j := slices.IndexFunc(names[:i], func(n string) bool { return strings.EqualFold(n, name) }); j >= 0 {
			return nil, fmt.Errorf("columns %d and %d are both called %q", j+1, i+1, name)
		}
		switch hasChecksum := checksum >= 0 && meanings[checksum].rank >= weakRank; {
		case m.role == tickRole && m.rank >= weakRank && b.tick >= 0:
			f.note("The tick was taken from %s, not %s; --tick chooses.", names[b.tick], name)
			m.role, m.nature = incidental, counter
		case m.role == tickRole && hasChecksum && name != "f", // a clock
			m.role == entityRole && m.rank < weakRank && hasChecksum && len(b.entity) == 0:
			m.role = incidental
		case m == (meaning{}) && len(b.entity) == 0 && isTrainerTiming(name):
			m = vocabulary["fps"]
		case m.role != incidental && (m.role != checksumRole || m.rank < weakRank):
			m.role = plain
		}
		var err error
		if b.columns[i], err = f.column(name, m); err != nil {
			return nil, err
		}
		b.columns[i].mayBeTiming = true
		b.places, b.cells = append(b.places, i), append(b.cells, cell{column: b.columns[i]})
	}
	b.layout = layoutOf(f.kind, names)
	f.remarks.layouts[b.layout]++
	if b.tick >= 0 {
		f.sources.add(&f.sources.Tick, names[b.tick])
	}
	for _, i := range b.entity {
		f.sources.add(&f.sources.Entity, names[i])
	}
	return b, nil
}

func isPandasIndex(name string) bool {
	return strings.HasPrefix(name, "Unnamed: ") || strings.HasPrefix(name, "__index_level_")
}

func (b *binding) chooseEntity(meanings []meaning) {
	values := b.value >= 0
	for i, m := range meanings {
		if m.role == entityRole && m.rank >= givenRank {
			b.entity, b.byRow = append(b.entity, i), false
		}
		values = values || m.role == plain
	}
	slices.SortFunc(b.entity, func(i, j int) int { return meanings[j].rank - meanings[i].rank })
	i := best(meanings, entityRole)
	// Beside only a checksum, an id is more likely that of a message than of an
	// entity. A player or a peer may be either, which is settled later.
	if len(b.entity) == 0 && !b.byRow && i >= 0 && (values || meanings[i] != vocabulary["id"] && meanings[i] != vocabulary["index"]) {
		b.entity = []int{i}
	}
}

// take adds a row of text. tick and entity apply where the row has none.
func (b *binding) take(l *line, tick, entity int64, texts [][]byte) (err error) {
	if b.tick >= 0 {
		if tick, err = b.file.rowTick(&b.tickCells, texts); err != nil {
			return lineError(l, err)
		}
	}
	b.cells = b.cells[:len(b.places)]
	for k, i := range b.places {
		b.cells[k].text = texts[i]
	}
	return b.finish(l, tick, entity, texts, nil)
}

// finish adds the cells so far. number is the row's value cell if it is binary.
func (b *binding) finish(l *line, tick, entity int64, texts [][]byte, number *data.Value) (err error) {
	f := b.file
	switch {
	case b.byRow:
		entity = f.nextRow(tick)
	case len(b.entity) == 1:
		entity, err = f.entity(texts[b.entity[0]])
	case len(b.entity) > 1:
		b.key = b.key[:0]
		for _, i := range b.entity {
			b.key = append(append(b.key, texts[i]...), '/')
		}
		entity, err = f.entity(bytes.TrimSuffix(b.key, []byte("/")))
	}
	if b.field >= 0 && len(texts[b.field]) > 0 && err == nil {
		value := cell{text: texts[b.value], binary: number}
		if value.column = f.byName[view(texts[b.field])]; value.column == nil {
			m := f.options.meaningOf(view(texts[b.field]))
			if m.role != checksumRole || m.rank < weakRank {
				m = meaning{}
			}
			value.column, err = f.column(view(texts[b.field]), m)
		}
		b.cells = append(b.cells, value)
	}
	if err != nil {
		return lineError(l, err)
	}
	err = f.add(l, &record{tick: tick, entity: entity, cells: b.cells})
	if b.nulls && entity != data.World {
		b.remarkNulls(l, tick, entity)
	}
	return err
}

// remarkNulls accounts for an entity's nulls, so that one against a value is a difference.
func (b *binding) remarkNulls(l *line, tick, entity int64) {
	for _, v := range b.cells {
		if len(v.text) == 0 && v.column.leftOut == "" && v.column.hashes == nil {
			b.file.remarks.add(&remark{class: leftover.Null, flags: ofEntity, tick: tick, entity: entity, line: l.number, layout: b.layout, name: v.column.name, text: []byte("null")})
		}
	}
}

// layoutOf stands for a kind of file with certain names.
func layoutOf(kind string, names []string) uint64 {
	return xxh3.HashString(kind + "\x00" + strings.Join(names, "\x00"))
}

// takeBinary adds a row of an Arrow file, whose numbers never become text.
func (b *binding) takeBinary(l *line, row []trace.Cell, texts [][]byte) error {
	b.cells = b.cells[:0]
	var value *data.Value
	for i, c := range row {
		texts[i] = append(texts[i][:0], c.Text...)
		var number *data.Value
		if c.Number.Type != "" {
			number = &row[i].Number
		}
		switch {
		case b.columns[i] != nil:
			b.cells = append(b.cells, cell{b.columns[i], texts[i], number})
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
	tick, err := b.file.rowTick(&b.tickCells, texts)
	if err != nil {
		return fmt.Errorf("row %d: %w", l.number, err)
	}
	return b.finish(l, tick, data.World, texts, value)
}

func noTickColumn(names []string) error {
	return fmt.Errorf("none of its columns (%.300s) is called tick, frame, step or the like; --tick names the one that is", words.Some(names))
}
