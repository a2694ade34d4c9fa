// Package lammps reads LAMMPS dumps.
package lammps

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/limits"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/numeral"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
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

var (
	boxAxes    = [...]string{"x", "y", "z"}
	boundNames = [...]string{"lo", "hi", "tilt", "origin"}
)

// dumpBox is what a dump says of its box.
type dumpBox struct {
	count   int                      // of the boxes so far
	general bool                     // each line is an edge and an origin, not two bounds
	walled  [len(boxAxes)]bool       // some box was not periodic along the axis
	first   [len(boxAxes)][3]float64 // the first box's low bound, high bound and tilt
}

// begin takes the words after BOX BOUNDS, which end in a flag for each axis.
func (b *dumpBox) begin(flags []string) {
	b.count++
	b.general = slices.Contains(flags, "abc")
	for axis := range boxAxes {
		i := len(flags) - len(boxAxes) + axis
		b.walled[axis] = b.walled[axis] || i < 0 || flags[i] != "pp"
	}
}

// names returns the fields that the line of an axis gives.
func (b *dumpBox) names(axis int) (names []string) {
	if b.general {
		edge := "box." + "abc"[axis:axis+1]
		return []string{edge + "x", edge + "y", edge + "z", "box." + boxAxes[axis] + "origin"}
	}
	for _, name := range boundNames {
		names = append(names, "box."+boxAxes[axis]+name)
	}
	return names
}

func (b *dumpBox) see(axis int, texts [][]byte) {
	if b.count > 1 || b.general {
		return
	}
	for i, text := range texts[:min(len(texts), len(b.first[axis]))] {
		var n numeral.Number
		if n.ParseDecimal(text) {
			b.first[axis][i] = n.Float()
		}
	}
}

// period returns the length after which a field wraps around, or 0. Unwrapped
// positions such as xu have none: a whole box between two of those is real.
func (b *dumpBox) period(field string) float64 {
	name, scaled := strings.CutSuffix(field, "s")
	axis := slices.Index(boxAxes[:], name)
	switch {
	case axis < 0 || b.count == 0 || b.walled[axis]:
		return 0
	case scaled:
		return 1
	}
	// The bounds of a tilted box enclose its overhang too.
	xy, xz, yz := math.Abs(b.first[0][2]), math.Abs(b.first[1][2]), math.Abs(b.first[2][2])
	overhang := [...]float64{xy + xz, yz, 0}
	length := b.first[axis][1] - b.first[axis][0] - overhang[axis]
	if !(length > 0) || math.IsInf(length, 0) {
		return 0
	}
	return length
}
