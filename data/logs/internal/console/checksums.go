package console

import (
	"strings"

	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/internal/lex"
	"github.com/ulplab/ulplab/internal/numeral"
)

// leastBareDigits is how long a checksum must be that has no sure label.
const leastBareDigits = 6

// checksumAt takes the checksum that label i introduces, and returns its last token, or -1.
func (p *parser) checksumAt(i int) int {
	label := p.tokens[i].word
	if label.Rank < record.WeakRank && !p.layout.weakChecksums[label.lower] {
		return -1
	}
	at, assigned := p.hashStart(i)
	if at < 0 {
		return -1
	}
	last := p.hashEnd(at)
	text := p.text[p.tokens[at].Start:p.tokens[last].End]
	if !p.isHash(text, at, last, assigned) {
		return -1
	}
	it := item{name: p.bytes(i), text: text, labelAt: i, meaning: record.Meaning{Role: record.ChecksumRole, Rank: max(label.Rank, record.WeakRank)}}
	if p.hasQualifier(i) && p.text[p.tokens[i-1].End-1] >= 'a' { // "physics hash" is another than "rng hash"
		it.labelAt--
		it.name, it.meaning = p.text[p.tokens[i-1].Start:p.tokens[i].End], it.meaning.Qualified()
	}
	p.take(it.labelAt, last)
	p.add(it)
	return last
}

// isHash reports whether the text of some tokens is a checksum, and no word such as "added" or count as in "hash 3 files".
func (p *parser) isHash(text []byte, first, last int, assigned bool) bool {
	const leastBesideWord = 4
	if _, ok := numeral.ParseHash(text); !ok {
		return false
	}
	isLast := last+1 == len(p.tokens)
	switch after := int(p.tokens[last].End); {
	case after < len(p.text) && strings.IndexByte("=+/", p.text[after]) >= 0: // a name, or base64
		return false
	case assigned || isLast && len(text) > 1:
		return true
	}
	return p.tokens[first].Class != lex.Word && (len(text) >= leastBesideWord || p.gap(last+1).text != " " || p.tokens[last+1].word.Role != record.Plain)
}

// hashStart returns the first token after label i that is none of the words in
// "checksum for frame 5 is", or -1. assigned says that = or : comes before it.
func (p *parser) hashStart(i int) (at int, assigned bool) {
	for at = i + 1; at < len(p.tokens); at++ {
		g, t := p.gap(at), &p.tokens[at]
		closesLabel := g.has(closes) && g.has(assigns)
		if !g.joins && !p.tokens[at-1].isUsed() && !closesLabel {
			break
		}
		assigned = assigned || g.has(assigns)
		if !t.isUsed() && !t.word.linking && t.word.Role != record.ChecksumRole {
			return at, assigned
		}
	}
	return -1, false
}

// hashEnd returns the last token of a hash, which may be a list of bytes or come in groups.
func (p *parser) hashEnd(first int) int {
	last := first
	if last+1 == len(p.tokens) {
		return last
	}
	if strings.HasSuffix(p.gap(first).text, "[") {
		for last+1 < len(p.tokens) && strings.Trim(p.gap(last+1).text, ", ") == "" {
			last++
		}
		if _, isList := numeral.ByteList(p.text[p.tokens[first].Start:p.tokens[last].End]); isList {
			return last
		}
	}
	for last = first; p.continuesHash(last + 1); {
		last++
	}
	return last
}

// continuesHash reports whether token i is a further group of a hash, as in AB-CD, "07 f5" or a UUID.
func (p *parser) continuesHash(i int) bool {
	between := p.gap(i).text
	if between != " " && between != "-" && between != ":" {
		return false
	}
	group := p.tokens[i].Text(p.text)
	_, kinds := numeral.ScanHex(group)
	isByte := len(group) == 2 && len(p.bytes(i-1)) == 2
	return kinds&numeral.NotHex == 0 && !p.tokens[i].isUsed() && (between != " " || isByte)
}

// findBareChecksum takes the hash in "tick 5: ab12cd34".
func (p *parser) findBareChecksum() {
	last := len(p.tokens) - 1
	if !p.layout.bareChecksums || !p.endsInBareHash() {
		return
	}
	p.take(last, last)
	p.add(item{name: []byte("checksum"), text: p.tokens[last].Text(p.text), labelAt: last, meaning: record.Vocabulary["checksum"]})
}

// endsInBareHash reports whether all that follows the line's tick is a checksum.
func (p *parser) endsInBareHash() bool {
	last := len(p.tokens) - 1
	if p.tick.text == nil || len(p.items) > 0 || p.tick.last != last-1 || p.tokens[last].Class == lex.Word || p.tokens[last].Class == lex.Date {
		return false
	}
	_, ok := numeral.ParseHash(p.tokens[last].Text(p.text))
	return ok
}
