package console

import (
	"bytes"
	"strings"

	"github.com/ulplab/ulplab/data/logs/internal/lex"
	"github.com/ulplab/ulplab/data/logs/internal/numeral"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
)

// notHashes are words that happen to be hexadecimal.
var notHashes = vocab.WordSet("a b c d e f add added bad be dead face faded feed fee ace acc dec def")

// checksumAt takes the checksum that label i introduces, and returns its last
// token, or -1.
func (p *phrases) checksumAt(i int) int {
	label := p.Tokens[i].Word
	weak := label.Rank < vocab.WeakRank
	if weak && p.leeway&weakChecksums == 0 {
		return -1
	}
	at, assigned := p.hashStart(i)
	if at < 0 {
		return -1
	}
	last := p.hashEnd(at)
	text := p.Text[p.Tokens[at].Start:p.Tokens[last].End]
	h, ok := numeral.ParseHash(text)
	switch {
	case !ok && p.isFloatChecksum(label, text):
	case !ok:
		promised := !weak && (assigned || last+1 == len(p.Tokens))
		p.garbled = p.garbled || promised && len(text) >= 8 && bytes.ContainsAny(text, "0123456789")
		return -1
	case weak && len(h.Digits) < 6, !assigned && notHashes[p.Tokens[at].Word.Lower]:
		return -1
	case !assigned && !h.Hex && len(text) < 4 && p.Gap(last+1).Text == " " && p.Tokens[last+1].Word.Role == vocab.Plain: // hash 3 files
		return -1
	}
	it := item{owner: p.owner, word: label, text: text, at: p.Extent(at, last), labelAt: i, meaning: label.Meaning}
	start := len(p.names)
	before := p.Before(i)
	if qualifiesChecksum(before) {
		p.names, it.word = append(append(p.names, before.Lower...), ' '), nil
	}
	if before.Foreign && label.Rank < vocab.GivenRank {
		it.meaning = vocab.ForeignChecksum
	}
	p.names = append(p.names, label.Lower...)
	it.name = p.names[start:]
	p.items = append(p.items, it)
	return last
}

// qualifiesChecksum reports whether a word is part of the name that it stands before, as in "physics hash".
func qualifiesChecksum(w *lex.Word) bool {
	if w == lex.NoWord {
		return false
	}
	endsInLowerCase := w.Text[len(w.Text)-1] >= 'a'
	return w.Foreign || !w.Filler && w.Role == vocab.Plain && endsInLowerCase
}

// isFloatChecksum reports whether a float stands for a checksum, as a sum of positions does.
func (p *phrases) isFloatChecksum(label *lex.Word, text []byte) bool {
	var n numeral.Number
	return p.leeway&weakChecksums != 0 && n.ParseDecimal(text) && (label.Rank >= vocab.WeakRank || label.Lower == "sum")
}

// hashStart returns the first token after label i that is none of the words in
// "checksum for frame 5 is", or -1. assigned says that = or : comes before it.
func (p *phrases) hashStart(i int) (at int, assigned bool) {
	for at = i + 1; at < len(p.Tokens); at++ {
		g, t := p.Gap(at), &p.Tokens[at]
		closesLabel := g.Has(lex.IsClose) && g.Has(lex.IsAssign)
		if !g.Joins && !p.Tokens[at-1].Used && !closesLabel {
			break
		}
		assigned = assigned || g.Has(lex.IsAssign)
		isLast := at+1 == len(p.Tokens)
		isKind := at == i+1 && g.Text == "-" && t.Word != lex.NoWord && !isLast // as in hash-quick
		isPassed := t.Used || t.Word.Linking || t.Word.Role == vocab.ChecksumRole
		if !isKind && (!isPassed || isLast && t.Word.Lower == "a") {
			return at, assigned
		}
	}
	return -1, false
}

// hashEnd returns the last token of a hash, which may be a list of bytes or come in groups.
func (p *phrases) hashEnd(first int) int {
	last := first
	if strings.HasSuffix(p.Gap(first).Text, "[") {
		for last+1 < len(p.Tokens) && strings.Trim(p.Gap(last+1).Text, ", ") == "" {
			last++
		}
		_, isList := numeral.ByteList(p.Text[p.Tokens[first].Start:p.Tokens[last].End])
		if isList {
			return last
		}
	}
	for last = first; p.continuesHash(last + 1); {
		last++
	}
	return last
}

// continuesHash reports whether token i is a further group of a hash, as in
// AB-CD or a UUID.
func (p *phrases) continuesHash(i int) bool {
	if i >= len(p.Tokens) || p.Tokens[i].Start-p.Tokens[i-1].End != 1 {
		return false
	}
	group := p.Bytes(i)
	_, kinds := numeral.ScanHex(group)
	if kinds&numeral.NotHex != 0 {
		return false
	}
	between := p.Text[p.Tokens[i-1].End]
	if between != ' ' {
		return between == '-' || between == ':'
	}
	isWord := len(group) > 2 && notHashes[numeral.View(group)]
	return len(group) == len(p.Bytes(i-1)) && len(group)%2 == 0 && !isWord
}

// findBareChecksum takes the hash in "tick 5: ab12cd34".
func (p *phrases) findBareChecksum() {
	const leastDigits = 4
	last := len(p.Tokens) - 1
	if !p.hasTick || len(p.items) > 0 || p.tickAt != last-1 {
		return
	}
	h, ok := numeral.ParseHash(p.Bytes(last))
	if ok && len(h.Digits) >= leastDigits {
		it := item{name: []byte("checksum"), text: p.Bytes(last), at: p.Extent(last, last), labelAt: last, meaning: vocab.Vocabulary["checksum"]}
		p.items = append(p.items, it)
	}
}
