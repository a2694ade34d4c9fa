package chart

import (
	"fmt"
	"image/color"
	"strings"
	"sync"

	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/font/liberation"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/ulplab/ulplab/internal/words"
)

// Lengths are in points.
const (
	pageWidth  = 640
	margin     = 14
	panelGap   = 12
	lineHeight = 14
)

var (
	ink   = color.Gray{0x22}
	muted = color.Gray{0x5A}
	faint = color.Gray{0xE6}

	axisLine = draw.LineStyle{Color: muted, Width: 0.6}
	gridLine = draw.LineStyle{Color: faint, Width: 0.6}
	markLine = draw.LineStyle{Color: muted, Width: 0.9, Dashes: []vg.Length{1.5, 2}}
)

func (c Colour) rgb() color.RGBA {
	switch c {
	case Vermillion:
		return color.RGBA{0xD5, 0x5E, 0x00, 0xFF}
	case Green:
		return color.RGBA{0x00, 0x9E, 0x73, 0xFF}
	case Orange:
		return color.RGBA{0xE6, 0x9F, 0x00, 0xFF}
	case Purple:
		return color.RGBA{0xCC, 0x79, 0xA7, 0xFF}
	case Sky:
		return color.RGBA{0x56, 0xB4, 0xE9, 0xFF}
	case Black:
		return color.RGBA{0x22, 0x22, 0x22, 0xFF}
	case Grey:
		return color.RGBA{0xB4, 0xB4, 0xB4, 0xFF}
	}
	return color.RGBA{0x00, 0x72, 0xB2, 0xFF}
}

// against returns a colour for text on c.
func (c Colour) against() color.Color {
	if color.GrayModel.Convert(c.rgb()).(color.Gray).Y > 0x90 {
		return ink
	}
	return color.White
}

var fonts = sync.OnceValue(func() *font.Cache { return font.NewCache(liberation.Collection()) })

func textStyle(size vg.Length, c color.Color) text.Style {
	face := font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
	return text.Style{Color: c, Font: face, Handler: text.Plain{Fonts: fonts()}}
}

func boldStyle(size vg.Length) text.Style {
	s := textStyle(size, ink)
	s.Font.Weight = xfont.WeightBold
	return s
}

func aligned(s text.Style, x text.XAlignment, y text.YAlignment) text.Style {
	s.XAlign, s.YAlign = x, y
	return s
}

// drawable makes a user's text one line of characters that the font has. The
// others are spelled as their code, so that two names never look alike.
func drawable(s string) string {
	const mostRunes = 600
	face := fonts().Lookup(textStyle(10, ink).Font, 10).Face
	var out strings.Builder
	var buf sfnt.Buffer
	for i, r := range []rune(words.Printable(s)) {
		if i == mostRunes {
			return out.String() + "…"
		}
		if glyph, _ := face.GlyphIndex(&buf, r); glyph != 0 {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "[U+%04X]", r)
		}
	}
	return out.String()
}

// fit shortens s from the middle until it is no wider than width.
func fit(style text.Style, s string, width vg.Length) string {
	s = drawable(s)
	runes := []rune(s)
	for keep := len(runes) - 1; keep > 2 && style.Width(s) > width; keep = keep * 19 / 20 {
		s = string(runes[:keep/3]) + "…" + string(runes[len(runes)-(keep-keep/3):])
	}
	return s
}

// wrap breaks s into lines no wider than width.
func wrap(style text.Style, s string, width vg.Length) (lines []string) {
	for word := range strings.FieldsSeq(drawable(s)) {
		if n := len(lines); n > 0 && style.Width(lines[n-1]+" "+word) <= width {
			lines[n-1] += " " + word
		} else {
			lines = append(lines, fit(style, word, width))
		}
	}
	return lines
}
