package logs

import (
	"bytes"
	"errors"
	"fmt"
	"math/big"
	"math/bits"
	"slices"
)

// checksums watches a column of checksums, to settle their radix and width.
type checksums struct {
	count              int64
	hex                bool
	shortest, longest  int // in digits
	zeroPadded         bool
	negative           bool
	lowest, highest    []byte // the digits of the extremes, for a signed column
	samples            []sample
	radix, signedWidth int  // as settled
	extended           bool // they are 32 bits, printed with their sign extended to 64
}

type sample struct {
	tick int64
	text hashText
}

const mostSamples = 64

func (c *checksums) see(tick int64, h hashText) error {
	if h.hex && !c.hex && c.count >= radixPrefix {
		return fmt.Errorf("the checksum %.80s is hexadecimal, but the first %d were all digits and were read as decimal; if they are hexadecimal, give --radix 16", h.digits, radixPrefix)
	}
	n := len(h.digits)
	if c.count++; c.count == 1 || n < c.shortest {
		c.shortest = n
	}
	c.hex, c.longest, c.negative = c.hex || h.hex, max(c.longest, n), c.negative || h.negative
	c.zeroPadded = c.zeroPadded || n > 1 && h.digits[0] == '0'
	if n > 78 || c.hex && c.longest > 64 {
		return fmt.Errorf("a checksum of %d digits is past the limit of 256 bits", c.longest)
	}
	if len(c.samples) < mostSamples {
		kept := h
		kept.digits = bytes.Clone(h.digits)
		c.samples = append(c.samples, sample{tick, kept})
	}
	extreme := &c.highest
	if h.negative {
		extreme = &c.lowest
	}
	// Digits of either radix compare as text, once they are equally long.
	if digits := trimZeros(h.digits); len(digits) > len(*extreme) || len(digits) == len(*extreme) && greater(digits, *extreme) {
		*extreme = append((*extreme)[:0], digits...)
	}
	return nil
}

// routine reports whether one more hexadecimal checksum of so many digits would
// tell nothing new about the column.
func (c *checksums) routine(digits int) bool {
	return c.hex && c.count >= mostSamples && !c.negative && c.shortest <= digits && digits <= min(len(c.highest), 16)
}

func trimZeros(digits []byte) []byte {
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

// fixedWidth reports whether all checksums so far are equally long by design.
func (c *checksums) fixedWidth() bool {
	return c.shortest == c.longest && !c.negative && c.count > 1 && (c.zeroPadded || c.hex && c.longest%8 == 0)
}

// surelyDecimal reports whether so many digits came without a letter that a
// hexadecimal hash would do that less than once in a million times.
func (c *checksums) surelyDecimal() bool {
	distinct := map[string]bool{}
	digits := 0
	for _, s := range c.samples {
		if d := trimZeros(s.text.digits); len(d) > 3 && !distinct[string(d)] {
			distinct[string(d)], digits = true, digits+len(d)
		}
	}
	return c.negative || digits >= 30
}

// guessRadix goes by the column alone. sure is false if it is only likely.
func (c *checksums) guessRadix(given int) (radix int, sure bool) {
	switch {
	case c.hex:
		return 16, true
	case given != 0:
		return given, true
	case c.surelyDecimal():
		return 10, true
	case c.fixedWidth() && c.longest%8 == 0:
		return 16, false
	}
	return 10, false
}

// chooseRadix settles the radix. Where the column is all digits and another
// run's is hexadecimal, the reading under which they agree more often is taken.
func (c *checksums) chooseRadix(given int, others []*checksums) error {
	var sure bool
	if c.radix, sure = c.guessRadix(given); !c.hex && given == 0 && !c.negative {
		for _, other := range others {
			radix, _ := other.guessRadix(given)
			asHex, asDecimal := c.meetings(16, other, radix), c.meetings(10, other, radix)
			switch {
			case asHex > asDecimal && radix == 16:
				c.radix = 16
			case asDecimal > asHex && (other.hex || other.surelyDecimal()):
				c.radix = 10
			case asHex == 0 && other.hex && !sure && c.radix == 10:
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
func (c *checksums) meetings(radix int, other *checksums, otherRadix int) (n int) {
	for _, mine := range c.samples {
		for _, theirs := range other.samples {
			if mine.tick == theirs.tick && sizeOf(mine.text.digits, radix).Cmp(sizeOf(theirs.text.digits, otherRadix)) == 0 {
				n++
			}
		}
	}
	return n
}

// chooseWidth settles the width in which negative checksums wrap around: that
// of the widest signed column, or of the first checksums of an unsigned one.
func (c *checksums) chooseWidth(peers []*column) {
	c.signedWidth = c.width()
	shown := false
	for _, peer := range peers {
		switch h := peer.hashes; {
		case h == nil:
		case h.negative:
			c.signedWidth = max(c.signedWidth, h.width())
		default:
			for _, s := range h.samples[:min(len(h.samples), 8)] {
				c.signedWidth, shown = max(c.signedWidth, widthFor(sizeOf(s.text.digits, h.radix).BitLen())), true
			}
		}
	}
	if !shown {
		c.signedWidth = max(c.signedWidth, 32)
	}
}

// chooseExtended notices checksums such as ffffffffcf1860b6 beside a run's cf1860b6.
func (c *checksums) chooseExtended(peers []*column) {
	wide := func(s sample) bool { return c.word(s) != uint64(int32(c.word(s))) }
	c.extended = c.width() == 64 && !c.negative && len(c.samples) > 3 && !slices.ContainsFunc(c.samples, wide) &&
		slices.ContainsFunc(peers, func(p *column) bool { return p.hashes != nil && !p.hashes.negative && p.hashes.width() == 32 })
}

func (c *checksums) word(s sample) uint64 { return c.words(s.text.digits)[0] }

// bits returns how many bits the settled checksums take.
func (c *checksums) bits() int { return max(c.width(), c.signedWidth) }

func sizeOf(digits []byte, radix int) *big.Int {
	n, ok := new(big.Int).SetString(string(digits), radix)
	if !ok {
		return new(big.Int)
	}
	return n
}

// width returns the least of 16, 32, 64, 128 and 256 bits that holds every value.
func (c *checksums) width() int {
	size := sizeOf(c.highest, c.radix).BitLen()
	if c.negative {
		lowest := sizeOf(c.lowest, c.radix)
		size = max(size, lowest.Sub(lowest, big.NewInt(1)).BitLen()+1)
	}
	return widthFor(size)
}

func widthFor(size int) int { return max(1<<bits.Len(uint(max(size, 1)-1)), 16) }

// words returns a checksum that was spooled as text, a negative one in two's
// complement.
func (c *checksums) words(text []byte) (w [4]uint64) {
	digits, negative := bytes.CutPrefix(text, []byte("-"))
	if c.radix == 16 {
		for i := 0; len(digits) > 0 && i < len(w); i++ {
			cut := max(len(digits)-16, 0)
			w[i], _ = scanHex(digits[cut:])
			digits = digits[:cut]
		}
	}
	for c.radix == 10 && len(digits) > 0 {
		n := min(len(digits), 18)
		part, _ := small(digits[:n])
		carry, scale := uint64(part), uint64(powersOfTen[n])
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
			w[i] &= 1<<min(max(c.signedWidth-64*i, 0), 64) - 1
		}
	}
	return w
}
