package console

import (
	"bytes"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/internal/lex"
	"github.com/ulplab/ulplab/internal/numeral"
)

// owner is an entity as a line names it. The zero value is none.
type owner struct {
	label       *word
	text        []byte
	first, last int  // its tokens
	isAddress   bool // or a number that the engine gave it, as Godot does
	isTaken     bool // it has a value. Otherwise it stays in the line's rest.
}

func (o *owner) is(other *owner) bool {
	return o.label == other.label && bytes.Equal(o.text, other.text)
}

// id returns the entity that an owner stands for. Those with the file's main label are known by their number alone.
func (o *owner) id(f *record.File, main string) (int64, error) {
	switch {
	case o.label == nil:
		return data.World, nil
	case o.isAddress:
		return f.Handle(o.text)
	case o.label.lower == main:
		return f.Entity(o.text)
	}
	return f.Label(append([]byte(o.label.lower+" "), o.text...))
}

// entityAt finds the entity that token i introduces, and returns its last token, or -1.
func (p *parser) entityAt(i int) int {
	t := &p.tokens[i]
	w := t.word
	if w == noWord || w.named && w.Rank < record.GivenRank || !p.labelsEntity(i) {
		return -1
	}
	found := owner{label: w, text: p.text[t.stem:t.End], first: i, last: i}
	if t.stem == t.End {
		found.last = i + 1
		if p.continuesEntityLabel(found.last) {
			found.last++
		}
		if !p.gap(found.last).joins || p.tokens[found.last].isUsed() {
			return -1
		}
		id := &p.tokens[found.last]
		found.text, found.isAddress = id.Text(p.text), id.Class == lex.Address
		isNumber := id.isNumeric() && bytes.IndexByte(found.text, '.') < 0
		if !isNumber && !(w.Rank >= record.WeakRank && p.isEntityName(found.last)) {
			return -1
		}
	}
	p.owner, p.inBlock = found, false
	if next := p.gap(found.last + 1); next.text == "." || next.text == "]." {
		p.tokens[found.last+1].joined = true
	}
	return found.last
}

// labelsEntity reports whether the word at token i may stand before an entity.
func (p *parser) labelsEntity(i int) bool {
	w, after := p.tokens[i].word, p.gap(i+1)
	switch {
	case w.IsSure(record.EntityRole):
		return true
	case w.Role == record.EntityRole: // after an entity it names a value, as in "unit 7 player=2"
		before := p.owner.label
		return before == nil || before == w || before.Role == record.EntityRole && before.Rank < record.WeakRank && len(p.items) == 0
	case after.text == "[": // any name, as in ships[3].x
		return p.gap(i+2).text == "]."
	case after.text == "#":
		return p.tokens[i+1].Class == lex.Address
	case w.endsInID: // "featureID: 7", above its values
		return i == 0 && p.tick.text == nil && !p.inBlock
	}
	return len(p.layout.nouns) > 0 && p.layout.nouns[w.lower] && p.isNumbered(i)
}

// isNumbered reports whether token i is a plain word with a whole number after it, as in "ship 3".
func (p *parser) isNumbered(i int) bool {
	w, after := p.tokens[i].word, p.gap(i+1)
	if w == noWord || w.Role != record.Plain || w.linking || w.isAxis || !after.joins || after.has(assigns) {
		return false
	}
	_, isWhole := numeral.Small(p.tokens[i+1].Text(p.text))
	return isWhole && !p.tokens[i+1].isUsed()
}

// continuesEntityLabel reports whether token i is the second word of "entity id 7" or "entity: Entity(7)".
func (p *parser) continuesEntityLabel(i int) bool {
	if !p.gap(i).joins {
		return false
	}
	t := &p.tokens[i]
	isType := t.word.Role == record.EntityRole && t.stem == t.End && p.gap(i+1).has(opens)
	return isType || t.word.counting && t.word.lower != "count"
}

// isEntityName reports whether the word at token i is the name of an entity, as in unit="orc" or "Actor Ball_C_0".
func (p *parser) isEntityName(i int) bool {
	before, after := p.gap(i), p.gap(i+1)
	switch {
	case p.tokens[i].isNumeric():
		return false
	case before.text == " ":
		return after.text == " " && (p.tokens[i].Class == lex.Mixed || p.gap(i+2).text == "=")
	}
	isSetOff := before.has(assigns) || strings.ContainsAny(before.text, `"'[(`)
	namesValue := before.has(opens|assigns) && after.has(assigns) && !after.has(closes) && after.text[0] != '"' // unit(x=1)
	return isSetOff && !namesValue
}

// block lets the lines under "Entity 3:" give its values.
type block struct {
	owner  owner // none if no block is open
	head   int   // the indent of the entity's own line
	indent int   // the least of its lines
}

// holds reports whether the line at hand stands in the block.
func (b *block) holds(p *parser) bool {
	return b.owner.label != nil && p.tick.text == nil && p.indent >= b.indent
}

// follow opens a block at a line that names an entity, and ends it at any other that is not its own.
func (b *block) follow(p *parser) {
	switch o := &p.owner; {
	case len(p.tokens) == 0 && len(p.items) == 0:
	case p.inBlock: // once one of its lines is indented, all are
		b.indent = max(b.indent, min(p.indent, b.head+1))
	case o.label == nil:
		b.indent = max(b.indent, p.indent+1) // chatter may come between, and lines further in go on
		if p.tick.text != nil {
			b.owner.label = nil
		}
	default:
		b.owner, b.indent = owner{label: o.label, text: append(b.owner.text[:0], o.text...), isAddress: o.isAddress}, p.indent+1
		b.head = p.indent
		if len(p.items) == 0 && o.last == len(p.tokens)-1 && o.label.Rank >= record.WeakRank { // under a heading, the lines need no indent
			b.indent = p.indent
		}
	}
}
