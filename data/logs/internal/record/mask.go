package record

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/lex"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
	"github.com/ulplab/ulplab/internal/leftover"
)

// Masker works out what is left of a tokenised line: its text, with a blank for
// each value that was taken and each part that is set aside.
type Masker struct {
	*lex.Tokeniser
	File      *File
	Masked    []byte // the line, with 0 in the blanks
	left      []byte
	Head      int  // the tokens before the line's tick, entity and values
	OfEntity  bool // the line has an entity, whose durations are state
	HadTiming bool
	Named     []NamedValue // that have incidental names, for the caller to account for
}

// Begin starts on the line that a tokeniser has just scanned.
func (m *Masker) Begin(z *lex.Tokeniser) {
	m.Tokeniser, m.Masked = z, append(m.Masked[:0], z.Text...)
	m.Head, m.OfEntity, m.HadTiming, m.Named = len(z.Tokens), false, false, m.Named[:0]
}

// Blank takes a part out of what is left.
func (m *Masker) Blank(start, end int32) { clear(m.Masked[start:end]) }

func (m *Masker) setAside(name string, start, end int32) {
	m.File.Remarks.SetAside(name, m.Text[start:end])
	m.HadTiming = m.HadTiming || name == lex.AsideTimings
	m.Blank(start, end)
}

// Finish blanks what is incidental. It returns the text that is left, and the size of its head.
func (m *Masker) Finish() (left []byte, headSize int) {
	for _, a := range m.Preamble.Asides {
		if m.Masked[a.Start] != 0 {
			m.setAside(a.Name, a.Start, a.End)
		}
	}
	for i := range m.Tokens {
		t := &m.Tokens[i]
		switch {
		case m.Masked[t.Start] == 0 || t.Tag:
		case m.IsIdentityHash(i), m.IsInstanceID(i):
			m.setAside(lex.AsideAddresses, t.Start, t.After)
		case t.Number:
			m.maskNumber(i)
		case m.IsMeter(i) && !t.Word.Given && !m.OfEntity:
			m.setAside(lex.AsideTimings, m.Tokens[i+1].Start, m.Tokens[i+2].End)
		case t.Word.Role == vocab.Incidental || t.Word.Ignored || t.Word.Lower == "time":
			m.maskNamed(i)
		}
	}
	headEnd := len(m.Masked)
	if m.Head < len(m.Tokens) {
		headEnd = int(m.Tokens[m.Head].Start)
	}
	m.left = squeeze(m.left[:0], m.Masked[:headEnd])
	headSize = len(m.left)
	m.left = squeeze(m.left, m.Masked[headEnd:])
	return m.left, headSize
}

// squeeze appends a masked text with one 0 for each blank, and a space only between two words.
func squeeze(out, masked []byte) []byte {
	last, spaced := byte(' '), false
	if len(out) > 0 {
		last, spaced = out[len(out)-1], true
	}
	for i := 0; i < len(masked); i++ {
		c := masked[i]
		if c == ' ' || c == '\t' {
			spaced = true
			continue
		}
		if c == 0 && last == 0 && len(out) > 0 {
			for i+8 < len(masked) && binary.LittleEndian.Uint64(masked[i+1:]) == 0 { // most of a line is blank
				i += 8
			}
			continue
		}
		if spaced && lex.ByteClass[last]&(lex.IsWordByte|lex.IsSign) != 0 && lex.ByteClass[c]&(lex.IsWordByte|lex.IsSign) != 0 {
			out = append(out, ' ')
		}
		out, last, spaced = append(out, c), c, false
	}
	return out
}

func (m *Masker) isBlank(i int) bool {
	return 0 <= i && i < len(m.Tokens) && m.Masked[m.Tokens[i].Start] == 0
}

// HasNumberLeft reports whether some number was neither taken nor set aside.
func (m *Masker) HasNumberLeft() bool {
	return slices.ContainsFunc(m.Tokens, func(t lex.Token) bool { return t.Number && m.Masked[t.Start] != 0 })
}

// nameOf returns the word that token i is the value of, or [lex.NoWord].
func (m *Masker) nameOf(i int) *lex.Word {
	if i <= m.Preamble.End || !m.Gap(i).Joins || m.isBlank(i-1) {
		return lex.NoWord
	}
	return m.Tokens[i-1].Word
}

// maskNumber takes a number that has the shape of a timestamp, a duration or an address.
func (m *Masker) maskNumber(i int) {
	t := &m.Tokens[i]
	rest, name := m.Text[t.Start:], m.nameOf(i)
	inMessage := i >= m.Head
	isState := m.OfEntity && inMessage || name.SimulatedTime
	hasName := inMessage && name != lex.NoWord && !name.Filler && (name.Role == vocab.Plain || name.Lower == "clock")
	switch {
	case name.Given, name.Random:
	case lex.HasDate(rest) && (!inMessage || lex.HasTimeOfDay(rest)):
		m.setAside(lex.AsideTimestamps, t.Start, lex.EndOfClock(m.Text, t.Start))
	case lex.HasTimeOfDay(rest) && !isState && hasName:
		m.leaveToEvidence(name, t.Start, lex.EndOfClock(m.Text, t.Start))
	case lex.HasTimeOfDay(rest) && !isState:
		m.setAside(lex.AsideTimestamps, t.Start, lex.EndOfClock(m.Text, t.Start))
		m.maskCalendar(i)
	case lex.IsAddress(m.Bytes(i)) && hasName && !vocab.PointerNames[name.Lower]:
		m.leaveToEvidence(name, t.Start, t.End)
	case lex.IsAddress(m.Bytes(i)):
		m.setAside(lex.AsideAddresses, t.Start, t.End)
	case isState:
	case m.HasTimeUnit(i):
		m.maskDuration(i, m.Tokens[i+1].End)
	case lex.IsDuration(m.Text[t.Start:t.After]):
		m.maskDuration(i, t.After)
	case bytes.HasPrefix(m.Text[t.End:], []byte("it/s")):
		m.setAside(lex.AsideTimings, t.Start, t.After)
	case m.IsProgressTime(i):
		m.setAside(lex.AsideTimings, t.Start, lex.EndOfClock(m.Text, t.Start))
	}
}

// maskDuration takes the duration that starts at token i. Under a name that says
// nothing of the machine, as in stun=300ms or "respawn in 30s", it may be state.
func (m *Masker) maskDuration(i int, end int32) {
	start, at := m.Tokens[i].Start, i
	if m.nameOf(at).Filler {
		at--
	}
	name := m.nameOf(at)
	isNamed := at > m.Head && name != lex.NoWord && !name.Filler && (name.Role == vocab.Plain || name.Lower == "t")
	isMoment := m.Head == len(m.Tokens) && m.isMoment(i)
	switch {
	case name.Given, isMoment:
	case isNamed:
		isAssigned := strings.Contains(m.Gap(i).Text, "=")
		m.Named = append(m.Named, NamedValue{Name: name.Lower, Nature: vocab.Duration, Text: m.Text[start:end], At: start, isAssigned: isAssigned})
		m.HadTiming = true
		m.Blank(start, end)
	default:
		m.setAside(lex.AsideTimings, start, end)
	}
}

// isMoment reports whether the duration at token i says when something happened, as in "collision at 12.5 s".
func (m *Masker) isMoment(i int) bool {
	before := m.nameOf(i).Lower
	inSeconds := i+1 < len(m.Tokens) && m.Tokens[i+1].Word.Lower == "s"
	return inSeconds && (before == "at" || before == "t")
}

// maskCalendar takes the "Fri Mar 1" before the time of day at token i.
func (m *Masker) maskCalendar(i int) {
	if i < 2 || !m.Tokens[i-1].Number || !m.Tokens[i-2].Word.Calendar {
		return
	}
	first := i - 2
	if first > 0 && m.Tokens[first-1].Word.Calendar {
		first--
	}
	m.setAside(lex.AsideTimestamps, m.Tokens[first].Start, m.Tokens[i-1].End)
}

// leaveToEvidence takes a value that is set aside only if it differs from the first rows on.
func (m *Masker) leaveToEvidence(name *lex.Word, start, end int32) {
	m.Named = append(m.Named, NamedValue{Name: name.Lower, Nature: vocab.Unsure, Text: m.Text[start:end], At: start})
	m.Blank(start, end)
}

// maskNamed takes the value after an incidental or ignored name.
func (m *Masker) maskNamed(i int) {
	w, g := m.Tokens[i].Word, m.Gap(i+1)
	afterUnit := strings.HasPrefix(g.Text, "):") // as in "time (ms): 5"
	if !g.Joins && !afterUnit || m.isBlank(i+1) {
		return
	}
	value := &m.Tokens[i+1]
	// "took 5 damage" names no timing, and "took 5 ms" is known by its unit.
	needsAssignment := !w.Ignored && (w.Nature == vocab.Suspect || w.Lower == "took" && m.Gap(i+2).Text == " ")
	if !g.Has(lex.IsAssign) && (!value.Number || needsAssignment) {
		return
	}
	start, end := value.Start, m.endOfValue(value.Start)
	v := NamedValue{Name: w.Lower, Nature: w.Nature, Text: m.Text[start:end], At: start, hasUnit: m.HasTimeUnit(i + 1)}
	entity := data.World
	if m.OfEntity && i >= m.Head {
		entity = 0
	}
	hasTick := m.Head < len(m.Tokens)
	switch aside := v.AsideAs(entity); {
	case w.Ignored:
		m.File.Remarks.Names[w.Lower] = true
		m.Blank(start, end)
	case aside != "":
		m.setAside(aside, start, end)
	case w.Nature == vocab.ProcessID && v.IsAmbiguous() && !hasTick:
		m.setAside(lex.AsideIDs, start, end)
	case (w.Nature == vocab.Timing || w.Nature == vocab.Performance) && !hasTick:
		m.setAside(lex.AsideTimings, start, end)
	case w.Nature == vocab.Timestamp && !hasTick:
		m.setAside(lex.AsideTimestamps, start, end)
	case w.Nature != vocab.Severity && w.Nature != vocab.Message && !w.Given && hasTick:
		m.Named = append(m.Named, v)
		m.Blank(start, end)
	}
}

// endOfValue returns the end of a value that is in quotes or brackets, or else has no space or comma.
func (m *Masker) endOfValue(start int32) int32 {
	ends := " \t,;)]}\x00"
	if i := strings.IndexByte(`"'([`, m.Text[start-1]); i >= 0 {
		ends = `"')]`[i:i+1] + "\x00"
	}
	size := bytes.IndexAny(m.Masked[start:], ends)
	if size < 0 {
		return int32(len(m.Text))
	}
	return start + int32(size)
}

// MaskedText returns a text with a blank for each incidental part, valid until the next call.
func (f *File) MaskedText(text []byte) []byte {
	err := f.plain.Scan(text)
	if err != nil {
		return text // too long to have parts
	}
	f.masker.Begin(&f.plain)
	left, _ := f.masker.Finish()
	return left
}

// remarkOther accounts for a line that a format passes over.
func (f *File) remarkOther(l *lineio.Line) {
	m := Remark{Class: leftover.Other, Line: l.Number, Text: f.MaskedText(l.Text), Source: l.Text}
	if l.Open {
		m.Flags = MayBeCut
	}
	f.Remarks.AddOther(&m)
}
