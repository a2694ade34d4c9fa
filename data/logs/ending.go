package logs

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/data"
)

// ending deals with a last line that has no line end. It may be whole, or its
// writer may have died in the middle of a number.
type ending struct {
	cut  bool  // the file is known to stop short
	open bool  // its last line has no line end
	line *line // or nil
	held []*record
	tail *cell // the held cell that ends where the file does, or nil
}

func (e *ending) hold(l *line, given *record) {
	text := bytes.TrimRight(l.text, ".,") // a number may stop at its decimal mark
	r := &record{tick: given.tick, entity: given.entity, cells: slices.Clone(given.cells)}
	if given.left != nil {
		r.left = new(*given.left)
		r.left.text, r.left.source = bytes.Clone(r.left.text), bytes.Clone(r.left.source)
	}
	e.tail = nil
	for i, c := range r.cells {
		if n, m := len(c.text), len(text); n > 0 && m > 0 && (&c.text[n-1] == &text[m-1] || &c.text[n-1] == &l.text[len(l.text)-1]) {
			e.tail = &r.cells[i]
		}
		r.cells[i].text = bytes.Clone(c.text)
	}
	if len(e.held) == 0 {
		e.line = l.clone()
	}
	e.held = append(e.held, r)
}

func (e *ending) drop(l *line) { e.cut, e.line, e.held, e.tail = true, l.clone(), nil, nil }

// settleEnding adds the last line, unless there is evidence that it is cut off.
func (f *file) settleEnding(others []*file) error {
	e := &f.ending
	if len(e.held) > 0 && (e.cut || f.looksCut(others)) {
		e.cut = true
	} else {
		e.open = e.open || len(e.held) > 0
		for _, r := range e.held {
			e.line.open = false
			if err := f.add(e.line, r); err != nil {
				return err
			}
		}
	}
	if e.cut && e.line != nil {
		f.skip(e.line, cutOff)
		f.note("Its last line, %d, is cut off and was left out.", e.line.number)
	}
	return nil
}

func (f *file) looksCut(others []*file) bool {
	e := &f.ending
	r := e.held[len(e.held)-1]
	if f.rows == 0 {
		return false
	}
	if len(r.cells) < f.lastCells && r.entity != data.World && f.order.entity != data.World {
		return true
	}
	if e.tail == nil { // it may end within its tick or entity
		return r.tick < f.order.tick || r.tick == f.order.tick && r.entity < f.order.entity && !f.order.jumbled
	}
	c, text := e.tail.column, e.tail.text
	var n number
	h, isHash := parseHash(text)
	_, isLocal := n.parseLocal(text, f.options.Decimal)
	switch isNumber := isLocal || n.parseDecimal(text) || n.parseSpecial(text); {
	case c.leftOut != "":
		return false
	case c.hashes != nil && (!isHash || c.hashes.fixedWidth()):
		return !isHash || len(h.digits) < c.hashes.longest
	case c.hashes == nil && c.hexDigits > 0 && isHash:
		return len(h.digits) < c.hexDigits && c.hexDigits%8 == 0
	case c.hashes == nil && !isNumber:
		return c.seen[tagLabel] == 0 || f.startsLabel(text)
	}
	for _, other := range others {
		theirs := other.spelling(r, c)
		if other == f || theirs == "" {
			continue
		}
		if c.hashes != nil {
			if mine := strings.ToLower(string(trimZeros(h.digits))); strings.HasPrefix(theirs, mine) {
				return len(theirs) > len(mine)
			}
		} else if x, err := strconv.ParseFloat(theirs, 64); err == nil {
			// The digits that were lost can only have made it larger, by under a unit.
			more := math.Abs(x) - math.Abs(n.float())
			isStart := strings.HasPrefix(theirs, string(text)) || more > 0 && more < math.Pow10(n.exponent) && n.exponent < 0
			sameSingle := c.single() && float32(x) == float32(n.float()) && printsFloat32(math.Abs(n.float()), &n)
			return more != 0 && isStart && n.digits < c.precision.mostDigits() && !sameSingle
		}
	}
	const shorterBy = 3
	if c.hashes != nil {
		return c.hashes.count > 4 && len(h.digits) <= c.hashes.shortest-shorterBy
	}
	return c.precision.inexact && n.digits <= commonest(&c.precision.digits)-shorterBy
}

// startsLabel reports whether text is new, and the start of a known one.
func (f *file) startsLabel(text []byte) bool {
	_, known := f.labels[labelKey(text)]
	for _, label := range f.labels {
		if !known && strings.HasPrefix(label, string(text)) {
			return true
		}
	}
	return false
}

// spelling returns the value that f has where another file has the last cell of
// r, or "". A checksum comes without sign and leading zeros.
func (f *file) spelling(r *record, like *column) (text string) {
	matches := func(c *column) bool {
		return c.name == like.name || c.hashes != nil && like.hashes != nil && f.onlyChecksum(c)
	}
	clean := func(raw []byte) string {
		if h, ok := parseHash(raw); ok && like.hashes != nil {
			return strings.ToLower(string(trimZeros(h.digits)))
		}
		return strings.Replace(string(raw), ",", ".", 1)
	}
	for _, held := range f.ending.held {
		if i := slices.IndexFunc(held.cells, func(c cell) bool { return matches(c.column) }); i >= 0 && held.tick == r.tick && held.entity == r.entity {
			return clean(held.cells[i].text)
		}
	}
	rows := cursor{spool: &f.spool, end: f.spool.position()}
	var at row
	for rows.read(&at) == nil {
		for rest := at.cells; at.tick == r.tick && at.entity == r.entity && len(rest) > 0; {
			i, t, value, after := nextCell(rest)
			if rest = after; !matches(f.columns[i]) {
				continue
			}
			if t == tagText {
				text = clean(value)
			} else {
				text = spell(t, binary.LittleEndian.Uint64(value))
			}
		}
	}
	return text
}

func (f *file) onlyChecksum(c *column) bool {
	return !slices.ContainsFunc(f.columns, func(d *column) bool { return d != c && d.hashes != nil })
}

// spell returns a spooled number as text.
func spell(t tag, bits uint64) string {
	switch t {
	case tagInt:
		return strconv.FormatInt(int64(bits), 10)
	case tagHex:
		return strconv.FormatUint(bits, 16)
	case tagFloat:
		return strconv.FormatFloat(math.Float64frombits(bits), 'g', -1, 64)
	case tagFloat32:
		return strconv.FormatFloat(float64(math.Float32frombits(uint32(bits))), 'g', -1, 64)
	}
	return strconv.FormatUint(bits, 10)
}
