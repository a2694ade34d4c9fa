package console

import (
	"bytes"
	"strings"

	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/internal/lex"
	"github.com/ulplab/ulplab/internal/numeral"
)

// isLoose reports whether the line has neither a tick nor an entity, so far.
func (p *parser) isLoose() bool { return p.tick.text == nil && p.owner.label == nil }

// valueAt takes the value that the name at token i introduces, and returns its
// last token, or -1. A name before brackets of named values goes into within.
func (p *parser) valueAt(i int, within *[]byte) int {
	end := p.nameEnd(i)
	if end > i && p.tokens[end].word.IsSure(record.ChecksumRole) {
		return end - 1
	}
	at, g := end+1, p.gap(end+1)
	if !g.joins || p.tokens[at].isUsed() || p.tokens[end].End-p.tokens[i].Start > lineio.MaxNameBytes/4 {
		return -1
	}
	w, assigned := p.tokens[i].word, g.has(assigns)
	if w == noWord && !assigned || p.layout.ignoresLoose && p.isLoose() && !w.named {
		return -1
	}
	// The name of a type, as in Vec3(…), stays in the line's rest.
	opener := at
	if after := p.gap(at + 1); !p.isNumber(at) && after.has(opens) && after.joins && (assigned || w.isAxis) && p.isFree(at+1) {
		opener++
	}
	switch {
	case p.isNumber(opener) && p.endsNumber(opener):
		if !p.isValue(w, g, opener) {
			return -1
		}
		return p.numbersAt(opener, p.takeName(i, end, *within, opener == at))
	case p.isLoose() && !w.named, p.gap(at+1).text == "#" && p.labelsEntity(at):
		return -1
	case p.gap(opener).has(opens) && p.gap(opener+1).has(assigns) && p.tokens[opener].word.Role != record.EntityRole && (assigned || w.isAxis):
		name := p.takeName(i, end, *within, false).name
		*within = append(bytes.Clone(name), '.')
		return opener - 1
	case assigned || w.named && p.tokens[at].isNumeric():
		return p.textAt(at, g, i, *within)
	}
	return -1
}

// nameEnd returns the last token of the name at token i, which may go on as in pos.x or v[2].
func (p *parser) nameEnd(i int) int {
	for p.gap(i+1).text == "." && !p.tokens[i+1].isNumeric() {
		i++
	}
	if p.gap(i+1).text == "[" && strings.HasPrefix(p.gap(i+2).text, "]") && p.gap(i+2).has(assigns) && p.isFree(i+1) {
		i++
	}
	return i
}

// isValue reports whether a word names the number at token i, and does not only happen to stand before it.
func (p *parser) isValue(w *word, g *gap, i int) bool {
	const mostWordsAfter = 2 // a unit, or the like
	isFloat := bytes.IndexByte(p.bytes(i), '.') >= 0 || lex.IsAddress(p.bytes(i)) || !lex.IsDigit(p.text[p.tokens[i].Unit-1]) && p.tokens[i].Class == lex.Number
	switch {
	case w.named, strings.Contains(g.text, "="):
		return true
	case p.isLoose():
		// Once a word has named a float, it also names one that happens to be printed as a whole number.
		isValue := (isFloat || w.isLooseName) && !w.linking && (g.has(assigns) || len(p.tokens)-i <= mostWordsAfter+1)
		if isValue && w != noWord {
			w.isLooseName = true
		}
		return isValue
	}
	return g.has(assigns) || !w.linking && (isFloat || w.isAxis || p.owner.isTaken)
}

// takeName takes the name from token first to last, and returns an item of that name. On a line
// with neither a tick nor an entity, the words before it belong to it, as in "Kinetic energy".
func (p *parser) takeName(first, last int, within []byte, joinsValue bool) item {
	const mostWords = 4
	for words := 1; p.isLoose() && words < mostWords && p.gap(first).text == " " && p.hasQualifier(first) && !p.tokens[last].word.named; words++ {
		first--
	}
	name := p.text[p.tokens[first].Start:p.tokens[last].End]
	isIndexed := p.gap(last).text == "["
	if within != nil || isIndexed {
		start := len(p.names)
		p.names = append(append(p.names, within...), name...)
		if isIndexed {
			p.names = append(p.names, ']')
		}
		name = p.names[start:]
	}
	joined := p.tokens[first].joined
	p.take(first, last)
	p.tokens[first].joined = joined
	if joinsValue && !strings.ContainsAny(p.gap(last+1).text, "-<>*") { // those may be a sign or a relation
		p.tokens[last+1].joined = true
	}
	return item{name: name, labelAt: first}
}

// textAt takes the value that starts at token i and is no number: all in quotes or brackets, or up to a space or a comma.
func (p *parser) textAt(i int, g *gap, labelAt int, within []byte) int {
	start := int(p.tokens[i].Start) - (len(g.text) - strings.IndexAny(g.text, "=: ") - 1)
	for p.text[start] == ' ' || p.text[start] == '\t' || p.text[start] == '=' || p.text[start] == ':' {
		start++
	}
	end := endOfValue(p.text, start)
	last := i
	for last+1 < len(p.tokens) && int(p.tokens[last+1].Start) < end {
		last++
	}
	end = max(end, int(p.tokens[last].End))
	if p.gap(i+1).text == "=" && !strings.Contains(g.text, "=") { // as in "sync: crc=5"
		return -1
	}
	// After a colon, a word may as well begin a sentence.
	goesOn := p.gap(last+1).text == " " && !p.gap(last+2).has(assigns) && p.isFree(last+1)
	isName := p.gap(last + 1).has(assigns)
	hasTaken := false
	for k := i; k <= last; k++ {
		hasTaken = hasTaken || p.tokens[k].isUsed()
	}
	if hasTaken || isName && int(p.tokens[last].End) == end || int(p.tokens[i].Start) >= end || goesOn && !strings.Contains(g.text, "=") && !p.tokens[i].isNumeric() {
		return -1
	}
	it := p.takeName(labelAt, i-1, within, true)
	it.text = p.text[start:end]
	if n := len(it.text); n > 2 && strings.IndexByte(`"'`, it.text[0]) >= 0 && it.text[n-1] == it.text[0] {
		it.text, it.verbatim = it.text[1:n-1], true
	}
	p.takeValue(i, last)
	p.add(it)
	return last
}

// takeValue takes the tokens of a value, whose name has been taken.
func (p *parser) takeValue(first, last int) {
	joined := p.tokens[first].joined
	p.take(first, last)
	p.tokens[first].joined = joined
}

// endOfValue returns where a value ends. Within quotes or brackets, spaces and commas do not end it.
func endOfValue(text []byte, start int) int {
	if quote := text[start]; quote == '"' || quote == '\'' {
		if size := bytes.IndexByte(text[start+1:], quote); size >= 0 {
			return start + size + 2
		}
	}
	depth := 0
	for i := start; i < len(text); i++ {
		switch c := text[i]; {
		case c == '(' || c == '[' || c == '{':
			depth++
		case markClass[c]&closes != 0 && depth > 0:
			depth--
		case depth == 0 && strings.IndexByte(" \t,;)]}", c) >= 0:
			return i
		}
	}
	return len(text)
}

// unnamedAt takes the floats that follow an entity with no name, and returns the last token used.
func (p *parser) unnamedAt(i int) int {
	if p.gap(i).text == ":" && p.gap(i-1).has(opens) && p.gap(i+1).has(closes) && p.isFree(i) { // a version, as in Entity(3:1)
		p.takeValue(i, i)
		p.tokens[i].joined = true
		p.add(item{name: []byte("version"), text: p.bytes(i), labelAt: i})
		i++
	}
	if !p.isFree(i) || !p.isNumber(i) || bytes.IndexByte(p.bytes(i), '.') < 0 && !p.gap(i).has(opens) || p.tokens[i].Class == lex.Duration {
		return i - 1
	}
	return p.numbersAt(i, item{labelAt: i})
}

func (p *parser) isNumber(i int) bool {
	t, text := &p.tokens[i], p.bytes(i)
	switch {
	case t.isUsed(), t.Class == lex.Word, t.Class == lex.Date:
		return false
	case t.Class == lex.Duration, isBitPattern(text):
		return true
	}
	var n numeral.Number
	return t.isNumeric() && (n.ParseDecimal(text) || n.ParseSpecial(text))
}

// endsNumber reports whether the number at token i is a whole value, unlike that in hp=100/120 or (1.5+2.5j).
func (p *parser) endsNumber(i int) bool {
	after := p.gap(i + 1).text
	return len(after) != 1 || !p.tokens[i+1].isNumeric() || strings.IndexByte("/+-:", after[0]) < 0
}

func isBitPattern(text []byte) bool {
	text = bytes.TrimPrefix(text, []byte("0x"))
	if len(text) != 8 && len(text) != 16 {
		return false
	}
	_, kinds := numeral.ScanHex(text)
	return kinds&numeral.NotHex == 0
}

// numbersAt takes the number at token i, or the vector that starts there, and returns its last token.
func (p *parser) numbersAt(i int, it item) int {
	last, hasCommas := p.vectorEnd(i)
	size := last - i + 1
	if hasCommas {
		size -= bytes.Count(p.text[p.tokens[i].Start:p.tokens[last].End], []byte(",")) - p.looseCommas(i, last)
	}
	name := it.name
	p.takeValue(i, last)
	for k := 0; i <= last; i, k = i+1, k+1 {
		start := p.tokens[i].Start
		it.verbatim = false
		if hasCommas && i < last && p.gap(i+1).text == "," {
			i, it.verbatim = i+1, !p.layout.decimalCommas // 3,4 may as well be a place
		}
		t := &p.tokens[i]
		if t.Class != lex.Duration { // its unit may change with its size
			t.taken = t.Unit
		}
		it.text = p.text[start:t.taken]
		if size > 1 || name == nil {
			it.name = p.join(name, ".", record.Component(k, size))
		}
		p.add(it)
	}
	// In 1.5 (0x3FC00000), the bits say more.
	if g := p.gap(last + 1); size == 1 && g.joins && g.has(opens) && !g.has(closes) && p.isFree(last+1) && isBitPattern(p.bytes(last+1)) {
		last++
		p.takeValue(last, last)
		p.add(item{name: p.join(it.name, "_", "bits"), text: p.bytes(last), labelAt: it.labelAt})
	}
	return last
}

func (p *parser) join(name []byte, between, part string) []byte {
	start := len(p.names)
	if name != nil {
		p.names = append(append(p.names, name...), between...)
	}
	p.names = append(p.names, part...)
	return p.names[start:]
}

// looseCommas counts the commas between some tokens that have more beside them, as in "1,5, 2,5".
func (p *parser) looseCommas(first, last int) (n int) {
	for i := first + 1; i <= last; i++ {
		if between := p.gap(i).text; between != "," {
			n += strings.Count(between, ",")
		}
	}
	return n
}

// vectorEnd returns the last of the numbers that follow one another from token i, and whether they have decimal commas.
func (p *parser) vectorEnd(i int) (last int, hasCommas bool) {
	const longest = 256 // the others stay in the line's rest
	if i+1 == len(p.tokens) || p.tokens[i+1].Class == lex.Word {
		return i, false
	}
	between := " \t,;"
	if start := p.gap(i).text; strings.Count(start, "[")+strings.Count(start, "(") > 1 { // a matrix
		between += "[]()"
	}
	tight, loose, inPairs := 0, 0, true
	for last = i; last-i < longest; last++ {
		g := p.gap(last + 1)
		if g.text == "" || strings.Trim(g.text, between) != "" || !p.isNumber(last+1) || p.tokens[last+1].Class == lex.Duration {
			break
		}
		if g.text == "," {
			tight, inPairs = tight+1, inPairs && (last == i || p.gap(last).text != ",")
		} else {
			loose++
		}
	}
	// 1,5 and (1,5; 2,5) have decimal commas, but (1,5) and 1,2,3 are vectors.
	hasPoints := bytes.IndexByte(p.text[p.tokens[i].Start:p.tokens[last].End], '.') >= 0
	decimal := p.options.Decimal
	return last, tight > 0 && inPairs && !hasPoints && decimal != "point" && (loose > 0 || !p.gap(i).has(opens) || decimal == "comma")
}
