package logs

import (
	"bytes"
	"slices"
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
	for _, a := range m.preamble.asides {
		if m.masked[a.start] != 0 {
			m.setAside(a.name, a.start, a.end)
		}
	}
	for i := range m.tokens {
		t := &m.tokens[i]
		switch {
		case m.masked[t.start] == 0 || t.tag:
		case t.number:
			m.maskNumber(i)
		case t.word.role == incidental || t.word.ignored || t.word.lower == "time":
			m.maskNamed(i)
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

func (m *masker) isBlank(i int) bool {
	return 0 <= i && i < len(m.tokens) && m.masked[m.tokens[i].start] == 0
}

func (m *masker) hasNumberLeft() bool {
	return slices.ContainsFunc(m.tokens, func(t token) bool { return t.number && m.masked[t.start] != 0 })
}

func (m *masker) maskNumber(i int) {
	t := &m.tokens[i]
	rest, inHead := m.text[t.start:], i < m.head
	isState := m.ofEntity && !inHead
	switch {
	case hasDate(rest), hasTimeOfDay(rest) && !isState:
		m.setAside(asideTimestamps, t.start, endOfClock(m.text, t.start))
	case isAddress(m.bytes(i)):
		m.setAside(asideAddresses, t.start, t.end)
	case !isState && m.hasTimeUnit(i):
		m.setAside(asideTimings, t.start, m.tokens[i+1].end)
	}
}

var longTimeUnits = wordSet("µs μs secs seconds millis milliseconds microseconds it")

// hasTimeUnit reports whether the number at token i is a duration or a rate, such as 4ms or 3.1 it/s.
func (z *tokeniser) hasTimeUnit(i int) bool {
	joined := z.gap(i+1).text == "" || z.gap(i+1).text == " "
	if i+1 == len(z.tokens) || !joined || strings.Contains(z.gap(i+2).text, "=") || strings.HasPrefix(z.gap(i+2).text, ":") {
		return false
	}
	unit := z.tokens[i+1].word
	return unit.timeUnit || longTimeUnits[unit.lower] && (unit.lower != "it" || z.gap(i+2).text == "/")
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
