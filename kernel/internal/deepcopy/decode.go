package deepcopy

import (
	"encoding/binary"
	"reflect"
	"time"
)

// Decode returns the value that [Encode] was given. The bytes must be whole, and for this type.
func Decode[T any](encoded []byte) (value T) {
	d := &decoder{in: encoded}
	d.decode(reflect.ValueOf(&value).Elem())
	return value
}

type decoder struct {
	in       []byte
	pointers []reflect.Value
}

func (d *decoder) count() int {
	n, size := binary.Uvarint(d.in)
	d.in = d.in[size:]
	return int(n)
}

func (d *decoder) fill(b []byte) []byte {
	d.in = d.in[copy(b, d.in):]
	return b
}

func (d *decoder) decode(v reflect.Value) {
	switch {
	case isNumber(v.Type()):
		d.fill(memory(v.Addr().UnsafePointer(), v.Type(), 1))
	case v.Type() == timeType:
		v.Addr().Interface().(*time.Time).UnmarshalBinary(d.fill(make([]byte, d.count()))) // they are its own bytes
	default:
		d.decodeParts(v)
	}
}

func (d *decoder) decodeParts(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(string(d.fill(make([]byte, d.count()))))
	case reflect.Struct:
		for i := range v.NumField() {
			d.decode(field(v, i))
		}
	case reflect.Array:
		d.decodeItems(v.Slice(0, v.Len()))
	case reflect.Slice:
		n := d.count() - 1
		if n >= 0 {
			v.Set(reflect.MakeSlice(v.Type(), n, n))
		}
		d.decodeItems(v)
	case reflect.Map:
		d.decodeMap(v)
	case reflect.Pointer:
		d.decodePointer(v)
	case reflect.Interface:
		held := plainTypes[d.count()]
		if held != nil {
			v.Set(d.decodeNew(held))
		}
	}
}

func (d *decoder) decodeNew(t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	d.decode(v)
	return v
}

func (d *decoder) decodeItems(v reflect.Value) {
	if isNumber(v.Type().Elem()) {
		d.fill(memory(v.UnsafePointer(), v.Type().Elem(), v.Len()))
		return
	}
	for i := range v.Len() {
		d.decode(v.Index(i))
	}
}

func (d *decoder) decodeMap(v reflect.Value) {
	n := d.count() - 1
	if n >= 0 {
		v.Set(reflect.MakeMapWithSize(v.Type(), n))
	}
	for range n {
		key := d.decodeNew(v.Type().Key())
		v.SetMapIndex(key, d.decodeNew(v.Type().Elem()))
	}
}

func (d *decoder) decodePointer(v reflect.Value) {
	number := d.count()
	if number > len(d.pointers) {
		d.pointers = append(d.pointers, reflect.New(v.Type().Elem()))
		d.decode(d.pointers[number-1].Elem())
	}
	if number > 0 {
		v.Set(d.pointers[number-1])
	}
}
