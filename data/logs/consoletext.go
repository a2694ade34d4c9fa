package logs

import (
	"slices"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/leftover"
)

// leftOf returns what is left of the line that was just parsed. The remark is
// valid until the next call, and has no class or tick yet.
func (c *console) leftOf(l *line) *remark {
	p, m := &c.phrases, &c.masker
	m.begin(&p.tokeniser)
	r := &c.remark
	*r = remark{line: l.number, source: l.text, entity: data.World}
	if l.open {
		r.flags = mayBeCut
	}
	if p.hasTick {
		m.head = p.tickLabelAt
		m.blank(p.tickSpan.start, p.tickSpan.end)
		r.layout = c.labelHash(p.tickSpan)
	}
	if p.owner.label != nil {
		m.head = min(m.head, p.firstOwnerAt)
	}
	for i := range p.items {
		it := &p.items[i]
		m.blank(it.at.start, it.at.end)
		m.head = min(m.head, it.labelAt)
		m.ofEntity = m.ofEntity || it.owner.label != nil
		if !p.continues && it.owner.label != nil {
			m.blank(it.owner.at.start, it.owner.at.end)
		}
		if it.owner.is(&p.items[0].owner) && it.meaning.role != incidental {
			r.layout = mix(r.layout, c.labelHash(it.at))
		}
	}
	if p.within {
		m.head = min(m.head, p.preamble.end)
	}
	m.ofEntity = m.ofEntity || c.subject() != nil
	r.text, r.headSize = m.finish()
	return r
}

// subject returns the entity that a line is about, or nil. A player or a peer is one only where the log gives its values.
func (c *console) subject() *owner {
	p := &c.phrases
	switch label := p.owner.label; {
	case p.within && c.block.owner.label != nil:
		return &c.block.owner
	case label != nil && (label.rank >= weakRank || label.lower == c.habits.entity):
		return &p.owner
	}
	return nil
}

// onlyNames reports whether a line names its tick or its entity, and gives nothing.
func (c *console) onlyNames(isHeader bool) bool {
	p := &c.phrases
	last := len(p.tokens) - 1
	if !p.hasTick {
		return p.endsWithOwner() && p.firstOwnerAt == p.preamble.end && last <= p.firstOwnerAt+1
	}
	return isHeader && p.tickAt == last && !c.masker.hasNumberLeft()
}

// labelHash stands for the way that a value is introduced: the word and the marks before it.
func (c *console) labelHash(value extent) (hash uint64) {
	text, inWord := c.phrases.text[:value.start], false
	for i := len(text) - 1; i >= 0; i-- {
		class := byteClass[text[i]]
		if inWord && class&isWordByte == 0 || !inWord && class&isDigit != 0 || c.masker.masked[i] == 0 {
			break
		}
		inWord = inWord || class&isWordByte != 0
		if text[i] > ' ' {
			hash = hash*31 + uint64(text[i])
		}
	}
	return hash
}

// remarkRow returns the remark of a line that gives values.
func (c *console) remarkRow(l *line, tick, entity int64) *remark {
	r, all := c.leftOf(l), &c.file.remarks
	r.class, r.tick, r.entity = leftover.Row, tick, entity
	if entity != data.World {
		r.flags |= ofEntity
	}
	if c.phrases.hasTick {
		all.prefix.see(r.text[:r.headSize])
	}
	return r
}

// leaveOutNamed accounts for the values with incidental names that the masker took from a line.
func (c *console) leaveOutNamed(l *line, tick, entity int64) {
	for _, v := range c.masker.named {
		c.file.leaveOut(v, l, tick, entity)
	}
}

// netcodeWords mark a line as a peer's own business, though it names a tick.
var netcodeWords = wordSet(`rollback rollbacks rolling rolled resim resimulate resimulating resimulated rewind rewinding
	restore restoring restored mispredicted misprediction autosave autosaved autosaving`)

// remarkLine accounts for a line that gives no values.
func (c *console) remarkLine(l *line, why reason) error {
	f, p := c.file, &c.phrases
	if len(l.text) == 0 {
		return nil
	}
	f.countSkipped(l, why)
	r := c.leftOf(l)
	isHeader := p.hasTick && p.shape == c.habits.source && c.habits.source != 0
	if isHeader {
		f.remarks.prefix.see(r.text[:r.headSize])
	}
	r.class, r.tick = leftover.Other, c.tick
	switch {
	case p.hasTick && l.open: // its number may be cut short
		return nil
	case p.hasTick && (isHeader || c.masker.ofEntity || !c.isChatter()):
		r.class, r.tick = leftover.Event, p.tick
	case p.hasTick:
		r.tick = p.tick
	case !c.hasTick:
		if len(p.items) > 0 {
			r.flags, r.text = r.flags|holdsState, f.maskedText(l.text)
		}
		f.remarks.addOther(r)
		return nil
	case c.masker.ofEntity, c.standsUnderTick():
		r.class = leftover.Event
	}
	if subject := c.subject(); r.class == leftover.Event && subject != nil {
		entity, err := f.entityID(subject, c.habits.entity)
		if err != nil {
			return lineError(l, err)
		}
		r.entity, r.flags = entity, r.flags|ofEntity
	}
	if c.onlyNames(isHeader) {
		r.flags |= onlyNamesTick
	}
	if p.hasTick {
		r.layout = uint64(p.shape)
	} else if p.preamble.end < len(p.tokens) {
		r.layout = uint64(p.tokens[p.preamble.end].word.hash)
	}
	f.remarks.add(r)
	c.leaveOutNamed(l, r.tick, r.entity)
	return nil
}

// standsUnderTick reports whether a line is a value, indented under the line of its tick.
func (c *console) standsUnderTick() bool {
	p := &c.phrases
	first := p.preamble.end
	return p.leading != "" && p.preamble.indent > p.leadingIndent && !c.masker.hadTiming && p.isNameAt(first) && p.gap(first+1).joins
}

// isChatter reports whether a line with a tick and no entity tells of the machine
// or the network, and not of the simulation.
func (c *console) isChatter() bool {
	p := &c.phrases
	if c.habits.distrusted[p.shape] || c.masker.hadTiming && !c.masker.hasNumberLeft() {
		return true
	}
	hasValue := slices.Contains(p.text[p.tickSpan.end:], '=')
	return slices.ContainsFunc(p.tokens, func(t token) bool {
		return netcodeWords[t.word.lower] || !hasValue && (t.word.foreign || t.word.lower == "confirmed")
	})
}
