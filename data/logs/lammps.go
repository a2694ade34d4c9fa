package logs

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
)

const lammpsItem = "ITEM: "

func isLAMMPS(head []*line) bool {
	return slices.ContainsFunc(head[:min(len(head), 20)], func(l *line) bool { return string(l.text) == lammpsItem+"TIMESTEP" })
}

// dump is where the reader of a LAMMPS dump stands.
type dump struct {
	file        *file
	item        string
	within      int // lines since the item's
	tick        int64
	atoms, read int64 // of this tick
	columns     string
	binding     *binding
	texts       [][]byte
}

// readLAMMPS reads a text dump: blocks of TIMESTEP, NUMBER OF ATOMS, BOX BOUNDS
// and ATOMS, each begun by an ITEM line.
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
	f.ending.cut = f.ending.cut || d.read < d.atoms
	return nil
}

var errBadRow = errors.New("it does not fit the header")

func (d *dump) line(l *line) (err error) {
	if item, ok := bytes.CutPrefix(l.text, []byte(lammpsItem)); ok {
		return lineError(l, d.begin(string(item), l.open))
	}
	d.texts = splitSpaces(d.texts[:0], l.text)
	if len(d.texts) == 0 || l.open && d.item != "ATOMS" {
		return nil
	}
	switch d.within++; d.item {
	case "TIMESTEP":
		d.tick, err = d.file.tick(d.texts[0])
	case "NUMBER":
		if d.atoms, _ = small(d.texts[0]); d.atoms > maxTickRows {
			err = fmt.Errorf("%d atoms are more than the limit of %d", d.atoms, maxTickRows)
		}
	case "BOX":
		return d.bounds(l)
	case "ATOMS":
		if len(d.texts) != len(d.binding.columns) {
			return lineError(l, fmt.Errorf("%w: it has %d values for the columns %.200s", errBadRow, len(d.texts), d.columns))
		}
		d.read++
		return d.binding.take(l, d.tick, data.World, d.texts)
	}
	return lineError(l, err)
}

func (d *dump) begin(item string, open bool) (err error) {
	var rest string
	d.item, rest, _ = strings.Cut(item, " ")
	switch d.within = 0; {
	case open:
	case d.item == "TIMESTEP" && d.read != d.atoms:
		return fmt.Errorf("timestep %d has %d atoms, but says that it has %d", d.tick, d.read, d.atoms)
	case d.item == "TIMESTEP":
		d.atoms, d.read = 0, 0
	case d.item == "ATOMS" || d.item == "ENTRIES":
		if d.item = "ATOMS"; rest != d.columns || d.binding == nil {
			d.columns = rest
			d.binding, err = d.file.bind(strings.Fields(rest), true)
		}
	}
	return err
}

// bounds takes a line of the box, which changes under constant pressure.
func (d *dump) bounds(l *line) error {
	const mostLines = 3
	var cells []cell
	for i, text := range d.texts[:min(len(d.texts), 4)] {
		if d.within > mostLines {
			break
		}
		c, err := d.file.column("box."+component(d.within-1, mostLines)+[]string{"lo", "hi", "tilt", "origin"}[i], meaning{})
		if err != nil {
			return lineError(l, err)
		}
		c.optional, cells = true, append(cells, cell{column: c, text: text})
	}
	return d.file.add(l, &record{d.tick, data.World, cells})
}
