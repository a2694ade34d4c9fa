// Package table reads rows under a header, with any of the usual separators.
package table

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/clock"
	"github.com/ulplab/ulplab/data/logs/internal/limits"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/numeral"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
)

// Format recognises a header with rows under it.
func Format(f *record.File, head []*lineio.Line) record.ReadFunc {
	t := newTable(f, head)
	if t == nil {
		return nil
	}
	return t.read
}

// separators are tried in this order. A space stands for any run of them.
const separators = ",;\t| "

// table reads rows under a header. The header may stand anywhere among the
// first lines, below titles or a program's other output.
type table struct {
	file      *record.File
	separator byte
	start     int64 // the line of the header, or of the first row if there is none
	names     []string
	numbered  bool // there is no header
	binding   *record.Binding
	texts     [][]byte
	joined    []byte
	captions  captions
	untimed   int64 // rows so far, if they have no ticks
}

// newTable returns nil unless head shows a header with rows under it.
func newTable(f *record.File, head []*lineio.Line) *table {
	t := &table{file: f}
	if len(f.Options.Tick) > 0 {
		_, t.numbered = numeral.Small([]byte(f.Options.Tick[0]))
	}
	var untold *table // one without a tick, for the error
	for i, l := range head {
		for _, t.separator = range []byte(separators) {
			if bytes.IndexByte(l.Text, t.separator) < 0 && (t.separator != ' ' || bytes.IndexByte(l.Text, '\t') < 0) {
				continue
			}
			t.start, t.names = l.Number, t.header(l.Text)
			tick := vocab.Best(f.Options.Meanings(t.names), vocab.TickRole)
			rows := head[i+1:]
			if t.numbered {
				rows = head[i:]
			}
			switch {
			case t.names == nil:
			case t.rowsFollow(rows, tick) && (tick >= 0 || len(t.names) > limits.MaxColumns):
				return t
			case untold == nil && tick < 0 && t.separator != ' ' && i < 20 && t.rowsFollow(rows, tick) && t.fillsFile(rows):
				untold = new(*t)
			}
		}
	}
	return untold
}

// header returns the names on a line, or nil if it holds numbers.
func (t *table) header(text []byte) (names []string) {
	text = bytes.TrimLeft(bytes.Clone(text), "#% ")
	cells, _ := t.split(nil, text)
	for i, c := range cells {
		var n numeral.Number
		if t.numbered {
			names = append(names, strconv.Itoa(i+1))
		} else if n.ParseDecimal(c) || bytes.ContainsAny(c, "={") || len(c) > 0 && c[0]-'0' <= 9 && t.separator == ' ' {
			return nil
		} else {
			names = append(names, string(c))
		}
	}
	if len(names) < 2 {
		return nil
	}
	return names
}

// rowsFollow reports whether one of the next few lines is a row of the table.
func (t *table) rowsFollow(next []*lineio.Line, tick int) bool {
	const mostBetween = 4 // such as units and rules
	tried := 0
	for _, l := range next {
		cells, _ := t.split(nil, bytes.Clone(l.Text))
		if blank(cells) {
			continue
		}
		numbers := 0
		for _, c := range cells {
			var n numeral.Number
			if _, isHash := numeral.ParseHash(c); n.ParseDecimal(c) || isHash {
				numbers++
			}
		}
		if t.fits(cells) && (t.separator != ' ' && numbers > 0 || 2*numbers > len(cells)) {
			if tick < 0 {
				return true
			}
			ticks := clock.FindCells(t.file.Options, t.names, tick)
			if t.separator != ' ' && ticks.Sure || tick < len(cells) && t.file.Clock.IsTick(&ticks, cells[tick]) {
				return true
			}
		}
		tried++
		if tried > mostBetween || t.separator == ' ' && len(cells) != len(t.names) && len(cells) > 1 {
			break
		}
	}
	return false
}

// fillsFile reports whether a header without a tick has short names, and most lines are its rows.
func (t *table) fillsFile(next []*lineio.Line) bool {
	isPhrase := func(name string) bool {
		return strings.Count(name, " ") > 3 || strings.Contains(name, ":") || strings.Count(name, "(") != strings.Count(name, ")")
	}
	next = next[:min(len(next), 100)]
	rows := 0
	for _, l := range next {
		t.texts, _ = t.split(t.texts[:0], bytes.Clone(l.Text))
		hasLabels := bytes.ContainsAny(l.Text, "={(") || bytes.Contains(l.Text, []byte(": "))
		if t.fits(t.texts) && t.mostlyNumbers() && !hasLabels {
			rows++
		}
	}
	return 2*rows > len(next) && !slices.ContainsFunc(t.names, isPhrase)
}

func blank(cells [][]byte) bool {
	return !slices.ContainsFunc(cells, func(c []byte) bool { return len(c) > 0 })
}

// fits allows for empty cells at the end of a row or of the header.
func (t *table) fits(cells [][]byte) bool {
	n := len(t.names)
	return len(cells) == n || len(cells) > n && blank(cells[n:]) || len(cells) == n-1 && t.names[n-1] == ""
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
		if l.Number < t.start {
			f.Skip(l, record.AboveHeader)
		}
		if l.Number < t.start || l.Number == t.start && !t.numbered {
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
	t.binding, err = t.file.Bind(names, false)
	if err == nil && t.binding.Tick < 0 {
		if len(t.file.Options.Tick) > 0 {
			return record.NoTickColumn(names)
		}
		t.file.ByPosition = true
		t.file.Note("None of its columns is called tick, frame, step or the like, so its rows go by position: tick 1 is the first. --tick names a column.")
	}
	t.names = names
	return err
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
		return t.binding.Take(l, 0, data.World, t.texts)
	}
	if blank(t.texts) {
		return nil
	}
	if at < len(t.texts) {
		hasTick = f.Clock.IsTick(&t.binding.TickCells, t.texts[at])
	}
	switch {
	case fits && hasTick && (t.separator != ' ' || t.mostlyNumbers()):
		t.captions = captions{}
		return t.binding.Take(l, 0, data.World, t.texts)
	case l.Open && (hasTick || !fits && f.Rows > 0 && t.mostlyNumbers()):
		f.Ending.Drop(l)
	case t.separator != ' ' && !fits && hasTick:
		return record.LineError(l, fmt.Errorf("it has %d cells, but the header in line %d has %d", len(t.texts), t.start, len(t.names)))
	case t.separator != ' ' && fits && f.Rows > 0 && len(t.texts[at]) == 0 && t.mostlyNumbers():
		return record.LineError(l, fmt.Errorf("its %s is empty", t.names[at]))
	case t.separator != ' ' && fits && t.mostlyNumbers() && !totals[strings.ToLower(numeral.View(t.texts[0]))]:
		return t.binding.Take(l, 0, data.World, t.texts) // which says what is wrong with the tick
	default:
		return t.stray(l)
	}
	return nil
}

// untimedRow takes a line of a table without ticks.
func (t *table) untimedRow(l *lineio.Line, fits bool) error {
	if !fits || !t.mostlyNumbers() {
		t.file.Skip(l, record.NotARow)
		return nil
	}
	t.untimed++
	return t.binding.Take(l, t.untimed, data.World, t.texts)
}

var totals = vocab.WordSet("total totals sum mean average summe")

func (t *table) mostlyNumbers() bool {
	numbers, cells := 0, 0
	for _, c := range t.texts {
		var n numeral.Number
		if _, isHash := numeral.ParseHash(c); isHash || n.ParseDecimal(c) || n.ParseSpecial(c) {
			numbers++
		} else if _, ok := n.ParseLocal(c, ""); ok {
			numbers++
		}
		cells += min(len(c), 1)
	}
	return 2*numbers >= cells && numbers > 0
}

// stray takes a line that is no row. It may be the header again, or a new one.
func (t *table) stray(l *lineio.Line) error {
	names := make([]string, len(t.texts))
	for i, c := range t.texts {
		names[i] = string(c)
	}
	at := t.binding.Tick
	if !t.numbered && len(names) > max(at, 1) && names[at] == t.names[at] && t.header(l.Text) != nil {
		t.start = l.Number
		return record.LineError(l, t.bind(names))
	}
	if t.separator == ' ' {
		if taken, err := t.captions.take(t.file, l, t.texts); taken || err != nil {
			return err
		}
	}
	t.file.Skip(l, record.NotARow)
	return nil
}

// joinQuoted adds lines to l while a quoted cell runs on.
func (t *table) joinQuoted(l *lineio.Line, r *lineio.Lines) *lineio.Line {
	number, open := l.Number, l.Open
	t.joined = append(t.joined[:0], l.Text...)
	startsCell := bytes.HasPrefix(l.Text, []byte(`"`)) || bytes.Contains(l.Text, []byte{t.separator, '"'})
	for quotes := bytes.Count(l.Text, []byte(`"`)); quotes%2 == 1 && startsCell && t.separator != ' ' && len(t.joined) < limits.MaxLineBytes; {
		more, ok := r.Next()
		if !ok {
			break
		}
		t.joined, quotes = append(append(t.joined, '\n'), more.Text...), quotes+bytes.Count(more.Text, []byte(`"`))
	}
	return &lineio.Line{Text: t.joined, Number: number, Open: open}
}
