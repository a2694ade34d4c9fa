package formats

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/internal/lex"
	"github.com/ulplab/ulplab/internal/numeral"
)

// separators are tried in this order. A space stands for any run of them.
const separators = ",;\t| "

// tableFormat recognises rows under a header, or rows of numbers alone. The header may
// stand anywhere among the first lines, below titles or a program's other output.
func tableFormat(f *record.File, head []*lineio.Line) readFunc {
	const mostTitles = 20 // above a table that has no tick to show that it is one
	t := &table{file: f}
	if len(f.Options.Tick) > 0 {
		_, t.numbered = numeral.Small([]byte(f.Options.Tick[0]))
	}
	var untimed *table
	for i, l := range head {
		t.start, t.stamped = l.Number, lex.Preamble(l.Text) > 0 && !t.numbered
		text := t.message(l.Text)
		for _, t.separator = range []byte(separators) {
			if bytes.IndexByte(text, t.separator) < 0 && t.separator != ' ' {
				continue
			}
			rows := head[i+1:]
			if t.numbered {
				rows = head[i:]
			}
			for _, t.names = range t.headers(text) {
				tick := record.Best(f.Options.Meanings(t.names), record.TickRole)
				switch {
				case !t.rowsFollow(rows, tick):
				case tick >= 0 || len(t.names) > lineio.MaxColumns:
					return t.read
				case untimed == nil && i < mostTitles && t.fillsFile(rows):
					untimed = new(*t)
				}
			}
			if untimed == nil && i < mostTitles && len(f.Options.Tick) == 0 && !t.stamped { // with no header, a date may be its first column
				untimed = t.headless(head[i:])
			}
		}
	}
	if untimed == nil {
		return nil
	}
	return untimed.read
}

// message returns a line without the preamble of a logger that the table was printed through.
func (t *table) message(text []byte) []byte {
	if !t.stamped {
		return text
	}
	return text[lex.Preamble(text):]
}

var wideGap = regexp.MustCompile(`\s{2,}`)

// headers returns the ways of reading a line as names. Where spaces part the cells, a name may hold one too.
func (t *table) headers(text []byte) (ways [][]string) {
	text = bytes.TrimLeft(bytes.Clone(text), "#% ")
	cells, _ := t.split(nil, text)
	names := t.namesIn(cells)
	if names == nil {
		return nil
	}
	if t.separator != ' ' || t.numbered {
		return [][]string{names}
	}
	wide := wideGap.Split(string(text), -1)
	if len(wide) < 2 || len(wide) == len(names) {
		return [][]string{names}
	}
	return [][]string{names, wide}
}

// namesIn returns cells as names, or nil if they hold numbers or values.
func (t *table) namesIn(cells [][]byte) (names []string) {
	for i, c := range cells {
		var n numeral.Number
		isValue := t.separator == ' ' && len(c) > 0 && (lex.IsDigit(c[0]) || c[len(c)-1] == '=')
		switch {
		case t.numbered:
			names = append(names, strconv.Itoa(i+1))
		case n.ParseDecimal(c), isValue, bytes.ContainsAny(c, "{"):
			return nil
		default:
			names = append(names, string(c))
		}
	}
	if len(names) < 2 {
		return nil
	}
	return names
}

// headless returns the table of numbers that some lines are, as numpy.savetxt writes it, or nil.
func (t *table) headless(lines []*lineio.Line) *table {
	cells, _ := t.split(nil, bytes.Clone(t.message(lines[0].Text)))
	hasFloat := bytes.ContainsAny(lines[0].Text, ".")
	isTickAndChecksum := len(cells) == 2 && !hasFloat
	if len(cells) == 0 || isTickAndChecksum || slices.ContainsFunc(cells, func(c []byte) bool { return !isNumber(c) }) {
		return nil
	}
	found := *t
	found.names, found.numbered, found.texts = make([]string, len(cells)), true, nil
	if !found.fillsFile(lines) {
		return nil
	}
	return &found
}

// rowsFollow reports whether one of the next few lines is a row of the table.
func (t *table) rowsFollow(next []*lineio.Line, tick int) bool {
	const mostBetween = 4 // such as units and rules
	tried := 0
	for _, l := range next {
		cells, _ := t.split(nil, bytes.Clone(t.message(l.Text)))
		if blank(cells) {
			continue
		}
		numbers := countNumbers(cells)
		isLabelled := tick >= 0 && tick < len(cells) && bytes.ContainsAny(cells[tick], "=")
		if t.fits(cells) && !isLabelled && (t.separator != ' ' && numbers > 0 || 2*numbers > len(cells)) {
			if tick < 0 {
				return true
			}
			ticks := record.FindTickCells(t.file.Options, t.names, tick)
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
	const mostLines = 100
	isPhrase := func(name string) bool {
		return strings.Count(name, " ") > 3 || strings.Contains(name, ":") || strings.Count(name, "(") != strings.Count(name, ")")
	}
	rows, others := 0, 0
	for _, l := range next[:min(len(next), mostLines)] {
		text := t.message(l.Text)
		cells, _ := t.split(nil, bytes.Clone(text))
		hasLabels := bytes.ContainsAny(text, "={(") || bytes.Contains(text, []byte(": "))
		isNumeric := mostlyNumbers(cells) && (t.separator != ' ' || countNumbers(cells) == len(cells))
		if t.fits(cells) && isNumeric && !hasLabels {
			rows++
		} else if len(text) > 0 {
			others++
		}
	}
	return rows > others && !slices.ContainsFunc(t.names, isPhrase)
}

func blank(cells [][]byte) bool {
	return !slices.ContainsFunc(cells, func(c []byte) bool { return len(c) > 0 })
}

// fits allows for empty cells at the end of a row or of the header.
func (t *table) fits(cells [][]byte) bool {
	n := len(t.names)
	return len(cells) == n || len(cells) > n && blank(cells[n:]) || len(cells) == n-1 && t.names[n-1] == "" && !t.numbered
}

// countNumbers counts the cells that are numbers or checksums.
func countNumbers(cells [][]byte) (count int) {
	for _, c := range cells {
		var n numeral.Number
		if isNumber(c) {
			count++
		} else if _, isHash := numeral.ParseHash(c); isHash {
			count++
		} else if _, ok := n.ParseLocal(c, ""); ok {
			count++
		}
	}
	return count
}

func mostlyNumbers(cells [][]byte) bool {
	numbers, filled := countNumbers(cells), 0
	for _, c := range cells {
		filled += min(len(c), 1)
	}
	return 2*numbers >= filled && numbers > 0
}

func isNumber(text []byte) bool {
	var n numeral.Number
	return n.ParseDecimal(text) || n.ParseSpecial(text)
}
