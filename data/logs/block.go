package logs

import (
	"bytes"
	"slices"
)

// block lets the lines under "Entity 3:" or "Step 5" give its values.
type block struct {
	open   *word // the owner's label, noWord for no owner, or nil if no block is open
	owner  owner
	indent int // of the line that opened it
}

// read parses a line, and leaves in p the items that count.
func (b *block) read(p *phrases, l *line) error {
	indent := len(l.text) - len(bytes.TrimLeft(l.text, " \t"))
	if indent < b.indent && len(l.text) > 0 {
		b.open = nil
	}
	err := b.parse(p, l.text)
	if err != nil {
		return err
	}
	if !p.continues {
		b.indent = indent
	}
	switch label := p.owner.label; {
	case p.continues:
	case label != nil && (len(p.items) == 0 || label.rank >= weakRank):
		b.open, b.owner.label, b.owner.text = label, label, append(b.owner.text[:0], p.owner.text...)
	case p.hasTick && p.leeway&looseValues != 0:
		b.open, b.owner = noWord, owner{}
	case b.open != nil:
		b.open = nil
	}
	return nil
}

func (b *block) parse(p *phrases, text []byte) error {
	if err := p.read(text, b.open != nil); err != nil {
		return err
	}
	p.continues = b.open != nil && !p.hasTick && p.owner.label == nil && slices.ContainsFunc(p.items, func(it item) bool {
		return it.assigned && (it.float || text[0] <= ' ') && it.meaning.role == plain
	})
	if p.continues {
		b.adopt(p)
	}
	p.keepEvidence(p.hasTick || p.continues)
	p.qualify()
	return nil
}

func (b *block) adopt(p *phrases) {
	for i := range p.items {
		p.items[i].owner = b.owner
	}
}
