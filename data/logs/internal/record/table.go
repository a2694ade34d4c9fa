package record

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/hashes"
	"github.com/ulplab/ulplab/data/logs/internal/lex"
	"github.com/ulplab/ulplab/data/logs/internal/limits"
	"github.com/ulplab/ulplab/data/logs/internal/numeral"
	"github.com/ulplab/ulplab/data/logs/internal/spool"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
)

// Table is the values of a file.
type Table struct {
	options *vocab.Settings
	// Handles lists the entities that are known by an address or the like, as they first appear.
	Handles   []int64
	isHandle  map[int64]bool
	Columns   []*Column
	ByName    map[string]*Column
	Labels    map[int64]string
	Spool     spool.Spool
	Rows      int64
	LastCells int   // of the last row
	lastLine  int64 // that gave a row
	// numbered gives entities to the rows of each tick, for the entity "row".
	numbered struct{ tick, next int64 }
}

// Column returns the column of a name in the file, making it if it is new.
func (t *Table) Column(source string, m vocab.Meaning) (*Column, error) {
	if c := t.ByName[source]; c != nil {
		return c, nil
	}
	if len(source) > limits.MaxNameBytes {
		return nil, fmt.Errorf("the name %.40q… is longer than the limit of %d bytes", source, limits.MaxNameBytes)
	}
	source = strings.Clone(source)
	name, isBits := vocab.FieldName(source)
	i := slices.IndexFunc(t.Columns, func(c *Column) bool { return c.Name == name && c.IsBits == isBits })
	if i < 0 && len(t.Columns) == limits.MaxColumns || len(t.ByName) > 4*limits.MaxColumns {
		return nil, fmt.Errorf("it has more than the limit of %d columns", limits.MaxColumns)
	} else if i >= 0 {
		t.ByName[source] = t.Columns[i]
		return t.Columns[i], nil
	}
	c := &Column{Index: len(t.Columns), Name: name, Source: source, Meaning: m, IsBits: isBits}
	switch {
	case vocab.AnyCovers(t.options.Ignore, name) || vocab.AnyCovers(t.options.Ignore, source):
		c.LeftOut = Ignored
	case m.Role == vocab.Incidental:
		c.LeftOut = "incidental by its name or unit"
	case m.Role == vocab.ChecksumRole:
		c.Hashes = new(hashes.Watch)
	}
	t.Columns, t.ByName[source] = append(t.Columns, c), c
	return c, nil
}

// Two reasons for leaving a column out, after which it is not compared as text either.
const (
	Ignored = "--ignore"
	Timed   = "a timing, by how it changes"
)

// LabelKey lies far below any entity's number.
func LabelKey(text []byte) int64 { return int64(xxh3.Hash(text)>>2|1) + data.World }

// Label returns the key of a text, and remembers the text.
func (t *Table) Label(text []byte) (int64, error) {
	key := LabelKey(text)
	if _, known := t.Labels[key]; !known {
		if len(t.Labels) == limits.MaxLabels {
			return 0, fmt.Errorf("it has more than the limit of %d different names and texts; --ignore leaves a column out", limits.MaxLabels)
		}
		t.Labels[key] = strings.ToValidUTF8(string(text[:min(len(text), limits.MaxNameBytes)]), "?")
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
