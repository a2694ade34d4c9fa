package formats

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/record"
)

// xyzFormat reads XYZ files. A frame is the number of atoms, a comment, and a line
// for each atom with its species and position. In extended XYZ, the comment's
// Properties=species:S:1:pos:R:3:… names the columns.
func xyzFormat(f *record.File, head []*lineio.Line) readFunc {
	for len(head) > 0 && len(head[0].Text) == 0 {
		head = head[1:]
	}
	if len(head) < 3 {
		return nil
	}
	atoms, ok := loneCount(head[0])
	if !ok {
		return nil
	}
	extended := bytes.Contains(bytes.ToLower(head[1].Text), []byte("properties="))
	cells := lineio.SplitSpaces(nil, head[2].Text)
	isAtom := atoms > 0 && len(cells) >= 4 && isNumber(cells[1]) && isNumber(cells[2]) && isNumber(cells[3])
	// A table may also stand under a count, but no second count follows its rows.
	if next := atoms + 2; next < int64(len(head)) && len(head[next].Text) > 0 {
		_, isCount := loneCount(head[next])
		isAtom = isAtom && isCount
	}
	if !extended && !isAtom {
		return nil
	}
	x := &xyzReader{trajectory: trajectory{file: f}}
	return x.readFrames
}

type xyzReader struct {
	trajectory
	properties string           // that columns were made for
	declared   int              // how many columns they name
	columns    []*record.Column // nil for the id
	id         int              // the place of the atom's id, or -1 if atoms go by their order
	texts      [][]byte
	cells      []record.Cell
}

const plainProperties = "species:S:1:pos:R:3"

func (x *xyzReader) readFrames(r *lineio.Lines) error {
	f := x.file
	f.Kind = "XYZ file"
	for l, ok := r.Next(); ok; l, ok = r.Next() {
		var err error
		atoms, isCount := loneCount(l)
		switch {
		case x.read < x.atoms:
			err = x.atom(l)
		case isCount:
			err = x.frame(r, atoms)
		default:
			f.Skip(l, record.NotARow)
		}
		if err != nil {
			return err
		}
	}
	f.Ending.Cut = f.Ending.Cut || x.read < x.atoms
	x.firstBox.apply(f)
	return nil
}

// frame reads the comment that follows a count.
func (x *xyzReader) frame(r *lineio.Lines, atoms int64) error {
	l, ok := r.Next()
	if !ok {
		x.file.Ending.Cut = true
		return nil
	}
	if l.Open {
		x.file.Ending.Drop(l)
		return nil
	}
	values := parseTitle(l.Text)
	if x.frames == 0 {
		x.firstBox = latticeBox(values)
	}
	properties := plainProperties
	i := slices.IndexFunc(values, func(v titleValue) bool { return strings.EqualFold(v.name, "properties") })
	if i >= 0 {
		properties = strings.Trim(string(values[i].text), `"`)
		values = slices.Delete(values, i, i+1) // it is compared as the names of the fields
	}
	if properties != x.properties || x.columns == nil {
		if err := x.declare(properties); err != nil {
			return record.LineError(l, err)
		}
	}
	return x.begin(l, values, atoms)
}

// declare makes the columns that a list of name:type:count gives.
func (x *xyzReader) declare(properties string) (err error) {
	var names []string
	var isText []bool
	for property := range slices.Chunk(strings.Split(properties, ":"), 3) {
		count, _ := strconv.Atoi(property[len(property)-1])
		wellFormed := len(property) == 3 && property[0] != "" && count > 0
		if !wellFormed || count > lineio.MaxColumns-len(names) {
			return fmt.Errorf("its Properties=%.80s is not a list of name:type:count within the limit of %d columns", properties, lineio.MaxColumns)
		}
		for i := range count {
			name := property[0]
			if name == "pos" && count == 3 {
				name = record.Component(i, count)
			} else if count > 1 {
				name += "." + record.Component(i, count)
			}
			names = append(names, name)
			isText = append(isText, property[1] == "S")
		}
	}
	x.properties, x.declared, x.id = properties, len(names), slices.Index(names, "id")
	x.columns, err = plainColumns(x.file, names...)
	if err != nil {
		return err
	}
	for i, c := range x.columns {
		c.IsText = isText[i]
	}
	source := "the atom's place, from 1"
	if x.id >= 0 {
		x.columns[x.id], source = nil, "id"
	}
	x.file.Sources.Add(&x.file.Sources.Entity, source)
	return nil
}

func (x *xyzReader) atom(l *lineio.Line) (err error) {
	f := x.file
	x.texts = lineio.SplitSpaces(x.texts[:0], l.Text)
	if len(x.texts) < x.declared {
		return x.unfitAtom(l)
	}
	for len(x.columns) < len(x.texts) {
		c, err := f.Column(fmt.Sprint("column", len(x.columns)+1), record.Meaning{})
		if err != nil {
			return record.LineError(l, err)
		}
		x.columns = append(x.columns, c)
	}
	x.read++
	entity := x.read
	if x.id >= 0 {
		entity, err = f.Entity(x.texts[x.id])
		if err != nil {
			return record.LineError(l, err)
		}
	}
	x.cells = cellsOf(x.cells, x.columns, x.texts)
	return f.Add(l, &record.Row{Tick: x.tick, Entity: entity, Cells: x.cells})
}
