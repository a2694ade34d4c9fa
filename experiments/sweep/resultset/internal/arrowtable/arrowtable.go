// Package arrowtable writes tables of results as Arrow files.
package arrowtable

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/ipc"
	"github.com/apache/arrow/go/v15/arrow/memory"
)

// Column is a column of a table.
type Column struct {
	Name string
	Type string // "int", "uint", "float" or "bool"; anything else is text
}

var types = map[string]arrow.DataType{
	"int": arrow.PrimitiveTypes.Int64, "uint": arrow.PrimitiveTypes.Uint64,
	"float": arrow.PrimitiveTypes.Float64, "bool": arrow.FixedWidthTypes.Boolean,
}

const batchRows = 1 << 18

// Write writes rows of text with typed columns. An empty cell is null.
func Write(w io.Writer, columns []Column, rows iter.Seq[[]string]) error {
	var fields []arrow.Field
	for _, c := range columns {
		fields = append(fields, arrow.Field{Name: c.Name, Type: cmp.Or(types[c.Type], arrow.DataType(arrow.BinaryTypes.String)), Nullable: true})
	}
	schema := arrow.NewSchema(fields, nil)
	file, err := ipc.NewFileWriter(&counter{w: w}, ipc.WithSchema(schema))
	if err != nil {
		return err
	}
	builder := array.NewRecordBuilder(memory.DefaultAllocator, schema)
	for row := range rows {
		if builder.Field(0).Len() == batchRows {
			err = file.Write(builder.NewRecord())
		}
		err = cmp.Or(err, appendRow(builder, row))
		if err != nil {
			return err
		}
	}
	return cmp.Or(file.Write(builder.NewRecord()), file.Close())
}

func appendRow(builder *array.RecordBuilder, row []string) (err error) {
	for i, cell := range row {
		text, isText := builder.Field(i).(*array.StringBuilder)
		switch {
		case cell == "":
			builder.Field(i).AppendNull()
		case isText:
			text.Append(strings.ToValidUTF8(cell, "\uFFFD"))
		default:
			err = builder.Field(i).AppendValueFromString(cell)
		}
		if err != nil {
			return fmt.Errorf("the column %s: %w", builder.Schema().Field(i).Name, err)
		}
	}
	return nil
}

// counter answers the only seek that Arrow's writer makes, which asks how much it has written.
type counter struct {
	w       io.Writer
	written int64
}

func (c *counter) Write(p []byte) (int, error) {
	n, err := c.w.Write(p)
	c.written += int64(n)
	return n, err
}

func (c *counter) Seek(offset int64, whence int) (int64, error) {
	if offset != 0 || whence != io.SeekCurrent {
		return 0, errors.ErrUnsupported
	}
	return c.written, nil
}
