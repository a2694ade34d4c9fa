package molecular

import (
	"slices"
	"strings"
	"unicode"

	"github.com/ulplab/ulplab/data/logs/internal/numeral"
	"github.com/ulplab/ulplab/data/logs/internal/record"
)

// box is the lengths after which x, y and z wrap around. One is 0 if its axis is not periodic.
type box [3]float64

func (b *box) setLength(axis int, text []byte) {
	var n numeral.Number
	if n.ParseDecimal(text) && n.Float() > 0 {
		b[axis] = n.Float()
	}
}

// latticeBox returns the box in the title of an extended XYZ file. It is periodic
// unless pbc says otherwise. Of a tilted cell, only the diagonal counts.
func latticeBox(values []titleValue) (b box) {
	diagonal := []string{"lattice.0", "lattice.4", "lattice.8"}
	var periodic []string
	for _, v := range values {
		name := strings.ToLower(v.name)
		axis := slices.Index(diagonal, name)
		if axis >= 0 {
			b.setLength(axis, v.text)
		}
		if name == "pbc" {
			periodic = strings.FieldsFunc(strings.ToUpper(string(v.text)), func(r rune) bool { return !unicode.IsLetter(r) })
		}
	}
	for axis, flag := range periodic[:min(len(periodic), len(b))] {
		if flag[0] == 'F' {
			b[axis] = 0
		}
	}
	return b
}

// apply gives the positions of a file their periods.
func (b *box) apply(f *record.File) {
	for _, c := range f.Columns {
		axis := slices.Index([]string{"x", "y", "z"}, c.Name)
		if axis >= 0 {
			c.Period = b[axis]
		}
	}
}
