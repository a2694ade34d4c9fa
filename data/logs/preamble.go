package logs

import (
	"bytes"
	"strings"
)

// preamble is what a logger puts before a message: a timestamp, a level, the ids of a
// process and a thread, and tags such as [Net]. None of it is an entity or a value.
type preamble struct {
	asides []aside
	end    int // the first token of the message
	indent int // of the message
}

// aside is a part of a line that is not compared.
type aside struct {
	name string
	extent
}

var (
	calendarWords = wordSet("jan feb mar apr may jun jul aug sep oct nov dec mon tue wed thu fri sat sun am pm utc gmt")
	threadWords   = wordSet("thread worker pool goroutine tid pid exec executor threadid")
)

// findPreamble marks the tokens at the start of the line that are a logger's.
func (z *tokeniser) findPreamble() {
	p := &z.preamble
	p.asides, p.end = p.asides[:0], 0
	for p.end < len(z.tokens) {
		next := z.loggersPart(p.end)
		if next == p.end {
			break
		}
		p.end = next
	}
	from := 0
	if p.end > 0 {
		from = int(z.tokens[p.end-1].after)
		from += len(z.text[from:]) - len(bytes.TrimLeft(z.text[from:], "]):"))
		from = min(from+1, len(z.text))
	}
	p.indent = len(z.text[from:]) - len(bytes.TrimLeft(z.text[from:], " \t"))
}

// putAside takes the tokens from i up to a byte, and returns the token after them.
func (z *tokeniser) putAside(name string, i int, end int32) int {
	z.preamble.asides = append(z.preamble.asides, aside{name, extent{z.tokens[i].start, end}})
	for ; i < len(z.tokens) && z.tokens[i].start < end; i++ {
		z.tokens[i].used = true
	}
	return i
}

// loggersPart returns the token after the part of a preamble that starts at token i, or i.
func (z *tokeniser) loggersPart(i int) int {
	t := &z.tokens[i]
	if t.number {
		return z.loggersNumber(i)
	}
	w, text, next := t.word, z.bytes(i), z.gap(i+1)
	follows := i+1 < len(z.tokens)
	standsOut := text[len(text)-1] < 'a' || strings.HasPrefix(next.text, ":") || next.has(isClose) || i > 0
	switch {
	case !follows || strings.Contains(next.text, "="):
	case w.level && standsOut:
		return z.putAside(asideLevels, i, t.end)
	case len(text) == 5 && t.stem == t.start+1 && hasTimeOfDay(z.text[z.tokens[i+1].start:]): // glog's I0102
		return z.putAside(asideTimestamps, i, t.end)
	case w.calendar && (z.afterAside(i) || z.tokens[i+1].number || z.tokens[i+1].word.calendar):
		return z.putAside(asideTimestamps, i, t.end)
	case z.opensBracket(i):
		return z.loggersTag(i)
	case w.thread && next.text == "-" && z.tokens[i+1].number:
		return z.putAside(asideIDs, i, z.tokens[i+1].end)
	case w.role != plain || w.axis:
	case z.isSyslogName(i), next.text == " " && z.afterAside(i) && z.isSyslogName(i+1):
		return i + 1
	case strings.HasPrefix(next.text, ": ") && (z.tokens[i+1].word.level || i > 0 && z.isLoggersName(i)):
		return i + 1
	}
	return i
}

func (z *tokeniser) afterAside(i int) bool { return i > 0 && z.tokens[i-1].used }

// isSyslogName reports whether token i is the program in "game[123]:".
func (z *tokeniser) isSyslogName(i int) bool {
	return z.gap(i+1).text == "[" && z.tokens[i+1].number && strings.HasPrefix(z.gap(i+2).text, "]:")
}

// isLoggersName reports whether the word before a colon stands before a message, and not a value.
func (z *tokeniser) isLoggersName(i int) bool {
	if z.gap(i).text != " " && z.gap(i).text != "] " {
		return false
	}
	return !z.tokens[i+1].number || z.opensBracket(i+1) && z.closesBracket(i+1) || z.tokens[i+1].word.role != plain
}

func (z *tokeniser) opensBracket(i int) bool {
	before := bytes.TrimRight(z.text[:z.tokens[i].start], " +")
	return len(before) > 0 && (before[len(before)-1] == '[' || before[len(before)-1] == '(')
}

func (z *tokeniser) closesBracket(i int) bool {
	after := int(z.tokens[i].after)
	return after < len(z.text) && (z.text[after] == ']' || z.text[after] == ')')
}

// loggersTag takes the brackets that open at token i, if they hold a thread's name or only words.
func (z *tokeniser) loggersTag(i int) int {
	const mostTokens = 8
	isThread, hasNumber := false, false
	for last := i; last < min(len(z.tokens), i+mostTokens); last++ {
		t := &z.tokens[last]
		if t.word.role == tickRole && t.word.rank >= weakRank || t.word.role == checksumRole && t.word.rank >= weakRank {
			break
		}
		isThread, hasNumber = isThread || t.word.thread, hasNumber || t.number || t.stem < t.end
		if !z.closesBracket(last) {
			continue
		}
		if isThread {
			return z.putAside(asideIDs, i, t.end)
		}
		for k := i; k <= last && !hasNumber; k++ {
			z.tokens[k].tag = true
		}
		if !hasNumber {
			return last + 1
		}
		break
	}
	return i
}

func (z *tokeniser) loggersNumber(i int) int {
	const epochDigits = 10
	t := &z.tokens[i]
	text, rest := z.bytes(i), z.text[t.start:]
	if hasDate(rest) || hasTimeOfDay(rest) || bytes.HasPrefix(digitShape(rest, new([40]byte)), []byte("00:00")) {
		return z.putAside(asideTimestamps, i, endOfClock(z.text, t.start))
	}
	_, isWhole := small(text)
	isClock := !isWhole && bytes.IndexByte(text, '.') > 0 || isWhole && len(text) >= epochDigits && text[0] == '1'
	bracketed := z.opensBracket(i) && z.closesBracket(i)
	beforeWord := i+1 < len(z.tokens) && !z.tokens[i+1].number
	switch {
	case i+1 == len(z.tokens):
	case isClock && (bracketed || i == 0 && beforeWord):
		return z.putAside(asideTimestamps, i, t.after)
	case !isWhole:
	case z.afterAside(i) && (z.tokens[i-1].word.calendar || strings.HasPrefix(z.gap(i).text, "][")):
		return z.putAside(asideTimestamps, i, t.end)
	case bracketed, z.afterAside(i) && len(text) >= 3 && beforeWord && z.gap(i+1).text == " ":
		return z.putAside(asideIDs, i, t.end)
	}
	return i
}

// endOfClock returns the end of the date or time that starts at a byte.
func endOfClock(text []byte, start int32) int32 {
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
