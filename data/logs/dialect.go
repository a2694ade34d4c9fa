package logs

import "math"

// dialect is a console log's own words.
type dialect struct {
	leading       string          // the label of the ticks that come before any entity, or ""
	leadingIndent int             // of its lines; another label further in is an entity's own counter
	nouns         map[string]bool // for entities, such as ship
}

// findDialect looks at the first lines. A noun is a word that comes again with one
// number, as in "ship 1 x=…", or in "ship 1" above indented lines.
func (p *phrases) findDialect(lines []*line) dialect {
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
		if p.read(l.text, true) != nil {
			continue // the reading proper reports the error
		}
		indent, first := p.preamble.indent, p.preamble.end
		if p.hasTick && !p.trailing && indent < d.leadingIndent {
			d.leadingIndent = indent
			clear(labels)
		}
		if p.hasTick && !p.trailing && indent == d.leadingIndent {
			labels[p.tickLabel]++
		}
		if above[0] != "" && indent > aboveIndent && p.gap(first+1).has(isAssign) {
			see(above)
		}
		above = [2]string{}
		for i := first; i < min(len(p.tokens), p.firstOwnerAt) && len(labels) > 0; i++ {
			if !p.isNumbered(i) {
				continue
			}
			numbered := [2]string{p.tokens[i].word.lower, string(p.bytes(i + 1))}
			if i == first && i+2 == len(p.tokens) {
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
	w := p.tokens[i].word
	if i+1 == len(p.tokens) || w == noWord || w.role != plain || w.filler || w.axis || p.gap(i+1).has(isAssign) || !p.gap(i+1).joins {
		return false
	}
	_, isWhole := small(p.bytes(i + 1))
	return isWhole && !p.tokens[i+1].used
}

// isNameAt reports whether token i names a value.
func (p *phrases) isNameAt(i int) bool {
	return i+1 < len(p.tokens) && !p.tokens[i].number && p.tokens[i].word.role != tickRole && (p.gap(i+1).has(isAssign) || p.tokens[i].word.axis)
}
