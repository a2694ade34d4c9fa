package record

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/internal/lex"
	"github.com/ulplab/ulplab/internal/numeral"
)

// Table is the values of a file.
type Table struct {
	options *Settings
	// Handles lists the entities that are known by an address or the like, as they first appear.
	Handles     []int64
	isHandle    map[int64]bool
	Columns     []*Column
	ByName      map[string]*Column
	Labels      map[int64]string
	Spool       Spool
	Rows        int64
	LastCells   int // of the last row
	HasEntities bool
	series      string // of a folder's latest file, which goes before the names of its columns
	byField     map[fieldKey]*Column
	// numbered gives entities to the rows of each tick, for the entity "row".
	numbered struct{ tick, next int64 }
}

// fieldKey is what two spellings of a column's name share.
type fieldKey struct {
	name   string
	isBits bool
}

// Column returns the column of a name in the file, making it if it is new.
func (t *Table) Column(source string, m Meaning) (*Column, error) {
	if c := t.ByName[source]; c != nil {
		return c, nil
	}
	if len(source) > lineio.MaxNameBytes {
		return nil, fmt.Errorf("the name %.40q… is longer than the limit of %d bytes", source, lineio.MaxNameBytes)
	}
	source = strings.Clone(source)
	inFile := source
	if t.series != "" {
		source = t.series + "." + source
	}
	name, isBits := FieldName(source)
	c := t.byField[fieldKey{name, isBits}]
	if c == nil && len(t.Columns) == lineio.MaxColumns || len(t.ByName) > 4*lineio.MaxColumns {
		return nil, fmt.Errorf("it has more than the limit of %d columns", lineio.MaxColumns)
	}
	if c == nil {
		c = &Column{Index: len(t.Columns), Name: name, Source: source, Meaning: m}
		c.IsBits, c.Ignored = isBits, t.options.Ignore.Cover(name) || t.options.Ignore.Cover(source)
		if m.Role == ChecksumRole {
			c.Hashes = new(HashWatch)
		}
		t.Columns, t.byField[fieldKey{name, isBits}] = append(t.Columns, c), c
	}
	t.ByName[inFile] = c
	return c, nil
}

// Label returns the entity that is known by a name, and remembers the name.
func (t *Table) Label(text []byte) (int64, error) {
	key := data.TextKey(numeral.View(text))
	if _, known := t.Labels[key]; !known {
		if len(t.Labels) == lineio.MaxLabels {
			return 0, fmt.Errorf("it has more than the limit of %d different names of entities", lineio.MaxLabels)
		}
		t.Labels[key] = validText(string(text[:min(len(text), lineio.MaxNameBytes)]))
	}
	return key, nil
}

// Entity returns the entity that a cell names.
func (t *Table) Entity(text []byte) (int64, error) {
	if n, ok := numeral.Small(text); ok {
		return n, nil
	}
	if len(text) == 0 {
		return data.World, nil
	}
	if lex.IsAddress(text) {
		return t.Handle(text)
	}
	var n numeral.Number
	if n.ParseDecimal(text) && (n.Tag == numeral.TagInt || strings.HasSuffix(numeral.View(text), ".0") || n.Scientific && bytes.ContainsAny(text, "+")) {
		if whole, err := numeral.ParseWhole(text, ""); err == nil && whole > -numeral.MaxTick {
			return whole, nil
		}
	}
	return t.Label(text)
}

// Handle returns the entity that is known by an address, or by a number that may be as arbitrary.
func (t *Table) Handle(text []byte) (int64, error) {
	key, err := t.Label(text)
	if err == nil && !t.isHandle[key] {
		t.isHandle[key], t.Handles = true, append(t.Handles, key)
	}
	return key, err
}

// nextRow numbers a row within its tick.
func (t *Table) nextRow(tick int64) int64 {
	if t.numbered.tick != tick {
		t.numbered.tick, t.numbered.next = tick, 0
	}
	t.numbered.next++
	return t.numbered.next - 1
}
