package chart

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/internal/words"
)

// The limits of a chart.
const (
	maxLength    = 8000 // points
	leastWidth   = 14   // times the font size
	maxPixels    = 100e6
	maxDPI       = 2400
	leastFont    = 3
	greatestFont = 100
)

func (c Chart) validate() error {
	size := cmp.Or(c.FontSize, defaultFontSize)
	width := cmp.Or(c.Width, defaultWidth)
	switch {
	case !(size >= leastFont && size <= greatestFont):
		return fmt.Errorf("the font size must be from %d to %d points, not %v", leastFont, greatestFont, size)
	case !(width <= maxLength && c.Height >= 0 && c.Height <= maxLength):
		return fmt.Errorf("the width and the height must be from 0 to %d points", maxLength)
	case float64(width) < leastWidth*size:
		return fmt.Errorf("with text of %v points a chart must be at least %.0f mm wide", size, Length(leastWidth*size)/Millimetre+0.5)
	case c.DPI < 0 || c.DPI > maxDPI:
		return fmt.Errorf("the resolution must be from 1 to %d dpi, not %d", maxDPI, c.DPI)
	}
	var err error
	for _, p := range c.Panels {
		err = cmp.Or(err, p.X.validate("x"), p.Y.validate("y"))
		for _, s := range p.Series {
			err = cmp.Or(err, s.validate())
		}
	}
	return err
}

func (a Axis) validate(name string) error {
	switch {
	case len(a.Limits) != 0 && len(a.Limits) != 2:
		return fmt.Errorf("the %s axis takes two limits, not %d", name, len(a.Limits))
	case a.Log && slices.ContainsFunc(a.Limits, func(v float64) bool { return v <= 0 }):
		return fmt.Errorf("the %s axis is logarithmic, so its limits must be above 0", name)
	case a.place(a.Limits.at(0)) >= a.place(a.Limits.at(1)):
		return fmt.Errorf("the limits of the %s axis must ascend, but are %v and %v", name, a.Limits[0], a.Limits[1])
	}
	return nil
}

func (s Series) validate() error {
	_, isKnown := dashPatterns[s.Dash]
	if !isKnown {
		return fmt.Errorf("there is no dash %q; there are solid, long, short, dotted, dash-dot and dash-dot-dot", s.Dash)
	}
	if !finite(s.Nudge) {
		return fmt.Errorf("a series cannot be nudged by %v", s.Nudge)
	}
	return s.Colour.Validate()
}

// Warnings says what a reader of the chart might miss: a character that is drawn as its code, and limits that leave out all data.
func (c Chart) Warnings() (warnings []string) {
	text, isEmptied := c.Title+c.Subtitle+strings.Join(c.Legend(), ""), false
	for _, p := range c.Panels {
		text += p.Title + p.X.Label + p.Y.Label + strings.Join(slices.Concat(p.X.Names, p.Y.Names), "")
		x, y := p.dataSpans()
		isEmptied = isEmptied || p.Message == "" && x != emptySpan && !(x.meets(p.X.limits()) && y.meets(p.Y.limits()))
	}
	lacking := slices.DeleteFunc([]rune(words.Printable(text)), func(r rune) bool { return hasGlyph(r) || scripts[r].plain != 0 })
	slices.Sort(lacking)
	if len(lacking) > 0 {
		warnings = append(warnings, fmt.Sprintf("The font lacks %.20s, so the chart has codes such as [U+%04X] there.", string(slices.Compact(lacking)), lacking[0]))
	}
	if isEmptied {
		warnings = append(warnings, "A panel has no data within the limits.")
	}
	return warnings
}
