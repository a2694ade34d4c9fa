package chart

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Length is a size on paper, in points. Write it as 85 * chart.Millimetre.
type Length float64

// The units.
const (
	Point      Length = 1
	Inch              = 72 * Point
	Centimetre        = Inch / 2.54
	Millimetre        = Inch / 25.4
)

var lengthForm = regexp.MustCompile(`^(\d*\.?\d+) *(mm|cm|in|pt|px)$`)

// ParseLength reads a length such as 85mm, in mm, cm, in, pt, or px at 96 to the inch.
func ParseLength(text string) (Length, error) {
	units := map[string]Length{"mm": Millimetre, "cm": Centimetre, "in": Inch, "pt": Point, "px": Inch / 96}
	m := lengthForm.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if m == nil {
		return 0, fmt.Errorf("%q is not a length such as 85mm, 8.5cm, 3.3in or 240pt", text)
	}
	number, err := strconv.ParseFloat(m[1], 64)
	return Length(number) * units[m[2]], err
}
