package formats

import (
	"bytes"
	"slices"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/record"
)

// groFormat reads the .gro files of GROMACS. A frame is a title, the number of
// atoms, a line of fixed columns for each, and the box.
func groFormat(f *record.File, head []*lineio.Line) readFunc {
	if len(head) < 3 {
		return nil
	}
	_, isCount := loneCount(head[1])
	texts, isAtom := splitGroAtom(nil, head[2].Text)
	if !isCount || !isAtom || !isNumber(texts[0]) || !isNumber(texts[3]) {
		return nil
	}
	if slices.ContainsFunc(texts[groLabels:], func(text []byte) bool { return !isNumber(text) }) {
		return nil
	}
	g := &groReader{trajectory: trajectory{file: f}}
	return g.readFrames
}

// An atom's line starts with four labels of five characters each.
const groLabels, groLabelWidth = 4, 5

var (
	groAtomNames = []string{"residue_number", "residue", "name", "number", "x", "y", "z", "vx", "vy", "vz"}
	// The box is three vectors. Their own axes come first, and for a cuboid alone.
	groBoxNames = []string{"box.x", "box.y", "box.z", "box.xy", "box.xz", "box.yx", "box.yz", "box.zx", "box.zy"}
)

// splitGroAtom appends the cells of an atom's line, which may touch. As in
// GROMACS, the distance between the first two points is the width of a number.
func splitGroAtom(texts [][]byte, text []byte) ([][]byte, bool) {
	const start = groLabels * groLabelWidth
	if len(text) <= start {
		return texts, false
	}
	numbers := text[start:]
	_, afterPoint, _ := bytes.Cut(numbers, []byte("."))
	width := bytes.IndexByte(afterPoint, '.') + 1
	if len(numbers) != 3*width && len(numbers) != 6*width {
		width = 8 // the default, for a line on which a NaN has no point
	}
	if len(numbers) != 3*width && len(numbers) != 6*width {
		return texts, false
	}
	for label := range slices.Chunk(text[:start], groLabelWidth) {
		texts = append(texts, bytes.TrimSpace(label))
	}
	for number := range slices.Chunk(numbers, width) {
		texts = append(texts, bytes.TrimSpace(number))
	}
	return texts, true
}

type groReader struct {
	trajectory
	inFrame     bool // its box is yet to come
	atomColumns []*record.Column
	texts       [][]byte
	cells       []record.Cell
}

func (g *groReader) readFrames(r *lineio.Lines) error {
	f := g.file
	f.Kind = "GROMACS .gro file"
	// The number on an atom's line starts again after 99999, so it cannot name the atom.
	f.Sources.Add(&f.Sources.Entity, "the atom's place, from 1")
	for l, ok := r.Next(); ok; l, ok = r.Next() {
		var err error
		switch {
		case !g.inFrame:
			err = g.frame(l.Clone(), r)
		case g.read < g.atoms:
			err = g.atom(l)
		default:
			err = g.box(l)
		}
		if err != nil {
			return err
		}
	}
	f.Ending.Cut = f.Ending.Cut || g.inFrame
	g.firstBox.apply(f)
	return nil
}

// frame starts a frame if a count follows the title.
func (g *groReader) frame(title *lineio.Line, r *lineio.Lines) error {
	l, ok := r.Next()
	if !ok || l.Open {
		if len(title.Text) > 0 {
			g.file.Ending.Drop(title)
		}
		return nil
	}
	atoms, isCount := loneCount(l)
	if !isCount {
		r.PushBack(l)
		g.file.Skip(title, record.NotARow)
		return nil
	}
	g.inFrame = true
	return g.begin(title, parseTitle(title.Text), atoms)
}

func (g *groReader) atom(l *lineio.Line) (err error) {
	var ok bool
	g.texts, ok = splitGroAtom(g.texts[:0], l.Text)
	if !ok {
		return g.unfitAtom(l)
	}
	if len(g.atomColumns) < len(g.texts) {
		g.atomColumns, err = plainColumns(g.file, groAtomNames[:len(g.texts)]...)
		if err != nil {
			return record.LineError(l, err)
		}
		// As text, the labels add no numbers that could be taken for distances.
		for _, c := range g.atomColumns[:groLabels] {
			c.IsText = true
		}
	}
	g.read++
	g.cells = cellsOf(g.cells, g.atomColumns, g.texts)
	return g.file.Add(l, &record.Row{Tick: g.tick, Entity: g.read, Cells: g.cells})
}

func (g *groReader) box(l *lineio.Line) error {
	const width = 10 // of the numbers, which touch in a box of 1000 nm
	isBox := func(texts [][]byte) bool {
		return (len(texts) == 3 || len(texts) == 9) && !slices.ContainsFunc(texts, func(text []byte) bool { return !isNumber(text) })
	}
	g.texts = lineio.SplitSpaces(g.texts[:0], l.Text)
	if !isBox(g.texts) {
		g.texts = g.texts[:0]
		for number := range slices.Chunk(l.Text, width) {
			g.texts = append(g.texts, bytes.TrimSpace(number))
		}
	}
	if !isBox(g.texts) {
		return g.unfit(l, "the box that ends a frame")
	}
	columns, err := plainColumns(g.file, groBoxNames[:len(g.texts)]...)
	if err != nil {
		return record.LineError(l, err)
	}
	for axis := 0; axis < len(g.firstBox) && g.frames == 1; axis++ {
		g.firstBox.setLength(axis, g.texts[axis])
	}
	g.inFrame = false
	g.cells = cellsOf(g.cells, columns, g.texts)
	return g.file.Add(l, &record.Row{Tick: g.tick, Entity: data.World, Cells: g.cells})
}
