package logs_test

// This file has the layouts of free text.

import (
	"fmt"
	"strings"
)

func (p *logPrinter) tickLabel(now simTick) string {
	return fmt.Sprintf(p.labelFormat, p.tickName, now.tick)
}

func (p *logPrinter) entityLabel(e simEntity) string {
	return fmt.Sprintf("%s %d", p.entityNoun, e.id)
}

// assignments returns text such as "x=1.5, hp=3".
func (p *logPrinter) assignments(attrs ...logAttr) string {
	var parts []string
	for _, attr := range attrs {
		if attr.name == "took" {
			parts = append(parts, "took "+attr.value)
		} else {
			parts = append(parts, attr.name+p.assignment+attr.value)
		}
	}
	return strings.Join(parts, p.fieldGap)
}

// entityText returns text such as "ship 2 x=1.5 hp=3".
func (p *logPrinter) entityText(e simEntity) string {
	return p.entityLabel(e) + " " + p.assignments(p.fieldAttrs(e, p.vectorFormat)...)
}

// headText returns the tick's label with its values of no entity.
func (p *logPrinter) headText(now simTick) string {
	return strings.TrimSpace(p.tickLabel(now) + " " + p.assignments(p.worldAttrs(now)...))
}

// printHeadIfAny prints the tick's values of no entity, if it has some.
func (p *logPrinter) printHeadIfAny(now simTick) {
	head := p.headText(now)
	if head != p.tickLabel(now) {
		p.record(noEntity, head)
	}
}

// printEvent prints what an entity did, if anything, after the given lead.
func (p *logPrinter) printEvent(lead string, e simEntity) {
	if e.event != "" {
		p.record(e.id, lead+p.entityLabel(e)+" "+e.event)
	}
}

// printLinePerTick prints "tick 7 hash=1f | ship 1 x=1.5 | ship 2 x=2.5".
func printLinePerTick(p *logPrinter, now simTick) {
	line := p.headText(now)
	for _, e := range now.entities {
		line += " | " + p.entityText(e)
	}
	p.record(noEntity, line)
	for _, e := range now.entities {
		p.printEvent(p.tickLabel(now)+" ", e)
	}
}

// printLinePerEntity prints "tick 7 ship 1 x=1.5 hp=3".
func printLinePerEntity(p *logPrinter, now simTick) {
	lead := p.tickLabel(now) + " "
	p.printHeadIfAny(now)
	for _, e := range now.entities {
		p.record(e.id, lead+p.entityText(e))
		p.printEvent(lead, e)
	}
}

// printLinePerValue prints "tick 7 ship 1 x=1.5", or in some worlds "tick 7 ship[1].x=1.5".
func printLinePerValue(p *logPrinter, now simTick) {
	lead := p.tickLabel(now) + " "
	owners := []string{"%s %d ", "%s %d ", "%s%d.", "%s[%d]."}
	owner := owners[p.world.seed%uint64(len(owners))]
	for _, attr := range p.worldAttrs(now) {
		p.record(noEntity, lead+p.assignments(attr))
	}
	for _, e := range now.entities {
		for _, attr := range p.fieldAttrs(e, p.vectorFormat) {
			p.record(e.id, lead+fmt.Sprintf(owner, p.entityNoun, e.id)+p.assignments(attr))
		}
		p.printEvent(lead, e)
	}
}

// printIndentedEntities prints a line for the tick, and under it one for each entity.
func printIndentedEntities(p *logPrinter, now simTick) {
	p.record(noEntity, p.headText(now))
	for _, e := range now.entities {
		p.record(e.id, "  "+p.entityText(e))
		p.printEvent("  ", e)
	}
}

// printIndentedValues prints a line for the tick, under it one for each entity,
// and under that one for each value.
func printIndentedValues(p *logPrinter, now simTick) {
	p.record(noEntity, p.tickLabel(now))
	for _, attr := range p.worldAttrs(now) {
		p.record(noEntity, "  "+p.assignments(attr))
	}
	for _, e := range now.entities {
		p.record(e.id, "  "+p.entityLabel(e))
		for _, attr := range p.fieldAttrs(e, p.vectorFormat) {
			p.record(e.id, "    "+p.assignments(attr))
		}
		p.printEvent("  ", e)
	}
}

// printGoStructs prints "tick 7 {ID:1 X:1.5 Order:go north}", as the verb %+v does.
func printGoStructs(p *logPrinter, now simTick) {
	lead := p.tickLabel(now) + " "
	p.printHeadIfAny(now)
	for _, e := range now.entities {
		text := fmt.Sprintf("{ID:%d", e.id)
		for _, attr := range p.fieldAttrs(e, "{X:%s Y:%s Z:%s}") {
			exported := strings.ToUpper(attr.name[:1]) + attr.name[1:]
			text += " " + exported + ":" + strings.Trim(attr.value, `"`)
		}
		p.record(e.id, lead+text+"}")
		p.printEvent(lead, e)
	}
}
