// Package deepcopy carries a Go value from one program to another that has the same type.
// Unlike gob and JSON it keeps unexported fields, every bit of a float, and which pointers are equal.
package deepcopy

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
	"time"
	"unsafe"
)

var timeType = reflect.TypeFor[time.Time]() // it points to the program's own time zones

// plainTypes are those that an interface may hold.
var plainTypes = []reflect.Type{
	nil, reflect.TypeFor[bool](), reflect.TypeFor[string](), reflect.TypeFor[int](), reflect.TypeFor[int64](),
	reflect.TypeFor[uint64](), reflect.TypeFor[float32](), reflect.TypeFor[float64](),
}

// Encode returns a value's bytes, which are the same for equal values. A function, a
// channel, or an interface that holds more than a number, a bool or a string is an error.
func Encode[T any](value T) ([]byte, error) {
	e := &encoder{pointers: map[pointer]int{}}
	e.encode(reflect.ValueOf(&value).Elem())
	return e.out, e.err
}

// Key returns bytes that tell a value from others in any program. It passes over functions and channels.
func Key(value any) []byte { return keyOf(reflect.ValueOf(&value).Elem()) }

func keyOf(v reflect.Value) []byte {
	e := &encoder{pointers: map[pointer]int{}, isKey: true}
	e.encode(addressable(v))
	return e.out
}

type pointer struct {
	address unsafe.Pointer
	to      reflect.Type
}

type encoder struct {
	out      []byte
	pointers map[pointer]int // numbered from 1, as they are met
	depth    int
	isKey    bool // the bytes need not be decoded
	err      error
}

func addressable(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

// field returns a struct's field so that it can be read and set, whether or not it is exported.
func field(v reflect.Value, i int) reflect.Value {
	return reflect.NewAt(v.Field(i).Type(), v.Field(i).Addr().UnsafePointer()).Elem()
}

// isNumber reports whether a type's memory is all that there is to it.
func isNumber(t reflect.Type) bool { return t.Kind() >= reflect.Bool && t.Kind() <= reflect.Complex128 }

func memory(at unsafe.Pointer, t reflect.Type, n int) []byte {
	return unsafe.Slice((*byte)(at), n*int(t.Size()))
}

func (e *encoder) count(n int) { e.out = binary.AppendUvarint(e.out, uint64(n)) }

func (e *encoder) bytes(b []byte) {
	e.count(len(b))
	e.out = append(e.out, b...)
}

// length keeps nil apart from empty.
func (e *encoder) length(v reflect.Value) {
	if v.IsNil() {
		e.count(0)
	} else {
		e.count(v.Len() + 1)
	}
}

func (e *encoder) encode(v reflect.Value) {
	const deepest = 100_000 // a map or a slice can hold itself
	e.depth++
	defer func() { e.depth-- }()
	switch {
	case e.err != nil:
	case e.depth > deepest:
		e.err = fmt.Errorf("it is nested more than %d deep", deepest)
	case isNumber(v.Type()):
		e.out = append(e.out, memory(v.Addr().UnsafePointer(), v.Type(), 1)...)
	case v.Type() == timeType:
		var text []byte
		text, e.err = v.Interface().(time.Time).MarshalBinary()
		e.bytes(text)
	default:
		e.encodeParts(v)
	}
}

func (e *encoder) encodeParts(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		e.bytes([]byte(v.String()))
	case reflect.Struct:
		for i := range v.NumField() {
			e.encode(field(v, i))
		}
	case reflect.Array:
		e.encodeItems(v.Slice(0, v.Len()))
	case reflect.Slice:
		e.length(v)
		e.encodeItems(v)
	case reflect.Map:
		e.encodeMap(v)
	case reflect.Pointer:
		e.encodePointer(v)
	case reflect.Interface:
		e.encodeInterface(v)
	default:
		if !v.IsNil() && !e.isKey {
			e.err = fmt.Errorf("it holds a %v", v.Type())
		}
	}
}

func (e *encoder) encodeItems(v reflect.Value) {
	if isNumber(v.Type().Elem()) {
		e.out = append(e.out, memory(v.UnsafePointer(), v.Type().Elem(), v.Len())...)
		return
	}
	for i := range v.Len() {
		e.encode(v.Index(i))
	}
}

func (e *encoder) encodeMap(v reflect.Value) {
	type entry struct {
		order      []byte
		key, value reflect.Value
	}
	var entries []entry
	for key, value := range v.Seq2() {
		entries = append(entries, entry{keyOf(key), addressable(key), addressable(value)})
	}
	slices.SortFunc(entries, func(a, b entry) int { return bytes.Compare(a.order, b.order) })
	e.length(v)
	for _, entry := range entries {
		e.encode(entry.key)
		e.encode(entry.value)
	}
}

func (e *encoder) encodePointer(v reflect.Value) {
	p := pointer{v.UnsafePointer(), v.Type()}
	isNew := !v.IsNil() && e.pointers[p] == 0
	if isNew {
		e.pointers[p] = len(e.pointers) + 1
	}
	e.count(e.pointers[p])
	if isNew {
		e.encode(v.Elem())
	}
}

func (e *encoder) encodeInterface(v reflect.Value) {
	held := reflect.TypeOf(v.Interface())
	kind := slices.Index(plainTypes, held)
	switch {
	case e.isKey:
		e.bytes(fmt.Append(nil, held))
	case kind < 0:
		e.err = fmt.Errorf("it holds a %v in an interface", held)
	default:
		e.count(kind)
	}
	if held != nil {
		e.encode(addressable(v.Elem()))
	}
}
