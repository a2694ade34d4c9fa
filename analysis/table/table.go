// Package table sets out a grid of plain text for a terminal, a page or a
// notebook cell.
//
// Start with [New] and [Table.Add]. Print the table, or give it to kernel.Show.
package table

import (
	"html"
	"strings"
	"text/tabwriter"

	"github.com/ulplab/ulplab/internal/widget"
	"github.com/ulplab/ulplab/internal/words"
)

// Table is a grid of text. Without Columns it has no header.
type Table struct {
	Columns []string   `json:"columns,omitempty"`
	Rows    [][]string `json:"rows"`
}

// New returns an empty table with the given columns.
func New(columns ...string) Table { return Table{Columns: columns} }

// Add appends a row.
func (t *Table) Add(cells ...string) { t.Rows = append(t.Rows, cells) }

// String returns the table in aligned columns.
func (t Table) String() string {
	var out strings.Builder
	w := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, row := range append([][]string{t.Columns}, t.Rows...) {
		for _, cell := range row {
			w.Write([]byte("\t" + words.Printable(cell)))
		}
		if len(row) > 0 {
			w.Write([]byte("\n"))
		}
	}
	w.Flush() // a strings.Builder cannot fail
	return out.String()
}

// HTML returns the table as an element, with every cell escaped.
func (t Table) HTML() string {
	const longCell = 24 // a longer one may wrap
	var out strings.Builder
	isSortable := len(t.Columns) > 0 && len(t.Rows) > 1
	row := func(tag string, cells []string) {
		out.WriteString("<tr>")
		for _, cell := range cells {
			style := "text-align:left"
			if len(cell) > longCell {
				style += ";min-width:13em"
			} else if tag == "td" {
				style += ";white-space:nowrap"
			}
			content := html.EscapeString(words.Printable(cell))
			if tag == "th" && isSortable && cell != "" {
				content = widget.SortButton(content)
			}
			out.WriteString("<" + tag + ` style="` + style + `">` + content + "</" + tag + ">")
		}
		out.WriteString("</tr>\n")
	}
	box, class := ` tabindex="0"`, "" // a keyboard can scroll only what holds the focus
	if isSortable {
		box, class = "", ` class="`+widget.Sortable+`"`
	}
	out.WriteString(`<div class="ulplab-table" style="overflow-x:auto"` + box + `><table` + class + ` style="margin-left:0;` + widget.PrintStyle(append([][]string{t.Columns}, t.Rows...)) + `">` + "\n")
	if len(t.Columns) > 0 {
		out.WriteString("<thead>")
		row("th", t.Columns)
		out.WriteString("</thead>")
	}
	for _, cells := range t.Rows {
		row("td", cells)
	}
	return out.String() + "</table></div>\n"
}

// MIME renders the table for a notebook cell.
func (t Table) MIME() map[string][]byte {
	return map[string][]byte{"text/plain": []byte(t.String()), "text/html": []byte(widget.WithScript(t.HTML()))}
}
