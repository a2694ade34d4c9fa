package logs

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
)

const lammpsItem = "ITEM: "

func isLAMMPS(head []*line) bool {
	return slices.ContainsFunc(head[:min(len(head), 20)], func(l *line) bool { return string(l.text) == lammpsItem+"TIMESTEP" })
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
	file        *file
	item        dumpItem
	within      int // lines since the item's
	tick        int64
	atoms, read int64 // of this tick
	columns     string
	binding     *binding
	texts       [][]byte
	early       []earlyValue
	box         dumpBox
}

// earlyValue is a line that comes before the TIMESTEP that it belongs to.
type earlyValue struct {
	name string
	line *line
}

// readLAMMPS reads a text dump: blocks of UNITS, TIME, TIMESTEP, NUMBER OF ATOMS,
// BOX BOUNDS and ATOMS, each begun by an ITEM line.
func (f *file) readLAMMPS(r *lines) error {
	f.kind, f.sources.Tick = "LAMMPS dump", []string{"TIMESTEP"}
	d := dump{file: f}
	for l, ok := r.next(); ok; l, ok = r.next() {
		if err := d.line(l); errors.Is(err, errBadRow) && l.open {
			f.ending.drop(l)
		} else if err != nil {
			return err
		}
	}
	for _, v := range d.early {
		f.skip(v.line, cutOff)
	}
	f.ending.cut = f.ending.cut || d.read < d.atoms
	for _, c := range f.columns {
		c.period = d.box.period(c.name)
	}
	return nil
}

var errBadRow = errors.New("it does not fit the header")

func (d *dump) line(l *line) error {
	title, isTitle := bytes.CutPrefix(l.text, []byte(lammpsItem))
	if l.open && (isTitle || d.item != rowsItem) {
		d.file.skip(l, cutOff)
		return nil
	}
	if isTitle {
		return d.begin(l, string(title))
	}
	d.texts = splitSpaces(d.texts[:0], l.text)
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
		d.atoms, _ = small(d.texts[0])
		if d.atoms > maxTickRows {
			return lineError(l, fmt.Errorf("%d atoms are more than the limit of %d", d.atoms, maxTickRows))
		}
	case d.item == timeItem && isSoleValue:
		d.hold("time", l)
	case d.item == unitsItem && isSoleValue:
		d.hold("units", l)
	default:
		d.file.skip(l, notARow)
	}
	return nil
}

func (d *dump) begin(l *line, title string) (err error) {
	var rest string
	d.item, rest = itemOf(title)
	d.within = 0
	switch d.item {
	case unknownItem:
		d.file.skip(l, notARow)
	case timestepItem:
		if d.read != d.atoms {
			return lineError(l, fmt.Errorf("timestep %d has %d atoms, but says that it has %d", d.tick, d.read, d.atoms))
		}
		d.atoms, d.read = 0, 0
	case boxItem:
		d.box.begin(strings.Fields(rest))
		return d.addToWorld(l, []string{"box.boundary"}, [][]byte{[]byte(rest)})
	case rowsItem:
		if rest != d.columns || d.binding == nil {
			d.columns = rest
			d.binding, err = d.file.bind(strings.Fields(rest), true)
		}
	}
	return lineError(l, err)
}

// hold keeps a value for the next timestep. One that has waited in vain is skipped.
func (d *dump) hold(name string, l *line) {
	i := slices.IndexFunc(d.early, func(v earlyValue) bool { return v.name == name })
	if i >= 0 {
		d.file.skip(d.early[i].line, noTickYet)
		d.early = slices.Delete(d.early, i, i+1)
	}
	d.early = append(d.early, earlyValue{name, l.clone()})
}

func (d *dump) timestep(l *line) (err error) {
	d.tick, err = d.file.tick(d.texts[0])
	if err != nil {
		return lineError(l, err)
	}
	if len(d.texts) > 1 {
		d.file.skip(l, notARow) // so that the words after the tick are accounted for
	}
	for _, v := range d.early {
		err := d.addToWorld(v.line, []string{v.name}, [][]byte{bytes.TrimSpace(v.line.text)})
		if err != nil {
			return err
		}
	}
	d.early = d.early[:0]
	return nil
}

func (d *dump) row(l *line) error {
	if len(d.texts) != len(d.binding.columns) {
		return lineError(l, fmt.Errorf("%w: it has %d values for the columns %.200s", errBadRow, len(d.texts), d.columns))
	}
	d.read++
	return d.binding.take(l, d.tick, data.World, d.texts)
}

// bounds takes a line of the box, which changes under constant pressure.
func (d *dump) bounds(l *line) error {
	axis := d.within - 1
	d.box.see(axis, d.texts)
	return d.addToWorld(l, d.box.names(axis), d.texts)
}

// addToWorld adds values of no atom. They are optional, since a run in another
// format need not have them.
func (d *dump) addToWorld(l *line, names []string, texts [][]byte) error {
	var cells []cell
	for i, text := range texts {
		if len(text) == 0 {
			continue
		}
		c, err := d.file.column(names[i], meaning{})
		if err != nil {
			return lineError(l, err)
		}
		c.optional = true
		cells = append(cells, cell{column: c, text: text})
	}
	return d.file.add(l, &record{tick: d.tick, entity: data.World, cells: cells})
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
		var n number
		if n.parseDecimal(text) {
			b.first[axis][i] = n.float()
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
