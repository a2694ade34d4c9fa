package lex

import (
	"bytes"
	"strings"

	"github.com/ulplab/ulplab/internal/numeral"
)

// A logger's preamble is a few fields. It ends with the last that only a logger writes.
type fieldKind uint8

const (
	message fieldKind = iota // it ends the search
	loggers                  // a timestamp, a level, or the id of a process or a thread
	between                  // a name or a number, which is the logger's only if such a field follows
)

// Preamble returns the length of what a logger has put before a message: its timestamp, its
// level, the ids of its process and thread, and the tags and names that stand among those.
func Preamble(line []byte) int {
	const mostFields = 8
	end, stamped := 0, false
	for i, fields := 0, 0; fields < mostFields; fields++ {
		next, kind := preambleField(line, i, stamped)
		if kind == message {
			break
		}
		for i = next; i < len(line) && (line[i] == ' ' || line[i] == '\t' || line[i] == '|'); {
			i++
		}
		if at(line, i) == '-' && at(line, i+1) == ' ' {
			i += 2
		}
		if kind == loggers {
			end, stamped = next, true
		}
	}
	if end == 0 || len(bytes.TrimSpace(line[end:])) == 0 { // a preamble stands before something
		return 0
	}
	if line[end] == ' ' { // further spaces indent the message
		end++
	}
	return end
}

// preambleField returns the end and the kind of the field at i. stamped means that a logger's field came before.
func preambleField(line []byte, i int, stamped bool) (end int, kind fieldKind) {
	switch c := at(line, i); {
	case c == '[' || c == '(':
		const longest = 80
		closer := "])"[strings.IndexByte("[(", c)]
		size := bytes.IndexByte(line[i:min(i+longest, len(line))], closer)
		if size < 0 {
			return i, message
		}
		end = i + size + 1
		kind = bracketedField(bytes.TrimSpace(line[i+1:end-1]), stamped)
	case IsDigit(c):
		end, kind = numberField(line, i, stamped)
	case InWord(c):
		end, kind = wordField(line, i, stamped)
	}
	if at(line, end) == ':' {
		end++
	}
	if next := at(line, end); next > ' ' && next != '[' && next != '|' && line[max(end-1, 0)] != ']' {
		return end, message
	}
	return end, kind
}

func bracketedField(text []byte, stamped bool) fieldKind {
	var room [8]Token
	tokens := Scan(room[:0], text)
	numbers, isThread := 0, false
	for _, t := range tokens {
		word := numeral.View(t.Text(text))
		switch {
		case t.Class == Date, t.Class == Number && isUnixTime(word):
			return loggers
		case t.Class != Word && t.Class != Mixed:
			numbers++
		default:
			isThread = isThread || len(word) >= 3 && threadWords[strings.ToLower(strings.TrimRight(word, "0123456789"))]
		}
	}
	switch {
	case len(tokens) == 1 && isLevel(numeral.View(text)), stamped && (isThread || numbers == len(tokens)):
		return loggers
	case numbers > 0 && numbers < len(tokens) && !isThread && bytes.ContainsAny(text, " =:"): // such as [Tick 5]
		return message
	}
	return between
}

func numberField(line []byte, i int, stamped bool) (int, fieldKind) {
	t := scanNumber(line, i)
	text, end := numeral.View(t.Text(line)), int(t.End)
	_, isWhole := numeral.Small(t.Text(line))
	switch {
	case t.Class == Date, isUnixTime(text) && i == 0:
		return end, loggers
	case isWhole && stamped && bytes.HasPrefix(line[end:], []byte(" --- ")): // the process id of Spring
		return end + len(" ---"), loggers
	case isWhole && (stamped || at(line, end+1) == '['): // a process id, or the milliseconds of log4j
		return end, between
	}
	return end, message
}

func wordField(line []byte, i int, stamped bool) (int, fieldKind) {
	end := scanEnd(line, i)
	if !stamped && line[i] >= 'a' && at(line, end) == ' ' {
		return i, message // most lines
	}
	if dateEnd := endOfWrittenDate(line, i, end); dateEnd > i {
		return dateEnd, loggers
	}
	for c := at(line, end); InWord(c) || c == '.' || c == '-' || c == '/'; c = at(line, end) {
		end++
	}
	word, rest := numeral.View(line[i:end]), line[end:]
	isLabel := at(rest, 0) == ':'
	switch {
	case len(word) == len("I0102") && hasShape(line[i+1:], "0000 00:00:00"): // glog ends its preamble with ]
		return i + bytes.IndexByte(line[i:], ']') + 1, loggers
	case stamped && hasShape(rest, "[0") && bytes.Contains(rest[:min(len(rest), 12)], []byte("]:")): // syslog's game[123]:
		return end + bytes.IndexByte(rest, ']') + 1, loggers
	case stamped && len(word) == 1 && strings.Contains("VDIWEF", word) && !startsValue(rest): // Android's level
		return end, loggers
	case isLevel(word) && (word[len(word)-1] < 'a' || isLabel) && (!startsValue(rest) || stamped && !isLabel):
		return end, loggers
	case isLabel && !startsValue(rest), stamped && bytes.HasPrefix(rest, []byte(" - ")), stamped && bytes.Contains(rest[:min(len(rest), 40)], []byte("]:")):
		return end, between
	}
	return end, message
}

// startsValue reports whether what follows a word makes it the name of a number, as in "Error: 1.5e-3".
func startsValue(rest []byte) bool {
	rest = bytes.TrimLeft(rest, ": ")
	return at(rest, 0) == '=' || len(rest) > 0 && byteClass[rest[0]]&(digit|sign) != 0 && at(rest, 1) != '-' && at(rest, 1) != ' ' && !startsTimeOfDay(rest)
}

// isUnixTime reports whether a number is seconds with a fraction, or milliseconds, since 1970 in our time.
func isUnixTime(text string) bool {
	whole, _, hasFraction := strings.Cut(text, ".")
	_, isWhole := numeral.Small([]byte(whole))
	return isWhole && whole[0] == '1' && (hasFraction && len(whole) == 10 || len(text) == 13)
}

var threadWords = WordSet("thread threadid worker pool goroutine tid pid")

func isLevel(word string) bool {
	var lower [len("critical")]byte
	if len(word) > len(lower) {
		return false
	}
	for i := range len(word) {
		lower[i] = word[i] | 0x20
	}
	switch string(lower[:len(word)]) {
	case "trace", "trc", "debug", "dbg", "verbose", "info", "inf", "display", "notice", "log", "warn", "wrn", "warning", "error", "err", "fatal", "critical":
		return true
	}
	return false
}
