// Package numeral parses numbers and checksums, as programs print them.
package numeral

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"unsafe"
)

// Tag says what a cell's eight bytes are.
type Tag uint8

const (
	tagNone    Tag = iota // not a number
	TagInt                // an int64
	TagUint               // a uint64 past the greatest int64
	TagFloat              // a float64
	TagFloat32            // the bits of a float32
	TagHex                // a number that was written in hexadecimal
	TagNull               // a word that says there is no value, such as n/a
	TagText               // any other text
	TagDigits             // digits that are read once their column is known
)

// Number is a number as it was printed.
type Number struct {
	Tag  Tag
	Bits uint64
	// For a decimal, the value is mantissa × 10^exponent, with so many
	// significant digits. The mantissa is whole only up to 19 of them.
	Mantissa         uint64
	Exponent, Digits int
	Decimal          bool
	Scientific       bool
}

func float(x float64) Number { return Number{Tag: TagFloat, Bits: math.Float64bits(x)} }

func (n *Number) Float() float64 {
	switch n.Tag {
	case TagInt:
		return float64(int64(n.Bits))
	case TagUint:
		return float64(n.Bits)
	}
	return math.Float64frombits(n.Bits)
}

// View returns text as a string that must not outlive it.
func View(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

var PowersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22}

// ParseDecimal reads an integer, or a float with a decimal point.
func (n *Number) ParseDecimal(text []byte) bool {
	if len(text) == 0 {
		return false
	}
	// Signs come at random, so they are dealt with by arithmetic, not by branches.
	var minus uint64
	if text[0] == '-' {
		minus = 1
	}
	i := int(minus)
	if text[0] == '+' {
		i = 1
	}
	var mantissa uint64
	start, point := i, -1
	for ; i < len(text) && text[i]-'0' <= 9; i++ {
		mantissa = mantissa*10 + uint64(text[i]-'0')
	}
	digits, exponent := i-start, 0
	if i < len(text) && text[i] == '.' {
		point, i = i, i+1
		for len(text)-i >= 8 {
			eight, ok := eightDigits(binary.LittleEndian.Uint64(text[i:]))
			if !ok {
				break
			}
			mantissa, i = mantissa*1e8+eight, i+8
		}
		for ; i < len(text) && text[i]-'0' <= 9; i++ {
			mantissa = mantissa*10 + uint64(text[i]-'0')
		}
		digits, exponent = i-start-1, point+1-i
	}
	if digits == 0 {
		return false
	}
	for j := start; j < i && text[j] <= '0'; j++ {
		if text[j] == '0' {
			digits--
		}
	}
	scientific := i < len(text)
	if scientific {
		if text[i]|0x20 != 'e' {
			return point >= 0 && n.parseFortran(text, i)
		}
		power, err := strconv.ParseInt(View(text[i+1:]), 10, 16)
		if err != nil {
			return false
		}
		exponent += int(power)
	}
	n.Tag, n.Mantissa, n.Exponent, n.Digits, n.Decimal, n.Scientific = TagFloat, mantissa, exponent, digits, true, scientific
	if point < 0 && !scientific && n.whole(text[start:], minus == 1) {
		return true
	}
	// Both operands are exact here, so the one operation rounds correctly.
	x := float64(int64(mantissa))
	switch exact := digits <= 19 && mantissa < 1<<53; {
	case exact && exponent <= 0 && exponent > -len(PowersOfTen):
		x /= PowersOfTen[-exponent]
	case exact && exponent > 0 && exponent < len(PowersOfTen):
		x *= PowersOfTen[exponent]
	default:
		var err error
		x, err = strconv.ParseFloat(View(text[start:]), 64)
		if err != nil {
			return false
		}
	}
	n.Bits = math.Float64bits(x) | minus<<63
	return true
}

// parseFortran reads a number whose exponent starts at i in one of Fortran's ways: 1.0D+00, or 1.234-105.
func (n *Number) parseFortran(text []byte, i int) bool {
	exponent := text[i:]
	switch {
	case text[i]|0x20 == 'd':
		exponent = exponent[1:]
	case len(exponent) != len("-105") || !StartsBareExponent(exponent):
		return false
	}
	return n.ParseDecimal(slices.Concat(text[:i], []byte("e"), exponent))
}

// StartsBareExponent reports whether a text starts as the end of 1.234-105 does.
// Fortran drops the E from an exponent of three digits.
func StartsBareExponent(text []byte) bool {
	const size = len("-105")
	if len(text) < size || text[0] != '-' && text[0] != '+' {
		return false
	}
	power, ok := Small(text[1:size])
	endsThere := len(text) == size || text[size]-'0' > 9 && text[size] != '.'
	return ok && endsThere && 100 <= power && power <= 324
}

// eightDigits reads eight bytes as a number, the lowest byte first, by joining
// neighbours into pairs, fours and the whole.
func eightDigits(b uint64) (n uint64, ok bool) {
	b ^= '0' * Ones
	ok = (b|(b+0x76*Ones))&HighBits == 0
	b = (b*10 + b>>8) & 0x00FF00FF00FF00FF
	b = (b*100 + b>>16) & 0x0000FFFF0000FFFF
	return (b*10000 + b>>32) & 0xFFFFFFFF, ok
}

// whole makes n an integer, unless it is too large or is -0.
func (n *Number) whole(digits []byte, negative bool) bool {
	if n.Digits > 19 {
		if _, err := strconv.ParseUint(View(digits), 10, 64); err != nil {
			return false
		}
	}
	switch m := n.Mantissa; {
	case negative && (m == 0 || m > 1<<63):
		return false
	case negative:
		n.Tag, n.Bits = TagInt, -m
	case m > math.MaxInt64:
		n.Tag, n.Bits = TagUint, m
	default:
		n.Tag, n.Bits = TagInt, m
	}
	return true
}

// ParseSpecial reads what else a program prints for a number: hex floats, bit
// patterns, infinities, NaNs, and a literal's suffix.
func (n *Number) ParseSpecial(text []byte) bool {
	if len(text) == 0 || len(text) > 1100 {
		return false
	}
	s := strings.ToLower(strings.Replace(View(text), "−", "-", 2))
	unsigned := strings.TrimPrefix(strings.TrimPrefix(s, "+"), "-")
	sign := math.Copysign(1, 0.5-float64(strings.Count(s[:1], "-")))
	switch word := strings.TrimRight(unsigned, "0"); {
	case unsigned == "inf" || unsigned == "infinity" || unsigned == "∞" || word == "1.#inf":
		*n = float(math.Inf(int(sign)))
	case unsigned == "nan" || strings.HasPrefix(unsigned, "nan(") || word == "1.#qnan" || word == "1.#ind" || word == "1.#snan":
		*n = float(math.Copysign(math.Float64frombits(0x7FF8<<48), sign))
		n.Decimal = true
	case strings.HasPrefix(unsigned, "0x") && strings.Contains(s, "p"):
		x, err := strconv.ParseFloat(s, 64)
		*n = float(x)
		return err == nil
	case strings.HasPrefix(s, "0x"):
		bits, err := strconv.ParseUint(s[2:], 16, 64)
		*n = Number{Tag: TagHex, Bits: bits, Digits: len(s) - 2}
		return err == nil
	case strings.Contains(s, "."): // 1.5f
		return n.ParseDecimal([]byte(strings.TrimRight(s, "fd")))
	default:
		return n.ParseDecimal([]byte(s))
	}
	return true
}

// Marks says how a number used commas and points.
type Marks uint8

const (
	DecimalPoint Marks = 1 << iota
	DecimalComma
	CommaOrThousands // such as 1,234
)

// ParseLocal reads a number with a decimal comma or with groups of thousands.
// decimal is that of [Options].
func (n *Number) ParseLocal(text []byte, decimal string) (m Marks, ok bool) {
	if len(text) > 1100 || !bytes.ContainsAny(text, ",.'\u00A0\u202F ") {
		return 0, false
	}
	s := strings.NewReplacer("\u00A0", " ", "\u202F", " ", "'", " ", "−", "-").Replace(View(text))
	mark, group := ",", "."
	comma, point := strings.LastIndex(s, ","), strings.LastIndex(s, ".")
	if decimal == "point" || decimal == "" && (point > comma && strings.Count(s, ".") == 1 || strings.Count(s, ",") > 1) {
		mark, group = group, mark
	}
	whole, fraction, hasMark := strings.Cut(s, mark)
	groups := strings.Split(strings.ReplaceAll(whole, " ", group), group)
	lead := strings.TrimLeft(groups[0], "+-")
	leadsGroups := len(lead) >= 1 && len(lead) <= 3 && lead[0] != '0'
	for _, g := range groups[1:] {
		if len(g) != 3 || !leadsGroups {
			return 0, false
		}
	}
	whole = strings.Join(groups, "")
	if !hasMark {
		return 0, n.ParseDecimal([]byte(whole))
	}
	m = DecimalComma
	switch {
	case mark == ".":
		m = DecimalPoint
	case decimal == "" && len(groups) == 1 && leadsGroups && len(fraction) == 3:
		m = CommaOrThousands
	}
	return m, n.ParseDecimal([]byte(whole + "." + fraction))
}

const MaxTick = 1 << 61

var errNotWhole = errors.New("not a whole number")

// ParseWhole reads a tick or an entity: also 12.0, 1.2e1, 0xC or 12,000.
func ParseWhole(text []byte, decimal string) (int64, error) {
	var n Number
	if !n.ParseDecimal(text) && !n.ParseSpecial(text) || decimal == "comma" {
		if m, ok := n.ParseLocal(text, decimal); m == CommaOrThousands {
			n.ParseLocal(text, "point")
		} else if !ok && n.Tag == tagNone {
			return 0, errNotWhole
		}
	}
	switch x := n.Float(); {
	case n.Tag == TagInt || n.Tag == TagHex && int64(n.Bits) >= 0:
		return int64(n.Bits), nil
	case n.Tag == TagFloat && x == math.Trunc(x) && math.Abs(x) < 1<<53:
		return int64(x), nil
	}
	return 0, errNotWhole
}

// Small reads up to 18 plain digits, which is what nearly every tick is.
func Small(text []byte) (n int64, ok bool) {
	for _, c := range text {
		if c-'0' > 9 {
			return 0, false
		}
		n = n*10 + int64(c-'0')
	}
	return n, len(text) > 0 && len(text) <= 18
}
