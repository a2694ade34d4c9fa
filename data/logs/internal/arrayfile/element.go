package arrayfile

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/sys/cpu"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/internal/float16"
)

// Kind is what the cells of an array hold.
type Kind uint8

// The kinds.
const (
	Float Kind = iota + 1
	Int
	Uint
	Bytes // a string, padded with zeros
	Runes // the same in UTF-32
)

// Element is how a cell is stored.
type Element struct {
	Kind      Kind
	Size      int64
	BigEndian bool
}

// Type returns the type in which the cells are read, or "" if there is none. Narrow
// numbers are widened, so that each type has spare values for [data.Absent] and [data.Null].
func (e Element) Type() data.Type {
	isNarrow := e.Size == 1 && e.Kind != Float || e.Size == 2
	switch {
	case e.Size > 0 && (e.Kind == Bytes || e.Kind == Runes):
		return data.Text
	case e.Size == 8:
		return [...]data.Type{Float: data.Float64, Int: data.Int64, Uint: data.Uint64}[e.Kind]
	case e.Size == 4:
		return [...]data.Type{Float: data.Float32, Int: data.Int32, Uint: data.Uint32}[e.Kind]
	case isNarrow:
		return [...]data.Type{Float: data.Float32, Int: data.Int32, Uint: data.Int32}[e.Kind]
	}
	return ""
}

func (e Element) order() binary.ByteOrder {
	if e.BigEndian {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

// decode returns the column of count cells, from their stored bytes. Those are aligned, and become
// the column's own unless the cells have to be widened.
func (e Element) decode(field data.Field, raw []byte, count int) data.Column {
	switch {
	case field.Type == data.Text:
		texts := make([]string, count)
		for i := range texts {
			texts[i] = e.text(raw[i*int(e.Size):][:e.Size])
		}
		return data.NewTextColumn(field.Name, texts)
	case e.Size < 4:
		wide := make([]uint32, count)
		for i := range wide {
			wide[i] = e.widen(raw[i*int(e.Size):])
		}
		return data.RawColumn(field, data.BytesOf(wide))
	case e.BigEndian != cpu.IsBigEndian:
		reverseEach(raw, e.Size)
	}
	return data.RawColumn(field, raw)
}

func reverseEach(raw []byte, size int64) {
	if size == 4 {
		words := data.Values[uint32](data.RawColumn(data.Field{Type: data.Uint32}, raw))
		for i, word := range words {
			words[i] = bits.ReverseBytes32(word)
		}
		return
	}
	words := data.Values[uint64](data.RawColumn(data.Field{Type: data.Uint64}, raw))
	for i, word := range words {
		words[i] = bits.ReverseBytes64(word)
	}
}

// widen returns the 32 bits of a number that is stored in one or two bytes.
func (e Element) widen(raw []byte) uint32 {
	switch {
	case e.Size == 1 && e.Kind == Int:
		return uint32(int8(raw[0]))
	case e.Size == 1:
		return uint32(raw[0])
	case e.Kind == Int:
		return uint32(int16(e.order().Uint16(raw)))
	case e.Kind == Uint:
		return uint32(e.order().Uint16(raw))
	}
	return float16.Widen(e.order().Uint16(raw))
}

// text returns a string as it is compared. One that is empty or not printable is
// quoted, since a column takes "" for no value, and no two strings may become one.
func (e Element) text(raw []byte) string {
	text := string(bytes.TrimRight(raw, "\x00"))
	if e.Kind == Runes {
		var runes []byte
		for ; len(raw) >= 4; raw = raw[4:] {
			r := rune(e.order().Uint32(raw))
			if utf8.ValidRune(r) {
				runes = utf8.AppendRune(runes, r)
			} else {
				runes = append(append(runes, 0xFF), raw[:4]...)
			}
		}
		text = strings.TrimRight(string(runes), "\x00")
	}
	if text == "" || text[0] == '"' || !strconv.CanBackquote(text) {
		return strconv.Quote(text)
	}
	return text
}

// spell returns stored cells as an [Attribute] has them.
func (e Element) spell(raw []byte) string {
	if e.Kind == Bytes {
		return e.text(raw)
	}
	aligned := data.RawColumn(data.Field{}, raw).Clone().Bytes()
	c := e.decode(data.Field{Type: e.Type()}, aligned, len(raw)/int(e.Size))
	numbers := make([]string, c.Len())
	for i := range numbers {
		numbers[i] = c.At(i).String()
	}
	return strings.Join(numbers, ", ")
}
