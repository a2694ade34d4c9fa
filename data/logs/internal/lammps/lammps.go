// Package lammps reads LAMMPS dumps.
package lammps

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/limits"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/numeral"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
	"github.com/ulplab/ulplab/internal/leftover"
)

// Format recognises a dump.
func Format(f *record.File, head []*lineio.Line) record.ReadFunc {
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
	f.Kind, f.Sources.Tick = "LAMMPS dump", []string{"TIMESTEP"}
	d := dump{file: f}
	for l, ok := r.Next(); ok; l, ok = r.Next() {
		if err := d.line(l); errors.Is(err, errBadRow) && l.Open {
			f.Ending.Drop(l)
		} else if err != nil {
			return err
		}
	}
	for _, v := range d.early {
		f.Skip(v.line, record.CutOff)
	}
	f.Ending.Cut = f.Ending.Cut || d.read < d.atoms
	for _, c := range f.Columns {
		c.Period = d.box.period(c.Name)
	}
	return nil
}

var errBadRow = errors.New("it does not fit the header")

func (d *dump) line(l *lineio.Line) error {
	title, isTitle := bytes.CutPrefix(l.Text, []byte(lammpsItem))
	if l.Open && (isTitle || d.item != rowsItem) {
		d.file.Skip(l, record.CutOff)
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
		d.atoms, _ = numeral.Small(d.texts[0])
		if string(d.texts[0]) == "0" {
			d.file.Remarks.Add(&record.Remark{Class: leftover.Empty, Tick: d.tick, Entity: data.World, Line: l.Number, Source: []byte("NUMBER OF ATOMS 0")})
		}
		if d.atoms > limits.MaxTickRows {
			return record.LineError(l, fmt.Errorf("%d atoms are more than the limit of %d", d.atoms, limits.MaxTickRows))
		}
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
		if d.read != d.atoms {
			return record.LineError(l, fmt.Errorf("timestep %d has %d atoms, but says that it has %d", d.tick, d.read, d.atoms))
		}
		d.atoms, d.read = 0, 0
	case boxItem:
		d.box.begin(strings.Fields(rest))
		return d.addToWorld(l, []string{"box.boundary"}, [][]byte{[]byte(rest)})
	case rowsItem:
		if rest != d.columns || d.binding == nil {
			d.columns = rest
			d.binding, err = d.file.Bind(strings.Fields(rest), true)
		}
	}
	return record.LineError(l, err)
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
	return d.binding.Take(l, d.tick, data.World, d.texts)
}

// bounds takes a line of the box, which changes under constant pressure.
func (d *dump) bounds(l *lineio.Line) error {
	axis := d.within - 1
	d.box.see(axis, d.texts)
	return d.addToWorld(l, d.box.names(axis), d.texts)
}

// addToWorld adds values of no atom. They are optional, since a run in another
// format need not have them.
func (d *dump) addToWorld(l *lineio.Line, names []string, texts [][]byte) error {
	var cells []record.Cell
	for i, text := range texts {
		if len(text) == 0 {
			continue
		}
		c, err := d.file.Column(names[i], vocab.Meaning{})
		if err != nil {
			return record.LineError(l, err)
		}
		c.Optional = true
		cells = append(cells, record.Cell{Column: c, Text: text})
	}
	return d.file.Add(l, &record.Row{Tick: d.tick, Entity: data.World, Cells: cells})
}
