package record

import (
	"bytes"
	"fmt"
	"math"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/numeral"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
	"github.com/ulplab/ulplab/internal/words"
)

// Column is a field or a checksum of a file, with what has been seen of it.
type Column struct {
	Index    int
	Name     string // as it is compared
	Source   string // as the file has it
	Meaning  vocab.Meaning
	IsBits   bool       // its name says that it holds the bits of floats
	IsText   bool       // its format says so, whatever a value looks like: Na is sodium
	Hashes   *Checksums // nil unless it holds checksums
	Inline   bool       // a console log gives it on a line with a tick
	Loose    bool       // a console log gives it for no entity, and it was not asked for
	Optional bool       // it is compared only if every run has it
	Period   float64    // as in [data.Format]
	LeftOut  string     // why, or "" if it is compared

	Count       int64
	MayBeTiming bool // its format does not say that a time is the simulation's
	Time        timeWatch
	Owner       int64 // its first entity
	ManyOwners  bool
	Owners      []int64 // the first few, of a checksum
	Seen        [numeral.TagText + 1]int64
	Example     [numeral.TagText + 1]example // the first of each tag
	Precision   precision
	Marks       numeral.Marks
	Marked      [3]example // the first with each of marks
	Negative    bool
	Wide        bool // a whole number needs more than 32 bits
	Double      bool // a float given in full does not fit a float32
	Declared64  bool // its file says that it holds float64
	HexDigits   int  // the most
	HexOnly     bool // a value of exactly 8 or 16 digits, with no 0x, is no decimal

	Field     data.Field // as settled
	Format    data.Format
	Absent    uint64 // the bits of data.Absent
	Narrow    bool   // the field is a float32
	Decimals  bool   // a float cell needs at most narrowing
	BitsGiven bool   // whole numbers are the bits of floats
	AsHex     bool   // values without 0x are hexadecimal
}

// example is a cell, for a message.
type example struct {
	line int64
	Text string
}

func (e example) String() string { return fmt.Sprintf("%q in line %d", e.Text, e.line) }

// Cell is a value on its way into the spool: text, or else a binary number.
type Cell struct {
	Column *Column
	Text   []byte
	binary *data.Value // or nil
}

func (v *Cell) counts() bool { return v.Column.LeftOut == "" && (len(v.Text) > 0 || v.binary != nil) }

var missing = vocab.WordSet("n/a na null none nil - -- #n/a <na> <nil> undefined")

// addFloat spools the commonest cell, one more decimal in a column of floats. It
// returns false for any other.
func (f *File) addFloat(c *Column, text []byte) bool {
	var n numeral.Number
	if c.Marks != numeral.DecimalPoint || !n.ParseDecimal(text) || n.Exponent >= 0 || n.Digits > 19 {
		return false
	}
	c.Seen[numeral.TagFloat]++
	c.Precision.see(&n)
	f.Spool.AddBits(c.Index, numeral.TagFloat, n.Bits)
	return true
}

// addValue spools a cell of an ordinary field.
func (f *File) addValue(c *Column, text []byte, line int64) error {
	if c.IsText {
		return f.addVerbatim(c, text, line)
	}
	var n numeral.Number
	decimal := n.ParseDecimal(text)
	if decimal && f.Options.Decimal == "comma" && n.Exponent != 0 {
		decimal = false
	}
	if len(text) == 8 || len(text) == 16 {
		if _, kinds := numeral.ScanHex(text); kinds&numeral.NotHex == 0 {
			// 41200000 is a number or the bits of 10: the rest of the column tells.
			c.HexOnly, c.HexDigits = c.HexOnly || !decimal, max(c.HexDigits, len(text))
			if decimal {
				c.Precision.see(&n)
			}
			c.tally(numeral.TagText, text, line)
			f.Spool.AddText(c.Index, text)
			return nil
		}
	}
	m := numeral.DecimalPoint
	if !decimal {
		var ok bool
		m, ok = n.ParseLocal(text, f.Options.Decimal)
		if !ok && !n.ParseSpecial(text) {
			return f.addLabel(c, text, line)
		}
	}
	if n.Tag == numeral.TagFloat && n.Exponent == 0 && !n.Scientific && n.Digits > 19 {
		return f.addLabel(c, text, line) // an integer that a float would round
	}
	if n.Tag == numeral.TagFloat && c.Marks&m == 0 && m != 0 && bytes.ContainsAny(text, ".,") {
		c.Marks |= m
		c.Marked[m/2] = example{line, string(text)}
	}
	switch {
	case n.Decimal:
		c.Precision.see(&n)
	case n.Tag == numeral.TagHex:
		c.HexDigits = max(c.HexDigits, n.Digits)
	}
	c.tally(n.Tag, text, line)
	f.addNumber(c, n.Tag, n.Bits, n.Decimal)
	return nil
}

func (f *File) addNumber(c *Column, t numeral.Tag, bits uint64, printed bool) {
	if x := math.Float64frombits(bits); t == numeral.TagFloat && !printed && float64(float32(x)) != x && x == x {
		c.Double = true
	}
	c.Negative = c.Negative || t == numeral.TagInt && int64(bits) < 0
	c.Wide = c.Wide || t == numeral.TagUint || t == numeral.TagInt && (int64(bits) > math.MaxUint32 || int64(bits) < math.MinInt32)
	f.Spool.AddBits(c.Index, t, bits)
}

func (f *File) addBinary(c *Column, v data.Value) {
	t, bits := numeral.TagInt, v.Bits
	switch {
	case v.Type == data.Float32:
		t = numeral.TagFloat32
	case v.Type == data.Float64:
		t, c.Declared64 = numeral.TagFloat, true
	case v.Type.IsSigned():
		bits = uint64(v.Int())
	case bits > math.MaxInt64:
		t = numeral.TagUint
	}
	c.Seen[t]++
	f.addNumber(c, t, bits, false)
}

func (f *File) addLabel(c *Column, text []byte, line int64) error {
	if len(text) < 10 && missing[strings.ToLower(numeral.View(text))] {
		return nil
	}
	if bytes.EqualFold(text, []byte("true")) || bytes.EqualFold(text, []byte("false")) {
		text = bytes.ToLower(text)
	}
	return f.addVerbatim(c, text, line)
}

func (f *File) addVerbatim(c *Column, text []byte, line int64) error {
	key, err := f.Label(text)
	c.tally(numeral.TagLabel, text, line)
	f.Spool.AddBits(c.Index, numeral.TagLabel, uint64(key))
	return err
}

// tally counts a cell.
func (c *Column) tally(t numeral.Tag, text []byte, line int64) {
	c.Seen[t]++
	if c.Seen[t] == 1 {
		c.Example[t] = example{line, string(text[:min(len(text), 60)])}
	}
}

// addChecksum spools a cell of a column of checksums.
func (f *File) addChecksum(c *Column, text []byte, tick, line int64) error {
	digits := text
	if len(text) > 2 && text[1] == 'x' && text[0] == '0' {
		digits = text[2:]
	}
	if low, kinds := numeral.ScanHex(digits); kinds&numeral.NotHex == 0 && c.Hashes.routine(len(digits)) {
		c.Hashes.Count++
		f.Spool.AddBits(c.Index, numeral.TagHex, low)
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
		case missing[strings.ToLower(numeral.View(text))]:
			return nil
		case isFloat && (n.Scientific && n.Exponent > 0 || pointed && len(whole) > 15 || c.Hashes.Count > 0):
			return fmt.Errorf("the checksum %.80q has passed through a float, as it does in a spreadsheet, and may have lost bits; save it as text, or if it is meant to be a float give --values %s", text, words.Shell(c.Source))
		case isFloat: // such as a sum of positions
			c.Hashes = nil
			return f.addValue(c, text, line)
		}
		return fmt.Errorf("%.80q in the column %s is not a checksum in hexadecimal or decimal; to compare it as text give --values %s", text, c.Source, words.Shell(c.Source))
	}
	h.Hex = h.Hex || f.Options.Radix == 16
	if err := c.Hashes.see(tick, h); err != nil {
		return err
	}
	c.Seen[numeral.TagText]++
	switch {
	case h.Negative:
		var buf [80]byte
		f.Spool.AddText(c.Index, append(append(buf[:0], '-'), h.Digits...))
	case c.Hashes.Hex && len(h.Digits) <= 16:
		f.Spool.AddBits(c.Index, numeral.TagHex, h.Low)
	default:
		f.Spool.AddText(c.Index, h.Digits)
	}
	return nil
}

// IsWorldText reports whether the column has text, and is of no entity.
func (c *Column) IsWorldText() bool {
	return c.Seen[numeral.TagLabel] > 0 && c.Owner == data.World && !c.ManyOwners
}

// IsRemarked reports whether the column ended up compared as text.
func (c *Column) IsRemarked() bool {
	return c.LeftOut != "" && c.LeftOut != Ignored && c.LeftOut != Timed
}

// Compared reports whether the column has values, and is not left out.
func (c *Column) Compared() bool { return c.LeftOut == "" && c.Seen != [numeral.TagText + 1]int64{} }
