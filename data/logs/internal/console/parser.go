package console

import (
	"bytes"
	"strconv"

	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/internal/lex"
	"github.com/ulplab/ulplab/internal/numeral"
)

// parser finds the tick, the entities, the checksums and the values on a line.
// What it does not find stays in the line's rest, so a miss hides nothing.
type parser struct {
	scanner
	layout *layout
	block  block
	reading
	names []byte // of the items
}

// reading is what a line says.
type reading struct {
	tick     tickMention // its text is nil if the line has none
	items    []item
	owner    owner // the last entity that it names
	inBlock  bool  // it stands under the line of an entity
	hasState bool  // some item is a checksum, or is of an entity
}

// item is a checksum or a value.
type item struct {
	owner    owner
	name     []byte
	text     []byte
	meaning  record.Meaning
	verbatim bool
	labelAt  int
}

// tickMention is a label with a number, which may be the tick.
type tickMention struct {
	label       string
	text        []byte
	first, last int    // its tokens
	shape       uint32 // of the line's first word and those around it, which tell one kind of line from another
}

// unlabelled is the label of a number that begins a line, as in "[12] loss=…" or "12: loss=…".
const unlabelled = "the number that begins the line"

// read parses a line, after its logger's preamble.
func (p *parser) read(text []byte) {
	p.scan(text)
	p.reading, p.names = reading{items: p.items[:0]}, p.names[:0]
	p.findTick()
	p.inBlock = p.block.holds(p)
	if p.inBlock {
		p.owner = p.block.owner
	}
	p.findItems()
	if p.inBlock && len(p.items) == 0 && p.indent <= p.block.head {
		p.inBlock, p.owner = false, owner{} // nothing ties the line to the entity above
	}
	p.findBareChecksum()
	if len(p.layout.crowded) > 0 {
		p.qualify()
	}
	p.block.follow(p)
}

// findTick takes the first number with the log's label for ticks. One with a word before it,
// as in "render frame 9", gives way to one that has none.
func (p *parser) findTick() {
	if p.layout.tickLabel == unlabelled {
		p.tick = p.leadingNumber()
	}
	for i := range p.tokens {
		if w := p.tokens[i].word; w.Role != record.TickRole || w.lower != p.layout.tickLabel {
			continue
		}
		if found := p.mentionAt(i); found.text != nil && (p.tick.text == nil || p.hasQualifier(p.tick.first) && !p.hasQualifier(i)) {
			p.tick = found
		}
	}
	if m := &p.tick; m.text != nil {
		p.take(m.first, m.last)
		p.tokens[m.last].taken = p.tokens[m.last].Unit
	}
}

// hasQualifier reports whether a plain word stands just before token i.
func (p *parser) hasQualifier(i int) bool {
	if !p.isFree(i-1) || p.tokens[i].Start-p.tokens[i-1].End != 1 || p.tokens[i-1].Class != lex.Word {
		return false
	}
	between, w := p.text[p.tokens[i-1].End], p.tokens[i-1].word
	return (between == ' ' || between == '-' || between == '.') && !w.linking && w.Role == record.Plain
}

// mentionAt returns the number that follows or ends the label at token i.
func (p *parser) mentionAt(i int) tickMention {
	t := &p.tokens[i]
	m := tickMention{label: t.word.lower, first: i, last: i}
	if t.stem < t.End {
		m.text = p.text[t.stem:t.End]
	} else {
		m.text, m.last = p.numberAfter(i)
	}
	m.shape = t.word.hash
	for _, k := range [...]int{0, i - 1, m.last + 1} {
		if 0 <= k && k < len(p.tokens) && p.tokens[k].Class == lex.Word {
			m.shape = m.shape*31 + p.tokens[k].word.hash
		}
	}
	return m
}

// numberAfter returns the tick after label i, as in "frame 5", "frame number 5" or "frame: Frame(5)", and its last token.
func (p *parser) numberAfter(i int) (text []byte, last int) {
	const longestHex = len("0x12345678")
	label := p.tokens[i].word
	last = i + 1
	if p.gap(last).joins && (p.tokens[last].word.linking || p.tokens[last].word.Role == record.TickRole) {
		last++
	}
	g := p.gap(last)
	if !g.joins || len(label.lower) == 1 && !g.has(assigns) || p.tokens[last].Class == lex.Date {
		return nil, i
	}
	text = p.bytes(last)
	if _, isWhole := numeral.Small(text); isWhole {
		return p.withThousands(last)
	}
	var n numeral.Number
	mayBeTime := label.Rank >= record.GivenRank || record.TimeNames[label.lower]
	isHex := len(text) <= longestHex && bytes.HasPrefix(text, []byte("0x")) && n.ParseSpecial(text)
	if isHex || mayBeTime && n.ParseDecimal(text) && n.Tag == numeral.TagFloat {
		return text, last
	}
	return nil, i
}

// withThousands returns the whole number that starts at token i and may go on as in 12,000, and its last token.
func (p *parser) withThousands(i int) (text []byte, last int) {
	const group = 3
	text = p.bytes(i)
	for last = i; len(p.bytes(i)) <= group && p.gap(last+1).text == ","; last++ {
		if _, ok := numeral.Small(p.bytes(last + 1)); !ok || len(p.bytes(last+1)) != group {
			break
		}
		text = append(bytes.Clone(text), p.bytes(last+1)...)
	}
	return text, last
}

// leadingNumber returns the whole number that begins a line, or that follows a checksum's label in brackets.
func (p *parser) leadingNumber() tickMention {
	at := 0
	if p.gap(1).text == "[" && p.tokens[0].word.IsSure(record.ChecksumRole) {
		at = 1
	}
	after := p.gap(at + 1).text
	if after == "" || !bytes.ContainsAny([]byte(after[:1]), "]:, \t") {
		return tickMention{}
	}
	if _, ok := numeral.Small(p.bytes(at)); !ok {
		return tickMention{}
	}
	return tickMention{label: unlabelled, text: p.bytes(at), first: at, last: at}
}

// findItems takes the checksums, entities and values of the line, from left to right.
func (p *parser) findItems() {
	var within []byte // the name of the brackets that we are in
	for i := 0; i < len(p.tokens); i++ {
		if within != nil && p.gap(i).has(closes) {
			within = nil
		}
		t := &p.tokens[i]
		if t.isUsed() || t.isNumeric() {
			continue
		}
		last := -1
		if t.word.Role == record.ChecksumRole {
			last = p.checksumAt(i)
		}
		if last < 0 {
			if last = p.entityAt(i); last >= 0 {
				within, last = nil, p.unnamedAt(last+1)
			}
		}
		if last < 0 {
			last = p.valueAt(i, &within)
		}
		i = max(i, last)
	}
}

// add takes an item of the current owner.
func (p *parser) add(it item) {
	it.owner = p.owner
	if o := &p.owner; o.label != nil && !o.isTaken && !p.inBlock {
		p.take(o.first, o.last)
		o.isTaken = true
	}
	p.hasState = p.hasState || p.owner.label != nil || it.meaning.Role == record.ChecksumRole
	p.items = append(p.items, it)
}

// qualify puts the words that begin the line before each name that a tick gives on several lines, so
// that "[Physics] tick 5 hash …" and "[AI] tick 5 hash …" are two columns.
func (p *parser) qualify() {
	const mostWords = 6
	for k := range p.items {
		it := &p.items[k]
		if !p.layout.crowded[numeral.View(it.name)] {
			continue
		}
		start, words := len(p.names), 0
		for i := 0; i < p.items[0].labelAt && words < mostWords; i++ {
			if t := &p.tokens[i]; t.Class == lex.Word && !t.isUsed() {
				p.names, words = append(append(p.names, t.word.lower...), ' '), words+1
			}
		}
		p.names = append(p.names, it.name...)
		it.name = p.names[start:]
	}
}

// numbered returns the name of a value that its line gives for the nth time.
func numbered(name []byte, nth int) string { return string(name) + " #" + strconv.Itoa(nth) }
