package trace

import (
	"io"
	"slices"

	"github.com/ulplab/ulplab/data/internal/arrowfile"
	"github.com/ulplab/ulplab/internal/arrowtable"
)

// TableColumn is a column of a table of results.
//
// Deprecated: It serves only [WriteTable].
type TableColumn struct {
	Name string
	Type string // "int", "float" or "bool"; anything else is text
}

// WriteTable writes rows of text as an Arrow file with typed columns. An empty
// cell is null.
//
// Deprecated: It serves sweeps, which write their own tables. Use an Arrow library.
func WriteTable(w io.Writer, columns []TableColumn, rows [][]string) error {
	typed := make([]arrowtable.Column, len(columns))
	for i, c := range columns {
		typed[i] = arrowtable.Column(c)
	}
	return arrowtable.Write(w, typed, slices.Values(rows))
}

// Cell is a value of another tool's table: a Number, some Text, or if both are empty, null.
//
// Deprecated: It serves only [ReadTable].
type Cell arrowfile.Cell

// ReadTable calls row with each row of an Arrow IPC file or stream that any tool wrote. Every
// column is given, so leftOut is nil.
//
// Deprecated: Open the file with package logs, or use an Arrow library.
func ReadTable(file io.ReaderAt, size int64, row func(names []string, cells []Cell) error) (leftOut []string, err error) {
	var cells []Cell
	return nil, arrowfile.ReadTable(file, size, func(names []string, read []arrowfile.Cell) error {
		cells = cells[:0]
		for _, c := range read {
			cells = append(cells, Cell(c))
		}
		return row(names, cells)
	})
}
