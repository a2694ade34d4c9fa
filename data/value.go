package data

import (
	"fmt"
	"math"
	"strconv"
)

// Type is the type of a column's values, named as in Go.
type Type string

// The types that a column can have.
const (
	Float32 Type = "float32"
	Float64 Type = "float64"
	Int8    Type = "int8"
	Int16   Type = "int16"
	Int32   Type = "int32"
	Int64   Type = "int64"
	Uint8   Type = "uint8"
	Uint16  Type = "uint16"
	Uint32  Type = "uint32"
	Uint64  Type = "uint64"
	Text    Type = "text" // as a [Value], a text is its [TextKey]
)

// Size returns the bytes in one value, or 0 for an unknown type.
func (t Type) Size() int {
	switch t {
	case Int8, Uint8:
		return 1
	case Int16, Uint16:
		return 2
	case Float32, Int32, Uint32:
		return 4
	case Float64, Int64, Uint64, Text:
		return 8
	}
	return 0
}

// IsFloat reports whether t is Float32 or Float64.
func (t Type) IsFloat() bool { return t == Float32 || t == Float64 }

// IsSigned reports whether t is a signed integer type.
func (t Type) IsSigned() bool { return t == Int8 || t == Int16 || t == Int32 || t == Int64 }

// Value is one cell of a column, with its bits untouched.
type Value struct {
	Type Type
	Bits uint64 // in the low Type.Size() bytes
}

// Int returns the value of a signed integer.
func (v Value) Int() int64 {
	unused := 64 - 8*v.Type.Size()
	return int64(v.Bits) << unused >> unused
}

// Float returns the value as a float64. Integers beyond 2^53 are rounded.
func (v Value) Float() float64 {
	switch {
	case v.Type == Float32:
		return float64(math.Float32frombits(uint32(v.Bits)))
	case v.Type == Float64:
		return math.Float64frombits(v.Bits)
	case v.Type.IsSigned():
		return float64(v.Int())
	}
	return float64(v.Bits)
}

// String returns the shortest decimal that reads back as the same value.
func (v Value) String() string {
	switch {
	case v.Type.IsFloat():
		return strconv.FormatFloat(v.Float(), 'g', -1, 8*v.Type.Size())
	case v.Type.IsSigned():
		return strconv.FormatInt(v.Int(), 10)
	}
	return strconv.FormatUint(v.Bits, 10)
}

// Hex returns the bits in hexadecimal, such as 0x3F800000.
func (v Value) Hex() string { return fmt.Sprintf("0x%0*X", 2*v.Type.Size(), v.Bits) }
