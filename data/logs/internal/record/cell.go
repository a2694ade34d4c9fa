package record

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/internal/lex"
	"github.com/ulplab/ulplab/internal/numeral"
	"github.com/ulplab/ulplab/internal/words"
)

// Cell is a value on its way into the spool: text, or else a binary number.
type Cell struct {
	Column   *Column
	Text     []byte
	Verbatim bool        // the text is no number, whatever it looks like
	binary   *data.Value // or nil
}

// NumberCell returns the cell of a number that never was text.
func NumberCell(c *Column, number *data.Value) Cell { return Cell{Column: c, binary: number} }

func (t *Table) addCell(v *Cell, r *Row) error {
	c := v.Column
	if c.Ignored || len(v.Text) == 0 && v.binary == nil {
		return nil
	}
	c.Count++
	if c.Count == 1 {
		c.Owner = r.Entity
	}
	c.ManyOwners = c.ManyOwners || r.Entity != c.Owner
	if c.Hashes != nil && r.Entity != data.World && len(c.Owners) <= lineio.MostPeers && !slices.Contains(c.Owners, r.Entity) {
		c.Owners = append(c.Owners, r.Entity)
	}
	switch {
	case v.binary == nil && c.Hashes != nil:
		return t.addChecksum(c, v.Text, r)
	case v.binary == nil && (v.Verbatim || c.IsText):
		t.addText(c, numeral.TagText, v.Text)
	case v.binary == nil:
		if !t.addFloat(c, v.Text) {
			t.addValue(c, v.Text)
		}
	case c.Hashes != nil && v.binary.Type.IsFloat():
		return fmt.Errorf("the checksums in %s are floats, and may have lost bits; if they are meant to be floats give --values %s", c.Source, words.Shell(c.Source))
	case c.Hashes != nil:
		bits := v.binary.Bits // of a signed one, in its own width
		return t.addChecksum(c, strconv.AppendUint([]byte("0x"), bits, 16), r)
	default:
		t.addBinary(c, *v.binary)
	}
	return nil
}

var nulls = lex.WordSet("n/a na null none nil - -- #n/a <na> <nil> undefined")

func isNull(text []byte) bool { return len(text) < 10 && nulls[strings.ToLower(numeral.View(text))] }

// addFloat spools the commonest cell, one more decimal in a column of floats. It
// returns false for any other.
func (t *Table) addFloat(c *Column, text []byte) bool {
	var n numeral.Number
	if c.Marks != numeral.DecimalPoint || !n.ParseDecimal(text) || n.Exponent >= 0 || n.Digits > 19 || n.Digits > 17 && c.Count <= shortestCheck {
		return false
	}
	c.Tags[numeral.TagFloat]++
	c.Precision.See(&n)
	t.Spool.AddBits(c.Index, numeral.TagFloat, n.Bits)
	return true
}

// addValue spools a cell of an ordinary field.
func (t *Table) addValue(c *Column, text []byte) {
	var n numeral.Number
	decimal := n.ParseDecimal(text)
	if decimal && t.options.Decimal == "comma" && n.Exponent != 0 {
		decimal = false
	}
	if len(text) == 8 || len(text) == 16 {
		if _, kinds := numeral.ScanHex(text); kinds&numeral.NotHex == 0 {
			// 41200000 is a number or the bits of 10: the rest of the column tells.
			c.HexOnly, c.HexDigits = c.HexOnly || !decimal, max(c.HexDigits, len(text))
			if decimal {
				c.Precision.See(&n)
			}
			c.Tags[numeral.TagDigits]++
			t.Spool.AddText(c.Index, numeral.TagDigits, text)
			return
		}
	}
	m := numeral.DecimalPoint
	if !decimal {
		var ok bool
		m, ok = n.ParseLocal(text, t.options.Decimal)
		if !ok && !n.ParseSpecial(text) {
			t.addWord(c, text)
			return
		}
	}
	if n.Tag == numeral.TagFloat && n.Digits > 17 && (n.Exponent == 0 && !n.Scientific || decimal && !isDouble(text, n.Float())) {
		c.IsText = true // a double would round it
		t.addWord(c, text)
		return
	}
	if n.Tag == numeral.TagFloat && c.Marks&m == 0 && m != 0 && bytes.ContainsAny(text, ".,") {
		c.Marks |= m
		c.Marked[m/2] = string(text)
	}
	switch {
	case n.Decimal:
		c.Precision.See(&n)
	case n.Tag == numeral.TagHex:
		c.HexDigits = max(c.HexDigits, n.Digits)
		c.seeAddress(text, n.Bits)
	}
	c.Tags[n.Tag]++
	if decimal && (n.Scientific && !bytes.ContainsAny(text, ".+-") || text[0] == '0' && n.Tag == numeral.TagInt && len(text) > 1) {
		t.Spool.AddText(c.Index, numeral.TagDigits, text) // 0e12 and 007 keep their spelling, should the column turn out to be text
		return
	}
	t.addNumber(c, n.Tag, n.Bits, n.Decimal)
}

// isDouble reports whether a number with many digits is the print of the double that is nearest to it.
func isDouble(text []byte, x float64) bool {
	mantissa := text
	if end := bytes.LastIndexAny(text, "eEdD+-"); end > 0 {
		mantissa = bytes.TrimRight(text[:end], "eEdD")
	}
	digits := strings.Trim(strings.Replace(strings.TrimLeft(string(mantissa), "+-"), ".", "", 1), "0")
	printed, _, _ := strings.Cut(strconv.FormatFloat(math.Abs(x), 'e', max(len(digits)-1, 0), 64), "e")
	return len(digits) <= 17 || strings.Replace(printed, ".", "", 1) == digits
}

func (t *Table) addNumber(c *Column, tag numeral.Tag, bits uint64, printed bool) {
	if x := math.Float64frombits(bits); tag == numeral.TagFloat && !printed && float64(float32(x)) != x && x == x {
		c.Double = true
	}
	c.Unroundable = c.Unroundable || tag == numeral.TagUint || tag == numeral.TagInt && int64(float64(int64(bits))) != int64(bits)
	c.Negative = c.Negative || tag == numeral.TagInt && int64(bits) < 0
	c.Wide = c.Wide || tag == numeral.TagUint || tag == numeral.TagInt && (int64(bits) > math.MaxUint32 || int64(bits) < math.MinInt32)
	t.Spool.AddBits(c.Index, tag, bits)
}

func (t *Table) addBinary(c *Column, v data.Value) {
	tag, bits := numeral.TagInt, v.Bits
	switch {
	case v.Type == data.Float32:
		tag = numeral.TagFloat32
	case v.Type == data.Float64:
		tag, c.Declared64 = numeral.TagFloat, true
	case v.Type.IsSigned():
		bits = uint64(v.Int())
	case bits > math.MaxInt64:
		tag = numeral.TagUint
	}
	c.Tags[tag]++
	t.addNumber(c, tag, bits, false)
}

// seeAddress notes whether a number in hexadecimal is an address. A null pointer shows nothing.
func (c *Column) seeAddress(text []byte, bits uint64) {
	if lex.IsAddress(text) {
		c.Classes |= 1 << lex.Address
	} else if bits != 0 {
		c.Classes |= 1 << lex.Number
	}
}

// addWord spools a cell that is no number.
func (t *Table) addWord(c *Column, text []byte) {
	switch {
	case isNull(text):
		t.addText(c, numeral.TagNull, text)
	case bytes.EqualFold(text, []byte("true")), bytes.EqualFold(text, []byte("false")):
		t.addText(c, numeral.TagText, bytes.ToLower(text))
	default:
		t.addText(c, numeral.TagText, text)
	}
}

func (t *Table) addText(c *Column, tag numeral.Tag, text []byte) {
	const mostWatched = 4096
	c.Tags[tag]++
	if tag == numeral.TagText && c.Classes&(1<<lex.Word) == 0 {
		c.Classes |= 1 << lex.ClassOf(text)
	}
	// A duration or a number in quotes is printed short as any other float is.
	var n numeral.Number
	if digits := bytes.TrimRightFunc(text, func(r rune) bool { return r == ' ' || unicode.IsLetter(r) }); c.Count <= mostWatched && c.Classes&(1<<lex.Date) == 0 {
		if _, isLocal := n.ParseLocal(digits, "comma"); (n.ParseDecimal(digits) || isLocal) && n.Exponent < 0 {
			c.Precision.See(&n)
		}
	}
	if !utf8.Valid(text) {
		text = []byte(validText(string(text)))
	}
	t.Spool.AddText(c.Index, tag, text)
}

// addChecksum spools a cell of a column of checksums.
func (t *Table) addChecksum(c *Column, text []byte, r *Row) error {
	digits := text
	if len(text) > 2 && text[1] == 'x' && text[0] == '0' {
		digits = text[2:]
	}
	if low, kinds := numeral.ScanHex(digits); kinds&numeral.NotHex == 0 && c.Hashes.Routine(len(digits)) {
		c.Hashes.Count++
		t.Spool.AddBits(c.Index, numeral.TagHex, low)
		return nil
	}
	// pandas writes 12345678.0 for a column with a gap. Up to 15 digits that is exact.
	whole, pointed := bytes.CutSuffix(text, []byte(".0"))
	if pointed && len(whole) <= 15 && (len(whole) > 6 || c.Hashes.Count > 0) {
		text = whole
	}
	h, ok := numeral.ParseHash(text)
	if !ok {
		var n numeral.Number
		_, local := n.ParseLocal(text, "")
		switch isFloat := n.ParseDecimal(text) || n.ParseSpecial(text) || local; {
		case isNull(text):
			c.Count--
			r.Rest = fmt.Appendf(slices.Clip(r.Rest), " %s=%s", c.Name, text)
			return nil
		case isFloat && (n.Scientific && n.Exponent > 0 || pointed && len(whole) > 15 || c.Hashes.Count > 0):
			return fmt.Errorf("the checksum %.80q has passed through a float, as it does in a spreadsheet, and may have lost bits; save it as text, or if it is meant to be a float give --values %s", text, words.Shell(c.Source))
		case c.Hashes.Count == 0: // such as a sum of positions, or base64
			c.Hashes = nil
			t.addValue(c, text)
			return nil
		}
		return fmt.Errorf("%.80q in the column %s is not a checksum in hexadecimal or decimal; to compare it as text give --values %s", text, c.Source, words.Shell(c.Source))
	}
	h.Hex = h.Hex || t.options.Radix == 16
	if err := c.Hashes.See(r.Tick, h); err != nil {
		return err
	}
	c.Tags[numeral.TagDigits]++
	switch {
	case h.Negative:
		var buf [80]byte
		t.Spool.AddText(c.Index, numeral.TagDigits, append(append(buf[:0], '-'), h.Digits...))
	case c.Hashes.Hex && len(h.Digits) <= 16:
		t.Spool.AddBits(c.Index, numeral.TagHex, h.Low)
	default:
		t.Spool.AddText(c.Index, numeral.TagDigits, h.Digits)
	}
	return nil
}
