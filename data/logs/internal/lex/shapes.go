package lex

import (
	"bytes"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data/logs/internal/numeral"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
)

// IsAddress reports whether a text is where a common 64-bit system puts its heap or its stack.
func IsAddress(text []byte) bool {
	digits, prefixed := bytes.CutPrefix(text, []byte("0x"))
	if !prefixed || len(digits) < 9 {
		return false
	}
	_, kinds := numeral.ScanHex(digits)
	bare := numeral.View(bytes.TrimLeft(digits, "0"))
	starts := map[int][]string{9: {"1"}, 10: {"c0", "40"}, 11: {"1", "2"}, 12: {"7", "5", "6", "a", "f"}}[len(bare)]
	return kinds&numeral.NotHex == 0 && slices.ContainsFunc(starts, func(s string) bool { return strings.HasPrefix(bare, s) })
}

// digitShape returns the start of a text with 0 for each digit.
func digitShape(text []byte, buf *[40]byte) []byte {
	shape := buf[:copy(buf[:], text)]
	for i, c := range shape {
		if c-'0' <= 9 {
			shape[i] = '0'
		}
	}
	return shape
}

// HasDate reports whether a text starts with a date.
func HasDate(text []byte) bool {
	if len(text) < 8 || text[0]-'0' > 9 {
		return false
	}
	shape := numeral.View(digitShape(text, new([40]byte)))
	return slices.ContainsFunc([]string{"0000-00-00", "0000.00.00", "0000/00/00", "00/00/00", "0/00/0000", "00/0/0000", "0/0/0000", "00.00.0000", "00/00 00:00", "00-00 00:00"},
		func(date string) bool { return strings.HasPrefix(shape, date) })
}

// HasTimeOfDay reports whether a text starts with a time of day, or with a date and one.
func HasTimeOfDay(text []byte) bool {
	if len(text) < 6 || text[0]-'0' > 9 {
		return false
	}
	shape := numeral.View(digitShape(text, new([40]byte)))
	if HasDate(text) {
		return strings.Contains(shape, "0:00") || strings.Contains(shape, "-00.00.00")
	}
	shape = strings.TrimPrefix(shape[1:], "0")
	return strings.HasPrefix(shape, ":00:00") || strings.HasPrefix(shape, ":00AM") || strings.HasPrefix(shape, ":00PM")
}

var longTimeUnits = vocab.WordSet("µs μs secs seconds millis milliseconds microseconds it")

// HasTimeUnit reports whether the number at token i is a duration or a rate, such as 4ms or 3.1 it/s.
func (z *Tokeniser) HasTimeUnit(i int) bool {
	joined := z.Gap(i+1).Text == "" || z.Gap(i+1).Text == " "
	if i+1 == len(z.Tokens) || !joined || strings.Contains(z.Gap(i+2).Text, "=") || strings.HasPrefix(z.Gap(i+2).Text, ":") {
		return false
	}
	unit := z.Tokens[i+1].Word
	return unit.TimeUnit || longTimeUnits[unit.Lower] && (unit.Lower != "it" || z.Gap(i+2).Text == "/")
}

// EndOfClock returns the end of the date or time that starts at a byte.
func EndOfClock(text []byte, start int32) int32 {
	end := int(start)
	for end < len(text) {
		c := text[end]
		digitFollows := end+1 < len(text) && text[end+1]-'0' <= 9
		switch {
		case c-'0' <= 9, c == 'Z', digitFollows && strings.IndexByte(":./-+,T", c) >= 0:
		case bytes.HasPrefix(text[end:], []byte("AM")), bytes.HasPrefix(text[end:], []byte("PM")):
			end++
		default:
			return int32(end)
		}
		end++
	}
	return int32(end)
}

var timeUnits = vocab.WordSet("ms us ns msec s sec fps")
