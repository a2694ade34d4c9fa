package console

import (
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/internal/lex"
	"github.com/ulplab/ulplab/internal/numeral"
)

// word is what is known of a word, worked out once.
type word struct {
	text, lower string
	record.Meaning
	hash     uint32
	named    bool // in --values or --ignore, so it is a value however it is written
	isAxis   bool // it names a position or the like
	counting bool // as in [record.Counting]
	linking  bool // it may stand between a label and its value
	endsInID bool
	// isLooseName means that it has named a value on a line with neither a tick nor an entity.
	isLooseName bool
}

// noWord stands for the word of a token that has none.
var noWord = new(word)

var (
	axes         = lex.WordSet("x y z vx vy vz px py pz pos position vel velocity rot rotation angle")
	linkingWords = lex.WordSet("is was for of at in on after has some info n")
)

// token is a token of the line at hand.
type token struct {
	lex.Token
	word   *word
	stem   int32 // where the digits of entity12 start, or End
	taken  int32 // up to where it was taken for a label or a value; Start if it was not
	joined bool  // the marks before it were taken too
	before gap
}

func (t *token) isUsed() bool { return t.taken > t.Start }

// isNumeric reports whether it starts as a number does.
func (t *token) isNumeric() bool { return t.Class != lex.Word && t.Class != lex.Mixed }

// scanner cuts lines into tokens, and keeps track of which have been taken.
type scanner struct {
	options *record.Settings
	text    []byte
	tokens  []token
	plain   []lex.Token
	indent  int
	cache   [4096]*word
}

func (z *scanner) scan(text []byte) {
	if len(z.options.Tick)+len(z.options.Checksum)+len(z.options.Entity) > 0 {
		z.joinLabels(text)
	}
	z.text, z.plain = text, lex.Scan(z.plain[:0], text)
	z.tokens = slices.Grow(z.tokens[:0], len(z.plain))[:len(z.plain)]
	from := int32(0)
	for i := range z.plain {
		t, plain := &z.tokens[i], &z.plain[i]
		t.Start, t.End, t.Unit, t.Class = plain.Start, plain.End, plain.Unit, plain.Class
		t.word, t.stem, t.taken, t.joined = noWord, plain.End, plain.Start, false
		t.before.set(text[from:plain.Start])
		switch plain.Class {
		case lex.Word:
			t.word = z.lookUp(plain.Text(text))
		case lex.Mixed:
			z.splitStem(t)
		}
		from = plain.End
	}
	for z.indent = 0; z.indent < len(text) && (text[z.indent] == ' ' || text[z.indent] == '\t'); {
		z.indent++
	}
}

// joinLabels makes one word of each label of several that the user gave.
func (z *scanner) joinLabels(text []byte) {
	for _, labels := range [...][]string{z.options.Tick, z.options.Checksum, z.options.Entity} {
		for _, label := range labels {
			for at := 0; strings.Contains(label, " ") && at+len(label) <= len(text); at++ {
				if part := text[at : at+len(label)]; strings.EqualFold(numeral.View(part), label) {
					copy(part, record.JoinWords(string(part)))
				}
			}
		}
	}
}

// splitStem finds the word of a token with digits: the label in entity12, or else all of crc32.
func (z *scanner) splitStem(t *token) {
	const longestName, mostDigits = 64, 3
	text := t.Text(z.text)
	if _, kinds := numeral.ScanHex(text); kinds&numeral.NotHex == 0 && len(text) > 5 || len(text) > longestName {
		return // most likely a hash, and so not worth a place in the cache
	}
	stem := len(text)
	for lex.IsDigit(text[stem-1]) {
		stem--
	}
	if stem < len(text) {
		w := z.lookUp(text[:stem])
		if w.Role == record.TickRole && w.Rank >= record.WeakRank || w.Role == record.EntityRole && len(w.lower) > 1 {
			t.word, t.stem = w, t.Start+int32(stem)
			return
		}
	}
	if len(text)-stem <= mostDigits {
		t.word = z.lookUp(text)
	}
}

func (z *scanner) lookUp(text []byte) *word {
	var hash uint32
	for _, c := range text {
		hash = hash*31 + uint32(c)
	}
	// Two places for each hash keep two common words from evicting each other.
	at := hash * 0x9E3779B1 >> 20 &^ 1
	for _, w := range z.cache[at : at+2] {
		if w != nil && w.text == string(text) {
			return w
		}
	}
	w := &word{text: string(text), hash: hash}
	w.lower = strings.ToLower(strings.TrimRight(w.text, "_"))
	w.Meaning, w.named = z.options.MeaningOf(w.text), z.options.Values.Cover(w.lower) || z.options.Ignore.Cover(w.lower)
	if w.lower == "height" && w.Meaning == (record.Meaning{}) { // of a chain of blocks
		w.Meaning = record.Vocabulary["ticks"]
	}
	parts := lex.SplitName(w.text)
	w.endsInID = len(parts) > 1 && parts[len(parts)-1] == "id"
	w.isAxis, w.counting = axes[w.lower], record.Counting[w.lower]
	w.linking = w.counting || linkingWords[w.lower]
	z.cache[at], z.cache[at+1] = w, z.cache[at]
	return w
}

// bytes returns the text of token i, without a unit.
func (z *scanner) bytes(i int) []byte { return z.text[z.tokens[i].Start:z.tokens[i].Unit] }

// take marks the tokens from first to last as taken, with the marks between them.
func (z *scanner) take(first, last int) {
	for i := first; i <= last; i++ {
		z.tokens[i].taken, z.tokens[i].joined = z.tokens[i].End, i > first
	}
}

// The classes of a mark.
const (
	joiner  = 1 << iota // may stand between a label and its value
	assigns             // = or :
	opens
	closes
	plain // says nothing of its own beside a value
)

var markClass = func() (table [256]uint8) {
	for marks, class := range map[string]uint8{
		" \t=:#([{<\"'`>-\\$]*": joiner, "=:": assigns, "([{<": opens, ")]}": closes, " \t=:,;()[]{}\"'": plain,
	} {
		for _, c := range []byte(marks) {
			table[c] |= class
		}
	}
	return table
}()

// gap is what stands between a token and the one before.
type gap struct {
	text  string
	some  uint8 // the classes of any of its marks
	joins bool  // it may stand between a label and its value
}

func (g *gap) has(class uint8) bool { return g.some&class != 0 }

func (g *gap) set(marks []byte) {
	some, every := uint8(0), uint8(joiner)
	for _, c := range marks {
		some, every = some|markClass[c], every&markClass[c]
	}
	g.text, g.some, g.joins = numeral.View(marks), some, every != 0
}

var noGap = new(gap)

// gap returns the gap before token i. Past the last token it joins nothing.
func (z *scanner) gap(i int) *gap {
	if i == 0 || i >= len(z.tokens) {
		return noGap
	}
	return &z.tokens[i].before
}

// isFree reports whether there is a token i that has not been taken.
func (z *scanner) isFree(i int) bool { return 0 <= i && i < len(z.tokens) && !z.tokens[i].isUsed() }

// rest appends what is left of the line. Plain marks beside what was taken go with it.
func (z *scanner) rest(out []byte) []byte {
	from, afterUsed := int32(0), false
	marks := func(to int32, besideUsed bool) {
		for _, c := range z.text[from:to] {
			if !besideUsed || markClass[c]&plain == 0 {
				out = append(out, c)
			} else if n := len(out); n > 0 && out[n-1] != ' ' {
				out = append(out, ' ')
			}
		}
	}
	for i := range z.tokens {
		t := &z.tokens[i]
		if !t.joined {
			marks(t.Start, afterUsed || t.isUsed())
		}
		out = append(out, z.text[t.taken:t.End]...)
		from, afterUsed = t.End, t.isUsed()
	}
	marks(int32(len(z.text)), afterUsed)
	return out
}
