// Package parquet lets package logs read Parquet files. Import it for that effect:
//
//	import _ "github.com/ulplab/ulplab/data/logs/parquet"
//
// It is apart because its library brings in Thrift and net/http, which slow the linking of every program, and so of every notebook cell.
package parquet

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/parquet"
	"github.com/apache/arrow/go/v15/parquet/file"
	"github.com/apache/arrow/go/v15/parquet/schema"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/internal/arrowfile"
	"github.com/ulplab/ulplab/data/logs/internal/formats"
)

func init() { formats.RegisterParquet(read) }

// read is [arrowfile.ReadTable] for a Parquet file. A list of up to 1024 values gives a column
// for each, and its length. Longer ones, maps and lists of lists come as text.
func read(source io.ReaderAt, size int64, row func(names []string, cells []arrowfile.Cell) error) (err error) {
	var rowErr error
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
		if err != nil && rowErr == nil {
			err = fmt.Errorf("it is not a readable Parquet file, and may be cut off, %w, or have LZ4, BYTE_STREAM_SPLIT, variants or geometry, which are not read: %v", arrowfile.ErrDamaged, err)
		}
	}()
	if err := checkParquetFooter(source, size); err != nil {
		return err
	}
	const mostCompression = 2000
	properties := parquet.NewReaderProperties(arrowfile.BoundedAllocator(min(size*mostCompression+1<<24, 2*arrowfile.MaxTickBytes-1)))
	whole, err := file.NewParquetReader(io.NewSectionReader(source, 0, size), file.WithReadProps(properties))
	if err != nil {
		return err
	}
	rows := int64(0)
	for i := range whole.NumRowGroups() {
		group := whole.RowGroup(i)
		leaves, err := leavesOf(source, size, group)
		if err != nil {
			return err
		}
		var names []string
		var cells []arrowfile.Cell
		for range group.NumRows() {
			names, cells = names[:0], cells[:0]
			for _, l := range leaves {
				if names, cells, err = l.appendRow(names, cells); err != nil {
					return err
				}
			}
			if rowErr = row(names, cells); rowErr != nil {
				return rowErr
			}
		}
		for _, l := range leaves {
			if more, err := l.fill(); more || err != nil {
				return errors.Join(err, fmt.Errorf("%s has more rows than its group", l.name))
			}
		}
		rows += group.NumRows()
	}
	if rows != whole.NumRows() {
		return fmt.Errorf("it has %d rows, but says that it has %d", rows, whole.NumRows())
	}
	return nil
}

// leaf reads a column of plain values. Each has two levels: how much of its path is defined, and at which list it repeats.
type leaf struct {
	*schema.Column
	name string
	from file.ColumnChunkReader
	read func(defined, repeated []int16) (levels int, values []arrowfile.Cell, err error)

	buffers           [2][parquetBatch]int16
	defined, repeated []int16 // that are left of the batch
	values            []arrowfile.Cell
}

const parquetBatch = 1024

func leavesOf(source io.ReaderAt, size int64, group *file.RowGroupReader) (leaves []*leaf, err error) {
	if group.NumColumns() == 0 || group.NumColumns() > 16*arrowfile.MaxColumns {
		return nil, fmt.Errorf("it has %d columns", group.NumColumns())
	}
	lists := strings.NewReplacer(".list.element", "", ".list.item", "")
	for i := range group.NumColumns() {
		chunk, err := group.MetaData().ColumnChunk(i)
		if err == nil {
			err = checkPages(source, size, chunk)
		}
		if err != nil {
			return nil, err
		}
		l := new(leaf)
		if l.from, err = group.Column(i); err != nil {
			return nil, err
		}
		l.Column = l.from.Descriptor()
		l.name = lists.Replace(l.Path())
		l.bind()
		leaves = append(leaves, l)
	}
	return leaves, nil
}

func (l *leaf) bind() {
	switch r := l.from.(type) {
	case *file.BooleanColumnChunkReader:
		l.read = batches(r.ReadBatch, func(b bool) arrowfile.Cell { return arrowfile.Cell{Text: strconv.FormatBool(b)} })
	case *file.Int32ColumnChunkReader:
		l.read = batches(r.ReadBatch, func(n int32) arrowfile.Cell { return l.wholeCell(int64(n), uint64(uint32(n))) })
	case *file.Int64ColumnChunkReader:
		l.read = batches(r.ReadBatch, func(n int64) arrowfile.Cell { return l.wholeCell(n, uint64(n)) })
	case *file.Int96ColumnChunkReader:
		l.read = batches(r.ReadBatch, func(n parquet.Int96) arrowfile.Cell { return arrowfile.VerbatimCell("0x" + hex.EncodeToString(n[:])) })
	case *file.Float32ColumnChunkReader:
		l.read = batches(r.ReadBatch, func(x float32) arrowfile.Cell {
			return arrowfile.Cell{Number: data.Value{Type: data.Float32, Bits: uint64(math.Float32bits(x))}}
		})
	case *file.Float64ColumnChunkReader:
		l.read = batches(r.ReadBatch, func(x float64) arrowfile.Cell {
			return arrowfile.Cell{Number: data.Value{Type: data.Float64, Bits: math.Float64bits(x)}}
		})
	case *file.ByteArrayColumnChunkReader:
		l.read = batches(r.ReadBatch, func(b parquet.ByteArray) arrowfile.Cell { return l.bytesCell(b) })
	case *file.FixedLenByteArrayColumnChunkReader:
		l.read = batches(r.ReadBatch, func(b parquet.FixedLenByteArray) arrowfile.Cell { return l.bytesCell(b) })
	}
}

func batches[T any](read func(int64, []T, []int16, []int16) (int64, int, error), cell func(T) arrowfile.Cell) func(_, _ []int16) (int, []arrowfile.Cell, error) {
	raw, cells := make([]T, parquetBatch), make([]arrowfile.Cell, parquetBatch)
	return func(defined, repeated []int16) (int, []arrowfile.Cell, error) {
		levels, count, err := read(parquetBatch, raw, defined, repeated)
		for i := range count {
			cells[i] = cell(raw[i])
		}
		return int(levels), cells[:count], err
	}
}

func (l *leaf) wholeCell(n int64, unsigned uint64) arrowfile.Cell {
	switch t := l.LogicalType().(type) {
	case *schema.IntLogicalType:
		if !t.IsSigned() {
			return arrowfile.Cell{Number: data.Value{Type: data.Uint64, Bits: unsigned}}
		}
	case *schema.DecimalLogicalType:
		return arrowfile.DecimalCell(big.NewInt(n), &arrow.Decimal256Type{Precision: t.Precision(), Scale: t.Scale()})
	case *schema.TimestampLogicalType:
		units := map[schema.TimeUnitType]arrow.TimeUnit{schema.TimeUnitMillis: arrow.Millisecond, schema.TimeUnitMicros: arrow.Microsecond, schema.TimeUnitNanos: arrow.Nanosecond}
		text := arrowfile.Instant(n, units[t.TimeUnit()]).Format(time.RFC3339Nano)
		if !t.IsAdjustedToUTC() {
			text = strings.TrimSuffix(text, "Z")
		}
		return arrowfile.VerbatimCell(text)
	case schema.DateLogicalType:
		return arrowfile.VerbatimCell(time.Unix(0, 0).UTC().AddDate(0, 0, int(n)).Format(time.DateOnly))
	}
	return arrowfile.IntegerCell(n)
}

func (l *leaf) bytesCell(raw []byte) arrowfile.Cell {
	switch t := l.LogicalType().(type) {
	case schema.StringLogicalType:
		return arrowfile.Cell{Text: string(raw)}
	case *schema.DecimalLogicalType:
		n := new(big.Int).SetBytes(raw)
		if len(raw) > 0 && raw[0] >= 0x80 {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(raw))))
		}
		return arrowfile.DecimalCell(n, &arrow.Decimal256Type{Precision: t.Precision(), Scale: t.Scale()})
	}
	return arrowfile.VerbatimCell("0x" + hex.EncodeToString(raw))
}

// fill reports whether the column has another value.
func (l *leaf) fill() (more bool, err error) {
	if len(l.defined) == 0 && l.from.HasNext() {
		var levels int
		levels, l.values, err = l.read(l.buffers[0][:], l.buffers[1][:])
		l.defined, l.repeated = l.buffers[0][:levels], l.buffers[1][:levels]
	}
	return len(l.defined) > 0, errors.Join(err, l.from.Err())
}

// next returns the next value, which is null unless all of its path is defined, and its two levels.
func (l *leaf) next() (c arrowfile.Cell, defined, repeated int16) {
	defined, repeated, l.defined, l.repeated = l.defined[0], l.repeated[0], l.defined[1:], l.repeated[1:]
	if defined == l.MaxDefinitionLevel() {
		c, l.values = l.values[0], l.values[1:]
	}
	return c, defined, repeated
}

// appendRow adds the column's cells of the next row.
func (l *leaf) appendRow(names []string, cells []arrowfile.Cell) ([]string, []arrowfile.Cell, error) {
	const longestList, longestText = 1024, 1 << 22
	more, err := l.fill()
	if !more && err == nil {
		err = fmt.Errorf("%s has fewer rows than its group", l.name)
	}
	if err != nil {
		return nil, nil, err
	}
	if l.MaxRepetitionLevel() == 0 {
		c, _, _ := l.next()
		return append(names, l.name), append(cells, c), nil
	}
	start, isPlain := len(cells), l.MaxRepetitionLevel() == 1 && !strings.Contains(l.name, ".key_value.")
	var levels []int16
	for more && err == nil && (len(cells) == start || l.repeated[0] > 0) {
		c, defined, repeated := l.next()
		cells, levels, isPlain = append(cells, c), append(levels, defined, repeated), isPlain && defined == l.MaxDefinitionLevel()
		more, err = l.fill()
		if len(cells)-start > longestText {
			err = fmt.Errorf("%s has a list of more than the limit of %d values", l.name, longestText)
		}
	}
	list := cells[start:]
	if !isPlain || len(list) > longestList {
		return append(names, l.name), append(cells[:start], arrowfile.VerbatimCell(spellLevels(list, levels))), err
	}
	for i := range list {
		names = append(names, fmt.Sprint(l.name, ".", i))
	}
	return append(names, l.name+".length"), append(cells, arrowfile.IntegerCell(int64(len(list)))), err
}

// spellLevels returns nested values as text, each after the levels that say where it stands.
func spellLevels(list []arrowfile.Cell, levels []int16) string {
	var text strings.Builder
	for i, c := range list {
		fmt.Fprintf(&text, "%d/%d:%q", levels[2*i], levels[2*i+1], c.Text)
		if c.Number.Type != "" {
			text.WriteString(c.Number.Hex())
		}
		text.WriteByte(' ')
	}
	return text.String()
}
