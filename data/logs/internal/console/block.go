package console

import (
	"bytes"
	"slices"

	"github.com/ulplab/ulplab/data/logs/internal/lex"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
)

// block lets the lines under "Entity 3:" or "Step 5" give its values.
type block struct {
	open        *lex.Word // the owner's label, noWord for no owner, or nil if no block is open
	owner       owner
	indent      int  // of the line that opened it
	interrupted bool // by a line that is none of its own, such as chatter
	// members has the first words of the indented lines of blocks. Only such a
	// line takes a block up again, so that a stack trace does not.
	members map[string]bool
}

// noBreakSpace is what a chat or a web page makes of the spaces in a pasted log.
var noBreakSpace = []byte("\u00A0")

// read parses a line, and leaves in p the items that count.
func (b *block) read(p *phrases, l *lineio.Line) error {
	if bytes.Contains(l.Text, noBreakSpace) {
		l.Text = bytes.ReplaceAll(l.Text, noBreakSpace, []byte(" "))
	}
	err := p.read(l.Text, b.open != nil)
	if err != nil {
		return err
	}
	inBlock := b.open != nil && !p.hasTick && p.owner.label == nil
	p.within = inBlock && b.isMember(p)
	p.continues = inBlock && slices.ContainsFunc(p.items, func(it item) bool {
		follows := !b.interrupted && (it.float || p.Preamble.Indent > 0) && p.Preamble.Indent >= b.indent
		return it.assigned && it.meaning.Role == vocab.Plain && (p.within || follows)
	})
	for i := 0; p.continues && i < len(p.items); i++ {
		p.items[i].owner = b.owner
	}
	p.keepEvidence(p.hasTick || p.continues)
	p.qualify()
	switch label := p.owner.label; {
	case p.continues || p.within:
	case len(l.Text) == 0 && b.owner.label == nil: // a tick's values may follow a blank line
	case label != nil && (label.Rank >= vocab.WeakRank || len(p.items) == 0 && p.endsWithOwner()):
		b.open, b.owner.label, b.owner.text = label, label, append(b.owner.text[:0], p.owner.text...)
		b.indent, b.interrupted = p.Preamble.Indent, false
	case p.hasTick && p.leeway&looseValues != 0:
		b.open, b.owner, b.indent, b.interrupted = lex.NoWord, owner{}, 0, false
	case p.hasTick && len(p.items) > 0:
		b.open = nil
	default:
		b.interrupted = true
	}
	return nil
}

// isMember reports whether a line stands indented under the block's first, and names something.
func (b *block) isMember(p *phrases) bool {
	const mostMembers = 4096
	at := p.Preamble.End
	if p.Preamble.Indent <= b.indent || at == len(p.Tokens) || p.Tokens[at].Number {
		return false
	}
	name := p.Tokens[at].Word.Lower
	if !b.interrupted && p.Gap(at+1).Has(lex.IsAssign) && !b.members[name] && len(b.members) < mostMembers {
		b.members[name] = true
	}
	return b.members[name]
}

// endsWithOwner reports whether nothing follows the line's last entity.
func (p *phrases) endsWithOwner() bool {
	return p.owner.label != nil && p.Tokens[len(p.Tokens)-1].End == p.owner.at.End
}
