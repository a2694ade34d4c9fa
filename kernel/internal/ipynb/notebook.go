// Package ipynb reads and writes Jupyter notebooks, in nbformat 4.5, and
// renders them as HTML. Metadata that it does not know is kept as it is.
package ipynb

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/textfile"
)

const maxBytes = 256 << 20

// Metadata is a JSON object whose values stay as they were read.
type Metadata map[string]json.RawMessage

// Notebook is an .ipynb file. Fields are in the order in which Jupyter writes them.
type Notebook struct {
	Cells    []*Cell  `json:"cells"`
	Metadata Metadata `json:"metadata"`
	Major    int      `json:"nbformat"`
	Minor    int      `json:"nbformat_minor"`
}

// The types of cell.
const (
	Code     = "code"
	Markdown = "markdown"
	Raw      = "raw"
)

// Cell is one cell. Only a code cell has a count and outputs, and only the
// others have attachments.
type Cell struct {
	Attachments map[string]Metadata `json:"attachments,omitempty"`
	Type        string              `json:"cell_type"`
	Count       json.RawMessage     `json:"execution_count,omitempty"`
	ID          string              `json:"id"`
	Metadata    Metadata            `json:"metadata"`
	Outputs     []*Output           `json:"outputs,omitzero"`
	Source      Text                `json:"source"`
}

// Text is a string that a notebook stores as a list of lines.
type Text string

// MarshalJSON implements [json.Marshaler].
func (t Text) MarshalJSON() ([]byte, error) {
	return marshal(append([]string{}, slices.Collect(strings.Lines(string(t)))...), "")
}

// UnmarshalJSON takes a string or a list of them.
func (t *Text) UnmarshalJSON(raw []byte) error {
	if !bytes.HasPrefix(raw, []byte("[")) {
		return json.Unmarshal(raw, (*string)(t))
	}
	var lines []string
	err := json.Unmarshal(raw, &lines)
	*t = Text(strings.Join(lines, ""))
	return err
}

// marshal leaves <, > and & as they are, as Jupyter does.
func marshal[T any](v T, indent string) ([]byte, error) {
	var out bytes.Buffer
	e := json.NewEncoder(&out)
	e.SetEscapeHTML(false)
	e.SetIndent("", indent)
	err := e.Encode(v)
	return out.Bytes(), err
}

// Tagged reports whether the cell has a tag.
func (c *Cell) Tagged(tag string) bool {
	var tags []string
	return json.Unmarshal(c.Metadata["tags"], &tags) == nil && slices.Contains(tags, tag)
}

// Read reads a notebook of nbformat 4.
func Read(path string) (*Notebook, error) {
	text, err := textfile.Read(path, maxBytes)
	if err != nil {
		return nil, err
	}
	var n Notebook
	err = json.Unmarshal(text, &n)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("%s:%d: not valid JSON, so not a notebook: %w", path, 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
	}
	shape, misshapen := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case n.Major != 0 && n.Major != 4:
		return nil, fmt.Errorf("%s has nbformat %d, and ulplab reads 4; jupyter nbconvert --to notebook converts it", path, n.Major)
	case misshapen:
		return nil, fmt.Errorf("%s is not a notebook: %s cannot be a JSON %s", path, cmp.Or(shape.Field, "a notebook"), shape.Value)
	case err != nil || n.Major == 0 || n.Cells == nil:
		return nil, fmt.Errorf("%s is not a notebook: it lacks nbformat or cells", path)
	}
	for i, c := range n.Cells {
		if c == nil || c.Type != Code && c.Type != Markdown && c.Type != Raw {
			return nil, fmt.Errorf("%s: cell %d is not code, markdown or raw", path, i+1)
		}
	}
	return &n, nil
}

// Language returns the notebook's language in lower case, or "" if it names none.
func (n *Notebook) Language() string {
	var spec, info struct{ Name, Language string }
	json.Unmarshal(n.Metadata["kernelspec"], &spec) // either may be absent
	json.Unmarshal(n.Metadata["language_info"], &info)
	if spec.Name == "ulplab" || spec.Name == "gonb" {
		spec.Name = "go"
	}
	return strings.ToLower(cmp.Or(spec.Language, info.Name, spec.Name))
}

// ClearOutputs makes every code cell one that has not run.
func (n *Notebook) ClearOutputs() {
	for _, c := range n.Cells {
		c.Count, c.Outputs = nil, nil
	}
}

var validID = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

// conform fills in what nbformat 4.5 requires.
func (n *Notebook) conform() {
	n.Major, n.Minor = 4, 5
	if n.Metadata == nil {
		n.Metadata = Metadata{}
	}
	owner := map[string]*Cell{}
	for _, c := range slices.Backward(n.Cells) {
		owner[c.ID] = c
	}
	for i, c := range n.Cells {
		for try := i + 1; !validID.MatchString(c.ID) || owner[c.ID] != c; try++ {
			c.ID = fmt.Sprint("cell-", try)
			if owner[c.ID] == nil {
				owner[c.ID] = c
			}
		}
		if c.Metadata == nil {
			c.Metadata = Metadata{}
		}
		if c.Type != Code {
			continue
		}
		c.Attachments, c.Outputs = nil, append([]*Output{}, c.Outputs...)
		if c.Count == nil {
			c.Count = json.RawMessage("null")
		}
	}
}

// Write replaces the file at path, all at once.
func (n *Notebook) Write(path string) error {
	n.conform()
	text, err := marshal(n, " ")
	if err != nil {
		return err
	}
	return outdir.WriteFile(path, text)
}
