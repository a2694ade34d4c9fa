// Package history keeps the probe's metrics across runs, in a CSV file that a
// spreadsheet may open and save in between.
package history

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"

	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/textfile"
)

const maxBytes = 64 << 20 // about 300,000 entries

// file is a history as it was found, so that it can be extended in kind.
type file struct {
	path     string
	text     []byte
	encoding encoding.Encoding
	comma    rune
	header   []string // nil if the file is new
	entries  []entry
}

// entry is one row. Its numbers are NaN where a cell is empty.
type entry struct {
	cells   map[string]string
	numbers map[string]float64
}

func read(path string) (*file, error) {
	f := &file{path: path, comma: ','}
	var err error
	f.text, f.encoding, err = textfile.ReadEncoded(path, maxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		f.encoding = encoding.Nop
	} else if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(f.text)) == 0 {
		return f, nil
	}
	lines := bytes.ReplaceAll(bytes.ReplaceAll(f.text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	for _, f.comma = range []rune{',', ';', '\t', '|'} {
		if err := f.parse(lines); err != nil || f.header != nil {
			return f, err
		}
	}
	return nil, fmt.Errorf("%s is not a probe history: it has no CSV header with the columns %s", path, strings.Join(numberColumns, ", "))
}

// parse leaves header nil if no row, split at f.comma, is one.
func (f *file) parse(text []byte) error {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.TrimLeadingSpace = f.comma, -1, true, f.comma != '\t'
	for {
		row, err := r.Read()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return fmt.Errorf("%s: %w", f.path, err)
		}
		names := make([]string, len(row))
		for i, cell := range row {
			names[i] = strings.Join(strings.FieldsFunc(strings.ToLower(cell), func(r rune) bool { return r <= ' ' || r == '_' || r == '\u00A0' }), "_")
		}
		line, _ := r.FieldPos(0)
		switch filled := len(slices.DeleteFunc(slices.Clone(names), func(n string) bool { return n == "" })); {
		case !slices.ContainsFunc(numberColumns, func(c string) bool { return !slices.Contains(names, c) }):
			f.header = names
		case f.header != nil && filled > 1: // a row of one cell is a remark
			if err := f.add(row); err != nil {
				return fmt.Errorf("%s:%d: %w", f.path, line, err)
			}
		}
	}
}

func (f *file) add(row []string) (err error) {
	e := entry{map[string]string{}, map[string]float64{}}
	for i, name := range f.header[:min(len(row), len(f.header))] {
		e.cells[name] = strings.TrimSpace(row[i])
	}
	for _, name := range numberColumns {
		cell, ok := e.cells[name]
		if !ok {
			return fmt.Errorf("the row ends before the column %s", name)
		}
		e.numbers[name], err = parseWhole(cell)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	f.entries = append(f.entries, e)
	return nil
}

// Every number in a history is whole, so a mark before three digits groups them.
var (
	wholeNumber = regexp.MustCompile(`^\+?(\d+|\d{1,3}(?:[,.'’ \x{A0}\x{202F}]\d{3})+)(?:[.,]0{1,2})?$`)
	ambiguous   = regexp.MustCompile(`^\d{1,3}[.,]000$`)
	notDigit    = regexp.MustCompile(`\D`)
)

func parseWhole(cell string) (float64, error) {
	m := wholeNumber.FindStringSubmatch(cell)
	switch {
	case slices.Contains([]string{"", "na", "n/a", "nan", "null", "none"}, strings.ToLower(cell)):
		return math.NaN(), nil
	case m == nil || ambiguous.MatchString(cell):
		return 0, fmt.Errorf("%.40q is not plainly a whole number; write it with digits alone", cell)
	}
	return strconv.ParseFloat(notDigit.ReplaceAllString(m[1], ""), 64)
}

// append writes the file with one more row, under the columns that it has.
func (f *file) append(columns []string, cells map[string]string) error {
	out := bytes.NewBuffer(f.text)
	w := csv.NewWriter(out)
	w.Comma, w.UseCRLF = f.comma, bytes.Contains(f.text, []byte("\r\n"))
	if n := len(f.text); n > 0 && f.text[n-1] != '\n' && f.text[n-1] != '\r' {
		w.Write(nil)
	}
	if f.header == nil {
		f.header = columns
		w.Write(columns)
	}
	row := make([]string, len(f.header))
	for i, name := range f.header {
		row[i] = textfile.SafeCell(cells[name])
	}
	w.Write(row)
	w.Flush() // a buffer cannot fail
	raw, err := f.encoding.NewEncoder().Bytes(out.Bytes())
	if err != nil {
		return err
	}
	if err := f.add(row); err != nil {
		return err
	}
	return outdir.WriteFile(f.path, raw)
}
