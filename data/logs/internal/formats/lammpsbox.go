package formats

import (
	"math"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/internal/numeral"
)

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
