package data

import (
	"encoding/binary"
	"reflect"
	"slices"
	"unsafe"
)

// Number is a Go type that a column can hold. It leaves out int and uint,
// whose size depends on the platform.
type Number interface {
	~float32 | ~float64 | ~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// Field is the name and type of a column.
type Field struct {
	Name string `json:"name"`
	Type Type   `json:"type"`
}

// Column holds one field of every entity at one tick.
type Column struct {
	Field
	raw   []byte   // in the host's byte order; for text, its keys
	texts []string // nil unless the type is Text
}

// NewColumn returns a column that shares the memory of values, so it sees
// later writes to them.
func NewColumn[T Number](name string, values []T) Column {
	return RawColumn(Field{name, typeOf[T]()}, BytesOf(values))
}

// BytesOf returns the memory of values, in the host's byte order.
func BytesOf[T Number](values []T) []byte {
	start := (*byte)(unsafe.Pointer(unsafe.SliceData(values)))
	return unsafe.Slice(start, len(values)*int(unsafe.Sizeof(T(0))))
}

// RawColumn returns a column over bytes in the host's order, aligned for f.Type.
func RawColumn(f Field, raw []byte) Column { return Column{Field: f, raw: raw} }

// Values returns the column's own memory as a slice of T, or nil if the column
// has another type.
func Values[T Number](c Column) []T {
	if c.Type != typeOf[T]() || len(c.raw) == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&c.raw[0])), c.Len())
}

func typeOf[T Number]() Type { return Type(reflect.TypeFor[T]().Kind().String()) }

// Len returns the number of values.
func (c Column) Len() int { return len(c.raw) / max(c.Type.Size(), 1) }

// Bytes returns the column's own memory, in the host's byte order.
func (c Column) Bytes() []byte { return c.raw }

// At returns value i.
func (c Column) At(i int) Value {
	switch c.Type.Size() {
	case 1:
		return Value{c.Type, uint64(c.raw[i])}
	case 2:
		return Value{c.Type, uint64(binary.NativeEndian.Uint16(c.raw[2*i:]))}
	case 4:
		return Value{c.Type, uint64(binary.NativeEndian.Uint32(c.raw[4*i:]))}
	}
	return Value{c.Type, binary.NativeEndian.Uint64(c.raw[8*i:])}
}

// Pick returns a new column of the values in the given rows.
func (c Column) Pick(rows []int) Column {
	size := c.Type.Size()
	raw := alignedBytes(size * len(rows))
	for i, row := range rows {
		copy(raw[i*size:], c.raw[row*size:][:size])
	}
	var texts []string
	for i := 0; c.texts != nil && i < len(rows); i++ {
		texts = append(texts, c.texts[rows[i]])
	}
	return Column{c.Field, raw, texts}
}

// Slice returns n rows of the column, from start on. It shares their memory.
func (c Column) Slice(start, n int) Column {
	size := c.Type.Size()
	part := RawColumn(c.Field, c.raw[start*size:][:n*size])
	if c.texts != nil {
		part.texts = c.texts[start:][:n]
	}
	return part
}

// Set replaces value i with the bits of v.
func (c Column) Set(i int, v Value) {
	switch c.Type.Size() {
	case 1:
		c.raw[i] = byte(v.Bits)
	case 2:
		binary.NativeEndian.PutUint16(c.raw[2*i:], uint16(v.Bits))
	case 4:
		binary.NativeEndian.PutUint32(c.raw[4*i:], uint32(v.Bits))
	default:
		binary.NativeEndian.PutUint64(c.raw[8*i:], v.Bits)
	}
}

// Clone returns a copy with memory of its own.
func (c Column) Clone() Column {
	raw := alignedBytes(len(c.raw))
	copy(raw, c.raw)
	return Column{c.Field, raw, slices.Clone(c.texts)}
}

func alignedBytes(n int) []byte { return NewColumn("", make([]uint64, (n+7)/8)).raw[:n] }
