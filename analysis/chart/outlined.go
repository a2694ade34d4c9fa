package chart

import (
	"strings"
	"unicode"

	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// outlined is a canvas that draws bold text, and text beyond ASCII, as shapes.
// gonum's PDF canvas fails on the one and garbles the other.
type outlined struct{ vg.Canvas }

func (o outlined) FillString(face font.Face, at vg.Point, s string) {
	if face.Font.Weight == xfont.WeightNormal && !strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxASCII }) {
		o.Canvas.FillString(face, at, s)
		return
	}
	em := fixed.Int26_6(face.Face.UnitsPerEm())
	scale := face.Font.Size / vg.Length(em)
	point := func(p fixed.Point26_6) vg.Point {
		return at.Add(vg.Point{X: vg.Length(p.X) * scale, Y: -vg.Length(p.Y) * scale})
	}
	var buf sfnt.Buffer
	for _, r := range s {
		// The font is compiled in, and a glyph that fails would be left blank.
		glyph, _ := face.Face.GlyphIndex(&buf, r)
		segments, _ := face.Face.LoadGlyph(&buf, glyph, em, nil)
		var shape vg.Path
		var pen vg.Point
		for _, seg := range segments {
			a, b := point(seg.Args[0]), point(seg.Args[1])
			switch seg.Op {
			case sfnt.SegmentOpMoveTo:
				shape.Move(a)
			case sfnt.SegmentOpLineTo:
				shape.Line(a)
			default: // TrueType curves are quadratic, and PDF's are cubic
				shape.CubeTo(pen.Add(a.Sub(pen).Scale(2.0/3)), b.Add(a.Sub(b).Scale(2.0/3)), b)
				a = b
			}
			pen = a
		}
		if len(shape) > 0 {
			o.Fill(shape)
		}
		advance, _ := face.Face.GlyphAdvance(&buf, glyph, em, xfont.HintingNone)
		at.X += vg.Length(advance) * scale
	}
}
