package lex

import (
	"bytes"
	"slices"
	"strings"
	"time"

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

// hasShape reports whether a text starts with a shape, in which 0 stands for any digit.
func hasShape(text []byte, shape string) bool {
	if len(text) < len(shape) {
		return false
	}
	for i := len(shape) - 1; i >= 0; i-- {
		if shape[i] == '0' && text[i]-'0' > 9 || shape[i] != '0' && text[i] != shape[i] {
			return false
		}
	}
	return true
}

func hasAnyShape(text []byte, shapes ...string) bool {
	return slices.ContainsFunc(shapes, func(shape string) bool { return hasShape(text, shape) })
}

// HasDate reports whether a text starts with a date.
func HasDate(text []byte) bool {
	digits := 0
	for digits < len(text) && text[digits]-'0' <= 9 {
		digits++
	}
	switch digits {
	case 4:
		return hasAnyShape(text, "0000-00-00", "0000.00.00", "0000/00/00")
	case 2:
		return hasAnyShape(text, "00/00/00", "00/0/0000", "00.00.0000", "00/00 00:00", "00-00 00:00")
	}
	return digits == 1 && hasAnyShape(text, "0/00/0000", "0/0/0000")
}

// HasTimeOfDay reports whether a text starts with a time of day, or with a date and one.
func HasTimeOfDay(text []byte) bool {
	const longestDate = 14
	if HasDate(text) {
		return bytes.IndexByte(text[:min(len(text), longestDate)], ':') > 0 || hasShape(text, "0000.00.00-00.00.00")
	}
	if hasShape(text, "00") {
		text = text[1:]
	}
	return hasShape(text, "0:") && hasAnyShape(text, "0:00:00", "0:00AM", "0:00PM")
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

var timeUnits = vocab.WordSet("ms us ns msec s sec fps")

// IsDuration reports whether a word is a duration with its units, such as 894µs or 0m1.203s.
func IsDuration(word []byte) bool {
	if len(word) < 2 || word[len(word)-1] != 's' {
		return false
	}
	_, err := time.ParseDuration(numeral.View(word))
	return err == nil
}

// IsProgressTime reports whether token i starts a time in a progress bar's "00:01<00:07".
func (z *Tokeniser) IsProgressTime(i int) bool {
	start := z.Tokens[i].Start
	return hasShape(z.Text[start:], "00:00<") || start > 0 && hasShape(z.Text[start-1:], "<00:00")
}

// IsIdentityHash reports whether token i is what Java prints after a class's name, as in Unit@41822ab.
func (z *Tokeniser) IsIdentityHash(i int) bool {
	t := &z.Tokens[i]
	if i == 0 || z.Text[t.Start-1] != '@' || z.Tokens[i-1].End != t.Start-1 || z.Tokens[i-1].Number {
		return false
	}
	_, kinds := numeral.ScanHex(z.Text[t.Start:t.After])
	return kinds&numeral.NotHex == 0 && t.After-t.Start >= 6
}
