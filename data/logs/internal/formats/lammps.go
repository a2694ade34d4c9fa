package formats

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/internal/numeral"
)

// lammpsFormat recognises a dump.
func lammpsFormat(f *record.File, head []*lineio.Line) readFunc {
	if !isLAMMPS(head) {
		return nil
	}
	return func(r *lineio.Lines) error { return readLAMMPS(f, r) }
}

const lammpsItem = "ITEM: "

func isLAMMPS(head []*lineio.Line) bool {
	return slices.ContainsFunc(head[:min(len(head), 20)], func(l *lineio.Line) bool { return string(l.Text) == lammpsItem+"TIMESTEP" })
}

// dumpItem is the kind of an ITEM of a dump.
type dumpItem uint8

const (
	unknownItem dumpItem = iota
	unitsItem
	timeItem
	timestepItem
	countItem
	boxItem
	rowsItem
)

// itemOf returns the kind of an ITEM, and the words that follow its name.
func itemOf(title string) (_ dumpItem, rest string) {
	title = strings.TrimSpace(title)
	first, rest, _ := strings.Cut(title, " ")
	switch {
	case title == "UNITS":
		return unitsItem, ""
	case title == "TIME":
		return timeItem, ""
	case title == "TIMESTEP":
		return timestepItem, ""
	case title == "NUMBER OF ATOMS" || title == "NUMBER OF ENTRIES":
		return countItem, ""
	case strings.HasPrefix(title, "BOX BOUNDS"):
		return boxItem, strings.TrimSpace(strings.TrimPrefix(title, "BOX BOUNDS"))
	case first == "ATOMS" || first == "ENTRIES":
		return rowsItem, rest
	case strings.HasPrefix(title, "GRID CELLS"):
		return rowsItem, strings.TrimPrefix(title, "GRID CELLS")
	}
	return unknownItem, ""
}

// dump is where the reader of a LAMMPS dump stands.
type dump struct {
	file        *record.File
	item        dumpItem
	within      int // lines since the item's
	tick        int64
	atoms, read int64 // of this tick
	counted     bool  // it says how many atoms it has
	hasRows     bool  // its item for them has begun
	columns     string
	binding     *record.Binding
	texts       [][]byte
	early       []earlyValue
	box         dumpBox
}

// earlyValue is a line that comes before the TIMESTEP that it belongs to.
type earlyValue struct {
	name string
	line *lineio.Line
}

// readLAMMPS reads a text dump: blocks of UNITS, TIME, TIMESTEP, NUMBER OF ATOMS,
// BOX BOUNDS and ATOMS, each begun by an ITEM line.
func readLAMMPS(f *record.File, r *lineio.Lines) error {
	f.Kind, f.Framed, f.Sources.Tick = "LAMMPS dump", true, []string{"TIMESTEP"}
	d := dump{file: f}
	for l, ok := r.Next(); ok; l, ok = r.Next() {
		if err := d.line(l); errors.Is(err, errBadRow) && l.Open {
			f.Ending.Drop(l)
		} else if err != nil {
			return err
		}
	}
	for _, v := range d.early {
		f.Ending.Drop(v.line)
	}
	f.Ending.Cut = f.Ending.Cut || d.read < d.atoms || !d.hasRows || d.item == timestepItem
	for _, c := range f.Columns {
		c.Period = d.box.period(c.Name)
	}
	if d.read > d.atoms {
		return d.checkCount()
	}
	return nil
}

func (d *dump) checkCount() error {
	if d.counted && d.read != d.atoms {
		return fmt.Errorf("timestep %d has %d atoms, but says that it has %d", d.tick, d.read, d.atoms)
	}
	return nil
}

var errBadRow = errors.New("it does not fit the header")

func (d *dump) line(l *lineio.Line) error {
	title, isTitle := bytes.CutPrefix(l.Text, []byte(lammpsItem))
	if l.Open && (isTitle || d.item != rowsItem) {
		d.file.Ending.Drop(l)
		return nil
	}
	if isTitle {
		return d.begin(l, string(title))
	}
	d.texts = lineio.SplitSpaces(d.texts[:0], l.Text)
	if len(d.texts) == 0 {
		return nil
	}
	d.within++
	isSoleValue := d.within == 1 && len(d.texts) == 1
	switch {
	case d.item == rowsItem:
		return d.row(l)
	case d.item == boxItem && d.within <= len(boxAxes) && len(d.texts) <= len(boundNames):
		return d.bounds(l)
	case d.item == timestepItem && d.within == 1:
		return d.timestep(l)
	case d.item == countItem && isSoleValue:
		return d.count(l)
	case d.item == timeItem && isSoleValue:
		d.hold("time", l)
	case d.item == unitsItem && isSoleValue:
		d.hold("units", l)
	default:
		d.file.Skip(l, record.NotARow)
	}
	return nil
}

func (d *dump) begin(l *lineio.Line, title string) (err error) {
	var rest string
	d.item, rest = itemOf(title)
	d.within = 0
	switch d.item {
	case unknownItem:
		d.file.Skip(l, record.NotARow)
	case timestepItem:
		err = d.checkCount()
		d.atoms, d.read, d.hasRows = 0, 0, false
	case countItem:
		d.counted = true
	case boxItem:
		d.box.begin(strings.Fields(rest))
		return d.addToWorld(l, []string{"box.boundary"}, [][]byte{[]byte(rest)})
	case rowsItem:
		d.hasRows = true
		if rest != d.columns || d.binding == nil {
			d.columns = rest
			d.binding, err = d.file.Bind(strings.Fields(rest), record.Given{Tick: true, Places: true})
		}
	}
	return record.LineError(l, err)
}

func (d *dump) count(l *lineio.Line) error {
	var ok bool
	d.atoms, ok = numeral.Small(d.texts[0])
	if !ok || d.atoms > lineio.MaxTickRows {
		return record.LineError(l, fmt.Errorf("%.40q is not a number of atoms within the limit of %d", d.texts[0], lineio.MaxTickRows))
	}
	return d.file.Add(l, &record.Row{Tick: d.tick, Entity: data.World, Rest: emptyWorld(d.atoms)})
}

// hold keeps a value for the next timestep. One that has waited in vain is skipped.
func (d *dump) hold(name string, l *lineio.Line) {
	i := slices.IndexFunc(d.early, func(v earlyValue) bool { return v.name == name })
	if i >= 0 {
		d.file.Skip(d.early[i].line, record.NoTickYet)
		d.early = slices.Delete(d.early, i, i+1)
	}
	d.early = append(d.early, earlyValue{name, l.Clone()})
}

func (d *dump) timestep(l *lineio.Line) (err error) {
	d.tick, err = d.file.Clock.Tick(d.texts[0])
	if err != nil {
		return record.LineError(l, err)
	}
	if err := d.file.Add(l, &record.Row{Tick: d.tick, Entity: data.World}); err != nil {
		return err
	}
	if len(d.texts) > 1 {
		d.file.Skip(l, record.NotARow) // so that the words after the tick are accounted for
	}
	for _, v := range d.early {
		err := d.addToWorld(v.line, []string{v.name}, [][]byte{bytes.TrimSpace(v.line.Text)})
		if err != nil {
			return err
		}
	}
	d.early = d.early[:0]
	return nil
}

func (d *dump) row(l *lineio.Line) error {
	if len(d.texts) != len(d.binding.Columns) {
		return record.LineError(l, fmt.Errorf("%w: it has %d values for the columns %.200s", errBadRow, len(d.texts), d.columns))
	}
	d.read++
	return d.binding.Take(l, d.tick, data.World, record.Texts{Cells: d.texts})
}

// bounds takes a line of the box, which changes under constant pressure.
func (d *dump) bounds(l *lineio.Line) error {
	axis := d.within - 1
	d.box.see(axis, d.texts)
	return d.addToWorld(l, d.box.names(axis), d.texts)
}

// addToWorld adds values of no atom.
func (d *dump) addToWorld(l *lineio.Line, names []string, texts [][]byte) error {
	var cells []record.Cell
	for i, text := range texts {
		if len(text) == 0 {
			continue
		}
		c, err := d.file.Column(names[i], record.Meaning{})
		if err != nil {
			return record.LineError(l, err)
		}
		c.Apart = true
		cells = append(cells, record.Cell{Column: c, Text: text})
	}
	return d.file.Add(l, &record.Row{Tick: d.tick, Entity: data.World, Cells: cells})
}
