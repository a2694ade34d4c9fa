package logs_test

// This file chooses how a program prints: its layout, its names and its numbers.

import (
	"fmt"
	"strconv"
	"strings"
)

// A logFamily is a group of layouts that take the same kinds of noise.
type logFamily int

const (
	consoleFamily logFamily = iota // free text, also around JSON
	logfmtFamily
	jsonFamily
	tableFamily
)

// A logLayout is a way to arrange a tick in lines.
type logLayout struct {
	name            string
	family          logFamily
	print           func(*logPrinter, simTick)
	showsEmptyTicks bool // it prints a tick even if that has no entities
	hasLoggerKeys   bool // the logger may add keys such as level to each record
	alwaysPrefixed  bool
	fixedOrder      bool // the entities of a tick are not rows that could be in any order
}

var logLayouts = []logLayout{
	{name: "line a tick", print: printLinePerTick, showsEmptyTicks: true, fixedOrder: true},
	{name: "line an entity", print: printLinePerEntity},
	{name: "line a value", print: printLinePerValue},
	{name: "indented entities", print: printIndentedEntities, showsEmptyTicks: true},
	{name: "indented values", print: printIndentedValues, showsEmptyTicks: true},
	{name: "Go structs", print: printGoStructs},
	{name: "logfmt", family: logfmtFamily, print: printLogfmt, hasLoggerKeys: true},
	{name: "CSV", family: tableFamily, print: printTableRows},
	{name: "other table", family: tableFamily, print: printTableRows},
	{name: "flat JSON", family: jsonFamily, print: printFlatJSON, hasLoggerKeys: true},
	{name: "nested JSON", family: jsonFamily, print: printNestedJSON, hasLoggerKeys: true, showsEmptyTicks: true},
	{name: "prefixed JSON", print: printFlatJSON, alwaysPrefixed: true},
}

// A logStyle is what the two logs of a pair share, as the output of one program.
type logStyle struct {
	layout logLayout

	tickName     string
	checksumName string
	entityNoun   string // as in "ship 3"
	entityKey    string // the name of the id in a record or a table

	floatBits      int
	floatFormat    string
	checksumFormat string

	// These are for console layouts.
	labelFormat  string // a tick's name and number
	assignment   string // between a name and its value
	fieldGap     string
	vectorFormat string

	// These are for tables.
	separator    string
	decimalComma bool
}

func newLogStyle(d *dice) logStyle {
	s := logStyle{layout: oneOf(d.Rand, logLayouts...)}
	d.note("layout:" + s.layout.name)
	s.tickName = d.choose("tick", "tick", "tick", "frame", "Frame", "step", "turn", "simFrame", "iteration")
	s.checksumName = oneOf(d.Rand, "checksum", "hash", "crc", "state_hash", "digest", "worldHash")
	s.entityNoun = oneOf(d.Rand, "entity", "Entity", "body", "unit", "actor", "particle", "agent", "ship", "player")
	s.entityKey = oneOf(d.Rand, "id", "id", "entity", "entity_id", "unitId", "body")
	s.checksumFormat = oneOf(d.Rand, "0x%016X", "%016x", "0x%08x", "%08X", "%d")

	s.floatBits = oneOf(d.Rand, 32, 64)
	d.note(fmt.Sprint("float", s.floatBits))
	if s.floatBits == 32 {
		s.floatFormat = oneOf(d.Rand, "%.9g", "%.9g", "%.8e")
	} else {
		s.floatFormat = oneOf(d.Rand, "%.17g", "%v", "%.16e")
	}

	s.labelFormat = oneOf(d.Rand, "%s %d", "%s %d", "%s=%d", "%s: %d", "[%s %d]", "%s %d:", "%s #%d")
	s.assignment = oneOf(d.Rand, "=", "=", ": ", " = ")
	s.fieldGap = oneOf(d.Rand, " ", " ", ", ")
	s.vectorFormat = oneOf(d.Rand, "(%s, %s, %s)", "[%s %s %s]", "[%s, %s, %s]", "Vec3(%s, %s, %s)")

	s.separator = ","
	if s.layout.name == "other table" {
		s.separator = oneOf(d.Rand, "\t", "\t", ";", ";", "|")
		d.note("separator:" + strconv.Quote(s.separator))
		s.decimalComma = d.has("decimal comma", 40)
	}
	return s
}

func (s logStyle) checksumText(checksum uint64) string {
	if strings.Contains(s.checksumFormat, "08") {
		checksum >>= 32
	}
	return fmt.Sprintf(s.checksumFormat, checksum)
}

func (s logStyle) withDecimalMark(number string) string {
	if s.decimalComma {
		return strings.Replace(number, ".", ",", 1)
	}
	return number
}

// texts returns a quantity's value without quotes or unit: one text, or three for a vector.
func (s logStyle) texts(q quantity) []string {
	switch q.kind {
	case floatQuantity, vectorQuantity:
		var texts []string
		for _, f := range q.floats {
			texts = append(texts, s.withDecimalMark(fmt.Sprintf(s.floatFormat, f)))
		}
		return texts
	case integerQuantity:
		return []string{strconv.Itoa(q.integer)}
	default:
		return []string{q.word}
	}
}

// valueText returns a quantity's value for a line of text. vectorFormat takes three strings.
func (s logStyle) valueText(q quantity, vectorFormat string) string {
	texts := s.texts(q)
	switch q.kind {
	case vectorQuantity:
		return fmt.Sprintf(vectorFormat, texts[0], texts[1], texts[2])
	case stringQuantity:
		return strconv.Quote(texts[0])
	default:
		return texts[0] + q.unit
	}
}
