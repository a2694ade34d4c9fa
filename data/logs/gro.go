package logs

import (
	"bytes"
	"slices"

	"github.com/ulplab/ulplab/data"
)

// groFormat reads the .gro files of GROMACS. A frame is a title, the number of
// atoms, a line of fixed columns for each, and the box.
func groFormat(f *file, head []*line) readFunc {
	if len(head) < 3 {
		return nil
	}
	_, isCount := loneCount(head[1])
	texts, isAtom := splitGroAtom(nil, head[2].text)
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
	atomColumns []*column
	texts       [][]byte
	cells       []cell
}

func (g *groReader) readFrames(r *lines) error {
	f := g.file
	f.kind = "GROMACS .gro file"
	// The number on an atom's line starts again after 99999, so it cannot name the atom.
	f.sources.add(&f.sources.Entity, "the atom's place, from 1")
	for l, ok := r.next(); ok; l, ok = r.next() {
		var err error
		switch {
		case !g.inFrame:
			err = g.frame(l.clone(), r)
		case g.read < g.atoms:
			err = g.atom(l)
		default:
			err = g.box(l)
		}
		if err != nil {
			return err
		}
	}
	f.ending.cut = f.ending.cut || g.inFrame
	return nil
}

// frame starts a frame if a count follows the title.
func (g *groReader) frame(title *line, r *lines) error {
	l, ok := r.next()
	if !ok || l.open {
		if len(title.text) > 0 {
			g.file.ending.drop(title)
		}
		return nil
	}
	atoms, isCount := loneCount(l)
	if !isCount {
		r.pushBack(l)
		g.file.skip(title, notARow)
		return nil
	}
	g.inFrame = true
	return g.begin(title, parseTitle(title.text), atoms)
}

func (g *groReader) atom(l *line) (err error) {
	var ok bool
	g.texts, ok = splitGroAtom(g.texts[:0], l.text)
	if !ok {
		return g.unfitAtom(l)
	}
	if len(g.atomColumns) < len(g.texts) {
		g.atomColumns, err = g.file.plainColumns(groAtomNames[:len(g.texts)]...)
		if err != nil {
			return lineError(l, err)
		}
		// As text, the labels add no numbers that could be taken for distances.
		for _, c := range g.atomColumns[:groLabels] {
			c.isText = true
		}
	}
	g.read++
	g.cells = cellsOf(g.cells, g.atomColumns, g.texts)
	return g.file.add(l, &record{tick: g.tick, entity: g.read, cells: g.cells})
}

func (g *groReader) box(l *line) error {
	const width = 10 // of the numbers, which touch in a box of 1000 nm
	isBox := func(texts [][]byte) bool {
		return (len(texts) == 3 || len(texts) == 9) && !slices.ContainsFunc(texts, func(text []byte) bool { return !isNumber(text) })
	}
	g.texts = splitSpaces(g.texts[:0], l.text)
	if !isBox(g.texts) {
		g.texts = g.texts[:0]
		for number := range slices.Chunk(l.text, width) {
			g.texts = append(g.texts, bytes.TrimSpace(number))
		}
	}
	if !isBox(g.texts) {
		return g.unfit(l, "the box that ends a frame")
	}
	columns, err := g.file.plainColumns(groBoxNames[:len(g.texts)]...)
	if err != nil {
		return lineError(l, err)
	}
	g.inFrame = false
	g.cells = cellsOf(g.cells, columns, g.texts)
	return g.file.add(l, &record{tick: g.tick, entity: data.World, cells: g.cells})
}
