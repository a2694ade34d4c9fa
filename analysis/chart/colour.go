package chart

import (
	"encoding/hex"
	"fmt"
	"image/color"
	"math"
	"strings"

	"golang.org/x/image/colornames"
	"gonum.org/v1/plot/vg"
)

// Colour is one of the constants, a CSS name such as "teal", or hex such as "#0072B2".
// The empty one is Blue, and any other is an error when the chart is drawn.
type Colour string

// These stay distinct under colour blindness (Okabe and Ito, 2008).
const (
	Blue       Colour = "blue"
	Vermillion Colour = "vermillion"
	Green      Colour = "green"
	Orange     Colour = "orange"
	Purple     Colour = "purple"
	Sky        Colour = "sky"
	Black      Colour = "black"
	Grey       Colour = "grey"
)

// Nth returns the colour for series i of many.
func Nth(i int) Colour {
	order := [...]Colour{Blue, Vermillion, Green, Orange, Purple, Sky, Black}
	return order[uint(i)%uint(len(order))]
}

var palette = map[Colour]color.RGBA{
	"": {0x00, 0x72, 0xB2, 0xFF}, Blue: {0x00, 0x72, 0xB2, 0xFF},
	Vermillion: {0xD5, 0x5E, 0x00, 0xFF}, Green: {0x00, 0x9E, 0x73, 0xFF},
	Orange: {0xE6, 0x9F, 0x00, 0xFF}, Purple: {0xCC, 0x79, 0xA7, 0xFF},
	Sky: {0x56, 0xB4, 0xE9, 0xFF}, Grey: {0xB4, 0xB4, 0xB4, 0xFF},
}

// Validate returns an error if the colour is unknown.
func (c Colour) Validate() error {
	if c.value() == nil {
		return fmt.Errorf("there is no colour %q; give a name such as blue or teal, or hex such as #0072B2", string(c))
	}
	return nil
}

// value returns nil for a colour that is unknown.
func (c Colour) value() color.Color {
	name := strings.ToLower(strings.TrimSpace(string(c)))
	own, isOwn := palette[Colour(name)]
	css, isCSS := colornames.Map[name]
	digits, isHex := strings.CutPrefix(name, "#")
	if len(digits) == 3 {
		digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	}
	rgb, err := hex.DecodeString(digits)
	switch {
	case Colour(name) == Black:
		return ink
	case isOwn:
		return own
	case isCSS:
		return css
	case isHex && err == nil && len(rgb) == 3:
		return color.RGBA{rgb[0], rgb[1], rgb[2], 0xFF}
	}
	return nil
}

// themed is a grey that a page may replace in dark mode.
type themed struct {
	color.Gray
	role string
}

var (
	ink   = themed{color.Gray{0x22}, "ink"}
	muted = themed{color.Gray{0x5A}, "muted"}
	faint = themed{color.Gray{0xE6}, "faint"}
	wash  = themed{color.Gray{0xF4}, "wash"}
	paper = themed{color.Gray{0xFF}, "paper"}
)

func pale(c color.Color) color.Color {
	rgb := color.NRGBAModel.Convert(c).(color.NRGBA)
	rgb.A = 0x38
	return rgb
}

// against returns a colour for text on c.
func against(c color.Color) color.Color {
	switch {
	case c == color.Color(ink):
		return paper
	case color.GrayModel.Convert(c).(color.Gray).Y > 0x90:
		return color.Black
	}
	return color.White
}

// heat returns the colour for a place from 0 to 1, on a ramp from dark blue to yellow
// whose lightness rises evenly.
func heat(place float64) color.Color {
	stops := [...][3]float64{{68, 1, 84}, {59, 82, 139}, {33, 145, 140}, {94, 201, 98}, {253, 231, 37}}
	if !finite(place) {
		return Grey.value()
	}
	place = max(min(place, 1), 0) * float64(len(stops)-1)
	i := min(int(place), len(stops)-2)
	mix := func(k int) uint8 {
		return uint8(math.Round(stops[i][k] + (stops[i+1][k]-stops[i][k])*(place-float64(i))))
	}
	return color.RGBA{mix(0), mix(1), mix(2), 0xFF}
}

// Dash is the pattern of a line, by which lines differ in print. Named lines that have
// none take them in the order of the legend.
type Dash string

// The dashes.
const (
	Solid      Dash = "solid"
	LongDash   Dash = "long"
	Dotted     Dash = "dotted"
	DashDot    Dash = "dash-dot"
	ShortDash  Dash = "short"
	DashDotDot Dash = "dash-dot-dot"
)

// NthDash returns the dash for series i of many. It repeats sooner than [Nth], so that
// the two together tell 42 lines apart.
func NthDash(i int) Dash {
	order := [...]Dash{Solid, LongDash, DashDot, Dotted, ShortDash, DashDotDot}
	return order[uint(i)%uint(len(order))]
}

// dashPatterns are lengths drawn and skipped, in points at a font size of 10.
var dashPatterns = map[Dash][]vg.Length{
	"": nil, Solid: nil, LongDash: {8, 2.5}, Dotted: {1.5, 1.5}, DashDot: {6, 2, 1.5, 2}, ShortDash: {3.5, 2}, DashDotDot: {6, 1.5, 1.5, 1.5, 1.5, 1.5},
}
