package logs

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strconv"
)

// nibbles gives the value of each hexadecimal digit, plus 16 for a letter, and
// notHex for any other byte.
var nibbles = func() (table [256]uint8) {
	for c := range table {
		switch lower := c | 0x20; {
		case '0' <= c && c <= '9':
			table[c] = uint8(c - '0')
		case 'a' <= lower && lower <= 'f':
			table[c] = uint8(lower-'a'+10) | isLetter
		default:
			table[c] = notHex
		}
	}
	return table
}()

const (
	isLetter = 0x10
	notHex   = 0x80
)

// scanHex returns the low 64 bits of hexadecimal digits, and isLetter and notHex
// if it has such bytes.
func scanHex(text []byte) (low uint64, kinds uint8) {
	for ; len(text) >= 8; text = text[8:] {
		b := binary.BigEndian.Uint64(text)
		digits, letters := hexBytes(b)
		if digits|letters != highBits {
			return 0, notHex
		}
		if letters != 0 {
			kinds = isLetter
		}
		b = b&(0x0F*ones) + letters>>7*9
		b = (b | b>>4) & 0x00FF00FF00FF00FF
		b = (b | b>>8) & 0x0000FFFF0000FFFF
		low = low<<32 | (b|b>>16)&0xFFFFFFFF
	}
	for _, c := range text {
		n := nibbles[c]
		low, kinds = low<<4|uint64(n&15), kinds|n&^15
	}
	return low, kinds
}

const (
	ones     = 0x0101010101010101
	highBits = 0x80 * ones
)

// hexBytes sets the high bit of each of eight bytes that is a digit, or a letter
// from a to f. Adding 0x80-c to a byte sets that bit if the byte is at least c.
func hexBytes(b uint64) (digits, letters uint64) {
	ascii, low := ^b&highBits, b&^highBits
	lower := low | 0x20*ones
	digits = (low + (0x80-'0')*ones) &^ (low + (0x80-'9'-1)*ones)
	letters = (lower + (0x80-'a')*ones) &^ (lower + (0x80-'f'-1)*ones)
	return digits & ascii, letters & ascii
}

// hashText is a checksum as it was printed.
type hashText struct {
	digits   []byte
	low      uint64 // as hexadecimal
	negative bool
	hex      bool // it has a letter or 0x
}

func parseHash(text []byte) (h hashText, ok bool) {
	var kinds uint8
	if h.low, kinds = scanHex(text); kinds&notHex != 0 {
		if digits, ok := byteList(text); ok {
			text, h.hex = digits, true
		}
		text, h.negative = bytes.CutPrefix(bytes.Replace(text, []byte("−"), []byte("-"), 1), []byte("-"))
		for _, prefix := range []string{"0x", "0X", "#", "$"} {
			if rest, ok := bytes.CutPrefix(text, []byte(prefix)); ok {
				text, h.hex = rest, true
			}
		}
		// Suffixes as in 12UL, a spreadsheet's guard, and groups as in AB-CD.
		text = bytes.TrimRight(bytes.TrimLeft(text, "'+"), "uUlL")
		if bytes.ContainsAny(text, "-:_ ") {
			text = slices.DeleteFunc(bytes.Clone(text), func(c byte) bool { return c == '-' || c == ':' || c == '_' || c == ' ' })
		}
		h.low, kinds = scanHex(text)
	}
	h.digits, h.hex = text, h.hex || kinds&isLetter != 0
	return h, kinds&notHex == 0 && len(text) > 0
}

// byteList returns the hexadecimal digits of four or more bytes, as Rust and Go
// print them: "241, 83, 7, 146".
func byteList(text []byte) (digits []byte, ok bool) {
	if bytes.IndexByte(text, ' ') < 0 {
		return nil, false
	}
	parts := bytes.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })
	base := 16
	if slices.ContainsFunc(parts, func(p []byte) bool { return len(p) != 2 }) {
		base = 10
	}
	for _, part := range parts {
		b, err := strconv.ParseUint(view(part), base, 8)
		if err != nil {
			return nil, false
		}
		digits = hex.AppendEncode(digits, []byte{byte(b)})
	}
	return digits, len(parts) >= 4
}
