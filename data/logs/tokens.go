package logs

import (
	"bytes"
	"fmt"
	"strings"
)

// token is a word or a number of a console line.
type token struct {
	start, end int32
	after      int32 // the end of a number's unit, or else end
	number     bool  // it starts as a number does
	used       bool
	tag        bool  // a word in a logger's brackets
	stem       int32 // where a word's trailing digits start, as in entity12
	word       *word // noWord for a number, or for what looks like a hash
}

// extent is a part of a line, in bytes.
type extent struct{ start, end int32 }

// word is what is known of a word, worked out once.
type word struct {
	text, lower string
	meaning
	hash                       uint32
	filler, elsewhere, foreign bool
	numeric                    bool // such as NaN
	axis                       bool // it names a position or the like
	given, ignored             bool // in Options.Values; in Options.Ignore
	level, calendar            bool // such as INFO; such as Jan
	thread                     bool // it names one
	timeUnit                   bool
	endsInID                   bool
	passed                     bool // it was passed over as a value
	noted                      bool // as the label of an entity
}

var noWord = new(word)

var axes = wordSet("x y z vx vy vz px py pz pos position vel velocity rot rotation angle")

const (
	isWordByte = 1 << iota
	isDigit
	isSign
	isJoiner // may stand between a label and its value
	isAssign
	isOpen
	isClose
)

var byteClass = func() (table [256]uint8) {
	for c := range table {
		if lower := c | 0x20; 'a' <= lower && lower <= 'z' || c == '_' || c >= 0x80 {
			table[c] = isWordByte
		}
	}
	for chars, class := range map[string]uint8{
		"0123456789": isWordByte | isDigit, "+-.": isSign, " \t=:#([{<\"'`>-\\$]*": isJoiner, "=:": isAssign, "([{<": isOpen, ")]}": isClose,
	} {
		for _, c := range []byte(chars) {
			table[c] |= class
		}
	}
	return table
}()

// tokeniser cuts console lines into tokens.
type tokeniser struct {
	options  *settings
	text     []byte
	tokens   []token
	preamble preamble
	roles    uint8 // a bit for each role that a word of the line has
	cache    [4096]*word
}

func (z *tokeniser) scan(text []byte) error {
	const maxTokens = 1 << 20
	z.text, z.roles = text, 0
	tokens := z.tokens[:0]
	for i := 0; i < len(text); {
		class := byteClass[text[i]]
		if class&(isWordByte|isSign) == 0 || class&isSign != 0 && !signsNumber(text, i) {
			i++
			continue
		}
		if len(tokens) == maxTokens {
			return fmt.Errorf("it has more than the limit of %d words", maxTokens)
		}
		t := token{start: int32(i), number: class&(isDigit|isSign) != 0, word: noWord}
		if t.number {
			end := numberEnd(text, i+1)
			i = unitStart(text, i, end)
			if t.end = int32(i); !timeUnits[view(text[i:end])] { // those are words of their own
				i = end
			}
		} else {
			i = z.scanWord(&t, i)
			t.end = int32(i)
		}
		t.after, z.roles = int32(i), z.roles|1<<t.word.role
		tokens = append(tokens, t)
	}
	z.tokens = tokens
	z.findPreamble()
	return nil
}

// signsNumber reports whether the sign or point at i starts a number.
func signsNumber(text []byte, i int) bool {
	if i+1 == len(text) || i > 0 && byteClass[text[i-1]]&(isWordByte|isClose) != 0 {
		return false
	}
	rest := view(text[i+1:])
	if byteClass[rest[0]]&isDigit != 0 {
		return true
	}
	if text[i] == '.' {
		return false
	}
	start := strings.ToLower(rest[:min(len(rest), 3)])
	if start == "inf" || start == "nan" || start == "∞" || len(rest) > 1 && rest[0] == '.' && byteClass[rest[1]]&isDigit != 0 {
		return true
	}
	_, kinds := scanHex(text[i+1 : min(i+7, len(text))]) // a signed hash
	return len(rest) >= 6 && kinds&notHex == 0
}

func numberEnd(text []byte, i int) int {
	for point := text[i-1] == '.'; i < len(text); i++ {
		c := text[i]
		if byteClass[c]&isWordByte != 0 {
			continue
		}
		next := byte(0)
		if i+1 < len(text) {
			next = text[i+1]
		}
		digitFollows, before := byteClass[next]&isDigit != 0, text[i-1]|0x20
		switch {
		case c == '.' && (digitFollows || next == '#' || next|0x20 == 'e' && i+2 < len(text) && byteClass[text[i+2]]&(isSign|isDigit) != 0 || isHexFloat(text, i)):
			point = true
		case c == '#' && text[i-1] == '.':
		case (c == '-' || c == '+') && digitFollows && (before == 'e' || before == 'p' || before == 'd' && point):
		default:
			return i
		}
	}
	return i
}

// unitStart returns where the unit of a number such as 8.4m or 90° starts, or
// end. Without a point the number has to follow =, since it may be a hash.
func unitStart(text []byte, start, end int) int {
	i := end
	for byteClass[text[i-1]]&(isWordByte|isDigit) == isWordByte {
		i--
	}
	var n number
	if i == end || n.parseSpecial(text[start:end]) || !n.parseDecimal(text[start:i]) {
		return end
	}
	if bytes.IndexByte(text[start:i], '.') >= 0 || start > 0 && text[start-1] == '=' && !strings.ContainsRune("abcdefxl_", rune(text[i]|0x20)) && !strings.EqualFold(view(text[i:end]), "ul") {
		return i
	}
	return end
}

func isHexFloat(text []byte, point int) bool {
	return point >= 3 && text[point-2]|0x20 == 'x' && text[point-3] == '0'
}

// scanWord finds the end of the word at i, and what it means.
func (z *tokeniser) scanWord(t *token, i int) int {
	text, start := z.text, i
	hash, stemHash, stem, digits := uint32(0), uint32(0), i, 0
	var hexKinds uint8
	for ; i < len(text) && byteClass[text[i]]&isWordByte != 0; i++ {
		c := text[i]
		hash, hexKinds = hash*31+uint32(c), hexKinds|nibbles[c]
		if c-'0' > 9 {
			stem, stemHash = i+1, hash
		} else {
			digits++
		}
	}
	t.stem = int32(i)
	if hexKinds&notHex == 0 && i-start > 5 || digits-(i-stem) > 2 || i-start > 64 {
		return i // most likely a hash, and so not worth a place in the cache
	}
	if stem < i {
		if w := z.lookUp(text[start:stem], stemHash); w.role == tickRole || w.role == entityRole || i-stem > 3 {
			t.word, t.stem = w, int32(stem)
			return i
		}
	}
	t.word = z.lookUp(text[start:i], hash)
	return i
}

func (z *tokeniser) lookUp(text []byte, hash uint32) *word {
	// Two places for each hash keep two common words from evicting each other.
	at := hash * 0x9E3779B1 >> 20 &^ 1
	for _, w := range z.cache[at : at+2] {
		if w != nil && w.text == string(text) {
			return w
		}
	}
	w := &word{text: string(text), hash: hash}
	w.lower = strings.ToLower(strings.TrimRight(w.text, "_"))
	w.meaning, w.given = z.options.meaningOf(w.text), anyCovers(z.options.Values, w.lower)
	w.filler = filler[w.lower] || len(w.lower) > 4 && (strings.HasSuffix(w.lower, "ed") || strings.HasSuffix(w.lower, "ing"))
	w.ignored, w.level, w.calendar = anyCovers(z.options.Ignore, w.lower), logLevels[w.lower], calendarWords[w.lower]
	w.thread, w.timeUnit = threadWords[strings.TrimRight(w.lower, "0123456789")], timeUnits[w.lower]
	parts := splitName(w.text)
	w.endsInID = len(parts) > 1 && parts[len(parts)-1] == "id"
	if w.lower == "height" && w.meaning == (meaning{}) { // of a chain of blocks
		w.meaning = vocabulary["ticks"]
	}
	w.elsewhere, w.foreign, w.axis = elsewhere[w.lower], foreign[w.lower], axes[w.lower]
	w.numeric = w.lower == "nan" || w.lower == "inf" || w.lower == "infinity" || w.lower == "∞" || strings.HasPrefix(w.lower, "−")
	z.cache[at], z.cache[at+1] = w, z.cache[at]
	return w
}

func (z *tokeniser) extent(first, last int) extent {
	return extent{z.tokens[first].start, z.tokens[last].end}
}

func (z *tokeniser) bytes(i int) []byte { return z.text[z.tokens[i].start:z.tokens[i].end] }

// gap is what stands between a token and the one before.
type gap struct {
	text    string
	classes uint8 // of any of its bytes
	joins   bool  // it may stand between a label and its value
}

func (g gap) has(class uint8) bool { return g.classes&class != 0 }

// gap returns the gap before token i. Past the last token it joins nothing.
func (z *tokeniser) gap(i int) gap {
	if i == 0 || i >= len(z.tokens) {
		return gap{}
	}
	g := gap{text: view(z.text[z.tokens[i-1].after:z.tokens[i].start]), joins: true}
	for j := range len(g.text) {
		class := byteClass[g.text[j]]
		g.classes, g.joins = g.classes|class, g.joins && class&isJoiner != 0
	}
	return g
}

// before returns the word just before token i, if only a space or a point parts them.
func (z *tokeniser) before(i int) *word {
	if i == 0 || z.tokens[i-1].used || z.tokens[i].start-z.tokens[i-1].end != 1 {
		return noWord
	}
	if c := z.text[z.tokens[i-1].end]; c != ' ' && c != '.' && c != '-' {
		return noWord
	}
	return z.tokens[i-1].word
}
