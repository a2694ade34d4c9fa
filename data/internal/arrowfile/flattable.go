package arrowfile

import (
	"fmt"
	"slices"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
)

// maxFlatColumns leaves room for the tick and the entity.
const maxFlatColumns = MaxColumns + 2

// flatTable reads a batch of any Arrow types as columns of cells.
type flatTable struct {
	lists   listSurvey
	names   []string
	readers []cellReader
	cells   []Cell
}

type cellReader func(row int) Cell

// rowMap gives for a row of the table its place in an array, or -1 where
// something that holds the array is null or too short.
type rowMap func(row int) int

// into follows a row on from the array a to the array that a refers to.
func (at rowMap) into(a arrow.Array, place func(i int) int) rowMap {
	return func(row int) int {
		i := at(row)
		if i < 0 || a.IsNull(i) {
			return -1
		}
		return place(i)
	}
}

func samePlace(i int) int { return i }

func (t *flatTable) bind(batch arrow.Record) {
	t.names, t.readers = t.names[:0], t.readers[:0]
	for i, column := range batch.Columns() {
		start := len(t.names)
		t.add(batch.ColumnName(i), pathOf("", i), column, samePlace)
		columnsToCome := int(batch.NumCols()) - 1 - i
		if len(t.names)+columnsToCome > maxFlatColumns {
			// The column's parts do not fit, so it is compared whole.
			t.names, t.readers = t.names[:start], t.readers[:start]
			t.addColumn(batch.ColumnName(i), column, samePlace, readerOf(column))
		}
	}
	t.cells = make([]Cell, len(t.names))
}

// add adds a column for each part of a, which lies at path in the schema.
func (t *flatTable) add(name, path string, a arrow.Array, at rowMap) {
	if len(t.names) > maxFlatColumns {
		return // bind will take the whole column as one
	}
	if values, place := decoded(a); values != nil {
		t.add(name, path, values, at.into(a, place))
		return
	}
	switch a := a.(type) {
	case *array.Struct:
		for i, f := range a.DataType().(*arrow.StructType).Fields() {
			t.add(name+"."+f.Name, pathOf(path, i), a.Field(i), at.into(a, samePlace))
		}
	case *array.Map: // it is list-like, but the order of its entries means nothing
		t.addColumn(name, a, at, readerOf(a))
	case array.ListLike:
		t.addList(name, path, a, at)
	default:
		t.addColumn(name, a, at, readerOf(a))
	}
}

// addList adds a column for each place in a list, or one of text if the lists
// are long and ragged. Unless the type fixes the length, that is a column too,
// so that lists of two lengths differ even where their parts cannot be paired.
func (t *flatTable) addList(name, path string, a array.ListLike, at rowMap) {
	const longestRagged = 16
	lengths := t.lists[path]
	fixed, isFixed := a.DataType().(*arrow.FixedSizeListType)
	if isFixed {
		lengths = lengthRange{int64(fixed.Len()), int64(fixed.Len())}
	}
	if lengths.least != lengths.most && lengths.most > longestRagged {
		t.addColumn(name, a, at, readerOf(a))
	} else {
		start := len(t.names)
		for k := range min(lengths.most, maxFlatColumns+1) {
			t.add(fmt.Sprint(name, ".", k), pathOf(path, 0), a.ListValues(), at.into(a, func(i int) int {
				from, to := a.ValueOffsets(i)
				if from+k >= to {
					return -1
				}
				return int(from + k)
			}))
			if len(t.names) == start {
				break // the elements hold nothing, however many the type claims
			}
		}
	}
	if !isFixed {
		t.addColumn(name+".length", a, at, func(i int) Cell {
			from, to := a.ValueOffsets(i)
			return IntegerCell(to - from)
		})
	}
}

func (t *flatTable) addColumn(name string, a arrow.Array, at rowMap, read cellReader) {
	t.names = append(t.names, name)
	t.readers = append(t.readers, func(row int) Cell {
		i := at(row)
		if i < 0 || a.IsNull(i) {
			return Cell{}
		}
		return read(i)
	})
}

// decoded returns the array that holds the values of an encoded one, and where
// each of them is. It returns nil for an array that holds its own values.
func decoded(a arrow.Array) (values arrow.Array, place func(i int) int) {
	switch a := a.(type) {
	case *array.Dictionary:
		return a.Dictionary(), a.GetValueIndex
	case *array.RunEndEncoded:
		return a.Values(), a.GetPhysicalIndex
	case array.ExtensionArray:
		return a.Storage(), samePlace
	}
	return nil, nil
}

// lengthRange is the least and the greatest length of some lists.
type lengthRange struct{ least, most int64 }

// listSurvey has the lengths of the lists in a whole file, so that every batch
// gives the same columns. Its keys come from pathOf.
type listSurvey map[string]lengthRange

// hasLists reports whether a type holds lists whose length it leaves open.
func hasLists(t arrow.DataType) bool {
	switch t := t.(type) {
	case *arrow.MapType:
		return false
	case *arrow.FixedSizeListType:
		return hasLists(t.Elem())
	case arrow.VarLenListLikeType:
		return true
	case *arrow.DictionaryType:
		return hasLists(t.ValueType)
	case arrow.ExtensionType:
		return hasLists(t.StorageType())
	case arrow.NestedType:
		return slices.ContainsFunc(t.Fields(), func(f arrow.Field) bool { return hasLists(f.Type) })
	}
	return false
}

// see takes in the lists within a, which lies at path.
func (s listSurvey) see(path string, a arrow.Array) {
	if values, _ := decoded(a); values != nil {
		s.see(path, values)
		return
	}
	switch a := a.(type) {
	case *array.Struct:
		for i := range a.NumField() {
			s.see(pathOf(path, i), a.Field(i))
		}
	case *array.Map:
	case *array.FixedSizeList:
		s.see(pathOf(path, 0), a.ListValues())
	case array.ListLike:
		s.seeLengths(path, a)
		s.see(pathOf(path, 0), a.ListValues())
	}
}

func (s listSurvey) seeLengths(path string, a array.ListLike) {
	lengths, seen := s[path]
	for i := range a.Len() {
		from, to := a.ValueOffsets(i)
		if a.IsNull(i) {
			continue
		}
		if !seen {
			lengths, seen = lengthRange{to - from, to - from}, true
		}
		lengths = lengthRange{min(lengths.least, to-from), max(lengths.most, to-from)}
	}
	if seen {
		s[path] = lengths
	}
}

// pathOf names a child in the schema by its position, since names may repeat.
func pathOf(parent string, child int) string { return fmt.Sprint(parent, "/", child) }
