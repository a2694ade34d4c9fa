package lex

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"github.com/ulplab/ulplab/internal/numeral"
)

// ClassOf returns the class of a text that is a single token, and Word for any other.
func ClassOf(text []byte) Class {
	var room [4]Token
	const longest = 64
	if len(text) > longest {
		return Word
	}
	tokens := Scan(room[:0], text)
	if len(tokens) != 1 || int(tokens[0].End-tokens[0].Start) != len(text) {
		return Word
	}
	return tokens[0].Class
}

// addressStarts gives the first digits of addresses by their number of digits: those
// of macOS, of Go's heap, of Windows, and of Linux.
var addressStarts = [...][]string{9: {"1"}, 10: {"c0", "40"}, 11: {"1", "2"}, 12: {"7", "5", "6", "a", "f"}}

// IsAddress reports whether a text is where a common 64-bit system puts its heap or its stack.
func IsAddress(text []byte) bool {
	if len(text) < len("0x123456789") || text[1] != 'x' || text[0] != '0' {
		return false
	}
	digits := bytes.TrimLeft(text[2:], "0")
	if len(digits) >= len(addressStarts) {
		return false
	}
	_, kinds := numeral.ScanHex(digits)
	begins := func(start string) bool { return strings.HasPrefix(numeral.View(digits), start) }
	return kinds&numeral.NotHex == 0 && slices.ContainsFunc(addressStarts[len(digits)], begins)
}

// isObjectID reports whether a token is what Java prints after a class's name, as
// in Unit@41822ab, or the number that Godot gives an object, as in <Node2D#27044873457>.
func isObjectID(line []byte, t Token) bool {
	const leastDigits = 6
	_, kinds := numeral.ScanHex(t.Text(line))
	if kinds&numeral.NotHex != 0 || t.End-t.Start < leastDigits || !InWord(at(line, int(t.Start)-2)) {
		return false
	}
	return line[t.Start-1] == '@' || at(line, int(t.End)) == '>'
}

// hasShape reports whether a text starts with one of some shapes, in which 0 stands for any digit.
func hasShape(text []byte, shapes ...string) bool {
	return slices.ContainsFunc(shapes, func(shape string) bool {
		for i := range len(shape) {
			if c := at(text, i); c != shape[i] && (shape[i] != '0' || !IsDigit(c)) {
				return false
			}
		}
		return true
	})
}

// endOfClock returns the end of a date or a time of day that starts at a digit, or
// that of minutes and seconds, which are a duration. It returns start for anything else.
func endOfClock(line []byte, start int) (int, Class) {
	text := line[start:]
	isDate := hasShape(text, "0000-00-00", "0000.00.00", "0000/00/00", "00/00/00", "00/0/0000", "0/00/0000", "0/0/0000", "00/00 00:00", "00-00 00:00")
	if isDate || startsTimeOfDay(text) {
		return endOfDate(line, start), Date
	}
	for _, shape := range []string{"0:00", "00:00"} {
		if next := at(text, len(shape)); hasShape(text, shape) && !InWord(next) && next != '.' {
			return start + len(shape), Duration
		}
	}
	return start, Word
}

func startsTimeOfDay(text []byte) bool {
	if hasShape(text, "00") {
		text = text[1:]
	}
	return at(text, 1) == ':' && hasShape(text, "0:00:00", "0:00AM", "0:00PM")
}

// endOfDate returns the end of the digits, marks and zone of a date that goes on at i.
func endOfDate(line []byte, i int) int {
	for i < len(line) {
		c, rest := line[i], line[i+1:]
		switch {
		case IsDigit(c), c == 'Z', IsDigit(at(rest, 0)) && strings.IndexByte(":./-+T", c) >= 0:
			i++
		case c == ',' && hasShape(rest, "000") && at(line, i-3) == ':' && !InWord(at(rest, 3)): // milliseconds
			i++
		case c == ' ' && (startsTimeOfDay(rest) || hasShape(rest, "00:00") && !IsDigit(at(rest, 5))):
			i++
		case c == ' ' && hasShape(rest, "+0000", "-0000") && at(rest, 5) != '.' && !IsDigit(at(rest, 5)):
			i += 2
		default:
			spaced := bytes.TrimPrefix(line[i:], []byte(" "))
			for _, word := range [...]string{"AM", "PM", "UTC", "GMT"} {
				if strings.HasPrefix(numeral.View(spaced), word) && !InWord(at(spaced, len(word))) {
					return len(line) - len(spaced) + len(word)
				}
			}
			return i
		}
	}
	return i
}

func isCalendarName(word []byte) bool {
	switch string(word) {
	case "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
		"January", "February", "March", "April", "June", "July", "August", "September", "October", "November", "December",
		"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun",
		"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday":
		return true
	}
	return false
}

// endOfWrittenDate returns the end of a date such as "Tue Mar  4 09:11:27 2031" or "March 11, 2031", or else start.
// It takes a name and two numbers, since "May 5" may be anything. The first word ends at wordEnd.
func endOfWrittenDate(line []byte, start, wordEnd int) int {
	if !isCalendarName(line[start:wordEnd]) {
		return start
	}
	const mostNumbers = 3 // a day, a time and a year
	end, numbers := start, 0
	for i := start; numbers < mostNumbers; {
		rest := line[i:]
		digits := len(rest) - len(bytes.TrimLeft(rest, "0123456789"))
		isDayOrYear := numbers == 0 && (digits == 1 || digits == 2) || numbers > 0 && digits == 4
		switch nameEnd := scanEnd(line, i); {
		case isCalendarName(line[i:nameEnd]):
			i = nameEnd
		case startsTimeOfDay(rest):
			i = endOfDate(line, i)
			end, numbers = i, numbers+1
		case isDayOrYear && !InWord(at(rest, digits)) && at(rest, digits) != '.':
			i += digits
			end, numbers = i, numbers+1
		default:
			if numbers < 2 {
				return start
			}
			return end
		}
		i = len(line) - len(bytes.TrimLeft(line[i:], " ,"))
	}
	return end
}

// endOfTimeUnit returns the end of the unit of time or of speed after the digits of a number, or 0 if it has none.
func endOfTimeUnit(line []byte, start, digitsEnd int) int {
	from := digitsEnd
	if at(line, from) == ' ' {
		from++
	}
	end := from
	for byteClass[at(line, end)]&letter != 0 {
		end++
	}
	if end == from {
		return 0
	}
	unit := numeral.View(line[from:end])
	isOfTime := isTimeUnit(unit)
	if at(line, end) == '/' { // work in a second, but not a length in one
		per := numeral.View(line[end+1 : scanEnd(line, end+1)])
		isOfTime = isOfTime || (per == "s" || per == "sec") && len(unit) > 1 && !strings.HasSuffix(unit, "m") && unit != "rad"
		end += 1 + len(per)
		isOfTime = isOfTime && !(at(line, end) == ' ' && IsDigit(at(line, end+1))) // in "loss 2.5 tok/s 9012" it is a name
	}
	next := at(line, end)
	if isName := next == '=' || next == ':' || IsDigit(next) || next == ' ' && at(line, end+1) == '='; isName || !isOfTime {
		return 0
	}
	var n numeral.Number
	if n.ParseDecimal(line[start:digitsEnd]) {
		return end
	}
	if _, err := time.ParseDuration(numeral.View(line[start:end])); err != nil { // such as 1m30.5s
		return 0
	}
	return end
}

func scanEnd(line []byte, i int) int {
	for i < len(line) && InWord(line[i]) {
		i++
	}
	return i
}

func isTimeUnit(word string) bool {
	switch word {
	case "ns", "us", "µs", "μs", "ms", "msec", "s", "sec", "secs", "seconds", "minutes", "hours", "fps":
		return true
	}
	return false
}

// IsTimestamp reports whether a token of the class Date has both a day and a time of day.
func IsTimestamp(date []byte) bool { return !startsTimeOfDay(date) && bytes.IndexByte(date, ':') >= 0 }
