package console

import (
	"math"

	"github.com/ulplab/ulplab/data/logs/internal/lex"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/numeral"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
)

// dialect is a console log's own words.
type dialect struct {
	leading       string          // the label of the ticks that come before any entity, or ""
	leadingIndent int             // of its lines; another label further in is an entity's own counter
	nouns         map[string]bool // for entities, such as ship
}

// findDialect looks at the first lines. A noun is a word that comes again with one
// number, as in "ship 1 x=…", or in "ship 1" above indented lines.
func (p *phrases) findDialect(lines []*lineio.Line) dialect {
	const mostLines, leastLines = 2000, 3
	d := dialect{leadingIndent: math.MaxInt, nouns: map[string]bool{}}
	labels, seen := map[string]int{}, map[[2]string]bool{}
	see := func(numbered [2]string) {
		if seen[numbered] {
			d.nouns[numbered[0]] = true
		}
		seen[numbered] = true
	}
	var above [2]string // the word and number that are all of the line before
	aboveIndent := 0
	for _, l := range lines[:min(len(lines), mostLines)] {
		if p.read(l.Text, true) != nil {
			continue // the reading proper reports the error
		}
		indent, first := p.Preamble.Indent, p.Preamble.End
		if p.hasTick && !p.trailing && indent < d.leadingIndent {
			d.leadingIndent = indent
			clear(labels)
		}
		if p.hasTick && !p.trailing && indent == d.leadingIndent {
			labels[p.tickLabel]++
		}
		if above[0] != "" && indent > aboveIndent && p.Gap(first+1).Has(lex.IsAssign) {
			see(above)
		}
		above = [2]string{}
		for i := first; i < min(len(p.Tokens), p.firstOwnerAt) && len(labels) > 0; i++ {
			if !p.isNumbered(i) {
				continue
			}
			numbered := [2]string{p.Tokens[i].Word.Lower, string(p.Bytes(i + 1))}
			if i == first && i+2 == len(p.Tokens) {
				above, aboveIndent = numbered, indent
			} else if p.isNameAt(i + 2) {
				see(numbered)
			}
		}
	}
	if label := commonestKey(labels); labels[label] >= leastLines {
		d.leading = label
	}
	return d
}

// isNumbered reports whether token i is a plain word with a whole number after it, as in "ship 3".
func (p *phrases) isNumbered(i int) bool {
	w := p.Tokens[i].Word
	if i+1 == len(p.Tokens) || w == lex.NoWord || w.Role != vocab.Plain || w.Filler || w.Axis || p.Gap(i+1).Has(lex.IsAssign) || !p.Gap(i+1).Joins {
		return false
	}
	_, isWhole := numeral.Small(p.Bytes(i + 1))
	return isWhole && !p.Tokens[i+1].Used
}

// isNameAt reports whether token i names a value.
func (p *phrases) isNameAt(i int) bool {
	return i+1 < len(p.Tokens) && !p.Tokens[i].Number && p.Tokens[i].Word.Role != vocab.TickRole && (p.Gap(i+1).Has(lex.IsAssign) || p.Tokens[i].Word.Axis)
}
