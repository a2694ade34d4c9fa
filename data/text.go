package data

import (
	"strings"

	"github.com/zeebo/xxh3"
)

// NewTextColumn returns a column of texts, which it shares. An empty text is [Absent].
func NewTextColumn(name string, texts []string) Column {
	keys := make([]int64, len(texts))
	for i, text := range texts {
		keys[i] = TextKey(text)
	}
	return KeyedText(name, BytesOf(keys), texts)
}

// KeyedText is [NewTextColumn] for texts whose keys are known, as the bytes of a column.
func KeyedText(name string, keys []byte, texts []string) Column {
	return Column{Field{name, Text}, keys, texts}
}

// TextKey returns the bits that stand for a text in a column. They are a hash of 61 bits, and
// lie far below any entity's number, so they also serve for entities that are known by a name.
func TextKey(text string) int64 {
	if text == "" {
		return int64(Absent(Text).Bits)
	}
	return int64(xxh3.HashString(text)>>2|1) + World
}

// Texts returns the column's own texts, or nil if it has another type.
func (c Column) Texts() []string { return c.texts }

// LineColumn is one of the columns that hold the lines of a tick.
type LineColumn int

// Together with a log's checksums and values, these hold all of it.
const (
	RestOfLines LineColumn = iota // what is left of the lines that have a tick or an entity
	OtherLines
	Repeats // the rows that give one value several times in a tick
	// Sequence gives the order of the lines of no entity, where the other columns do not show it. A line
	// with values stands here as its first field's name, and any other as its column, a colon and its text.
	Sequence
	lineColumns
)

// String returns the name of the column: @text, @lines, @repeats or @order.
func (c LineColumn) String() string { return [...]string{"@text", "@lines", "@repeats", "@order"}[c] }

// LineColumns lists them all.
var LineColumns = [lineColumns]LineColumn{RestOfLines, OtherLines, Repeats, Sequence}

// TickText has the lines of a tick, by [LineColumn]. A line feed parts two lines.
type TickText [lineColumns]string

// IsEmpty reports whether there is no line.
func (t *TickText) IsEmpty() bool {
	return len(t[RestOfLines])+len(t[OtherLines])+len(t[Repeats])+len(t[Sequence]) == 0
}

// Lines returns the lines of one column.
func (t *TickText) Lines(c LineColumn) []string {
	if t[c] == "" {
		return nil
	}
	return strings.Split(t[c], "\n")
}

// SplitEntry returns the column and the text of a line of [Sequence], or false if it is a field's name.
func SplitEntry(entry string) (c LineColumn, text string, ok bool) {
	for _, c := range []LineColumn{RestOfLines, OtherLines} {
		if text, ok := strings.CutPrefix(entry, c.String()+":"); ok {
			return c, text, true
		}
	}
	return 0, entry, false
}
