package formats

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/internal/lex"
	"github.com/ulplab/ulplab/internal/numeral"
)

// table reads rows under a header.
type table struct {
	file      *record.File
	separator byte
	start     int64 // the line of the header, or of the first row if there is none
	names     []string
	numbered  bool // there is no header
	stamped   bool // a logger has put its preamble before each line

	binding  *record.Binding
	texts    [][]byte
	joined   []byte
	captions captions
	untimed  int64 // rows so far, if they have no ticks
}

func (t *table) read(r *lineio.Lines) (err error) {
	f := t.file
	f.Kind = map[byte]string{',': "CSV table", ';': "CSV table with semicolons", '\t': "TSV table", '|': "table with bars", ' ': "table with spaces"}[t.separator]
	f.Semicolons = t.separator == ';'
	f.Clock.PointsGroup = f.Semicolons
	if err := t.bind(t.names); err != nil {
		return err
	}
	for l, ok := r.Next(); ok; l, ok = r.Next() {
		if t.stamped {
			l.Text = f.Message(l.Text)
		}
		if f.IsSpeedReport(l.Text) {
			continue
		}
		if l.Number < t.start {
			f.Skip(l, record.AboveHeader)
			continue
		}
		if l.Number == t.start && !t.numbered {
			f.Heading = record.Squeezed(l.Text)
			continue
		}
		var unclosed bool
		if bytes.IndexByte(l.Text, '"') >= 0 {
			l = t.joinQuoted(l, r)
		}
		t.texts, unclosed = t.split(t.texts[:0], l.Text)
		if unclosed && !l.Open {
			return record.LineError(l, errors.New("a quotation mark is never closed"))
		}
		if err := t.row(l, unclosed); err != nil {
			return err
		}
	}
	return nil
}

func (t *table) bind(names []string) (err error) {
	t.names = names
	t.binding, err = t.file.Bind(names, record.Given{})
	if err == nil && t.binding.Tick < 0 {
		return t.file.CountRows(names)
	}
	return err
}

func (t *table) take(l *lineio.Line, tick int64) error {
	return t.binding.Take(l, tick, data.World, record.Texts{Cells: t.texts})
}

func (t *table) row(l *lineio.Line, unclosed bool) error {
	f, at := t.file, t.binding.Tick
	fits := t.fits(t.texts) && !unclosed
	if fits && len(t.texts) < len(t.names) {
		t.texts = append(t.texts, nil)
	}
	if at < 0 {
		return t.untimedRow(l, fits)
	}
	hasTick := at < len(t.texts) && len(t.texts[at]) > 0 && t.texts[at][0]-'0' <= 9
	if fits && hasTick && t.separator != ' ' {
		if l.Open && len(t.texts[len(t.names)-1]) == 0 && t.names[len(t.names)-1] != "" {
			f.Ending.Drop(l)
			return nil
		}
		return t.take(l, 0)
	}
	if blank(t.texts) {
		return nil
	}
	if at < len(t.texts) {
		hasTick = f.Clock.IsTick(&t.binding.TickCells, t.texts[at])
	}
	switch {
	case fits && hasTick && (t.separator != ' ' || mostlyNumbers(t.texts)):
		t.captions = captions{}
		return t.take(l, 0)
	case l.Open && (hasTick || !fits && f.HasRows() && mostlyNumbers(t.texts)):
		f.Ending.Drop(l)
	case t.separator != ' ' && !fits && hasTick:
		return record.LineError(l, fmt.Errorf("it has %d cells, but the header in line %d has %d", len(t.texts), t.start, len(t.names)))
	case t.separator != ' ' && fits && f.HasRows() && len(t.texts[at]) == 0 && mostlyNumbers(t.texts):
		return record.LineError(l, fmt.Errorf("its %s is empty", t.names[at]))
	case t.separator != ' ' && fits && mostlyNumbers(t.texts) && !totals[strings.ToLower(numeral.View(t.texts[0]))]:
		return t.take(l, 0) // which says what is wrong with the tick
	default:
		return t.stray(l)
	}
	return nil
}

// untimedRow takes a line of a table without ticks.
func (t *table) untimedRow(l *lineio.Line, fits bool) error {
	if !fits && l.Open && t.untimed > 0 && mostlyNumbers(t.texts) {
		t.file.Ending.Drop(l)
		return nil
	}
	if !fits || !mostlyNumbers(t.texts) {
		t.file.Skip(l, record.NotARow)
		return nil
	}
	t.untimed++
	return t.take(l, t.untimed)
}

var totals = lex.WordSet("total totals sum mean average summe")

// stray takes a line that is no row. It may be the header again, or a new one.
func (t *table) stray(l *lineio.Line) error {
	f, at := t.file, t.binding.Tick
	for _, names := range t.headers(l.Text) {
		if !t.numbered && len(names) > at && names[at] == t.names[at] {
			f.Skip(l, record.NotARow)
			t.start = l.Number
			return record.LineError(l, t.bind(names))
		}
	}
	if t.separator == ' ' {
		if taken, err := t.captions.take(f, l, t.texts); taken || err != nil {
			return err
		}
	}
	f.Skip(l, record.NotARow)
	return nil
}

// joinQuoted adds lines to l while a quoted cell runs on.
func (t *table) joinQuoted(l *lineio.Line, r *lineio.Lines) *lineio.Line {
	number, open := l.Number, l.Open
	t.joined = append(t.joined[:0], l.Text...)
	startsCell := bytes.HasPrefix(l.Text, []byte(`"`)) || bytes.Contains(l.Text, []byte{t.separator, '"'})
	for quotes := bytes.Count(l.Text, []byte(`"`)); quotes%2 == 1 && startsCell && t.separator != ' ' && len(t.joined) < lineio.MaxLineBytes; {
		more, ok := r.Next()
		if !ok {
			break
		}
		t.joined, quotes = append(append(t.joined, '\n'), more.Text...), quotes+bytes.Count(more.Text, []byte(`"`))
	}
	return &lineio.Line{Text: t.joined, Number: number, Open: open}
}
