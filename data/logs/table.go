package logs

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/data"
)

// separators are tried in this order. A space stands for any run of them.
const separators = ",;\t| "

// table reads rows under a header. The header may stand anywhere among the
// first lines, below titles or a program's other output.
type table struct {
	file      *file
	separator byte
	start     int64 // the line of the header, or of the first row if there is none
	names     []string
	numbered  bool // there is no header
	binding   *binding
	texts     [][]byte
	joined    []byte
	captions  captions
	untimed   int64 // rows so far, if they have no ticks
}

// newTable returns nil unless head shows a header with rows under it.
func newTable(f *file, head []*line) *table {
	t := &table{file: f}
	if len(f.options.Tick) > 0 {
		_, t.numbered = small([]byte(f.options.Tick[0]))
	}
	var untold *table // one without a tick, for the error
	for i, l := range head {
		for _, t.separator = range []byte(separators) {
			if bytes.IndexByte(l.text, t.separator) < 0 && (t.separator != ' ' || bytes.IndexByte(l.text, '\t') < 0) {
				continue
			}
			t.start, t.names = l.number, t.header(l.text)
			tick := best(f.options.meanings(t.names), tickRole)
			rows := head[i+1:]
			if t.numbered {
				rows = head[i:]
			}
			switch {
			case t.names == nil:
			case t.rowsFollow(rows, tick) && (tick >= 0 || len(t.names) > maxColumns):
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
		var n number
		if t.numbered {
			names = append(names, strconv.Itoa(i+1))
		} else if n.parseDecimal(c) || bytes.ContainsAny(c, "={") || len(c) > 0 && c[0]-'0' <= 9 && t.separator == ' ' {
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
func (t *table) rowsFollow(next []*line, tick int) bool {
	const mostBetween = 4 // such as units and rules
	tried := 0
	for _, l := range next {
		cells, _ := t.split(nil, bytes.Clone(l.text))
		if blank(cells) {
			continue
		}
		numbers := 0
		for _, c := range cells {
			var n number
			if _, isHash := parseHash(c); n.parseDecimal(c) || isHash {
				numbers++
			}
		}
		if t.fits(cells) && (t.separator != ' ' && numbers > 0 || 2*numbers > len(cells)) {
			if tick < 0 {
				return true
			}
			ticks := t.file.options.tickCells(t.names, tick)
			if t.separator != ' ' && ticks.sure || tick < len(cells) && t.file.isTick(&ticks, cells[tick]) {
				return true
			}
		}
		if tried++; tried > mostBetween || t.separator == ' ' && len(cells) != len(t.names) && len(cells) > 1 {
			break
		}
	}
	return false
}

// fillsFile reports whether a header without a tick has short names, and most lines are its rows.
func (t *table) fillsFile(next []*line) bool {
	isPhrase := func(name string) bool {
		return strings.Count(name, " ") > 3 || strings.Contains(name, ":") || strings.Count(name, "(") != strings.Count(name, ")")
	}
	next = next[:min(len(next), 100)]
	rows := 0
	for _, l := range next {
		t.texts, _ = t.split(t.texts[:0], bytes.Clone(l.text))
		hasLabels := bytes.ContainsAny(l.text, "={(") || bytes.Contains(l.text, []byte(": "))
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

func (t *table) read(r *lines) (err error) {
	f := t.file
	f.kind = map[byte]string{',': "CSV table", ';': "CSV table with semicolons", '\t': "TSV table", '|': "table with bars", ' ': "table with spaces"}[t.separator]
	f.semicolons = t.separator == ';'
	if err := t.bind(t.names); err != nil {
		return err
	}
	for l, ok := r.next(); ok; l, ok = r.next() {
		if l.number < t.start {
			f.skip(l, aboveHeader)
		}
		if l.number < t.start || l.number == t.start && !t.numbered {
			continue
		}
		var unclosed bool
		if bytes.IndexByte(l.text, '"') >= 0 {
			l = t.joinQuoted(l, r)
		}
		if t.texts, unclosed = t.split(t.texts[:0], l.text); unclosed && !l.open {
			return lineError(l, errors.New("a quotation mark is never closed"))
		}
		if err := t.row(l, unclosed); err != nil {
			return err
		}
	}
	return nil
}

func (t *table) bind(names []string) (err error) {
	t.binding, err = t.file.bind(names, false)
	if err == nil && t.binding.tick < 0 {
		if len(t.file.options.Tick) > 0 {
			return noTickColumn(names)
		}
		t.file.byPosition = true
		t.file.note("None of its columns is called tick, frame, step or the like, so its rows go by position: tick 1 is the first. --tick names a column.")
	}
	t.names = names
	return err
}

func (t *table) row(l *line, unclosed bool) error {
	f, at := t.file, t.binding.tick
	fits := t.fits(t.texts) && !unclosed
	if fits && len(t.texts) < len(t.names) {
		t.texts = append(t.texts, nil)
	}
	if at < 0 {
		return t.untimedRow(l, fits)
	}
	hasTick := at < len(t.texts) && len(t.texts[at]) > 0 && t.texts[at][0]-'0' <= 9
	if fits && hasTick && t.separator != ' ' {
		if l.open && len(t.texts[len(t.names)-1]) == 0 && t.names[len(t.names)-1] != "" {
			f.ending.drop(l)
			return nil
		}
		return t.binding.take(l, 0, data.World, t.texts)
	}
	if blank(t.texts) {
		return nil
	}
	if at < len(t.texts) {
		hasTick = f.isTick(&t.binding.tickCells, t.texts[at])
	}
	switch {
	case fits && hasTick && (t.separator != ' ' || t.mostlyNumbers()):
		t.captions = captions{}
		return t.binding.take(l, 0, data.World, t.texts)
	case l.open && (hasTick || !fits && f.rows > 0 && t.mostlyNumbers()):
		f.ending.drop(l)
	case t.separator != ' ' && !fits && hasTick:
		return lineError(l, fmt.Errorf("it has %d cells, but the header in line %d has %d", len(t.texts), t.start, len(t.names)))
	case t.separator != ' ' && fits && f.rows > 0 && len(t.texts[at]) == 0 && t.mostlyNumbers():
		return lineError(l, fmt.Errorf("its %s is empty", t.names[at]))
	case t.separator != ' ' && fits && t.mostlyNumbers() && !totals[strings.ToLower(view(t.texts[0]))]:
		return t.binding.take(l, 0, data.World, t.texts) // which says what is wrong with the tick
	default:
		return t.stray(l)
	}
	return nil
}

// untimedRow takes a line of a table without ticks.
func (t *table) untimedRow(l *line, fits bool) error {
	if !fits || !t.mostlyNumbers() {
		t.file.skip(l, notARow)
		return nil
	}
	t.untimed++
	return t.binding.take(l, t.untimed, data.World, t.texts)
}

var totals = wordSet("total totals sum mean average summe")

func (t *table) mostlyNumbers() bool {
	numbers, cells := 0, 0
	for _, c := range t.texts {
		var n number
		if _, isHash := parseHash(c); isHash || n.parseDecimal(c) || n.parseSpecial(c) {
			numbers++
		} else if _, ok := n.parseLocal(c, ""); ok {
			numbers++
		}
		cells += min(len(c), 1)
	}
	return 2*numbers >= cells && numbers > 0
}

// stray takes a line that is no row. It may be the header again, or a new one.
func (t *table) stray(l *line) error {
	names := make([]string, len(t.texts))
	for i, c := range t.texts {
		names[i] = string(c)
	}
	at := t.binding.tick
	if !t.numbered && len(names) > max(at, 1) && names[at] == t.names[at] && t.header(l.text) != nil {
		t.start = l.number
		return lineError(l, t.bind(names))
	}
	if t.separator == ' ' {
		if taken, err := t.captions.take(t.file, l, t.texts); taken || err != nil {
			return err
		}
	}
	t.file.skip(l, notARow)
	return nil
}

// joinQuoted adds lines to l while a quoted cell runs on.
func (t *table) joinQuoted(l *line, r *lines) *line {
	number, open := l.number, l.open
	t.joined = append(t.joined[:0], l.text...)
	startsCell := bytes.HasPrefix(l.text, []byte(`"`)) || bytes.Contains(l.text, []byte{t.separator, '"'})
	for quotes := bytes.Count(l.text, []byte(`"`)); quotes%2 == 1 && startsCell && t.separator != ' ' && len(t.joined) < maxLineBytes; {
		more, ok := r.next()
		if !ok {
			break
		}
		t.joined, quotes = append(append(t.joined, '\n'), more.text...), quotes+bytes.Count(more.text, []byte(`"`))
	}
	return &line{t.joined, number, open}
}
