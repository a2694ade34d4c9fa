package logs

import (
	"bytes"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/leftover"
)

// The names under which a result lists what was set aside.
const (
	asideTimestamps = "timestamps"
	asideTimings    = "timings"
	asideAddresses  = "addresses"
	asideIDs        = "process and thread ids"
	asideLevels     = "log levels"
	asidePattern    = "text outside --pattern"
)

// nature is what an incidental name suggests about its values.
type nature uint8

const (
	suspect     nature = iota // a clock, a host or the like, or else state: the evidence decides
	timestamp                 // the wall clock
	performance               // how fast the machine or the network is
	timing                    // a duration or a use of memory, unless an entity has it
	processID                 // unless an entity has it
	severity                  // a log level, if its value is one
	message
	counter // of something other than the tick: state if an entity has it
)

var natures = func() map[string]nature {
	byName := map[string]nature{}
	for n, list := range map[nature]string{
		timestamp:   "timestamp ts date datetime wall walltime wallclock realtime",
		performance: "took uptime fps tps ping rtt eta cpuleft timeremaining",
		timing:      "elapsed cpu ms us ns msec millis latency dur mem rss kb mb",
		processID:   "thread tid pid",
		severity:    "level lvl severity",
		message:     "msg message",
	} {
		for name := range strings.FieldsSeq(list) {
			byName[name] = n
		}
	}
	return byName
}()

var logLevels = wordSet("trace trc debug dbg verbose info inf information display notice log warn wrn warning error err fatal critical")

func isLogLevel(text []byte) bool { return len(text) < 12 && logLevels[strings.ToLower(view(text))] }

// namedValue is a value that is not a column.
type namedValue struct {
	name   string
	nature nature
	text   []byte
	column *column // or nil
}

// asideAs returns the name under which a value is set aside whatever it is in the other log, or "".
func (v *namedValue) asideAs(entity int64) string {
	ofWorld := entity == data.World
	switch {
	case v.nature == timestamp && (ofWorld || !isShortNumber(v.text)), v.nature != message && hasDate(v.text):
		return asideTimestamps
	case v.nature == performance, v.nature == timing && ofWorld:
		return asideTimings
	case v.nature == processID && ofWorld:
		return asideIDs
	case v.nature == severity && isLogLevel(v.text):
		return asideLevels
	case v.nature == suspect && isAddress(v.text):
		return asideAddresses
	case v.nature == suspect && ofWorld && hasTimeOfDay(v.text):
		return asideTimestamps
	}
	return ""
}

func isShortNumber(text []byte) bool {
	_, ok := small(text)
	return ok && len(text) < 4
}

// leaveOut accounts for a value that is no column: it is set aside, or compared as text.
func (f *file) leaveOut(v namedValue, l *line, tick, entity int64) {
	aside := v.asideAs(entity)
	if aside != "" {
		f.remarks.setAside(aside, v.text)
		return
	}
	class := leftover.Suspect
	if v.nature == severity || v.nature == message || v.nature == counter && entity != data.World {
		class = leftover.Value
	}
	if v.nature == message {
		v.text = f.maskedText(v.text)
	}
	f.remarkValue(class, v, l, tick, entity)
}

func (f *file) remarkValue(class leftover.Class, v namedValue, l *line, tick, entity int64) {
	if !f.remarks.names[v.name] && len(f.remarks.names) < 4*maxColumns {
		f.remarks.names[v.name] = true
	}
	m := remark{class: class, tick: tick, entity: entity, line: l.number, column: v.column, name: v.name, text: v.text}
	if f.ending.line != nil && f.ending.line.number == l.number || l.open {
		m.flags = mayBeCut
	}
	if entity != data.World && oftenState[v.name] && isShortNumber(v.text) {
		m.flags |= holdsState
	}
	f.remarks.add(&m)
}

// oftenState are suspect names that an entity with a small whole number under them most likely owns.
var oftenState = wordSet("source duration clock")

// remarkCell accounts for a cell of a column that is left out, or may be once all files are read.
func (f *file) remarkCell(v *cell, r *record, l *line) {
	c := v.column
	mayBeLeftOut := c.loose || c.isWorldText() && !c.optional || c.hashes != nil && !c.inline && f.isConsole()
	if c.leftOut == ignored || c.leftOut == "" && !mayBeLeftOut || len(v.text) == 0 && v.binary == nil {
		return
	}
	value := namedValue{name: c.name, nature: c.meaning.nature, text: v.text}
	if v.binary != nil {
		value.text = []byte(v.binary.String())
	}
	if c.leftOut != "" {
		f.leaveOut(value, l, r.tick, r.entity)
		return
	}
	value.column = c
	f.remarkValue(leftover.Value, value, l, r.tick, r.entity)
}

// reconsider leaves a column out if its first value is the wall clock's time or an address.
func (c *column) reconsider(text []byte) {
	isNew := c.count == 0 && c.leftOut == "" && c.hashes == nil && c.meaning.rank < givenRank
	isClock := hasDate(text) || hasTimeOfDay(text) && strings.Contains(c.name, "time")
	if isNew && (isClock && hasTimeOfDay(text) || isAddress(text)) {
		c.leftOut, c.meaning = "a timestamp or an address", meaning{role: incidental}
	}
}

// isAddress reports whether a text is where a common 64-bit system puts its heap or its stack.
func isAddress(text []byte) bool {
	digits, prefixed := bytes.CutPrefix(text, []byte("0x"))
	if !prefixed || len(digits) < 9 {
		return false
	}
	_, kinds := scanHex(digits)
	bare := view(bytes.TrimLeft(digits, "0"))
	starts := map[int][]string{9: {"1"}, 10: {"c0", "40"}, 11: {"1", "2"}, 12: {"7", "5", "6", "a", "f"}}[len(bare)]
	return kinds&notHex == 0 && slices.ContainsFunc(starts, func(s string) bool { return strings.HasPrefix(bare, s) })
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

// hasDate reports whether a text starts with a date.
func hasDate(text []byte) bool {
	if len(text) < 8 || text[0]-'0' > 9 {
		return false
	}
	shape := view(digitShape(text, new([40]byte)))
	return slices.ContainsFunc([]string{"0000-00-00", "0000.00.00", "0000/00/00", "00/00/00", "0/00/0000", "00/0/0000", "0/0/0000", "00.00.0000", "00/00 00:00", "00-00 00:00"},
		func(date string) bool { return strings.HasPrefix(shape, date) })
}

// hasTimeOfDay reports whether a text starts with a time of day, or with a date and one.
func hasTimeOfDay(text []byte) bool {
	if len(text) < 6 || text[0]-'0' > 9 {
		return false
	}
	shape := view(digitShape(text, new([40]byte)))
	if hasDate(text) {
		return strings.Contains(shape, "0:00") || strings.Contains(shape, "-00.00.00")
	}
	shape = strings.TrimPrefix(shape[1:], "0")
	return strings.HasPrefix(shape, ":00:00") || strings.HasPrefix(shape, ":00AM") || strings.HasPrefix(shape, ":00PM")
}
