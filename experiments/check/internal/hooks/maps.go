package hooks

import (
	"cmp"
	"iter"
	"maps"
	"reflect"
	"slices"
)

// Maps are walked by ascending keys when pinned, by descending keys when flipped, and in a new
// order each time when scrambled.

type entry[K, V any] struct {
	key   K
	value V
	order reflect.Value // the key
}

func sortEntries[K, V any](id int, entries []entry[K, V]) {
	s := at(id)
	var o keyOrder
	slices.SortFunc(entries, func(a, b entry[K, V]) int { return o.compare(a.order, b.order) })
	if o.usedAddress {
		s.mark(Unordered)
	}
	arrange(s, entries)
}

// keyOrder orders any values that can be the keys of a map.
type keyOrder struct {
	usedAddress bool // so the order may differ from run to run
}

func (o *keyOrder) compare(a, b reflect.Value) int {
	switch {
	case !a.IsValid() || !b.IsValid(): // a nil interface
		return cmp.Compare(a.Kind(), b.Kind())
	case a.Type() != b.Type():
		return cmp.Compare(a.Type().String(), b.Type().String())
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	case a.CanComplex():
		return cmp.Or(cmp.Compare(real(a.Complex()), real(b.Complex())), cmp.Compare(imag(a.Complex()), imag(b.Complex())))
	}
	switch a.Kind() {
	case reflect.String:
		return cmp.Compare(a.String(), b.String())
	case reflect.Bool:
		return cmp.Compare(rank(a.Bool()), rank(b.Bool()))
	case reflect.Interface:
		return o.compare(a.Elem(), b.Elem())
	case reflect.Struct:
		return o.compareParts(a, b, a.NumField(), reflect.Value.Field)
	case reflect.Array:
		return o.compareParts(a, b, a.Len(), reflect.Value.Index)
	}
	o.usedAddress = o.usedAddress || a.Pointer() != b.Pointer()
	return cmp.Compare(a.Pointer(), b.Pointer())
}

func (o *keyOrder) compareParts(a, b reflect.Value, n int, part func(reflect.Value, int) reflect.Value) (order int) {
	for i := 0; i < n && order == 0; i++ {
		order = o.compare(part(a, i), part(b, i))
	}
	return order
}

func rank(b bool) int {
	if b {
		return 1
	}
	return 0
}

// Walk is a loop over a map. It skips entries that are deleted meanwhile. Go may or may not visit those that
// are added: pinned it does not, and otherwise it does, after the rest.
type Walk[K comparable, V any] struct {
	id   int
	m    map[K]V
	left []entry[K, V]
	had  map[K]V // the map at the start, while added entries are still to be visited
}

// Range starts a loop, and gives it its variables:
//
//	for walk, k, v := Range(id, m); walk.Next(&k, &v); {
//
// That form needs no iterators, and the variables live as long as a range loop's do in any version of Go.
func Range[M ~map[K]V, K comparable, V any](id int, m M) (walk *Walk[K, V], key K, value V) {
	walk = &Walk[K, V]{id: id, m: m}
	walk.list()
	if at(id).way != Pinned {
		walk.had = maps.Clone(m)
	}
	return walk, key, value
}

// list lines up the entries that the map did not have at the start, which at first are all.
func (w *Walk[K, V]) list() {
	w.left = make([]entry[K, V], 0, max(len(w.m)-len(w.had), 0))
	for k, v := range w.m {
		_, isOld := w.had[k]
		e := entry[K, V]{k, v, reflect.ValueOf(k)}
		if !isOld && (w.had == nil || !e.hasNaN()) {
			w.left = append(w.left, e)
		}
	}
	sortEntries(w.id, w.left)
	w.had = nil
}

// hasNaN reports whether the key is never found again.
func (e entry[K, V]) hasNaN() bool { return e.order.IsValid() && !e.order.Equal(e.order) }

// Next stores the next entry through the pointers that are not nil.
func (w *Walk[K, V]) Next(key *K, value *V) bool {
	for len(w.left) > 0 || w.had != nil {
		if len(w.left) == 0 {
			w.list()
			continue
		}
		e := w.left[0]
		w.left = w.left[1:]
		now, isThere := w.m[e.key]
		if !isThere && e.hasNaN() {
			at(w.id).mark(HasNaN)
			now, isThere = e.value, len(w.m) > 0
		}
		if !isThere {
			continue
		}
		if key != nil {
			*key = e.key
		}
		if value != nil {
			*value = now
		}
		return true
	}
	return false
}

// All stands for maps.All.
func All[M ~map[K]V, K comparable, V any](id int, m M) iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		walk, k, v := Range(id, m)
		for walk.Next(&k, &v) && yield(k, v) {
		}
	}
}

// Keys stands for maps.Keys.
func Keys[M ~map[K]V, K comparable, V any](id int, m M) iter.Seq[K] {
	return func(yield func(K) bool) { All(id, m)(func(k K, _ V) bool { return yield(k) }) }
}

// Values stands for maps.Values.
func Values[M ~map[K]V, K comparable, V any](id int, m M) iter.Seq[V] {
	return func(yield func(V) bool) { All(id, m)(func(_ K, v V) bool { return yield(v) }) }
}

// MapKeys wraps the method of that name of a reflect.Value.
func MapKeys(id int, mapKeys func() []reflect.Value) func() []reflect.Value {
	return func() []reflect.Value {
		keys := mapKeys()
		entries := make([]entry[struct{}, struct{}], len(keys))
		for i, key := range keys {
			entries[i].order = key
		}
		sortEntries(id, entries)
		for i, e := range entries {
			keys[i] = e.order
		}
		return keys
	}
}

// SyncRange wraps the Range method of a sync.Map.
func SyncRange(id int, each func(func(key, value any) bool)) func(func(key, value any) bool) {
	return func(yield func(key, value any) bool) {
		var entries []entry[any, any]
		each(func(key, value any) bool {
			entries = append(entries, entry[any, any]{key, value, reflect.ValueOf(key)})
			return true
		})
		sortEntries(id, entries)
		for _, e := range entries {
			if !yield(e.key, e.value) {
				return
			}
		}
	}
}
