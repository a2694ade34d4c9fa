package chart

import (
	"fmt"
	"html"
	"image"
	"image/color"
	"math"
	"strconv"
	"strings"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"

	"github.com/ulplab/ulplab/internal/words"
)

// inlineCanvas is a gonum canvas that writes SVG for a page. Unlike gonum's own it groups
// each series, names the colours that dark mode replaces, and is about a fifth of the size.
// It has only what the charts use: a rotation is for text, and there are no curves or images.
type inlineCanvas struct {
	height vg.Length
	out    strings.Builder
	state  inlineState
	saved  []inlineState
	// Shapes that follow each other in one style share an element, which is written when the style changes.
	style string
	path  []byte
}

type inlineState struct {
	colour   color.Color
	width    vg.Length
	dashes   []vg.Length
	rotation float64
}

func (c *inlineCanvas) SetLineWidth(w vg.Length)                    { c.state.width = w }
func (c *inlineCanvas) SetLineDash(dashes []vg.Length, _ vg.Length) { c.state.dashes = dashes }
func (c *inlineCanvas) SetColor(colour color.Color)                 { c.state.colour = colour }
func (c *inlineCanvas) Rotate(radians float64)                      { c.state.rotation += radians }
func (c *inlineCanvas) Push()                                       { c.saved = append(c.saved, c.state) }
func (c *inlineCanvas) Translate(vg.Point)                          {}
func (c *inlineCanvas) Scale(_, _ float64)                          {}
func (c *inlineCanvas) DrawImage(vg.Rectangle, image.Image)         {}

func (c *inlineCanvas) Pop() {
	c.state, c.saved = c.saved[len(c.saved)-1], c.saved[:len(c.saved)-1]
}

// paint returns the attributes that give a property, fill or stroke, the current colour.
func (c *inlineCanvas) paint(property string) string {
	rgb := color.NRGBAModel.Convert(c.state.colour).(color.NRGBA)
	text := fmt.Sprintf(` %s="#%02x%02x%02x"`, property, rgb.R, rgb.G, rgb.B)
	if rgb.A < 0xFF {
		text += fmt.Sprintf(` opacity="%.2g"`, float64(rgb.A)/0xFF)
	}
	theme, isThemed := c.state.colour.(themed)
	if isThemed {
		text += fmt.Sprintf(` class="%s-%s"`, property, theme.role)
	}
	return text
}

func (c *inlineCanvas) Fill(path vg.Path) { c.add(c.paint("fill"), path) }

func (c *inlineCanvas) Stroke(path vg.Path) {
	style := fmt.Sprintf(`%s fill="none" stroke-width="%.2g"`, c.paint("stroke"), c.state.width)
	if len(c.state.dashes) > 0 {
		style += ` stroke-dasharray="` + strings.Trim(fmt.Sprintf("%.2g", c.state.dashes), "[]") + `"`
	}
	c.add(style, path)
}

// tenths rounds a length to what is written.
func tenths(l vg.Length) int { return int(math.Round(10 * float64(l))) }

func appendTenths(out []byte, values ...int) []byte {
	for i, v := range values {
		if i > 0 && v >= 0 {
			out = append(out, ' ')
		}
		out = strconv.AppendFloat(out, float64(v)/10, 'f', -1, 64)
	}
	return out
}

func (c *inlineCanvas) add(style string, path vg.Path) {
	if style != c.style {
		c.flush()
		c.style = style
	}
	var x, y int
	for _, step := range path {
		toX, toY := tenths(step.Pos.X), tenths(c.height-step.Pos.Y)
		switch step.Type {
		case vg.MoveComp:
			c.path = appendTenths(append(c.path, 'M'), toX, toY)
		case vg.LineComp:
			c.path = appendTenths(append(c.path, 'l'), toX-x, toY-y)
		case vg.ArcComp: // a whole circle, from its right
			c.path = append(appendTenths(append(c.path, 'a'), tenths(step.Radius), tenths(step.Radius)), " 0 1 0 0 .1"...)
		case vg.CloseComp:
			c.path = append(c.path, 'z')
		}
		x, y = toX, toY
	}
}

func (c *inlineCanvas) flush() {
	if len(c.path) > 0 {
		fmt.Fprintf(&c.out, `<path%s d="%s"/>`, c.style, c.path)
	}
	c.path = c.path[:0]
}

func (c *inlineCanvas) FillString(face font.Face, at vg.Point, text string) {
	c.flush()
	sin, cos := math.Sincos(c.state.rotation)
	x, y := float64(at.X)*cos-float64(at.Y)*sin, float64(c.height)-(float64(at.X)*sin+float64(at.Y)*cos)
	fmt.Fprintf(&c.out, `<text x="%.1f" y="%.1f" font-size="%.4g"%s`, x, y, face.Font.Size, c.paint("fill"))
	if len(text) > 1 { // where the reader lacks the font, another is fitted into the same room
		fmt.Fprintf(&c.out, ` textLength="%.1f" lengthAdjust="spacingAndGlyphs"`, face.Width(text))
	}
	if face.Font.Weight == xfont.WeightBold {
		c.out.WriteString(` font-weight="bold"`)
	}
	if c.state.rotation != 0 {
		fmt.Fprintf(&c.out, ` transform="rotate(%.0f %.1f %.1f)"`, -c.state.rotation*180/math.Pi, x, y)
	}
	c.out.WriteString(">" + html.EscapeString(text) + "</text>")
}

// unspoken opens the group that hides the drawing from a screen reader, which gets the description, the legend and the values.
const unspoken = `<g aria-hidden="true">`

// group is for [look.group].
func (c *inlineCanvas) group(part part, draw func()) {
	c.flush()
	if part.isKey {
		const format = `</g><g class="ulplab-key" data-series="%d" tabindex="0" role="button" aria-pressed="true" aria-label="%s">`
		fmt.Fprintf(&c.out, format, part.entry, html.EscapeString(words.Printable(part.name)))
		defer c.out.WriteString(unspoken)
	} else {
		fmt.Fprintf(&c.out, `<g class="ulplab-series" data-series="%d">`, part.entry)
	}
	draw()
	c.flush()
	c.out.WriteString("</g>")
}
