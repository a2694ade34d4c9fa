package trace

import (
	"io"
	"slices"

	"github.com/ulplab/ulplab/internal/arrowtable"
)

// TableColumn is a column of a table of results.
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
