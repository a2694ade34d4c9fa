package logs

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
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
	tokeniser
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
	tickSpan            extent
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
	label *word
	text  []byte
	at    extent
}

// item is a checksum or a value.
type item struct {
	owner    owner
	name     []byte
	word     *word // if the name is just this word
	text     []byte
	at       extent
	labelAt  int
	meaning  meaning
	float    bool
	assigned bool
	column   *column // once it is known
	wanted   bool    // by its name, also with no entity
}

func (it *item) isChecksum() bool { return it.meaning.role == checksumRole }

// read parses a line. With inBlock it may continue what the line before began.
func (p *phrases) read(text []byte, inBlock bool) error {
	p.joinLabels(text)
	p.fraction, p.trailing, p.firstOwnerAt = false, false, math.MaxInt
	p.hasTick, p.items, p.names, p.owner, p.garbled, p.tickAt = false, p.items[:0], p.names[:0], owner{}, false, -1
	if err := p.scan(text); err != nil {
		return err
	}
	if p.roles&(1<<tickRole) != 0 {
		p.findTick()
	}
	if !p.hasTick && p.leeway&bareTicks != 0 {
		p.findBareTick()
	}
	if p.hasTick || inBlock || len(p.nouns) > 0 || p.roles&(1<<checksumRole|1<<entityRole) != 0 || p.preamble.end < len(p.tokens) && p.tokens[p.preamble.end].word.endsInID || bytes.Contains(text, []byte("].")) {
		p.findItems()
	}
	if last := len(p.tokens) - 1; p.leeway&bareChecksums != 0 && p.hasTick && len(p.items) == 0 && p.tickAt == last-1 {
		if h, ok := parseHash(p.bytes(last)); ok && len(h.digits) >= 4 {
			p.items = append(p.items, item{name: []byte("checksum"), text: p.bytes(last), at: p.extent(last, last), labelAt: last, meaning: vocabulary["checksum"]})
		}
	}
	return nil
}

// joinLabels makes one word of each label of several that the user gave.
func (p *phrases) joinLabels(text []byte) {
	for _, labels := range [...][]string{p.options.Tick, p.options.Checksum, p.options.Entity} {
		for _, label := range labels {
			for at := 0; strings.Contains(label, " ") && at+len(label) <= len(text); at++ {
				part := text[at : at+len(label)]
				if strings.EqualFold(view(part), label) {
					copy(part, joinWords(string(part)))
				}
			}
		}
	}
}

// time reads the fraction that follows label i, if that is a label for a time.
func (p *phrases) time(i int) (key int64, ok bool) {
	w := p.tokens[i].word
	isLabel := w.rank >= givenRank || slices.Contains([]string{"time", "t", "epoch"}, w.lower)
	var n number
	if !isLabel || !p.gap(i+1).joins || !n.parseDecimal(p.bytes(i+1)) || n.tag != tagFloat || n.float() < 0 {
		return 0, false
	}
	return int64(n.bits), true
}

// whole reads the number that follows label i or ends it, and returns its last token.
func (p *phrases) whole(i int) (n int64, last int, ok bool) {
	t := &p.tokens[i]
	if t.stem < t.end {
		n, ok = small(p.text[t.stem:t.end])
		return n, i, ok
	}
	// frame number 5, and frame: Frame(5)
	if next := i + 1; p.gap(next).joins && (counting[p.tokens[next].word.lower] || p.tokens[next].word.role == t.word.role || p.tokens[next].word.lower == "some" || p.tokens[next].word.lower == "info") {
		i++
	}
	if last = i + 1; !p.gap(last).joins {
		return 0, 0, false
	}
	if n, ok = small(p.bytes(last)); !ok && bytes.HasPrefix(p.bytes(last), []byte("0x")) && len(p.bytes(last)) <= 10 {
		low, kinds := scanHex(p.bytes(last)[2:])
		n, ok = int64(low), kinds&notHex == 0
	}
	for grouped := len(p.bytes(last)) <= 3; ok && grouped && n < 1e15 && p.gap(last+1).text == ","; last++ {
		group, isGroup := small(p.bytes(last + 1))
		if !isGroup || len(p.bytes(last+1)) != 3 {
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
	for i := 0; i < len(p.tokens); i++ {
		w := p.tokens[i].word
		afterEntity = afterEntity || len(p.nouns) > 0 && p.nouns[w.lower] || w.role == entityRole && !p.tokens[i].tag && (w.rank >= weakRank || p.hasTick)
		if w.role != tickRole || w.rank < weakRank && p.leeway&weakTicks == 0 {
			continue
		}
		n, last, ok := p.whole(i)
		fraction := false
		if !ok {
			n, ok = p.time(i)
			last, fraction = i+1, true
		}
		isClock := p.gap(last+1).text == ":" && w.rank < weakRank
		if !ok || isClock || w.rank < weakRank && last > i && !p.gap(last).has(isAssign) && len(w.lower) == 1 {
			continue
		}
		rank := w.rank
		if p.before(i).elsewhere && rank < givenRank {
			rank = min(rank, weakRank)
		}
		if shape = w.hash; i > 0 && p.tokens[i-1].stem == p.tokens[i-1].end {
			shape = shape*31 + p.tokens[i-1].word.hash
		}
		if last+1 < len(p.tokens) {
			shape = shape*31 + p.tokens[last+1].word.hash
		}
		isOther := p.leading != "" && w.lower != p.leading
		entitysOwn := rank < givenRank && (afterEntity && (p.hasTick && !p.trailing || isOther) || isOther && p.preamble.indent > p.leadingIndent)
		if rank > bestRank && !entitysOwn {
			bestRank, p.hasTick, p.tick, p.tickLabel, p.tickAt, p.shape = rank, true, n, w.lower, last, shape
			p.tickLabelAt, p.tickSpan, p.fraction, p.trailing = i, p.numberExtent(i, last), fraction, afterEntity
		} else if fraction {
			continue
		}
		for ; i <= last; i++ {
			p.tokens[i].used = true
		}
		i = last
	}
}

// numberExtent returns the digits that end at token last, and belong to label i.
func (p *phrases) numberExtent(i, last int) extent {
	if i == last {
		return extent{p.tokens[i].stem, p.tokens[i].end}
	}
	first := last
	for first > i+1 && p.tokens[first-1].number {
		first--
	}
	return p.extent(first, last)
}

// findBareTick takes a line's only whole number, apart from a checksum at its end.
func (p *phrases) findBareTick() {
	found := 0
	for i := 0; i < len(p.tokens)-1; i++ {
		isChecksum := i > 0 && p.tokens[i-1].word.role == checksumRole && !p.gap(i).has(isOpen)
		if n, ok := small(p.bytes(i)); ok && !isChecksum {
			found, p.tick, p.tickAt = found+1, n, i
		}
	}
	if found == 1 && (p.roles&(1<<checksumRole) != 0 || len(p.tokens) == 2) {
		p.hasTick, p.tickLabel, p.shape, p.tokens[p.tickAt].used = true, "the line's only whole number", 0, true
		p.tickLabelAt, p.tickSpan = p.tickAt, p.extent(p.tickAt, p.tickAt)
	}
}

func (p *phrases) findItems() {
	var within []byte // the name of the brackets that we are in
	for i := 0; i < len(p.tokens); i++ {
		t := &p.tokens[i]
		if within != nil && p.gap(i).has(isClose) {
			within = nil
		}
		if t.used || t.number || t.tag {
			continue
		}
		last := -1
		if t.word.role == checksumRole {
			last = p.checksumAt(i)
		}
		if last < 0 {
			if last = p.entityAt(i); last >= 0 {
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

var notHashes = wordSet("a b c d e f add added bad be dead face faded feed fee ace acc dec def")

// checksumAt takes the checksum that label i introduces, and returns its last
// token, or -1.
func (p *phrases) checksumAt(i int) int {
	label, weak := p.tokens[i].word, p.tokens[i].word.rank < weakRank
	if weak && p.leeway&weakChecksums == 0 {
		return -1
	}
	at, assigned := i+1, false
	for ; at < len(p.tokens); at++ {
		g, t := p.gap(at), &p.tokens[at]
		if !g.joins && !p.tokens[at-1].used && !(g.has(isClose) && g.has(isAssign)) {
			return -1
		}
		assigned = assigned || g.has(isAssign)
		w := t.word
		if at == i+1 && g.text == "-" && w != noWord && at+1 < len(p.tokens) { // a kind, as in hash-quick
			continue
		}
		if !t.used && !filler[w.lower] && !counting[w.lower] && w.role != checksumRole && w.lower != "some" && w.lower != "after" || w.lower == "a" && at+1 == len(p.tokens) {
			break
		}
	}
	if at == len(p.tokens) {
		return -1
	}
	last := at
	for strings.HasSuffix(p.gap(at).text, "[") && strings.Trim(p.gap(last+1).text, ", ") == "" && last+1 < len(p.tokens) {
		last++ // a list of bytes
	}
	if _, isList := byteList(p.text[p.tokens[at].start:p.tokens[last].end]); !isList {
		for last = at; p.continuesHash(last + 1); {
			last++
		}
	}
	text := p.text[p.tokens[at].start:p.tokens[last].end]
	h, ok := parseHash(text)
	var n number
	switch isLast := last+1 == len(p.tokens); {
	case !ok && p.leeway&weakChecksums != 0 && n.parseDecimal(text) && (!weak || label.lower == "sum"):
	case !ok:
		p.garbled = p.garbled || !weak && (assigned || isLast) && len(text) >= 8 && bytes.ContainsAny(text, "0123456789")
		return -1
	case weak && len(h.digits) < 6, !assigned && notHashes[p.tokens[at].word.lower]:
		return -1
	case !assigned && !h.hex && len(text) < 4 && p.gap(last+1).text == " " && p.tokens[last+1].word.role == plain: // hash 3 files
		return -1
	}
	it := item{owner: p.owner, word: label, text: text, at: p.extent(at, last), labelAt: i, meaning: label.meaning}
	start := len(p.names)
	if q := p.before(i); q.foreign || q != noWord && !q.filler && q.role == plain && q.text[len(q.text)-1] >= 'a' {
		p.names, it.word = append(append(p.names, q.lower...), ' '), nil
		if q.foreign && label.rank < givenRank {
			it.meaning = foreignChecksum
		}
	}
	p.names = append(p.names, label.lower...)
	it.name = p.names[start:]
	p.items = append(p.items, it)
	return last
}

// continuesHash reports whether token i is a further group of a hash, as in
// AB-CD or a UUID.
func (p *phrases) continuesHash(i int) bool {
	if i >= len(p.tokens) || p.tokens[i].start-p.tokens[i-1].end != 1 {
		return false
	}
	_, kinds := scanHex(p.bytes(i))
	c := p.text[p.tokens[i-1].end]
	return kinds&notHex == 0 && (c == '-' || c == ':' || c == ' ' && len(p.bytes(i)) == len(p.bytes(i-1)) && len(p.bytes(i))&1 == 0 && (len(p.bytes(i)) == 2 || !notHashes[view(p.bytes(i))]))
}

// entityAt takes the entity that token i introduces, and returns its last token, or -1.
func (p *phrases) entityAt(i int) int {
	t := &p.tokens[i]
	w, next := t.word, p.gap(i+1)
	indexed := next.text == "[" && p.gap(i+2).text == "]."                                                    // any name, as in ships[3].x
	opensBlock := i == p.preamble.end && w.endsInID && w.role == plain && !p.hasTick && p.preamble.indent > 0 // featureID: 7
	if opensBlock {
		w = p.blockLabel(w)
	}
	isNoun := len(p.nouns) > 0 && p.nouns[w.lower] && p.isNumbered(i)
	if w.role != entityRole && !indexed && !isNoun || w == noWord {
		return -1
	}
	// After a real entity, player=2 is one of its values.
	if was := p.owner.label; was != nil && was != w && w.rank < weakRank && !indexed && (was.rank >= weakRank || len(p.items) > 0) {
		return -1
	}
	last := i + 1
	if t.stem < t.end {
		p.owner = owner{w, p.text[t.stem:t.end], extent{t.stem, t.end}}
		return i
	}
	if next.joins && counting[p.tokens[last].word.lower] && p.tokens[last].word.lower != "count" || next.joins && p.tokens[last].word.role == entityRole && p.tokens[last].stem == p.tokens[last].end && p.gap(last+1).has(isOpen) {
		last++
	}
	g := p.gap(last)
	if !g.joins || p.tokens[last].used {
		return -1
	}
	text := p.bytes(last)
	named := w.rank >= weakRank && !p.tokens[last].number && (g.has(isAssign) || bytes.ContainsAny([]byte(g.text), `"'[(`)) && !(p.gap(last+1).has(isAssign) && g.has(isOpen|isAssign) && !p.gap(last+1).has(isClose) && p.gap(last + 1).text[0] != '"')
	named = named || w.rank >= weakRank && g.text == " " && !p.tokens[last].number && bytes.ContainsAny(text, "0123456789") && p.gap(last+1).text == " " // Actor Ball_C_0
	if !named && (!p.tokens[last].number || bytes.IndexByte(text, '.') >= 0) {
		return -1
	}
	p.owner = owner{w, text, p.extent(last, last)}
	return last
}

// blockLabel makes a word the label of an entity from now on.
func (p *phrases) blockLabel(w *word) *word {
	w.meaning = meaning{role: entityRole, rank: weakRank}
	return w
}

// entityID returns the entity that an owner stands for. Those with the file's
// main label are known by their number alone.
func (f *file) entityID(o *owner, main string) (int64, error) {
	if o.label == nil {
		return data.World, nil
	}
	if o.label.lower == main {
		return f.entity(o.text)
	}
	return f.label(append([]byte(o.label.lower+" "), o.text...))
}
