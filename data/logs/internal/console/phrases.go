package console

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/lex"
	"github.com/ulplab/ulplab/data/logs/internal/numeral"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
)

// leeway lists the guesses that the console reader may make. Each is allowed
// only in a file where it finds far more than the labels alone do.
type leeway uint8

const (
	weakTicks     leeway = 1 << iota // t=5
	weakChecksums                    // state=ab12cd34, or a checksum that is a float
	bareChecksums                    // tick 5: ab12cd34
	bareTicks                        // [5] checksum ab12cd34
	looseValues                      // step 5 energy=1.5
)

// phrases finds the tick, checksums and values on a console line.
type phrases struct {
	lex.Tokeniser
	leeway   leeway
	subjects subjects
	dialect
	reading          // of the last line
	names   []byte   // of the items
	passed  []string // names of values that were not taken
}

// reading is what a line says.
type reading struct {
	hasTick             bool
	tick                int64
	tickLabel           string
	tickSpan            lex.Extent
	tickAt, tickLabelAt int  // the last token of its number, and the first of its label
	fraction            bool // the tick is a time, and tick only tells it from others
	trailing            bool // the tick comes after an entity
	firstOwnerAt        int
	shape               uint32 // of the words before the tick, which tell one kind of line from another
	items               []item
	continues           bool  // its items are those of the block that it is in
	within              bool  // it belongs to that block, with or without items
	owner               owner // the last entity named on the line
	garbled             bool  // it promises a checksum, but that cannot be read
}

// owner is an entity as a line names it. The zero value is none.
type owner struct {
	label *lex.Word
	text  []byte
	at    lex.Extent
}

// item is a checksum or a value.
type item struct {
	owner    owner
	name     []byte
	word     *lex.Word // if the name is just this word
	text     []byte
	at       lex.Extent
	labelAt  int
	meaning  vocab.Meaning
	float    bool
	assigned bool
	wanted   bool // by its name, also with no entity
}

func (it *item) isChecksum() bool { return it.meaning.Role == vocab.ChecksumRole }

// read parses a line. With inBlock it may continue what the line before began.
func (p *phrases) read(text []byte, inBlock bool) error {
	p.joinLabels(text)
	p.fraction, p.trailing, p.firstOwnerAt = false, false, math.MaxInt
	p.hasTick, p.items, p.names, p.owner, p.garbled, p.tickAt = false, p.items[:0], p.names[:0], owner{}, false, -1
	if err := p.Scan(text); err != nil {
		return err
	}
	if p.Roles&(1<<vocab.TickRole) != 0 {
		p.findTick()
	}
	if !p.hasTick && p.leeway&bareTicks != 0 {
		p.findBareTick()
	}
	if p.hasTick || inBlock || len(p.nouns) > 0 || p.Roles&(1<<vocab.ChecksumRole|1<<vocab.EntityRole) != 0 || p.Preamble.End < len(p.Tokens) && p.Tokens[p.Preamble.End].Word.EndsInID || bytes.Contains(text, []byte("].")) {
		p.findItems()
	}
	if last := len(p.Tokens) - 1; p.leeway&bareChecksums != 0 && p.hasTick && len(p.items) == 0 && p.tickAt == last-1 {
		if h, ok := numeral.ParseHash(p.Bytes(last)); ok && len(h.Digits) >= 4 {
			p.items = append(p.items, item{name: []byte("checksum"), text: p.Bytes(last), at: p.Extent(last, last), labelAt: last, meaning: vocab.Vocabulary["checksum"]})
		}
	}
	return nil
}

// joinLabels makes one word of each label of several that the user gave.
func (p *phrases) joinLabels(text []byte) {
	for _, labels := range [...][]string{p.Options.Tick, p.Options.Checksum, p.Options.Entity} {
		for _, label := range labels {
			for at := 0; strings.Contains(label, " ") && at+len(label) <= len(text); at++ {
				part := text[at : at+len(label)]
				if strings.EqualFold(numeral.View(part), label) {
					copy(part, vocab.JoinWords(string(part)))
				}
			}
		}
	}
}

// time reads the fraction that follows label i, if that is a label for a time.
func (p *phrases) time(i int) (key int64, ok bool) {
	w := p.Tokens[i].Word
	isLabel := w.Rank >= vocab.GivenRank || slices.Contains([]string{"time", "t", "epoch"}, w.Lower)
	var n numeral.Number
	if !isLabel || !p.Gap(i+1).Joins || !n.ParseDecimal(p.Bytes(i+1)) || n.Tag != numeral.TagFloat || n.Float() < 0 {
		return 0, false
	}
	return int64(n.Bits), true
}

// whole reads the number that follows label i or ends it, and returns its last token.
func (p *phrases) whole(i int) (n int64, last int, ok bool) {
	t := &p.Tokens[i]
	if t.Stem < t.End {
		n, ok = numeral.Small(p.Text[t.Stem:t.End])
		return n, i, ok
	}
	// frame number 5, and frame: Frame(5)
	if next := i + 1; p.Gap(next).Joins && (vocab.Counting[p.Tokens[next].Word.Lower] || p.Tokens[next].Word.Role == t.Word.Role || p.Tokens[next].Word.Lower == "some" || p.Tokens[next].Word.Lower == "info") {
		i++
	}
	last = i + 1
	if !p.Gap(last).Joins {
		return 0, 0, false
	}
	n, ok = numeral.Small(p.Bytes(last))
	if !ok && bytes.HasPrefix(p.Bytes(last), []byte("0x")) && len(p.Bytes(last)) <= 10 {
		low, kinds := numeral.ScanHex(p.Bytes(last)[2:])
		n, ok = int64(low), kinds&numeral.NotHex == 0
	}
	for grouped := len(p.Bytes(last)) <= 3; ok && grouped && n < 1e15 && p.Gap(last+1).Text == ","; last++ {
		group, isGroup := numeral.Small(p.Bytes(last + 1))
		if !isGroup || len(p.Bytes(last+1)) != 3 {
			break
		}
		n = n*1000 + group
	}
	return n, last, ok
}

// findTick takes the tick with the best label, and marks all as used.
func (p *phrases) findTick() {
	bestRank, shape := 0, uint32(0)
	afterEntity := false
	for i := 0; i < len(p.Tokens); i++ {
		w := p.Tokens[i].Word
		afterEntity = afterEntity || len(p.nouns) > 0 && p.nouns[w.Lower] || w.Role == vocab.EntityRole && !p.Tokens[i].Tag && (w.Rank >= vocab.WeakRank || p.hasTick)
		if w.Role != vocab.TickRole || w.Rank < vocab.WeakRank && p.leeway&weakTicks == 0 {
			continue
		}
		n, last, ok := p.whole(i)
		fraction := false
		if !ok {
			n, ok = p.time(i)
			last, fraction = i+1, true
		}
		isClock := p.Gap(last+1).Text == ":" && w.Rank < vocab.WeakRank
		if !ok || isClock || w.Rank < vocab.WeakRank && last > i && !p.Gap(last).Has(lex.IsAssign) && len(w.Lower) == 1 {
			continue
		}
		rank := w.Rank
		if p.Before(i).Elsewhere && rank < vocab.GivenRank {
			rank = min(rank, vocab.WeakRank)
		}
		shape = w.Hash
		if i > 0 && p.Tokens[i-1].Stem == p.Tokens[i-1].End {
			shape = shape*31 + p.Tokens[i-1].Word.Hash
		}
		if last+1 < len(p.Tokens) {
			shape = shape*31 + p.Tokens[last+1].Word.Hash
		}
		isOther := p.leading != "" && w.Lower != p.leading
		entitysOwn := rank < vocab.GivenRank && (afterEntity && (p.hasTick && !p.trailing || isOther) || isOther && p.Preamble.Indent > p.leadingIndent)
		if rank > bestRank && !entitysOwn {
			bestRank, p.hasTick, p.tick, p.tickLabel, p.tickAt, p.shape = rank, true, n, w.Lower, last, shape
			p.tickLabelAt, p.tickSpan, p.fraction, p.trailing = i, p.numberExtent(i, last), fraction, afterEntity
		} else if fraction {
			continue
		}
		for ; i <= last; i++ {
			p.Tokens[i].Used = true
		}
		i = last
	}
}

// numberExtent returns the digits that end at token last, and belong to label i.
func (p *phrases) numberExtent(i, last int) lex.Extent {
	if i == last {
		return lex.Extent{Start: p.Tokens[i].Stem, End: p.Tokens[i].End}
	}
	first := last
	for first > i+1 && p.Tokens[first-1].Number {
		first--
	}
	return p.Extent(first, last)
}

// findBareTick takes a line's only whole number, apart from a checksum at its end.
func (p *phrases) findBareTick() {
	found := 0
	for i := 0; i < len(p.Tokens)-1; i++ {
		isChecksum := i > 0 && p.Tokens[i-1].Word.Role == vocab.ChecksumRole && !p.Gap(i).Has(lex.IsOpen)
		if n, ok := numeral.Small(p.Bytes(i)); ok && !isChecksum {
			found, p.tick, p.tickAt = found+1, n, i
		}
	}
	if found == 1 && (p.Roles&(1<<vocab.ChecksumRole) != 0 || len(p.Tokens) == 2) {
		p.hasTick, p.tickLabel, p.shape, p.Tokens[p.tickAt].Used = true, "the line's only whole number", 0, true
		p.tickLabelAt, p.tickSpan = p.tickAt, p.Extent(p.tickAt, p.tickAt)
	}
}

func (p *phrases) findItems() {
	var within []byte // the name of the brackets that we are in
	for i := 0; i < len(p.Tokens); i++ {
		t := &p.Tokens[i]
		if within != nil && p.Gap(i).Has(lex.IsClose) {
			within = nil
		}
		if t.Used || t.Number || t.Tag {
			continue
		}
		last := -1
		if t.Word.Role == vocab.ChecksumRole {
			last = p.checksumAt(i)
		}
		if last < 0 {
			last = p.entityAt(i)
			if last >= 0 {
				p.firstOwnerAt = min(p.firstOwnerAt, i)
				within, last = nil, p.unnamedAt(last+1)
			}
		}
		if last < 0 {
			last = p.valueAt(i, &within)
		}
		i = max(i, last)
	}
}

var notHashes = vocab.WordSet("a b c d e f add added bad be dead face faded feed fee ace acc dec def")

// checksumAt takes the checksum that label i introduces, and returns its last
// token, or -1.
func (p *phrases) checksumAt(i int) int {
	label, weak := p.Tokens[i].Word, p.Tokens[i].Word.Rank < vocab.WeakRank
	if weak && p.leeway&weakChecksums == 0 {
		return -1
	}
	at, assigned := i+1, false
	for ; at < len(p.Tokens); at++ {
		g, t := p.Gap(at), &p.Tokens[at]
		if !g.Joins && !p.Tokens[at-1].Used && !(g.Has(lex.IsClose) && g.Has(lex.IsAssign)) {
			return -1
		}
		assigned = assigned || g.Has(lex.IsAssign)
		w := t.Word
		if at == i+1 && g.Text == "-" && w != lex.NoWord && at+1 < len(p.Tokens) { // a kind, as in hash-quick
			continue
		}
		if !t.Used && !vocab.Filler[w.Lower] && !vocab.Counting[w.Lower] && w.Role != vocab.ChecksumRole && w.Lower != "some" && w.Lower != "after" || w.Lower == "a" && at+1 == len(p.Tokens) {
			break
		}
	}
	if at == len(p.Tokens) {
		return -1
	}
	last := at
	for strings.HasSuffix(p.Gap(at).Text, "[") && strings.Trim(p.Gap(last+1).Text, ", ") == "" && last+1 < len(p.Tokens) {
		last++ // a list of bytes
	}
	if _, isList := numeral.ByteList(p.Text[p.Tokens[at].Start:p.Tokens[last].End]); !isList {
		for last = at; p.continuesHash(last + 1); {
			last++
		}
	}
	text := p.Text[p.Tokens[at].Start:p.Tokens[last].End]
	h, ok := numeral.ParseHash(text)
	var n numeral.Number
	switch isLast := last+1 == len(p.Tokens); {
	case !ok && p.leeway&weakChecksums != 0 && n.ParseDecimal(text) && (!weak || label.Lower == "sum"):
	case !ok:
		p.garbled = p.garbled || !weak && (assigned || isLast) && len(text) >= 8 && bytes.ContainsAny(text, "0123456789")
		return -1
	case weak && len(h.Digits) < 6, !assigned && notHashes[p.Tokens[at].Word.Lower]:
		return -1
	case !assigned && !h.Hex && len(text) < 4 && p.Gap(last+1).Text == " " && p.Tokens[last+1].Word.Role == vocab.Plain: // hash 3 files
		return -1
	}
	it := item{owner: p.owner, word: label, text: text, at: p.Extent(at, last), labelAt: i, meaning: label.Meaning}
	start := len(p.names)
	if q := p.Before(i); q.Foreign || q != lex.NoWord && !q.Filler && q.Role == vocab.Plain && q.Text[len(q.Text)-1] >= 'a' {
		p.names, it.word = append(append(p.names, q.Lower...), ' '), nil
		if q.Foreign && label.Rank < vocab.GivenRank {
			it.meaning = vocab.ForeignChecksum
		}
	}
	p.names = append(p.names, label.Lower...)
	it.name = p.names[start:]
	p.items = append(p.items, it)
	return last
}

// continuesHash reports whether token i is a further group of a hash, as in
// AB-CD or a UUID.
func (p *phrases) continuesHash(i int) bool {
	if i >= len(p.Tokens) || p.Tokens[i].Start-p.Tokens[i-1].End != 1 {
		return false
	}
	_, kinds := numeral.ScanHex(p.Bytes(i))
	c := p.Text[p.Tokens[i-1].End]
	return kinds&numeral.NotHex == 0 && (c == '-' || c == ':' || c == ' ' && len(p.Bytes(i)) == len(p.Bytes(i-1)) && len(p.Bytes(i))&1 == 0 && (len(p.Bytes(i)) == 2 || !notHashes[numeral.View(p.Bytes(i))]))
}

// entityAt takes the entity that token i introduces, and returns its last token, or -1.
func (p *phrases) entityAt(i int) int {
	t := &p.Tokens[i]
	w, next := t.Word, p.Gap(i+1)
	indexed := next.Text == "[" && p.Gap(i+2).Text == "]."                                                          // any name, as in ships[3].x
	opensBlock := i == p.Preamble.End && w.EndsInID && w.Role == vocab.Plain && !p.hasTick && p.Preamble.Indent > 0 // featureID: 7
	if opensBlock {
		w = p.blockLabel(w)
	}
	isNoun := len(p.nouns) > 0 && p.nouns[w.Lower] && p.isNumbered(i)
	if w.Role != vocab.EntityRole && !indexed && !isNoun || w == lex.NoWord {
		return -1
	}
	// After a real entity, player=2 is one of its values.
	if was := p.owner.label; was != nil && was != w && w.Rank < vocab.WeakRank && !indexed && (was.Rank >= vocab.WeakRank || len(p.items) > 0) {
		return -1
	}
	last := i + 1
	if t.Stem < t.End {
		p.owner = owner{w, p.Text[t.Stem:t.End], lex.Extent{Start: t.Stem, End: t.End}}
		return i
	}
	if next.Joins && vocab.Counting[p.Tokens[last].Word.Lower] && p.Tokens[last].Word.Lower != "count" || next.Joins && p.Tokens[last].Word.Role == vocab.EntityRole && p.Tokens[last].Stem == p.Tokens[last].End && p.Gap(last+1).Has(lex.IsOpen) {
		last++
	}
	g := p.Gap(last)
	if !g.Joins || p.Tokens[last].Used {
		return -1
	}
	text := p.Bytes(last)
	named := w.Rank >= vocab.WeakRank && !p.Tokens[last].Number && (g.Has(lex.IsAssign) || bytes.ContainsAny([]byte(g.Text), `"'[(`)) && !(p.Gap(last+1).Has(lex.IsAssign) && g.Has(lex.IsOpen|lex.IsAssign) && !p.Gap(last+1).Has(lex.IsClose) && p.Gap(last + 1).Text[0] != '"')
	named = named || w.Rank >= vocab.WeakRank && g.Text == " " && !p.Tokens[last].Number && bytes.ContainsAny(text, "0123456789") && p.Gap(last+1).Text == " " // Actor Ball_C_0
	if !named && (!p.Tokens[last].Number || bytes.IndexByte(text, '.') >= 0) {
		return -1
	}
	p.owner = owner{w, text, p.Extent(last, last)}
	return last
}

// blockLabel makes a word the label of an entity from now on.
func (p *phrases) blockLabel(w *lex.Word) *lex.Word {
	w.Meaning = vocab.Meaning{Role: vocab.EntityRole, Rank: vocab.WeakRank}
	return w
}

// entityID returns the entity that an owner stands for. Those with the file's
// main label are known by their number alone.
func entityID(f *record.File, o *owner, main string) (int64, error) {
	if o.label == nil {
		return data.World, nil
	}
	if o.label.Lower == main {
		return f.Entity(o.text)
	}
	return f.Label(append([]byte(o.label.Lower+" "), o.text...))
}
