package record

import (
	"bytes"
	"errors"
	"fmt"
	"math/big"
	"math/bits"
	"slices"

	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/internal/numeral"
)

// HashWatch follows a column of checksums, to settle their radix and width.
type HashWatch struct {
	Count              int64
	Hex                bool
	Shortest, Longest  int // in digits
	zeroPadded         bool
	Negative           bool
	lowest, highest    []byte // the digits of the extremes, for a signed column
	samples            []sample
	Radix, SignedWidth int  // as settled
	Extended           bool // they are 32 bits, printed with their sign extended to 64
}

type sample struct {
	tick int64
	text numeral.HashText
}

const mostSamples = 64

// See takes the checksum of a tick.
func (c *HashWatch) See(tick int64, h numeral.HashText) error {
	if h.Hex && !c.Hex && c.Count >= lineio.RadixPrefix {
		return fmt.Errorf("the checksum %.80s is hexadecimal, but the first %d were all digits and were read as decimal; if they are hexadecimal, give --radix 16", h.Digits, lineio.RadixPrefix)
	}
	n := len(h.Digits)
	c.Count++
	if c.Count == 1 || n < c.Shortest {
		c.Shortest = n
	}
	c.Hex, c.Longest, c.Negative = c.Hex || h.Hex, max(c.Longest, n), c.Negative || h.Negative
	c.zeroPadded = c.zeroPadded || n > 1 && h.Digits[0] == '0'
	if n > 78 || c.Hex && c.Longest > 64 {
		return fmt.Errorf("a checksum of %d digits is past the limit of 256 bits", c.Longest)
	}
	if len(c.samples) < mostSamples {
		kept := h
		kept.Digits = bytes.Clone(h.Digits)
		c.samples = append(c.samples, sample{tick, kept})
	}
	extreme := &c.highest
	if h.Negative {
		extreme = &c.lowest
	}
	// Digits of either radix compare as text, once they are equally long.
	if digits := TrimZeros(h.Digits); len(digits) > len(*extreme) || len(digits) == len(*extreme) && greater(digits, *extreme) {
		*extreme = append((*extreme)[:0], digits...)
	}
	return nil
}

// Routine reports whether one more hexadecimal checksum of so many digits would
// tell nothing new about the column.
func (c *HashWatch) Routine(digits int) bool {
	return c.Hex && c.Count >= mostSamples && !c.Negative && c.Shortest <= digits && digits <= min(len(c.highest), 16)
}

// TrimZeros returns digits without their leading zeros.
func TrimZeros(digits []byte) []byte {
	for len(digits) > 1 && digits[0] == '0' {
		digits = digits[1:]
	}
	return digits
}

func greater(a, b []byte) bool {
	for i := range a {
		if x, y := a[i]|0x20, b[i]|0x20; x != y {
			return x > y
		}
	}
	return false
}

// FixedWidth reports whether all checksums so far are equally long by design.
func (c *HashWatch) FixedWidth() bool {
	return c.Shortest == c.Longest && !c.Negative && c.Count > 1 && (c.zeroPadded || c.Hex && c.Longest%8 == 0)
}

// surelyDecimal reports whether so many digits came without a letter that a
// hexadecimal hash would do that less than once in a million times.
func (c *HashWatch) surelyDecimal() bool {
	distinct := map[string]bool{}
	digits := 0
	for _, s := range c.samples {
		if d := TrimZeros(s.text.Digits); len(d) > 3 && !distinct[string(d)] {
			distinct[string(d)], digits = true, digits+len(d)
		}
	}
	return c.Negative || digits >= 30
}

// guessRadix goes by the column alone. sure is false if it is only likely.
func (c *HashWatch) guessRadix(given int) (radix int, sure bool) {
	switch {
	case c.Hex:
		return 16, true
	case given != 0:
		return given, true
	case c.surelyDecimal():
		return 10, true
	case c.FixedWidth() && c.Longest%8 == 0:
		return 16, false
	}
	return 10, false
}

// ChooseRadix settles the radix. Where the column is all digits and another
// run's is hexadecimal, the reading under which they agree more often is taken.
func (c *HashWatch) ChooseRadix(given int, others []*HashWatch) error {
	var sure bool
	c.Radix, sure = c.guessRadix(given)
	if !c.Hex && given == 0 && !c.Negative {
		for _, other := range others {
			radix, _ := other.guessRadix(given)
			asHex, asDecimal := c.meetings(16, other, radix), c.meetings(10, other, radix)
			switch {
			case asHex > asDecimal && radix == 16:
				c.Radix = 16
			case asDecimal > asHex && (other.Hex || other.surelyDecimal()):
				c.Radix = 10
			case asHex == 0 && other.Hex && !sure && c.Radix == 10:
				return errors.New("its checksums are all digits, too few to tell whether they are hexadecimal as another run's are; give --radix 16 or --radix 10")
			}
		}
	}
	if c.width() > 256 {
		return errors.New("a checksum is past the limit of 256 bits")
	}
	return nil
}

// meetings counts the ticks at which two columns agree, read in these radices.
func (c *HashWatch) meetings(radix int, other *HashWatch, otherRadix int) (n int) {
	for _, mine := range c.samples {
		for _, theirs := range other.samples {
			if mine.tick == theirs.tick && sizeOf(mine.text.Digits, radix).Cmp(sizeOf(theirs.text.Digits, otherRadix)) == 0 {
				n++
			}
		}
	}
	return n
}

// ChooseWidth settles the width in which negative checksums wrap around: that
// of the widest signed column, or of the first checksums of an unsigned one.
func (c *HashWatch) ChooseWidth(peers []*HashWatch) {
	c.SignedWidth = c.width()
	shown := false
	for _, h := range peers {
		switch {
		case h.Negative:
			c.SignedWidth = max(c.SignedWidth, h.width())
		default:
			for _, s := range h.samples[:min(len(h.samples), 8)] {
				c.SignedWidth, shown = max(c.SignedWidth, widthFor(sizeOf(s.text.Digits, h.Radix).BitLen())), true
			}
		}
	}
	if !shown {
		c.SignedWidth = max(c.SignedWidth, 32)
	}
}

// ChooseExtended notices checksums such as ffffffffcf1860b6 beside a run's cf1860b6.
func (c *HashWatch) ChooseExtended(peers []*HashWatch) {
	wide := func(s sample) bool { return c.word(s) != uint64(int32(c.word(s))) }
	c.Extended = c.width() == 64 && !c.Negative && len(c.samples) > 3 && !slices.ContainsFunc(c.samples, wide) &&
		slices.ContainsFunc(peers, func(p *HashWatch) bool { return !p.Negative && p.width() == 32 })
}

func (c *HashWatch) word(s sample) uint64 { return c.Words(s.text.Digits)[0] }

// Bits returns how many bits the settled checksums take.
func (c *HashWatch) Bits() int { return max(c.width(), c.SignedWidth) }

func sizeOf(digits []byte, radix int) *big.Int {
	n, ok := new(big.Int).SetString(string(digits), radix)
	if !ok {
		return new(big.Int)
	}
	return n
}

// width returns the least of 16, 32, 64, 128 and 256 bits that holds every value.
func (c *HashWatch) width() int {
	size := sizeOf(c.highest, c.Radix).BitLen()
	if c.Negative {
		lowest := sizeOf(c.lowest, c.Radix)
		size = max(size, lowest.Sub(lowest, big.NewInt(1)).BitLen()+1)
	}
	return widthFor(size)
}

func widthFor(size int) int { return max(1<<bits.Len(uint(max(size, 1)-1)), 16) }

// Words returns a checksum that was spooled as text, a negative one in two's
// complement.
func (c *HashWatch) Words(text []byte) (w [4]uint64) {
	digits, negative := bytes.CutPrefix(text, []byte("-"))
	if c.Radix == 16 {
		for i := 0; len(digits) > 0 && i < len(w); i++ {
			cut := max(len(digits)-16, 0)
			w[i], _ = numeral.ScanHex(digits[cut:])
			digits = digits[:cut]
		}
	}
	for c.Radix == 10 && len(digits) > 0 {
		n := min(len(digits), 18)
		part, _ := numeral.Small(digits[:n])
		carry, scale := uint64(part), uint64(numeral.PowersOfTen[n])
		for i := range w {
			high, low := bits.Mul64(w[i], scale)
			sum, over := bits.Add64(low, carry, 0)
			w[i], carry = sum, high+over
		}
		digits = digits[n:]
	}
	if negative {
		var borrow uint64
		for i := range w {
			w[i], borrow = bits.Sub64(0, w[i], borrow)
			w[i] &= 1<<min(max(c.SignedWidth-64*i, 0), 64) - 1
		}
	}
	return w
}
