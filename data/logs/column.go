package logs

import (
	"bytes"
	"fmt"
	"math"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/words"
)

// column is a field or a checksum of a file, with what has been seen of it.
type column struct {
	index    int
	name     string // as it is compared
	source   string // as the file has it
	meaning  meaning
	isBits   bool       // its name says that it holds the bits of floats
	isText   bool       // its format says so, whatever a value looks like: Na is sodium
	hashes   *checksums // nil unless it holds checksums
	inline   bool       // a console log gives it on a line with a tick
	loose    bool       // a console log gives it for no entity, and it was not asked for
	optional bool       // it is compared only if every run has it
	period   float64    // as in [data.Format]
	leftOut  string     // why, or "" if it is compared

	count       int64
	mayBeTiming bool // its format does not say that a time is the simulation's
	time        timeWatch
	owner       int64 // its first entity
	manyOwners  bool
	owners      []int64 // the first few, of a checksum
	seen        [tagText + 1]int64
	example     [tagText + 1]example // the first of each tag
	precision   precision
	marks       marks
	marked      [3]example // the first with each of marks
	negative    bool
	wide        bool // a whole number needs more than 32 bits
	double      bool // a float given in full does not fit a float32
	declared64  bool // its file says that it holds float64
	hexDigits   int  // the most
	hexOnly     bool // a value of exactly 8 or 16 digits, with no 0x, is no decimal

	field     data.Field // as settled
	format    data.Format
	absent    uint64 // the bits of data.Absent
	narrow    bool   // the field is a float32
	decimals  bool   // a tagFloat cell needs at most narrowing
	bitsGiven bool   // whole numbers are the bits of floats
	asHex     bool   // values without 0x are hexadecimal
}

// example is a cell, for a message.
type example struct {
	line int64
	text string
}

func (e example) String() string { return fmt.Sprintf("%q in line %d", e.text, e.line) }

// cell is a value on its way into the spool: text, or else a binary number.
type cell struct {
	column *column
	text   []byte
	binary *data.Value // or nil
}

func (v *cell) counts() bool { return v.column.leftOut == "" && (len(v.text) > 0 || v.binary != nil) }

var missing = wordSet("n/a na null none nil - -- #n/a <na> <nil> undefined")

// addFloat spools the commonest cell, one more decimal in a column of floats. It
// returns false for any other.
func (f *file) addFloat(c *column, text []byte) bool {
	var n number
	if c.marks != decimalPoint || !n.parseDecimal(text) || n.exponent >= 0 || n.digits > 19 {
		return false
	}
	c.seen[tagFloat]++
	c.precision.see(&n)
	f.spool.addBits(c.index, tagFloat, n.bits)
	return true
}

// addValue spools a cell of an ordinary field.
func (f *file) addValue(c *column, text []byte, line int64) error {
	if c.isText {
		return f.addVerbatim(c, text, line)
	}
	var n number
	decimal := n.parseDecimal(text)
	if decimal && f.options.Decimal == "comma" && n.exponent != 0 {
		decimal = false
	}
	if len(text) == 8 || len(text) == 16 {
		if _, kinds := scanHex(text); kinds&notHex == 0 {
			// 41200000 is a number or the bits of 10: the rest of the column tells.
			c.hexOnly, c.hexDigits = c.hexOnly || !decimal, max(c.hexDigits, len(text))
			if decimal {
				c.precision.see(&n)
			}
			c.tally(tagText, text, line)
			f.spool.addText(c.index, text)
			return nil
		}
	}
	m := decimalPoint
	if !decimal {
		var ok bool
		if m, ok = n.parseLocal(text, f.options.Decimal); !ok && !n.parseSpecial(text) {
			return f.addLabel(c, text, line)
		}
	}
	if n.tag == tagFloat && n.exponent == 0 && !n.scientific && n.digits > 19 {
		return f.addLabel(c, text, line) // an integer that a float would round
	}
	if n.tag == tagFloat && c.marks&m == 0 && m != 0 && bytes.ContainsAny(text, ".,") {
		c.marks |= m
		c.marked[m/2] = example{line, string(text)}
	}
	switch {
	case n.decimal:
		c.precision.see(&n)
	case n.tag == tagHex:
		c.hexDigits = max(c.hexDigits, n.digits)
	}
	c.tally(n.tag, text, line)
	f.addNumber(c, n.tag, n.bits, n.decimal)
	return nil
}

func (f *file) addNumber(c *column, t tag, bits uint64, printed bool) {
	if x := math.Float64frombits(bits); t == tagFloat && !printed && float64(float32(x)) != x && x == x {
		c.double = true
	}
	c.negative = c.negative || t == tagInt && int64(bits) < 0
	c.wide = c.wide || t == tagUint || t == tagInt && (int64(bits) > math.MaxUint32 || int64(bits) < math.MinInt32)
	f.spool.addBits(c.index, t, bits)
}

func (f *file) addBinary(c *column, v data.Value) {
	t, bits := tagInt, v.Bits
	switch {
	case v.Type == data.Float32:
		t = tagFloat32
	case v.Type == data.Float64:
		t, c.declared64 = tagFloat, true
	case v.Type.IsSigned():
		bits = uint64(v.Int())
	case bits > math.MaxInt64:
		t = tagUint
	}
	c.seen[t]++
	f.addNumber(c, t, bits, false)
}

func (f *file) addLabel(c *column, text []byte, line int64) error {
	if len(text) < 10 && missing[strings.ToLower(view(text))] {
		return nil
	}
	if bytes.EqualFold(text, []byte("true")) || bytes.EqualFold(text, []byte("false")) {
		text = bytes.ToLower(text)
	}
	return f.addVerbatim(c, text, line)
}

func (f *file) addVerbatim(c *column, text []byte, line int64) error {
	key, err := f.label(text)
	c.tally(tagLabel, text, line)
	f.spool.addBits(c.index, tagLabel, uint64(key))
	return err
}

// tally counts a cell.
func (c *column) tally(t tag, text []byte, line int64) {
	if c.seen[t]++; c.seen[t] == 1 {
		c.example[t] = example{line, string(text[:min(len(text), 60)])}
	}
}

// addChecksum spools a cell of a column of checksums.
func (f *file) addChecksum(c *column, text []byte, tick, line int64) error {
	digits := text
	if len(text) > 2 && text[1] == 'x' && text[0] == '0' {
		digits = text[2:]
	}
	if low, kinds := scanHex(digits); kinds&notHex == 0 && c.hashes.routine(len(digits)) {
		c.hashes.count++
		f.spool.addBits(c.index, tagHex, low)
		return nil
	}
	// pandas writes 12345678.0 for a column with a gap. Up to 15 digits that is exact.
	whole, pointed := bytes.CutSuffix(text, []byte(".0"))
	if pointed && len(whole) <= 15 && (len(whole) > 6 || c.hashes.count > 0) {
		text = whole
	}
	h, ok := parseHash(text)
	if !ok {
		var n number
		_, local := n.parseLocal(text, "")
		switch isFloat := n.parseDecimal(text) || n.parseSpecial(text) || local; {
		case missing[strings.ToLower(view(text))]:
			return nil
		case isFloat && (n.scientific && n.exponent > 0 || pointed && len(whole) > 15 || c.hashes.count > 0):
			return fmt.Errorf("the checksum %.80q has passed through a float, as it does in a spreadsheet, and may have lost bits; save it as text, or if it is meant to be a float give --values %s", text, words.Shell(c.source))
		case isFloat: // such as a sum of positions
			c.hashes = nil
			return f.addValue(c, text, line)
		}
		return fmt.Errorf("%.80q in the column %s is not a checksum in hexadecimal or decimal; to compare it as text give --values %s", text, c.source, words.Shell(c.source))
	}
	h.hex = h.hex || f.options.Radix == 16
	if err := c.hashes.see(tick, h); err != nil {
		return err
	}
	c.seen[tagText]++
	switch {
	case h.negative:
		var buf [80]byte
		f.spool.addText(c.index, append(append(buf[:0], '-'), h.digits...))
	case c.hashes.hex && len(h.digits) <= 16:
		f.spool.addBits(c.index, tagHex, h.low)
	default:
		f.spool.addText(c.index, h.digits)
	}
	return nil
}

// isWorldText reports whether the column has text, and is of no entity.
func (c *column) isWorldText() bool {
	return c.seen[tagLabel] > 0 && c.owner == data.World && !c.manyOwners
}

// isRemarked reports whether the column ended up compared as text.
func (c *column) isRemarked() bool {
	return c.leftOut != "" && c.leftOut != ignored && c.leftOut != timed
}
