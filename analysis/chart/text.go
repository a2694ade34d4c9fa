package chart

import (
	"fmt"
	"strings"

	"golang.org/x/image/font/sfnt"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"github.com/ulplab/ulplab/internal/words"
)

// drawable makes a user's text one line of characters that the font has. The
// others are spelled as their code, so that two names never look alike.
func drawable(s string) string {
	const mostRunes = 600
	var out strings.Builder
	for i, r := range []rune(words.Printable(s)) {
		if i == mostRunes {
			return out.String() + "…"
		}
		if hasGlyph(r) || scripts[r].plain != 0 {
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

// wrapWithin is wrap into at most some lines, the last of which is shortened.
func wrapWithin(style text.Style, s string, width vg.Length, most int) []string {
	lines := wrap(style, s, width)
	if len(lines) <= most {
		return lines
	}
	return append(lines[:most-1:most-1], fit(style, strings.Join(lines[most-1:], " "), width))
}

func hasGlyph(r rune) bool {
	face := fonts().Lookup(font.Font{Typeface: "Liberation", Variant: "Sans"}, 10).Face
	glyph, _ := face.GlyphIndex(new(sfnt.Buffer), r) // an error gives 0 too
	return glyph != 0
}

// script is a superscript or a subscript, as a plain character that is raised by a share of the font size.
type script struct {
	plain rune
	rise  vg.Length
}

var scripts = func() map[rune]script {
	all := map[rune]script{}
	add := func(small, plain string, rise vg.Length) {
		for i, r := range []rune(small) {
			all[r] = script{[]rune(plain)[i], rise}
		}
	}
	add("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱᵏᵗᵀˣ", "0123456789+−=()niktTx", 0.36)
	add("₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜₓ", "0123456789+−=()aehijklmnoprstx", -0.16)
	return all
}()

var toSuperscript = strings.NewReplacer("-", "⁻", "0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹")

// typesetter is gonum's plain text, with the superscripts and subscripts that the font lacks
// drawn as small characters. The others in their line are drawn so too, to match.
type typesetter struct {
	text.Plain
	uniform bool // also in lines that lack none, as the labels of one axis must be
}

// piece is text at one size and height.
type piece struct {
	text string
	face font.Face
	rise vg.Length
}

func (t typesetter) pieces(line string, face font.Face) (pieces []piece, width vg.Length) {
	const scriptSize = 0.75
	small := t.Fonts.Lookup(face.Font, scriptSize*face.Font.Size)
	composes := t.uniform || strings.ContainsFunc(line, func(r rune) bool { return scripts[r].plain != 0 && !hasGlyph(r) })
	for _, r := range line {
		next := piece{string(r), face, 0}
		if composes && scripts[r].plain != 0 {
			next = piece{string(scripts[r].plain), small, scripts[r].rise * face.Font.Size}
		}
		last := len(pieces) - 1
		if last >= 0 && pieces[last].rise == next.rise {
			pieces[last].text += next.text
		} else {
			pieces = append(pieces, next)
		}
	}
	for _, p := range pieces {
		width += p.face.Width(p.text)
	}
	return pieces, width
}

func hasScript(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return r > 0x7F && scripts[r].plain != 0 })
}

// Box implements [text.Handler].
func (t typesetter) Box(line string, f font.Font) (width, height, depth vg.Length) {
	width, height, depth = t.Plain.Box(line, f)
	if hasScript(line) {
		_, width = t.pieces(line, t.Fonts.Lookup(f, f.Size))
	}
	return width, height, depth
}

// Draw implements [text.Handler].
func (t typesetter) Draw(c vg.Canvas, s string, style text.Style, at vg.Point) {
	if hasScript(s) {
		c = scripted{c, t, vg.Length(style.XAlign)}
	}
	t.Plain.Draw(c, s, style, at)
}

// scripted is a canvas that draws each line in its pieces.
type scripted struct {
	vg.Canvas
	typesetter typesetter
	align      vg.Length
}

func (s scripted) FillString(face font.Face, at vg.Point, line string) {
	pieces, width := s.typesetter.pieces(line, face)
	at.X += s.align * (width - face.Width(line))
	for _, p := range pieces {
		text := strings.TrimLeft(p.text, " ") // SVG would drop the spaces
		indent := p.face.Width(p.text) - p.face.Width(text)
		s.Canvas.FillString(p.face, at.Add(vg.Point{X: indent, Y: p.rise}), text)
		at.X += p.face.Width(p.text)
	}
}
