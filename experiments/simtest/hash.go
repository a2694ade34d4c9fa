package simtest

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// Hash returns a hash of everything in state and reachable from it, unexported
// fields included. It is the same on every platform and in every release: floats
// count by their bits, every integer as 64 bits, a map whatever its order, and a
// pointer by what it points to, never by its address.
//
// It leaves out struct fields tagged `simtest:"-"`, functions, channels, unsafe
// pointers, time zones, and the types of package sync, so also the contents of a
// sync.Map. Map keys that are pointers have to point to values that differ.
func Hash[T any](state T) uint64 {
	return hashOf(reflect.ValueOf(&state).Elem(), math.MaxInt)
}

func hashOf(v reflect.Value, reach int) uint64 {
	var h hasher
	h.add(v, reach)
	h.sum.Write(h.pending)
	return h.sum.Sum64()
}

type hasher struct {
	sum     xxh3.Hasher
	pending []byte
	seen    map[reference]uint64 // numbered as they were met, which ends a cycle
}

type reference struct {
	address unsafe.Pointer
	length  int
	of      reflect.Type
}

func (h *hasher) word(w uint64) {
	h.pending = binary.LittleEndian.AppendUint64(h.pending, w)
	if len(h.pending) >= 4096 {
		h.sum.Write(h.pending)
		h.pending = h.pending[:0]
	}
}

func (h *hasher) text(s string) {
	h.word(uint64(len(s)))
	h.word(xxh3.HashString(s))
}

// add follows up to reach pointers, maps or slices in a row.
func (h *hasher) add(v reflect.Value, reach int) {
	switch kind := v.Kind(); {
	case kind == reflect.Bool && v.Bool():
		h.word(1)
	case kind == reflect.Bool:
		h.word(0)
	case v.CanInt():
		h.word(uint64(v.Int()))
	case v.CanUint():
		h.word(v.Uint())
	case v.CanFloat():
		h.word(math.Float64bits(v.Float()))
	case v.CanComplex():
		h.word(math.Float64bits(real(v.Complex())))
		h.word(math.Float64bits(imag(v.Complex())))
	case kind == reflect.String:
		h.text(v.String())
	case kind == reflect.Struct && v.Type().PkgPath() == "sync/atomic" && strings.HasPrefix(v.Type().Name(), "Pointer["):
		target := v.Type().Field(0).Type.Elem().Elem() // its first field is a [0]*T
		h.add(reflect.NewAt(target, v.FieldByName("v").UnsafePointer()), reach)
	case kind == reflect.Slice && v.Type().Elem() == reflect.TypeFor[big.Word]():
		digits := make([]big.Word, v.Len()) // whose size depends on the platform
		for i := range digits {
			digits[i] = big.Word(v.Index(i).Uint())
		}
		h.text(string(new(big.Int).SetBits(digits).Bytes()))
	case kind == reflect.Pointer && v.Type() == reflect.TypeFor[*time.Location](): // it fills itself in when first used
	case kind == reflect.Struct && v.Type().PkgPath() != "sync":
		for _, i := range hashedFields(v.Type()) {
			h.add(v.Field(i), reach)
		}
	case kind == reflect.Array:
		h.elements(v, reach)
	case kind == reflect.Interface && v.IsNil():
		h.text("")
	case kind == reflect.Interface:
		h.text(v.Elem().Type().String())
		h.add(v.Elem(), reach)
	case (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map) && reach > 0:
		h.follow(v, reach-1)
	}
}

func (h *hasher) elements(v reflect.Value, reach int) {
	for i := range v.Len() {
		h.add(v.Index(i), reach)
	}
}

// follow treats nil and empty alike, as a restored copy may.
func (h *hasher) follow(v reflect.Value, reach int) {
	r := reference{v.UnsafePointer(), 1, v.Type()}
	if v.Kind() != reflect.Pointer {
		r.length = v.Len()
	} else if v.IsNil() {
		r.length = 0
	}
	h.word(uint64(r.length))
	if r.length == 0 {
		return
	}
	// Things of no size may or may not share an address.
	if r.of.Elem().Size() > 0 || v.Kind() == reflect.Map {
		number := h.seen[r]
		h.word(number)
		if number > 0 {
			return
		} else if h.seen == nil {
			h.seen = map[reference]uint64{}
		}
		h.seen[r] = uint64(len(h.seen) + 1)
	}
	switch v.Kind() {
	case reflect.Pointer:
		h.add(v.Elem(), reach)
	case reflect.Slice:
		h.elements(v, reach)
	default:
		h.entries(v, reach)
	}
}

// entries takes a map in the order of its keys' hashes. Those reach only a short
// way, since a key may lead to the whole world.
func (h *hasher) entries(v reflect.Value, reach int) {
	type entry struct {
		order      uint64
		key, value reflect.Value
	}
	near := min(reach, 2)
	var list []entry
	for key, value := range v.Seq2() {
		list = append(list, entry{hashOf(key, near), key, value})
	}
	slices.SortFunc(list, func(a, b entry) int {
		if a.order == b.order {
			return cmp.Compare(hashOf(a.value, near), hashOf(b.value, near))
		}
		return cmp.Compare(a.order, b.order)
	})
	for _, e := range list {
		h.add(e.key, reach)
		h.add(e.value, reach)
	}
}

var fieldCache sync.Map // of []int, by reflect.Type

func hashedFields(t reflect.Type) (fields []int) {
	if known, ok := fieldCache.Load(t); ok {
		return known.([]int)
	}
	for i := range t.NumField() {
		if f := t.Field(i); f.Name != "_" && f.Tag.Get("simtest") != "-" {
			fields = append(fields, i)
		}
	}
	fieldCache.Store(t, fields)
	return fields
}
