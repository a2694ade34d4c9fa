package trace

import (
	"encoding/hex"
	"fmt"
	"math"
	"strconv"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"

	"github.com/ulplab/ulplab/data"
)

// flatTable reads a batch of any Arrow types as columns of cells.
type flatTable struct {
	names, leftOut []string
	readers        []cellReader
	cells          []Cell
}

type cellReader func(row int) Cell

func (t *flatTable) bind(batch arrow.Record) error {
	t.names, t.leftOut, t.readers = t.names[:0], nil, t.readers[:0]
	for i, column := range batch.Columns() {
		t.add(batch.ColumnName(i), column, func(row int) int { return row })
	}
	if len(t.names) > MaxColumns+2 {
		return fmt.Errorf("it has more than the limit of %d columns", MaxColumns)
	}
	t.cells = make([]Cell, len(t.names))
	return nil
}

// add adds the columns in a. For a row of the table, at gives the row of a, or
// -1 where something that holds a is null.
func (t *flatTable) add(name string, a arrow.Array, at func(int) int) {
	within := func(place func(int) int) func(int) int {
		return func(row int) int {
			if i := at(row); i >= 0 && !a.IsNull(i) {
				return place(i)
			}
			return -1
		}
	}
	valid := within(func(i int) int { return i })
	switch a := a.(type) {
	case *array.Struct:
		for i, f := range a.DataType().(*arrow.StructType).Fields() {
			t.add(name+"."+f.Name, a.Field(i), valid)
		}
	case *array.Dictionary:
		t.add(name, a.Dictionary(), within(a.GetValueIndex))
	case *array.Map:
		t.leftOut = append(t.leftOut, name)
	case array.ListLike:
		// The first row gives the length, as it does for a position.
		start, end := int64(0), int64(0)
		if a.Len() > 0 {
			start, end = a.ValueOffsets(0)
		}
		for k := int64(0); k < end-start && len(t.names)+len(t.leftOut) <= 2*MaxColumns; k++ {
			t.add(fmt.Sprint(name, ".", k), a.ListValues(), within(func(i int) int {
				from, to := a.ValueOffsets(i)
				if to-from != end-start {
					panic(fmt.Sprintf("the lists in the column %q vary in length", name))
				}
				return int(from + k)
			}))
		}
		if end <= start {
			t.leftOut = append(t.leftOut, name)
		}
	default:
		read := readerOf(a)
		if read == nil {
			t.leftOut = append(t.leftOut, name)
			return
		}
		t.names, t.readers = append(t.names, name), append(t.readers, func(row int) Cell {
			if i := valid(row); i >= 0 {
				return read(i)
			}
			return Cell{}
		})
	}
}

func readerOf(a arrow.Array) cellReader {
	for ours, theirs := range arrowTypes {
		if values := a.Data().Buffers(); theirs.ID() == a.DataType().ID() && values[1] != nil {
			column, first := data.RawColumn(data.Field{Type: ours}, values[1].Bytes()), a.Data().Offset()
			return func(i int) Cell { return Cell{Number: column.At(first + i)} }
		}
	}
	switch a := a.(type) {
	case *array.Float16:
		return func(i int) Cell {
			return Cell{Number: data.Value{Type: data.Float32, Bits: uint64(math.Float32bits(a.Value(i).Float32()))}}
		}
	case *array.Boolean:
		return func(i int) Cell { return Cell{Text: strconv.FormatBool(a.Value(i))} }
	case *array.Decimal128:
		if a.DataType().(*arrow.Decimal128Type).Scale == 0 {
			return func(i int) Cell { return Cell{Text: a.Value(i).BigInt().String()} }
		}
	case interface{ Value(int) string }:
		return func(i int) Cell { return Cell{Text: a.Value(i)} }
	case interface{ Value(int) []byte }:
		return func(i int) Cell { return Cell{Text: "0x" + hex.EncodeToString(a.Value(i))} }
	}
	return nil
}
