package logs

import (
	"bytes"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/leftover"
)

// masker works out what is left of a tokenised line: its text, with a blank for
// each value that was taken and each part that is set aside.
type masker struct {
	*tokeniser
	file      *file
	masked    []byte // the line, with 0 in the blanks
	left      []byte
	head      int  // the tokens before the line's tick, entity and values
	ofEntity  bool // the line has an entity, whose durations are state
	hadTiming bool
	named     []namedValue // that have incidental names, for the caller to account for
}

func (m *masker) begin(z *tokeniser) {
	m.tokeniser, m.masked = z, append(m.masked[:0], z.text...)
	m.head, m.ofEntity, m.hadTiming, m.named = len(z.tokens), false, false, m.named[:0]
}

func (m *masker) blank(start, end int32) { clear(m.masked[start:end]) }

func (m *masker) setAside(name string, start, end int32) {
	m.file.remarks.setAside(name, m.text[start:end])
	m.hadTiming = m.hadTiming || name == asideTimings
	m.blank(start, end)
}

// finish blanks what is incidental. It returns the text that is left, and the size of its head.
func (m *masker) finish() (left []byte, headSize int) {
	for i := range m.tokens {
		t := &m.tokens[i]
		switch {
		case m.masked[t.start] == 0:
		case t.number:
			m.maskNumber(i)
		case t.word.role == incidental || t.word.ignored || t.word.lower == "time":
			m.maskNamed(i)
		case i < m.head:
			m.maskHeadWord(i)
		}
	}
	headEnd := len(m.masked)
	if m.head < len(m.tokens) {
		headEnd = int(m.tokens[m.head].start)
	}
	m.left = squeeze(m.left[:0], m.masked[:headEnd])
	headSize = len(m.left)
	m.left = squeeze(m.left, m.masked[headEnd:])
	return m.left, headSize
}

// squeeze appends a masked text with one 0 for each blank, and a space only between two words.
func squeeze(out, masked []byte) []byte {
	last, spaced := byte(' '), false
	if len(out) > 0 {
		last, spaced = out[len(out)-1], true
	}
	for _, c := range masked {
		if c == ' ' || c == '\t' {
			spaced = true
			continue
		}
		if c == 0 && last == 0 && len(out) > 0 {
			continue
		}
		if spaced && byteClass[last]&(isWordByte|isSign) != 0 && byteClass[c]&(isWordByte|isSign) != 0 {
			out = append(out, ' ')
		}
		out, last, spaced = append(out, c), c, false
	}
	return out
}

func (m *masker) isBlank(i int) bool { return i >= 0 && m.masked[m.tokens[i].start] == 0 }

// endOfRun returns where the bytes from start on end that are digits or in a set.
func (m *masker) endOfRun(start int32, set string) int32 {
	end := start
	for int(end) < len(m.masked) && (m.masked[end]-'0' <= 9 || strings.IndexByte(set, m.masked[end]) >= 0) {
		end++
	}
	return end
}

func (m *masker) maskNumber(i int) {
	t := &m.tokens[i]
	rest, inHead := m.text[t.start:], i < m.head
	isState := m.ofEntity && !inHead
	switch {
	case hasDate(rest), hasTimeOfDay(rest) && !isState:
		m.setAside(asideTimestamps, t.start, m.endOfRun(t.start, ":./-+,TZAPM"))
	case isAddress(m.bytes(i)):
		m.setAside(asideAddresses, t.start, t.end)
	case !isState && m.hasTimeUnit(i):
		m.setAside(asideTimings, t.start, m.tokens[i+1].end)
	case inHead:
		m.maskHeadNumber(i)
	}
}

var longTimeUnits = wordSet("µs μs secs seconds millis milliseconds microseconds it")

func (m *masker) hasTimeUnit(i int) bool {
	if i+1 == len(m.tokens) || m.gap(i+2).has(isAssign) && m.gap(i + 2).text[0] == '=' || len(m.gap(i+1).text) > 1 {
		return false
	}
	unit := m.tokens[i+1].word.lower
	return timeUnits[unit] || longTimeUnits[unit] && (unit != "it" || m.gap(i+2).text == "/")
}

var calendarWords = wordSet("jan feb mar apr may jun jul aug sep oct nov dec mon tue wed thu fri sat sun am pm utc gmt")

// maskHeadNumber takes a number among a logger's words at the start of a line.
func (m *masker) maskHeadNumber(i int) {
	t := &m.tokens[i]
	text, before := m.bytes(i), m.text[:t.start]
	trimmed := bytes.TrimRight(before, " +")
	opens := len(trimmed) > 0 && (trimmed[len(trimmed)-1] == '[' || trimmed[len(trimmed)-1] == '(')
	closes := int(t.after) < len(m.text) && byteClass[m.text[t.after]]&isClose != 0
	labelled := i > 0 && !m.isBlank(i-1) && m.gap(i).has(isAssign)
	followed := i+1 < len(m.tokens) && !m.tokens[i+1].number
	_, isWhole := small(text)
	const epochDigits = 10
	isClock := !isWhole && bytes.IndexByte(text, '.') > 0 || len(text) >= epochDigits && text[0] == '1' && isWhole
	shape := view(digitShape(m.text[t.start:], new([40]byte)))
	switch {
	case labelled:
	case strings.HasPrefix(shape, "00:00") && !m.tokens[i+1].used:
		m.setAside(asideTimestamps, t.start, m.endOfRun(t.start, ":."))
	case isClock && (opens && closes && (i == 0 || m.isBlank(i-1) || m.gap(i).has(isClose)) || i == 0 && followed):
		m.setAside(asideTimestamps, t.start, t.after)
	case !isWhole || !followed && !m.isBlank(i+1):
	case m.isBlank(i-1) && (bytes.HasSuffix(trimmed, []byte("][")) || calendarWords[m.tokens[i-1].word.lower]):
		m.setAside(asideTimestamps, t.start, t.end)
	case opens && closes && (i == 0 || m.isBlank(i-1) || m.gap(i).has(isClose) || bytes.HasPrefix(m.text[t.end:], []byte("]:"))),
		m.isBlank(i-1) && len(text) >= 3 && m.head < len(m.tokens):
		m.setAside(asideIDs, t.start, t.end)
	}
}

// maskHeadWord takes a word among a logger's at the start of a line.
func (m *masker) maskHeadWord(i int) {
	t := &m.tokens[i]
	text, next := m.bytes(i), m.gap(i+1)
	beforeClock := i+1 < len(m.tokens) && hasTimeOfDay(m.text[m.tokens[i+1].start:])
	standsOut := text[len(text)-1] < 'a' || strings.HasPrefix(next.text, ":") || next.has(isClose) || m.isBlank(i-1)
	switch {
	case t.word.level && standsOut && !strings.Contains(m.gap(i).text, "=") && i+1 < len(m.tokens):
		m.setAside(asideLevels, t.start, t.end)
	case beforeClock && len(text) == 5 && t.stem == t.start+1: // glog's I0102
		m.setAside(asideTimestamps, t.start, t.end)
	case t.word.calendar && (m.isBlank(i-1) || i+1 < len(m.tokens) && (m.tokens[i+1].number || m.tokens[i+1].word.calendar)):
		m.setAside(asideTimestamps, t.start, t.end)
	}
}

// maskNamed takes the value after an incidental or ignored name.
func (m *masker) maskNamed(i int) {
	w, g := m.tokens[i].word, m.gap(i+1)
	if !g.joins || m.isBlank(i+1) {
		return
	}
	value := &m.tokens[i+1]
	if !g.has(isAssign) && (!value.number || w.nature == suspect && !w.ignored) {
		return
	}
	start, end := value.start, m.endOfValue(value.start)
	v := namedValue{name: w.lower, nature: w.nature, text: m.text[start:end]}
	entity := data.World
	if m.ofEntity && i >= m.head {
		entity = 0
	}
	switch aside := v.asideAs(entity); {
	case w.ignored:
		m.file.remarks.names[w.lower] = true
		m.blank(start, end)
	case aside != "":
		m.setAside(aside, start, end)
	case w.nature != severity && w.nature != message && !w.given && m.head < len(m.tokens):
		m.named = append(m.named, v)
		m.blank(start, end)
	}
}

// endOfValue returns the end of a value that is in quotes or brackets, or else has no space or comma.
func (m *masker) endOfValue(start int32) int32 {
	ends := " \t,;)]}\x00"
	if i := strings.IndexByte(`"'([`, m.text[start-1]); i >= 0 {
		ends = `"')]`[i:i+1] + "\x00"
	}
	size := bytes.IndexAny(m.masked[start:], ends)
	if size < 0 {
		return int32(len(m.text))
	}
	return start + int32(size)
}

// maskedText returns a text with a blank for each incidental part, valid until the next call.
func (f *file) maskedText(text []byte) []byte {
	err := f.plain.scan(text)
	if err != nil {
		return text // too long to have parts
	}
	f.masker.begin(&f.plain)
	left, _ := f.masker.finish()
	return left
}

// remarkOther accounts for a line that a format passes over.
func (f *file) remarkOther(l *line) {
	m := remark{class: leftover.Other, line: l.number, text: f.maskedText(l.text), source: l.text}
	if l.open {
		m.flags = mayBeCut
	}
	f.remarks.addOther(&m)
}
