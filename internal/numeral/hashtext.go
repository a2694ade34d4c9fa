package numeral

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strconv"
)

// Nibbles gives the value of each hexadecimal digit, plus 16 for a letter, and
// notHex for any other byte.
var Nibbles = func() (table [256]uint8) {
	for c := range table {
		switch lower := c | 0x20; {
		case '0' <= c && c <= '9':
			table[c] = uint8(c - '0')
		case 'a' <= lower && lower <= 'f':
			table[c] = uint8(lower-'a'+10) | isLetter
		default:
			table[c] = NotHex
		}
	}
	return table
}()

const (
	isLetter = 0x10
	NotHex   = 0x80
)

// ScanHex returns the low 64 bits of hexadecimal digits, and isLetter and notHex
// if it has such bytes.
func ScanHex(text []byte) (low uint64, kinds uint8) {
	for ; len(text) >= 8; text = text[8:] {
		b := binary.BigEndian.Uint64(text)
		digits, letters := hexBytes(b)
		if digits|letters != HighBits {
			return 0, NotHex
		}
		if letters != 0 {
			kinds = isLetter
		}
		b = b&(0x0F*Ones) + letters>>7*9
		b = (b | b>>4) & 0x00FF00FF00FF00FF
		b = (b | b>>8) & 0x0000FFFF0000FFFF
		low = low<<32 | (b|b>>16)&0xFFFFFFFF
	}
	for _, c := range text {
		n := Nibbles[c]
		low, kinds = low<<4|uint64(n&15), kinds|n&^15
	}
	return low, kinds
}

const (
	Ones     = 0x0101010101010101
	HighBits = 0x80 * Ones
)

// hexBytes sets the high bit of each of eight bytes that is a digit, or a letter
// from a to f. Adding 0x80-c to a byte sets that bit if the byte is at least c.
func hexBytes(b uint64) (digits, letters uint64) {
	ascii, low := ^b&HighBits, b&^HighBits
	lower := low | 0x20*Ones
	digits = (low + (0x80-'0')*Ones) &^ (low + (0x80-'9'-1)*Ones)
	letters = (lower + (0x80-'a')*Ones) &^ (lower + (0x80-'f'-1)*Ones)
	return digits & ascii, letters & ascii
}

// HashText is a checksum as it was printed.
type HashText struct {
	Digits   []byte
	Low      uint64 // as hexadecimal
	Negative bool
	Hex      bool // it has a letter or 0x
}

func ParseHash(text []byte) (h HashText, ok bool) {
	var kinds uint8
	text, h.Hex = bytes.CutPrefix(text, []byte("0x"))
	h.Low, kinds = ScanHex(text)
	if kinds&NotHex != 0 {
		if digits, ok := ByteList(text); ok {
			text, h.Hex = digits, true
		}
		text, h.Negative = bytes.CutPrefix(bytes.Replace(text, []byte("−"), []byte("-"), 1), []byte("-"))
		for _, prefix := range []string{"0x", "0X", "#", "$"} {
			if rest, ok := bytes.CutPrefix(text, []byte(prefix)); ok {
				text, h.Hex = rest, true
			}
		}
		// Suffixes as in 12UL, a spreadsheet's guard, and groups as in AB-CD.
		text = bytes.TrimRight(bytes.TrimLeft(text, "'+"), "uUlL")
		if bytes.ContainsAny(text, "-:_ ") {
			text = slices.DeleteFunc(bytes.Clone(text), func(c byte) bool { return c == '-' || c == ':' || c == '_' || c == ' ' })
		}
		h.Low, kinds = ScanHex(text)
	}
	h.Digits, h.Hex = text, h.Hex || kinds&isLetter != 0
	return h, kinds&NotHex == 0 && len(text) > 0
}

// ByteList returns the hexadecimal digits of four or more bytes, as Rust and Go
// print them: "241, 83, 7, 146".
func ByteList(text []byte) (digits []byte, ok bool) {
	if bytes.IndexByte(text, ' ') < 0 {
		return nil, false
	}
	parts := bytes.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })
	base := 16
	if slices.ContainsFunc(parts, func(p []byte) bool { return len(p) != 2 }) {
		base = 10
	}
	for _, part := range parts {
		b, err := strconv.ParseUint(View(part), base, 8)
		if err != nil {
			return nil, false
		}
		digits = hex.AppendEncode(digits, []byte{byte(b)})
	}
	return digits, len(parts) >= 4
}
