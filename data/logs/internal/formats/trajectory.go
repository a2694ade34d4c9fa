package formats

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/internal/numeral"
)

// trajectory is what the readers of XYZ and .gro files share. Such a file is a
// series of frames, each with a title, a count, and a line for each atom.
type trajectory struct {
	file     *record.File
	tickName string // of the title's value that is the tick; "" if the frames are counted
	frames   int64  // so far
	tick     int64
	atoms    int64 // that this frame should have
	read     int64 // of them
	firstBox box
}

// titleValue is a named value on the title line of a frame.
type titleValue struct {
	name   string
	text   []byte
	isText bool
}

// titleItem matches name=value or name: value, else a name and a number, else a word.
var titleItem = regexp.MustCompile(`([\pL_][^\s,;=:"]*)` +
	`(?:\s*[=:]\s*("(?:[^"\\]|\\.)*"|\{[^}]*\}|\[[^\]]*\]|[^\s,;]+)|\s+([-+]?\.?\d[^\s,;]*))` +
	`|[^\s,;]+`)

// parseTitle splits a title into values. Numbers without a name become comment.1
// and so on, and the remaining words one text called comment, so nothing is lost.
func parseTitle(title []byte) (values []titleValue) {
	var remaining [][]byte
	uses := record.Namer{"comment": 1, "atoms": 1}
	unnamed := 0
	for _, item := range titleItem.FindAllSubmatch(title, -1) {
		name, text := string(item[1]), item[2]
		switch {
		case text != nil:
		case isNumber(item[3]):
			text = item[3]
		case isNumber(item[0]):
			unnamed++
			name, text = fmt.Sprint("comment.", unnamed), item[0]
		default:
			remaining = append(remaining, item[0])
			continue
		}
		values = appendTitleValue(values, uses.Distinct(name), text)
	}
	comment := bytes.Join(remaining, []byte(" "))
	if len(comment) == 0 {
		comment = []byte(`""`) // an empty cell would not be compared with a full one
	}
	return append(values, titleValue{"comment", comment, true})
}

// appendTitleValue makes a value of each number in a list such as Lattice="9 0 0 …".
func appendTitleValue(values []titleValue, name string, text []byte) []titleValue {
	list := bytes.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("\"{}[], \t", r) })
	allNumbers := len(list) > 0 && !slices.ContainsFunc(list, func(item []byte) bool { return !isNumber(item) })
	switch {
	case !allNumbers:
		return append(values, titleValue{name, text, true})
	case len(list) == 1:
		return append(values, titleValue{name, list[0], false})
	}
	for i, item := range list {
		values = append(values, titleValue{name + "." + record.Component(i, len(list)), item, false})
	}
	return values
}

// loneCount reads a line that holds one whole number and nothing else.
func loneCount(l *lineio.Line) (int64, bool) { return numeral.Small(bytes.TrimSpace(l.Text)) }

// begin starts a frame of so many atoms, and adds the values of its title.
func (t *trajectory) begin(title *lineio.Line, values []titleValue, atoms int64) error {
	f := t.file
	f.Framed = true
	if atoms >= lineio.MaxTickRows {
		return record.LineError(title, fmt.Errorf("%d atoms are more than the limit of %d", atoms, lineio.MaxTickRows-1))
	}
	if err := t.advance(values); err != nil {
		return record.LineError(title, err)
	}
	t.atoms, t.read = atoms, 0
	var cells []record.Cell
	for _, v := range append(values, titleValue{name: "atoms", text: strconv.AppendInt(nil, atoms, 10)}) {
		if v.name == t.tickName {
			continue
		}
		c, err := f.Column(v.name, record.Meaning{})
		if err != nil {
			return record.LineError(title, err)
		}
		c.IsText = c.IsText || v.isText && c.Count == 0
		c.Implied, c.OfOneRank = v.name == "atoms", v.name == "atoms"
		cells = append(cells, record.Cell{Column: c, Text: v.text})
	}
	return f.Add(title, &record.Row{Tick: t.tick, Entity: data.World, Cells: cells, Rest: emptyWorld(atoms)})
}

// advance sets the tick of a new frame: the step in its title, else the time, else its place.
func (t *trajectory) advance(values []titleValue) error {
	f := t.file
	if t.frames == 0 && !f.Options.Ticks.ByPosition {
		t.tickName = titleTick(f.Options, values)
	}
	text := strconv.AppendInt(nil, t.frames, 10)
	if t.tickName != "" {
		i := slices.IndexFunc(values, func(v titleValue) bool { return v.name == t.tickName && !v.isText })
		if i < 0 {
			return record.StyleError{Needs: record.TickStyle{ByPosition: true}}
		}
		text = values[i].text
		f.Sources.Add(&f.Sources.Tick, t.tickName)
	} else {
		if t.frames == 0 && !f.Options.Ticks.ByPosition {
			return record.StyleError{Needs: record.TickStyle{ByPosition: true}} // so that the other files count their frames too
		}
		f.NameTick(data.ByFrames, "the frame's place, from 0", "")
		if t.frames == 1 {
			f.Note("Its frames were counted from 0, since not every file gives each frame a step or time of its own.")
		}
	}
	tick, err := f.Clock.Tick(text)
	if err != nil {
		return err
	}
	if t.frames == 1 && tick == t.tick { // every title has the same number
		return record.StyleError{Needs: record.TickStyle{ByPosition: true}}
	}
	t.tick = tick
	t.frames++
	return nil
}

// titleTick returns the name of the value that makes the best tick, or "".
func titleTick(o *record.Settings, values []titleValue) (name string) {
	bestRank := 0
	for _, v := range values {
		m := o.MeaningOf(v.name)
		rank := 0
		switch {
		case v.isText:
		case m.Role == record.TickRole && m.Rank >= record.WeakRank:
			rank = m.Rank
		case v.name == "i": // CP2K's step
			rank = 2
		case record.TimeNames[record.BareName(v.name)] && v.name != "T": // T is a temperature
			rank = 1
		}
		if rank > bestRank {
			name, bestRank = v.name, rank
		}
	}
	return name
}

// unfit deals with a line that is not what the frame needs next. At the very end
// of a file, that is where its writer stopped.
func (t *trajectory) unfit(l *lineio.Line, want string) error {
	if l.Open {
		t.file.Ending.Drop(l)
		return nil
	}
	return record.LineError(l, fmt.Errorf("%.60q is not %s", l.Text, want))
}

// unfitAtom is unfit for the line of an atom.
func (t *trajectory) unfitAtom(l *lineio.Line) error {
	return t.unfit(l, fmt.Sprintf("atom %d of the %d that its frame says it has", t.read+1, t.atoms))
}

// cellsOf pairs texts with their columns, reusing the memory of cells.
func cellsOf(cells []record.Cell, columns []*record.Column, texts [][]byte) []record.Cell {
	cells = cells[:0]
	for i, text := range texts {
		if columns[i] != nil {
			cells = append(cells, record.Cell{Column: columns[i], Text: text})
		}
	}
	return cells
}

// plainColumns returns columns that are compared whatever their names suggest.
func plainColumns(f *record.File, names ...string) ([]*record.Column, error) {
	if len(names) > lineio.MaxColumns {
		return nil, fmt.Errorf("it has more than the limit of %d columns", lineio.MaxColumns)
	}
	uses := record.Namer{}
	columns := make([]*record.Column, len(names))
	for i, name := range names {
		c, err := f.Column(uses.Distinct(name), record.Meaning{})
		if err != nil {
			return nil, err
		}
		columns[i] = c
	}
	return columns, nil
}

// emptyWorld returns the text that tells a frame of no atoms from one whose atoms were not printed.
func emptyWorld(atoms int64) []byte {
	if atoms > 0 {
		return nil
	}
	return []byte("no atoms")
}
