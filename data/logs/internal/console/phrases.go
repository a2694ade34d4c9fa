package console

import (
	"bytes"
	"math"
	"strings"

	"github.com/ulplab/ulplab/data/logs/internal/lex"
	"github.com/ulplab/ulplab/data/logs/internal/numeral"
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
	leadingTicks                     // 5: energy=1.5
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
	if p.HasRole(vocab.TickRole) {
		p.findTick()
	}
	if !p.hasTick && p.leeway&bareTicks != 0 {
		p.findBareTick()
	}
	if !p.hasTick && p.leeway&leadingTicks != 0 {
		p.findLeadingTick()
	}
	if inBlock || p.mayHaveItems() {
		p.findItems()
	}
	if p.leeway&bareChecksums != 0 {
		p.findBareChecksum()
	}
	return nil
}

// mayHaveItems spares most chatter the search for checksums and values.
func (p *phrases) mayHaveItems() bool {
	if p.hasTick || len(p.nouns) > 0 || p.HasRole(vocab.ChecksumRole) || p.HasRole(vocab.EntityRole) {
		return true
	}
	first := p.Preamble.End
	return first < len(p.Tokens) && p.Tokens[first].Word.EndsInID || bytes.Contains(p.Text, []byte("]."))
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

// findItems takes the checksums, entities and values of the line, from left to right.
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
