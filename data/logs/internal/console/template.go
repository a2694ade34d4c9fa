package console

import (
	"bytes"
	"slices"

	"github.com/ulplab/ulplab/internal/lex"
	"github.com/ulplab/ulplab/internal/numeral"
)

// template reads a line as an earlier one was parsed, in a fraction of the time. It fits only a line
// that is the same but for the numbers that were taken from it, so it cannot hide a difference.
type template struct {
	holes   []hole
	tail    []byte
	reading reading
	rest    []byte
	indent  int
}

// hole is a number that was taken from a line.
type hole struct {
	before []byte // the text since the last hole
	form   form
	size   int
	uses   []*[]byte // the texts of the template's reading that it gives
}

// form is how a number is written.
type form uint8

const (
	wholeForm    form = iota // 12
	fractionForm             // -1.5e-03
	hexForm                  // 0x12AB, always as long
)

// measure returns the length of the number of a form that a text starts with, or 0.
func (h *hole) measure(text []byte) int {
	const mostDigits = 7 // eight may be the bits of a float
	digits := func(i int) int {
		for i < len(text) && lex.IsDigit(text[i]) {
			i++
		}
		return i
	}
	switch h.form {
	case wholeForm:
		return min(digits(0), mostDigits)
	case hexForm:
		if _, kinds := numeral.ScanHex(bytes.TrimPrefix(text[:min(h.size, len(text))], []byte("0x"))); kinds&numeral.NotHex != 0 {
			return 0
		}
		return min(h.size, len(text))
	}
	start := len(text) - len(bytes.TrimPrefix(text, []byte("-")))
	point := digits(start)
	if point == start || point == len(text) || text[point] != '.' || digits(point+1) == point+1 {
		return 0
	}
	end := digits(point + 1)
	if end+2 < len(text) && text[end] == 'e' && (text[end+1] == '-' || text[end+1] == '+') {
		return digits(end + 2)
	}
	return end
}

// fits reports whether a line is of the template, and then gives the reading its numbers.
func (t *template) fits(text []byte) bool {
	for i := range t.holes {
		h := &t.holes[i]
		rest, ok := bytes.CutPrefix(text, h.before)
		size := h.measure(rest)
		if !ok || size == 0 {
			return false
		}
		for _, use := range h.uses {
			*use = rest[:size]
		}
		text = rest[size:]
	}
	return bytes.Equal(text, t.tail)
}

// newTemplate returns that of the line that was just parsed, or nil if something that was taken from it is no plain number.
func newTemplate(p *parser) *template {
	const leastHexDigits = 8
	t := &template{reading: p.reading, rest: p.rest(nil), indent: p.indent}
	r := &t.reading
	r.items = slices.Clone(r.items)
	uses := []*[]byte{&r.tick.text, &r.owner.text}
	for i := range r.items {
		r.items[i].name = bytes.Clone(r.items[i].name)
		uses = append(uses, &r.items[i].text, &r.items[i].owner.text)
	}
	uses = slices.DeleteFunc(uses, func(use *[]byte) bool { return *use == nil })
	start := func(use *[]byte) int { return cap(p.text) - cap(*use) } // if it is a part of the line
	slices.SortStableFunc(uses, func(a, b *[]byte) int { return start(a) - start(b) })
	text, end := bytes.Clone(p.text), 0
	for i, use := range uses {
		at := start(use)
		if at < 0 || at >= len(text) || len(*use) == 0 || &p.text[at] != &(*use)[0] {
			return nil
		}
		if i == 0 || at != start(uses[i-1]) {
			h := hole{size: len(*use)}
			for h.form <= hexForm && h.measure(*use) != h.size {
				h.form++
			}
			if at < end || h.form > hexForm || h.form == hexForm && h.size < leastHexDigits {
				return nil
			}
			h.before, end = text[end:at], at+h.size
			t.holes = append(t.holes, h)
		}
		last := &t.holes[len(t.holes)-1]
		last.uses = append(last.uses, use)
	}
	t.tail = text[end:]
	return t
}

// templates keeps a template for each of the common kinds of line.
type templates [256]struct {
	*template
	misses uint8
}

// slot returns the place of a line's template. It goes by the letters that no number has.
func (ts *templates) slot(text []byte) int {
	var sum uint
	for _, c := range text {
		sum += uint(letterWeights[c])
	}
	return int(sum % uint(len(ts)))
}

var letterWeights = func() (weights [256]uint8) {
	for c := byte('g'); c <= 'z'; c++ {
		weights[c] = c * 37
	}
	return weights
}()

// readLine is [parser.read], through a template where one fits.
func (c *console) readLine(text []byte, isOpen bool) {
	const relearnAfter = 64 // misses, so that lines which never fit cost little
	slot := &c.templates[c.templates.slot(text)]
	if !isOpen && slot.template != nil && slot.fits(text) {
		own := c.items[:0]
		c.fitted, c.text, c.indent, c.reading = slot.template, text, slot.indent, slot.reading
		c.items = append(own, c.items...)
		c.block.follow(&c.parser)
		return
	}
	c.fitted = nil
	c.read(text)
	if c.tick.text == nil || len(c.items) == 0 {
		return
	}
	if slot.misses%relearnAfter == 0 {
		slot.template = newTemplate(&c.parser)
	}
	slot.misses++
}
