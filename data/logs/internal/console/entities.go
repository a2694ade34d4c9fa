package console

import (
	"bytes"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/lex"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
)

// owner is an entity as a line names it. The zero value is none.
type owner struct {
	label      *lex.Word
	text       []byte
	at         lex.Extent
	isInstance bool // the engine numbered it, as Godot does in <Node2D#27044873457>
}

func (o *owner) is(other *owner) bool {
	return o == other || o.label == other.label && bytes.Equal(o.text, other.text)
}

// entityAt takes the entity that token i introduces, and returns its last token, or -1.
func (p *phrases) entityAt(i int) int {
	t := &p.Tokens[i]
	w := t.Word
	indexed := p.Gap(i+1).Text == "[" && p.Gap(i+2).Text == "]." // any name, as in ships[3].x
	opensBlock := i == p.Preamble.End && w.EndsInID && w.Role == vocab.Plain && !p.hasTick && p.Preamble.Indent > 0
	if opensBlock { // "featureID: 7" makes its word the label of an entity from now on
		w.Meaning = vocab.Meaning{Role: vocab.EntityRole, Rank: vocab.WeakRank}
	}
	isNoun := len(p.nouns) > 0 && p.nouns[w.Lower] && p.isNumbered(i)
	isLabel := w.Role == vocab.EntityRole || indexed || isNoun
	if !isLabel || w == lex.NoWord || !indexed && p.isValueOfOwner(w) {
		return -1
	}
	if t.Stem < t.End {
		p.owner = owner{label: w, text: p.Text[t.Stem:t.End], at: lex.Extent{Start: t.Stem, End: t.End}}
		return i
	}
	last := i + 1
	if p.continuesEntityLabel(last) {
		last++
	}
	if !p.Gap(last).Joins || p.Tokens[last].Used {
		return -1
	}
	text := p.Bytes(last)
	isNumber := p.Tokens[last].Number && bytes.IndexByte(text, '.') < 0
	if !isNumber && !(w.Rank >= vocab.WeakRank && p.isEntityName(last)) {
		return -1
	}
	p.owner = owner{label: w, text: text, at: p.Extent(last, last), isInstance: p.IsInstanceID(last)}
	return last
}

// isValueOfOwner reports whether a weak label names a value of the entity before it, as in "unit 7 player=2".
func (p *phrases) isValueOfOwner(w *lex.Word) bool {
	before := p.owner.label
	if before == nil || before == w || w.Rank >= vocab.WeakRank {
		return false
	}
	return before.Rank >= vocab.WeakRank || len(p.items) > 0
}

// continuesEntityLabel reports whether token i is the second word of "entity id 7" or "entity: Entity(7)".
func (p *phrases) continuesEntityLabel(i int) bool {
	if !p.Gap(i).Joins {
		return false
	}
	t := &p.Tokens[i]
	isType := t.Word.Role == vocab.EntityRole && t.Stem == t.End && p.Gap(i+1).Has(lex.IsOpen)
	return isType || t.Word.Counting && t.Word.Lower != "count"
}

// isEntityName reports whether the word at token i is the name of an entity, as in unit="orc" or "Actor Ball_C_0".
func (p *phrases) isEntityName(i int) bool {
	before, after := p.Gap(i), p.Gap(i+1)
	switch {
	case p.Tokens[i].Number:
		return false
	case before.Text == " ":
		return after.Text == " " && bytes.ContainsAny(p.Bytes(i), "0123456789")
	}
	isSetOff := before.Has(lex.IsAssign) || strings.ContainsAny(before.Text, `"'[(`)
	namesValue := before.Has(lex.IsOpen|lex.IsAssign) && after.Has(lex.IsAssign) && !after.Has(lex.IsClose) && after.Text[0] != '"' // unit(x=1)
	return isSetOff && !namesValue
}

// entityID returns the entity that an owner stands for. Those with the file's
// main label are known by their number alone.
func entityID(f *record.File, o *owner, main string) (int64, error) {
	switch {
	case o.label == nil:
		return data.World, nil
	case o.isInstance || lex.IsAddress(o.text):
		return f.Handle(o.text)
	case o.label.Lower == main:
		return f.Entity(o.text)
	}
	return f.Label(append([]byte(o.label.Lower+" "), o.text...))
}
