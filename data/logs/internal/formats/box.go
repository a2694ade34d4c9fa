package formats

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/internal/numeral"
)

// box is the lengths after which x, y and z wrap around. One is 0 if its axis is not periodic.
type box [3]float64

func (b *box) setLength(axis int, text []byte) {
	var n numeral.Number
	if n.ParseDecimal(text) && n.Float() > 0 {
		b[axis] = n.Float()
	}
}

// latticeBox returns the box in the title of an extended XYZ file. It is periodic unless pbc says otherwise.
func latticeBox(values []titleValue) (b box) {
	var periodic []string
	for _, v := range values {
		name := strings.ToLower(v.name)
		var n numeral.Number
		place, isPart := numeral.Small([]byte(strings.TrimPrefix(name, "lattice.")))
		if isPart && place < 9 && n.ParseDecimal(v.text) {
			b[place/3] = math.Hypot(b[place/3], n.Float())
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
