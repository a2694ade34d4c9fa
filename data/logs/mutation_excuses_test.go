package logs_test

// This file decides whether a result has named a changed token as set aside or
// superseded. Its rules are its own, so that a mere mention excuses nothing.

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// setAsideKinds has a test for each kind of text that a result may list as set aside.
var setAsideKinds = map[string]func(sampleLog, tokenPlace) bool{
	"timestamps":               withinMatchOf(`(\d{4}[-.])?\d\d[-./]\d\d[-T ]\d\d[:.]\d\d[:.]\d\d(Z|:\d{3}\]\[ *\d+)?|\b\d\d:\d\d:\d\d(\.\d+)?|\b\d\d?:\d\d[AP]M`),
	"addresses":                withinMatchOf(`\b0x[0-9a-f]{12}\b`),
	"process and thread ids":   withinMatchOf(`(?i)\b(pid|tid|thread)"?[-:= ]+\d+`),
	"log levels":               withinMatchOf(`\b(TRACE|DEBUG|INFO|INF|WARN|ERROR|Display)\b`),
	"timings":                  sampleLog.isTiming,
	"the lines' common prefix": sampleLog.isInCommonPrefix,
	"text outside --pattern":   sampleLog.isOutsidePattern,
}

// excused reports whether the notes account for a change at a place.
func (s sampleLog) excused(place tokenPlace, notes []string) bool {
	for _, note := range notes {
		if strings.Contains(strings.ToLower(note), "rollback") && s.isSuperseded(place.line) {
			return true
		}
		list, ok := strings.CutPrefix(note, "Set aside: ")
		if ok && s.isListed(place, list) {
			return true
		}
	}
	return false
}

// isListed reports whether a list of things set aside has the token's kind or its field.
func (s sampleLog) isListed(place tokenPlace, list string) bool {
	fieldNames := list
	for kind, isOfKind := range setAsideKinds {
		if strings.Contains(list, kind) && isOfKind(s, place) {
			return true
		}
		fieldNames = strings.ReplaceAll(fieldNames, kind, "")
	}
	field := s.fieldAt(place)
	if field == "" {
		return false
	}
	wholeName := regexp.MustCompile(`(?i)(^|[^\w.])` + regexp.QuoteMeta(field) + `($|\W)`)
	return wholeName.MatchString(fieldNames)
}

func withinMatchOf(pattern string) func(sampleLog, tokenPlace) bool {
	rule := regexp.MustCompile(pattern)
	return func(s sampleLog, place tokenPlace) bool {
		for _, match := range rule.FindAllStringIndex(s.lines[place.line], -1) {
			if (byteSpan{match[0], match[1]}).holds(place.byteSpan) {
				return true
			}
		}
		return false
	}
}

var namedValue = regexp.MustCompile(`([A-Za-z_]\w*)["']?(?:=|: ?)("[^"]*"|[^\s,}]+)`)

// fieldAt returns the name of the column or the named value that a token is part of, or "".
func (s sampleLog) fieldAt(place tokenPlace) string {
	line := s.lines[place.line]
	separator, isTable := map[string]string{".csv": ",", ".tsv": "\t"}[filepath.Ext(s.path)]
	if isTable {
		header := strings.Split(s.lines[0], separator)
		column := strings.Count(line[:place.start], separator)
		return strings.Trim(header[column], "#\"\r")
	}
	for _, match := range namedValue.FindAllStringSubmatchIndex(line, -1) {
		if (byteSpan{match[0], match[1]}).holds(place.byteSpan) {
			return line[match[2]:match[3]]
		}
	}
	return ""
}

var timingField = regexp.MustCompile(`^(time|data_time|frame_time|eta|dur|fps|Speed \(ns/day\)|Time Remaining)$`)

func (s sampleLog) isTiming(place tokenPlace) bool {
	return timingField.MatchString(s.fieldAt(place))
}

var (
	anyDigit      = regexp.MustCompile(`\d`)
	startOfValues = regexp.MustCompile(`\w+=|\{`)
)

// isInCommonPrefix reports whether a token stands before its line's tick, entity and values,
// in text that all lines of state begin with, apart from digits.
func (s sampleLog) isInCommonPrefix(place tokenPlace) bool {
	line := s.lines[place.line]
	found, _ := findStateLine(line)
	if place.end > found.label {
		return false
	}
	values := startOfValues.FindStringIndex(line)
	if values != nil && place.end > values[0] {
		return false
	}
	prefix := anyDigit.ReplaceAllString(line[:place.end], "0")
	for _, other := range s.lines {
		_, isState := findStateLine(other)
		if isState && !strings.HasPrefix(anyDigit.ReplaceAllString(other, "0"), prefix) {
			return false
		}
	}
	return true
}

// isOutsidePattern reports whether the sample is read with a pattern whose groups miss the token.
func (s sampleLog) isOutsidePattern(place tokenPlace) bool {
	if s.options.Pattern == "" {
		return false
	}
	match := regexp.MustCompile(s.options.Pattern).FindStringSubmatchIndex(s.lines[place.line])
	for i := 2; i < len(match); i += 2 {
		if match[i] < place.end && place.start < match[i+1] {
			return false
		}
	}
	return true
}

// isSuperseded reports whether the log leaves a line's tick and later comes back to it.
func (s sampleLog) isSuperseded(line int) bool {
	tick := s.tickOf(line)
	if tick == "" {
		return false
	}
	left := false
	for later := line + 1; later < len(s.lines); later++ {
		switch s.tickOf(later) {
		case "":
		case tick:
			if left {
				return true
			}
		default:
			left = true
		}
	}
	return false
}

// tickOf returns the tick of a line as it is written, or "".
func (s sampleLog) tickOf(line int) string {
	found, _ := findStateLine(s.lines[line])
	return found.tick.in(s.lines[line])
}

func TestAMentionExcusesNoMutation(t *testing.T) {
	sample := sampleLog{lines: []string{
		"12:00:01 INFO [Net] tick 1 x=1.5 fps=60",
		"12:00:02 INFO [Net] tick 2 x=2.5 fps=61",
		"12:00:03 INFO [Net] tick 1 x=3.5 fps=62",
	}}
	const allKinds = "Set aside: timestamps, timings, addresses, process and thread ids, " +
		"log levels, the lines' common prefix, text outside --pattern, max"
	for _, c := range []struct {
		line  int
		token string
		note  string
		want  bool
	}{
		{0, "01", "Set aside: timestamps", true},
		{0, "01", "Set aside: timings", false},
		{0, "01", "The lines have timestamps", false},
		{0, "INFO", "Set aside: log levels", true},
		{0, "Net", "Set aside: the lines' common prefix", true},
		{0, "60", "Set aside: timings", true},
		{0, "60", "Set aside: timestamps and fps", true},
		{0, "tick", allKinds, false},
		{0, "1.5", allKinds, false},
		{0, "1.5", "1 rollback", true},
		{2, "3.5", "1 rollback", false},
	} {
		start := strings.Index(sample.lines[c.line], c.token)
		place := tokenPlace{c.line, byteSpan{start, start + len(c.token)}}
		got := sample.excused(place, []string{c.note})
		if got != c.want {
			t.Errorf("%s on line %d with the note %q: excused is %t, want %t", c.token, c.line+1, c.note, got, c.want)
		}
	}
}
