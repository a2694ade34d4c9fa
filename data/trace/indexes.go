package trace

import (
	"bytes"
	"slices"
	"sort"

	"github.com/ulplab/ulplab/data"
)

// indexes is the memory for a tick's first two columns.
type indexes[T int32 | int64] struct {
	ticks, entities []T
	counting        []T // 0, 1, 2, …
}

func (x *indexes[T]) appendState(w *batchWriter, f *data.Frame) {
	n := f.Len()
	x.ticks = append(slices.Grow(x.ticks[:0], n), T(f.Tick))[:n]
	for filled := 1; filled < n; filled *= 2 {
		copy(x.ticks[filled:], x.ticks[:filled])
	}
	w.append(0, data.NewColumn("", x.ticks).Bytes())
	if f.Entities == nil {
		w.append(1, data.NewColumn("", x.count(n)).Bytes())
	} else {
		x.entities = x.entities[:0]
		for _, e := range f.Entities {
			x.entities = append(x.entities, T(e))
		}
		w.append(1, data.NewColumn("", x.entities).Bytes())
	}
	for i, c := range f.Columns {
		if c.Type == data.Text {
			w.texts[2+i].append(c.Texts()...)
		} else {
			w.append(2+i, c.Bytes())
		}
	}
}

// count returns the numbers from 0 to n-1.
func (x *indexes[T]) count(n int) []T {
	for len(x.counting) < n {
		x.counting = append(x.counting, T(len(x.counting)))
	}
	return x.counting[:n]
}

// leading returns how many rows at the start of a batch's columns have the tick, and
// whether their entities count from 0. Where the ticks do not ascend it may miss some.
func (x *indexes[T]) leading(ticks, entities []T, tick int64) (n int, counted bool) {
	same := func(a, b []T) bool { return bytes.Equal(data.NewColumn("", a).Bytes(), data.NewColumn("", b).Bytes()) }
	n = sort.Search(len(ticks), func(i int) bool { return int64(ticks[i]) != tick })
	if n > 0 && !same(ticks[:n-1], ticks[1:n]) {
		n = 0
	}
	return n, same(entities[:n], x.count(n))
}
