package logs_test

// This file has the layouts of records: logfmt, JSON Lines and tables.

import (
	"slices"
	"strconv"
	"strings"
)

func logfmtLineOf(attrs ...logAttr) string {
	var parts []string
	for _, attr := range attrs {
		text := attr.value
		if attr.isText && strings.Contains(text, " ") {
			text = strconv.Quote(text)
		}
		parts = append(parts, attr.name+"="+text)
	}
	return strings.Join(parts, " ")
}

func jsonObjectOf(attrs ...logAttr) string {
	var parts []string
	for _, attr := range attrs {
		text := attr.value
		if attr.isText {
			text = strconv.Quote(text)
		}
		parts = append(parts, `"`+attr.name+`":`+text)
	}
	return "{" + strings.Join(parts, ",") + "}"
}

// printRecords prints a record for the values of no entity, one for each entity and one for each event.
func printRecords(p *logPrinter, now simTick, encode func(...logAttr) string, fields func(simEntity) []logAttr) {
	tick := p.tickAttr(now)
	world := p.worldAttrs(now)
	if len(world) > 0 {
		p.record(noEntity, encode(slices.Insert(world, 0, tick)...))
	}
	for _, e := range now.entities {
		p.record(e.id, encode(slices.Insert(fields(e), 0, tick, p.idAttr(e))...))
		if e.event != "" {
			p.record(e.id, encode(tick, logAttr{"event", e.event, true}, p.idAttr(e)))
		}
	}
}

func printLogfmt(p *logPrinter, now simTick) {
	printRecords(p, now, logfmtLineOf, func(e simEntity) []logAttr { return p.fieldAttrs(e, `"[%s %s %s]"`) })
}

func printFlatJSON(p *logPrinter, now simTick) {
	printRecords(p, now, jsonObjectOf, func(e simEntity) []logAttr { return p.jsonFields(e, "[%s,%s,%s]") })
}

// printNestedJSON prints one object for the tick, with lists of its entities and events.
func printNestedJSON(p *logPrinter, now simTick) {
	var entities, events []string
	for _, e := range now.entities {
		fields := p.jsonFields(e, `{"x":%s,"y":%s,"z":%s}`)
		entities = append(entities, jsonObjectOf(slices.Insert(fields, 0, p.idAttr(e))...))
		if e.event != "" {
			events = append(events, jsonObjectOf(p.idAttr(e), logAttr{"event", e.event, true}))
		}
	}
	attrs := slices.Insert(p.worldAttrs(now), 0, p.tickAttr(now))
	if len(p.world.lifespans) > 0 {
		attrs = append(attrs, logAttr{name: "entities", value: "[" + strings.Join(entities, ",") + "]"})
	}
	if p.world.hasEvents {
		attrs = append(attrs, logAttr{name: "events", value: "[" + strings.Join(events, ",") + "]"})
	}
	p.record(noEntity, jsonObjectOf(attrs...))
}

// jsonFields returns an entity's fields and address. A unit goes into the name.
func (p *logPrinter) jsonFields(e simEntity, vectorFormat string) []logAttr {
	var attrs []logAttr
	for _, q := range e.fields {
		name := q.name
		if q.unit != "" {
			name += "_" + strings.ReplaceAll(q.unit, "/", "p")
		}
		q.unit = ""
		attrs = append(attrs, logAttr{name, p.valueText(q, vectorFormat), q.kind == enumQuantity})
	}
	return append(attrs, p.address(e)...)
}

// tableRows returns the cells of a tick: a row for each entity, each with the
// values of no entity, or just those in a world that never has entities.
func (p *logPrinter) tableRows(now simTick) [][]logAttr {
	tick := []logAttr{p.tickAttr(now)}
	world := p.worldAttrs(now)
	if len(p.world.lifespans) == 0 {
		return [][]logAttr{slices.Concat(tick, world)}
	}
	var rows [][]logAttr
	for _, e := range now.entities {
		rows = append(rows, slices.Concat(tick, p.entityCells(e), world))
	}
	return rows
}

func (p *logPrinter) entityCells(e simEntity) []logAttr {
	cells := []logAttr{p.idAttr(e)}
	for _, q := range e.fields {
		switch {
		case q.kind == vectorQuantity:
			for axis, text := range p.texts(q) {
				cells = append(cells, logAttr{name: q.name + "_" + "xyz"[axis:axis+1], value: text})
			}
		case q.unit != "":
			cells = append(cells, logAttr{name: q.name + " (" + q.unit + ")", value: p.texts(q)[0]})
		default:
			cells = append(cells, logAttr{name: q.name, value: p.valueText(q, "")})
		}
	}
	if p.world.hasEvents {
		cells = append(cells, logAttr{name: "event", value: e.event})
	}
	return cells
}

func printTableHeader(p *logPrinter) {
	var names []string
	if p.noise.timestamp != "" {
		names = append(names, "timestamp")
	}
	anyTick := p.world.at(p.world.first, false)
	for _, cell := range p.tableRows(anyTick)[0] {
		names = append(names, cell.name)
	}
	p.rawLine(strings.Join(names, p.separator))
}

func printTableRows(p *logPrinter, now simTick) {
	for i, row := range p.tableRows(now) {
		var texts []string
		for _, cell := range row {
			texts = append(texts, cell.value)
		}
		entity := noEntity
		if len(now.entities) > 0 {
			entity = now.entities[i].id
		}
		p.record(entity, strings.Join(texts, p.separator))
	}
}
