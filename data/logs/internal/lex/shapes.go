package lex

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"github.com/ulplab/ulplab/data/logs/internal/numeral"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
)

// addressStarts gives the first digits of addresses by their number of digits: those
// of macOS, of Go's heap, of Windows, and of Linux.
var addressStarts = map[int][]string{9: {"1"}, 10: {"c0", "40"}, 11: {"1", "2"}, 12: {"7", "5", "6", "a", "f"}}

// IsAddress reports whether a text is where a common 64-bit system puts its heap or its stack.
func IsAddress(text []byte) bool {
	digits, prefixed := bytes.CutPrefix(text, []byte("0x"))
	if !prefixed || len(digits) < 9 {
		return false
	}
	_, kinds := numeral.ScanHex(digits)
	bare := numeral.View(bytes.TrimLeft(digits, "0"))
	starts := addressStarts[len(bare)]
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

var longTimeUnits = vocab.WordSet("µs μs secs seconds millis milliseconds microseconds")

// HasTimeUnit reports whether the number at token i is a duration or a rate, such as 4ms or 3.1 it/s.
func (z *Tokeniser) HasTimeUnit(i int) bool {
	joined := z.Gap(i+1).Text == "" || z.Gap(i+1).Text == " "
	if i+1 == len(z.Tokens) || !joined || strings.Contains(z.Gap(i+2).Text, "=") || strings.HasPrefix(z.Gap(i+2).Text, ":") {
		return false
	}
	unit := z.Tokens[i+1].Word
	return unit.TimeUnit || unit.Rate || longTimeUnits[unit.Lower]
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

// IsInstanceID reports whether token i is the number that Godot gives an object, as in <Node2D#27044873457>.
func (z *Tokeniser) IsInstanceID(i int) bool {
	const leastDigits = 8
	t := &z.Tokens[i]
	return t.End-t.Start >= leastDigits && z.Gap(i).Text == "#" && bytes.HasPrefix(z.Text[t.End:], []byte(">"))
}

// IsMeter reports whether token i starts a timing with its running average,
// as PyTorch's examples print them: "Time 0.512 (0.498) Data 0.003 (0.011)".
func (z *Tokeniser) IsMeter(i int) bool {
	name := z.Tokens[i].Word.Text
	if name != "Time" && name != "Data" || i+2 >= len(z.Tokens) {
		return false
	}
	return z.Tokens[i+1].Number && z.Tokens[i+2].Number && z.opensBracket(i+2) && z.closesBracket(i+2)
}

// IsTimeOfDay reports whether token i starts a time of day, or a date and one.
func (z *Tokeniser) IsTimeOfDay(i int) bool {
	t := &z.Tokens[i]
	mayGoOn := int(t.After) < len(z.Text) && z.Text[t.After] > ' '
	return t.Number && mayGoOn && HasTimeOfDay(z.Text[t.Start:])
}
