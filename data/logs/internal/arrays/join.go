package arrays

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/arrayfile"
)

// part is what one piece has of a field at a tick.
type part struct {
	data.Column
	dims []arrayfile.Dim
	// keys has, by dimension, the coordinates or the ids that say where the part belongs, or nil.
	keys [][]float64
}

// isShuffled reports whether a part has keys that neither ascend nor descend, as the ids of a rank's particles do.
func (p part) isShuffled() bool {
	return slices.ContainsFunc(p.keys, func(keys []float64) bool {
		return !slices.IsSorted(keys) && !slices.IsSortedFunc(keys, func(a, b float64) int { return cmp.Compare(b, a) })
	})
}

// join puts the parts of several ranks together, so that the result does not depend on how the work was split. They
// are placed by their keys. Without any, or if two give different values for a cell, they follow one another.
func join(parts []part) part {
	all := concatenate(parts)
	if len(parts[0].dims) == 0 && !slices.ContainsFunc(parts, func(p part) bool { return !bytes.Equal(p.Bytes(), parts[0].Bytes()) }) {
		return parts[0]
	}
	if placed, ok := place(parts, all.Column); ok {
		return placed
	}
	return all
}

// concatenate joins along the first dimension, or if the others differ, as one list of cells.
func concatenate(parts []part) part {
	first := parts[0]
	var raw []byte
	var texts []string
	dims, rows := slices.Clone(first.dims), int64(0)
	for _, p := range parts {
		raw, texts = append(raw, p.Bytes()...), append(texts, p.Texts()...)
		if len(p.dims) == 0 || len(dims) == 0 || !slices.Equal(p.dims[1:], dims[1:]) {
			dims = nil
		} else {
			rows += p.dims[0].Len
		}
	}
	column := data.RawColumn(first.Field, raw).Clone()
	if first.Type == data.Text {
		column = data.NewTextColumn(first.Name, texts)
	}
	if dims == nil {
		return part{Column: column, dims: []arrayfile.Dim{{Len: int64(column.Len())}}}
	}
	dims[0].Len = rows
	return part{Column: column, dims: dims}
}

// place puts each cell where its keys say. all has the cells of the parts, one after the other.
func place(parts []part, all data.Column) (_ part, ok bool) {
	const mostEmpty = 4 // times as many cells as are given
	dims, indices, ok := layOut(parts)
	if !ok || arrayfile.Cells(dims) > mostEmpty*int64(all.Len()) {
		return part{}, false
	}
	rows, row := slices.Repeat([]int{all.Len()}, int(arrayfile.Cells(dims))), 0
	var visit func(indices [][]int, dims []arrayfile.Dim, cell int)
	visit = func(indices [][]int, dims []arrayfile.Dim, cell int) {
		if len(dims) == 0 {
			ok = ok && (rows[cell] == all.Len() || all.At(rows[cell]) == all.At(row))
			rows[cell], row = row, row+1
			return
		}
		for _, index := range indices[0] {
			visit(indices[1:], dims[1:], cell*int(dims[0].Len)+index)
		}
	}
	for i := range parts {
		visit(indices[i], dims, 0)
	}
	return part{Column: all.Padded(all.Len() + 1).Pick(rows), dims: dims}, ok
}

// layOut returns the dimensions of the whole, and for each part and dimension, where its indices lie in those.
func layOut(parts []part) (dims []arrayfile.Dim, indices [][][]int, ok bool) {
	dims = slices.Clone(parts[0].dims)
	if slices.ContainsFunc(parts, func(p part) bool { return len(p.dims) != len(dims) }) {
		return nil, nil, false
	}
	unions, isSplit := make([][]float64, len(dims)), len(parts) == 1
	for d := range dims {
		unions[d] = unionOfKeys(parts, d)
		isSplit = isSplit || int64(len(unions[d])) > dims[d].Len
	}
	if !isSplit && slices.ContainsFunc(unions, func(keys []float64) bool { return keys == nil }) {
		return nil, nil, false
	}
	indices = make([][][]int, len(parts))
	for d, union := range unions {
		if union != nil {
			dims[d].Len = int64(len(union))
		}
		for i, p := range parts {
			if union == nil && p.dims[d].Len != dims[d].Len {
				return nil, nil, false
			}
			list := make([]int, p.dims[d].Len)
			for k := range list {
				list[k] = k
				if union != nil {
					list[k], _ = slices.BinarySearch(union, p.keys[d][k])
				}
			}
			indices[i] = append(indices[i], list)
		}
	}
	return dims, indices, true
}

// unionOfKeys returns the keys of all parts along a dimension in ascending order, or nil if some part has none, or has one twice.
func unionOfKeys(parts []part, d int) []float64 {
	union := []float64{}
	for _, p := range parts {
		distinct := slices.Compact(slices.Sorted(slices.Values(p.keys[d])))
		if int64(len(distinct)) != p.dims[d].Len || slices.ContainsFunc(distinct, math.IsNaN) {
			return nil
		}
		union = append(union, distinct...)
	}
	slices.Sort(union)
	return slices.Compact(union)
}
