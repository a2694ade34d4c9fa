package trace

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/ipc"
	"github.com/apache/arrow/go/v15/arrow/memory"
)

// TableColumn is a column of a table of results.
type TableColumn struct {
	Name string
	Type string // "int", "float" or "bool"; anything else is text
}

// WriteTable writes rows of text as an Arrow file with typed columns. An empty
// cell is null.
func WriteTable(w io.Writer, columns []TableColumn, rows [][]string) error {
	types := map[string]arrow.DataType{"int": arrow.PrimitiveTypes.Int64, "float": arrow.PrimitiveTypes.Float64, "bool": arrow.FixedWidthTypes.Boolean}
	var fields []arrow.Field
	for _, c := range columns {
		fields = append(fields, arrow.Field{Name: c.Name, Type: cmp.Or(types[c.Type], arrow.DataType(arrow.BinaryTypes.String)), Nullable: true})
	}
	schema := arrow.NewSchema(fields, nil)
	builder := array.NewRecordBuilder(memory.DefaultAllocator, schema)
	for _, row := range rows {
		for i, cell := range row {
			if text, ok := builder.Field(i).(*array.StringBuilder); ok && cell != "" {
				text.Append(strings.ToValidUTF8(cell, "\uFFFD"))
			} else if cell == "" {
				builder.Field(i).AppendNull()
			} else if err := builder.Field(i).AppendValueFromString(cell); err != nil {
				return fmt.Errorf("the column %s: %w", columns[i].Name, err)
			}
		}
	}
	out := &sink{file: w}
	file, err := ipc.NewFileWriter(out, ipc.WithSchema(schema))
	if err != nil {
		return err
	}
	return cmp.Or(file.Write(builder.NewRecord()), file.Close(), out.close())
}
