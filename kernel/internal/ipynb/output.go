package ipynb

import (
	"encoding/json"
	"slices"

	"github.com/ulplab/ulplab/kernel/internal/cell"
)

// Output is one output of a code cell: a stream, a display or an error.
type Output struct {
	Data      cell.Bundle `json:"data,omitzero"`
	ErrorName *string     `json:"ename,omitempty"`
	ErrorText *string     `json:"evalue,omitempty"`
	Metadata  Metadata    `json:"metadata,omitzero"`
	Stream    string      `json:"name,omitempty"`
	Type      string      `json:"output_type"`
	Text      Text        `json:"text,omitempty"`
	Traceback []string    `json:"traceback,omitempty"`

	displayID string
}

// Add records an output of cell c. A display with a known ID replaces the
// earlier one, in whichever cell that is; an empty one removes it.
func (n *Notebook) Add(c *Cell, o cell.Output) {
	if o.Stream != "" {
		if last := len(c.Outputs) - 1; last >= 0 && c.Outputs[last].Stream == o.Stream {
			c.Outputs[last].Text += Text(o.Text)
		} else {
			c.Outputs = append(c.Outputs, &Output{Type: "stream", Stream: o.Stream, Text: Text(o.Text)})
		}
		return
	}
	display := &Output{Type: "display_data", Data: o.Data, Metadata: Metadata{}, displayID: o.DisplayID}
	blank := true
	for _, content := range o.Data {
		blank = blank && string(content) == `""`
	}
	for _, other := range n.Cells {
		i := slices.IndexFunc(other.Outputs, func(old *Output) bool { return o.DisplayID != "" && old.displayID == o.DisplayID })
		if i >= 0 {
			other.Outputs[i] = display
			if blank {
				other.Outputs = slices.Delete(other.Outputs, i, i+1)
			}
			return
		}
	}
	c.Outputs = append(c.Outputs, display)
}

// Fail records why cell c failed.
func (c *Cell) Fail(f *cell.Failure) {
	c.Outputs = append(c.Outputs, &Output{Type: "error", ErrorName: &f.Name, ErrorText: &f.Message, Traceback: f.Traceback()})
}

// Content returns one MIME type of a display or an attachment, or "".
func Content(bundle map[string]json.RawMessage, mime string) string {
	var t Text
	if json.Unmarshal(bundle[mime], &t) != nil {
		return string(bundle[mime])
	}
	return string(t)
}
