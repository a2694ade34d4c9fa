package chart

import (
	"cmp"
	"image/color"
	"slices"
	"sync"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/font/liberation"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	defaultWidth    = 640
	defaultFontSize = 10
)

// look is what all parts of one chart are drawn with.
type look struct {
	// unit is a tenth of the font size. Gaps and line widths are given in it, and so grow with the text.
	unit   vg.Length
	width  vg.Length
	legend []string // the series' names, each once
	dashes map[string]Dash
	heat   heatScale
	// group draws a series, or its entry in the legend, so that a page can tell it from the rest.
	group func(p part, draw func())
}

// part is a series, or its key in the legend.
type part struct {
	name  string
	entry int // in the legend, or -1
	isKey bool
}

func newLook(c Chart) *look {
	l := &look{
		unit: vg.Length(cmp.Or(c.FontSize, defaultFontSize)) / 10, width: vg.Length(cmp.Or(c.Width, defaultWidth)),
		dashes: map[string]Dash{}, heat: newHeatScale(c), group: func(_ part, draw func()) { draw() },
	}
	for _, p := range c.Panels {
		for _, s := range p.Series {
			if s.Name == "" || s.Style == Cells || p.Message != "" {
				continue
			}
			if !slices.Contains(l.legend, s.Name) {
				l.legend = append(l.legend, s.Name)
			}
			if s.isLine() && l.dashes[s.Name] == "" {
				l.dashes[s.Name] = NthDash(len(l.dashes))
			}
		}
	}
	return l
}

func (l *look) lineHeight() vg.Length { return 14 * l.unit }

// margin is slimmer in a narrow figure, which the page around it gives room.
func (l *look) margin() vg.Length { return min(14*l.unit, l.width/45) }

func (l *look) innerWidth() vg.Length { return l.width - 2*l.margin() }

func (l *look) line(c color.Color, width vg.Length, dashes ...vg.Length) draw.LineStyle {
	style := draw.LineStyle{Color: c, Width: width * l.unit}
	for _, d := range dashes {
		style.Dashes = append(style.Dashes, d*l.unit)
	}
	return style
}

var fonts = sync.OnceValue(func() *font.Cache { return font.NewCache(liberation.Collection()) })

func (l *look) text(c color.Color) text.Style {
	face := font.Font{Typeface: "Liberation", Variant: "Sans", Size: 10 * l.unit}
	return text.Style{Color: c, Font: face, Handler: typesetter{Plain: text.Plain{Fonts: fonts()}}}
}

func (l *look) bold(size vg.Length) text.Style {
	s := l.text(ink)
	s.Font.Size, s.Font.Weight = size*l.unit, xfont.WeightBold
	return s
}

func (l *look) tickText() text.Style {
	s := l.text(muted)
	s.Handler = typesetter{Plain: text.Plain{Fonts: fonts()}, uniform: true}
	return s
}

func aligned(s text.Style, x text.XAlignment, y text.YAlignment) text.Style {
	s.XAlign, s.YAlign = x, y
	return s
}
