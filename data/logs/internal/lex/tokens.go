// Package lex cuts a line into words and numbers, and finds the part that is a logger's.
package lex

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/ulplab/ulplab/data/logs/internal/numeral"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
)

// Token is a word or a number of a console line.
type Token struct {
	Start, End int32
	After      int32 // the end of a number's unit, or else end
	Number     bool  // it starts as a number does
	Used       bool
	Tag        bool  // a word in a logger's brackets
	Stem       int32 // where a word's trailing digits start, as in entity12
	Word       *Word // noWord for a number, or for what looks like a hash
}

// Extent is a part of a line, in bytes.
type Extent struct{ Start, End int32 }

// Word is what is known of a word, worked out once.
type Word struct {
	Text, Lower string
	vocab.Meaning
	Hash                       uint32
	Filler, Elsewhere, Foreign bool
	Numeric                    bool // such as NaN
	Axis                       bool // it names a position or the like
	Given, Ignored             bool // in the settings' Values; in their Ignore
	level, Calendar            bool // such as INFO; such as Jan
	thread                     bool // it names one
	TimeUnit                   bool
	Rate                       bool // of the machine's work, such as tok/sec
	Counting                   bool // as in [vocab.Counting]
	Linking                    bool // it may stand between a checksum and its label
	SimulatedTime              bool // it names a duration that is state
	Random                     bool // it names the state of a generator, which is no address
	EndsInID                   bool
	Passed                     bool // it was passed over as a value
	Noted                      bool // as the label of an entity
}

// NoWord stands for the word of a token that has none.
var NoWord = new(Word)

var axes = vocab.WordSet("x y z vx vy vz px py pz pos position vel velocity rot rotation angle")

// The classes of a byte.
const (
	IsWordByte = 1 << iota
	IsDigit
	IsSign
	isJoiner // may stand between a label and its value
	IsAssign
	IsOpen
	IsClose
)

// ByteClass has the classes of each byte.
var ByteClass = func() (table [256]uint8) {
	for c := range table {
		if lower := c | 0x20; 'a' <= lower && lower <= 'z' || c == '_' || c >= 0x80 {
			table[c] = IsWordByte
		}
	}
	for chars, class := range map[string]uint8{
		"0123456789": IsWordByte | IsDigit, "+-.": IsSign, " \t=:#([{<\"'`>-\\$]*": isJoiner, "=:": IsAssign, "([{<": IsOpen, ")]}": IsClose,
	} {
		for _, c := range []byte(chars) {
			table[c] |= class
		}
	}
	return table
}()

// Tokeniser cuts console lines into tokens.
type Tokeniser struct {
	Options  *vocab.Settings
	Text     []byte
	Tokens   []Token
	Preamble preamble
	roles    uint8 // a bit for each role that a word of the line has
	cache    [4096]*Word
}

// HasRole reports whether some word of the line has a role.
func (z *Tokeniser) HasRole(r vocab.Role) bool { return z.roles&(1<<r) != 0 }

// Scan cuts a line into Tokens, and finds its Preamble.
func (z *Tokeniser) Scan(text []byte) error {
	const maxTokens = 1 << 20
	z.Text, z.roles = text, 0
	tokens := z.Tokens[:0]
	for i := 0; i < len(text); {
		class := ByteClass[text[i]]
		if class&(IsWordByte|IsSign) == 0 || class&IsSign != 0 && !signsNumber(text, i) {
			i++
			continue
		}
		if len(tokens) == maxTokens {
			return fmt.Errorf("it has more than the limit of %d words", maxTokens)
		}
		t := Token{Start: int32(i), Number: class&(IsDigit|IsSign) != 0, Word: NoWord}
		if t.Number {
			end := numberEnd(text, i+1)
			i = unitStart(text, i, end)
			t.End = int32(i)
			if !timeUnits[numeral.View(text[i:end])] { // those are words of their own
				i = end
			}
		} else {
			i = z.scanWord(&t, i)
			t.End = int32(i)
		}
		t.After, z.roles = int32(i), z.roles|1<<t.Word.Role
		tokens = append(tokens, t)
	}
	z.Tokens = tokens
	z.findPreamble()
	return nil
}

// signsNumber reports whether the sign or point at i starts a number.
func signsNumber(text []byte, i int) bool {
	if i+1 == len(text) || i > 0 && ByteClass[text[i-1]]&(IsWordByte|IsClose) != 0 {
		return false
	}
	rest := numeral.View(text[i+1:])
	if ByteClass[rest[0]]&IsDigit != 0 {
		return true
	}
	if text[i] == '.' {
		return false
	}
	start := strings.ToLower(rest[:min(len(rest), 3)])
	if start == "inf" || start == "nan" || start == "∞" || len(rest) > 1 && rest[0] == '.' && ByteClass[rest[1]]&IsDigit != 0 {
		return true
	}
	_, kinds := numeral.ScanHex(text[i+1 : min(i+7, len(text))]) // a signed hash
	return len(rest) >= 6 && kinds&numeral.NotHex == 0
}

func numberEnd(text []byte, i int) int {
	for point := text[i-1] == '.'; i < len(text); i++ {
		c := text[i]
		if ByteClass[c]&IsWordByte != 0 {
			continue
		}
		next := byte(0)
		if i+1 < len(text) {
			next = text[i+1]
		}
		digitFollows, before := ByteClass[next]&IsDigit != 0, text[i-1]|0x20
		switch {
		case c == '.' && (digitFollows || next == '#' || next|0x20 == 'e' && i+2 < len(text) && ByteClass[text[i+2]]&(IsSign|IsDigit) != 0 || isHexFloat(text, i)):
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
	for ByteClass[text[i-1]]&(IsWordByte|IsDigit) == IsWordByte {
		i--
	}
	var n numeral.Number
	if i == end || !n.ParseDecimal(text[start:i]) || n.ParseSpecial(text[start:end]) {
		return end
	}
	if bytes.IndexByte(text[start:i], '.') >= 0 || start > 0 && text[start-1] == '=' && !strings.ContainsRune("abcdefxl_", rune(text[i]|0x20)) && !strings.EqualFold(numeral.View(text[i:end]), "ul") {
		return i
	}
	return end
}

func isHexFloat(text []byte, point int) bool {
	return point >= 3 && text[point-2]|0x20 == 'x' && text[point-3] == '0'
}

// scanWord finds the end of the word at i, and what it means.
func (z *Tokeniser) scanWord(t *Token, i int) int {
	text, start := z.Text, i
	hash, stemHash, stem, digits := uint32(0), uint32(0), i, 0
	var hexKinds uint8
	for ; i < len(text) && ByteClass[text[i]]&IsWordByte != 0; i++ {
		c := text[i]
		hash, hexKinds = hash*31+uint32(c), hexKinds|numeral.Nibbles[c]
		if c-'0' > 9 {
			stem, stemHash = i+1, hash
		} else {
			digits++
		}
	}
	if i+1 < len(text) && text[i] == '/' && text[i+1] == 's' { // tok/sec is one word
		end := i + 1
		for end < len(text) && ByteClass[text[end]]&IsWordByte != 0 {
			end++
		}
		if vocab.IsRateName(strings.ToLower(numeral.View(text[start:end]))) {
			i, stem = end, end
		}
	}
	t.Stem = int32(i)
	if hexKinds&numeral.NotHex == 0 && i-start > 5 || digits-(i-stem) > 2 || i-start > 64 {
		return i // most likely a hash, and so not worth a place in the cache
	}
	if stem < i {
		if w := z.lookUp(text[start:stem], stemHash); w.Role == vocab.TickRole || w.Role == vocab.EntityRole || i-stem > 3 {
			t.Word, t.Stem = w, int32(stem)
			return i
		}
	}
	t.Word = z.lookUp(text[start:i], hash)
	return i
}

func (z *Tokeniser) lookUp(text []byte, hash uint32) *Word {
	// Two places for each hash keep two common words from evicting each other.
	at := hash * 0x9E3779B1 >> 20 &^ 1
	for _, w := range z.cache[at : at+2] {
		if w != nil && w.Text == string(text) {
			return w
		}
	}
	w := &Word{Text: string(text), Hash: hash}
	w.Lower = strings.ToLower(strings.TrimRight(w.Text, "_"))
	w.Meaning, w.Given = z.Options.MeaningOf(w.Text), vocab.AnyCovers(z.Options.Values, w.Lower)
	w.Filler = vocab.Filler[w.Lower] || len(w.Lower) > 4 && (strings.HasSuffix(w.Lower, "ed") || strings.HasSuffix(w.Lower, "ing"))
	w.Ignored, w.level, w.Calendar = vocab.AnyCovers(z.Options.Ignore, w.Lower), vocab.LogLevels[w.Lower], calendarWords[w.Lower]
	w.thread, w.TimeUnit = threadWords[strings.TrimRight(w.Lower, "0123456789")], timeUnits[w.Lower]
	parts := vocab.SplitName(w.Text)
	w.EndsInID = len(parts) > 1 && parts[len(parts)-1] == "id"
	if w.Lower == "height" && w.Meaning == (vocab.Meaning{}) { // of a chain of blocks
		w.Meaning = vocab.Vocabulary["ticks"]
	}
	w.Counting, w.SimulatedTime, w.Random = vocab.Counting[w.Lower], vocab.SimulatedTimes[w.Lower], vocab.IsRandomName(w.Text)
	w.Linking = vocab.Filler[w.Lower] || w.Counting || w.Lower == "some" || w.Lower == "after"
	w.Rate = vocab.IsRateName(w.Lower)
	w.Elsewhere, w.Foreign, w.Axis = vocab.Elsewhere[w.Lower], vocab.Foreign[w.Lower], axes[w.Lower]
	w.Numeric = w.Lower == "nan" || w.Lower == "inf" || w.Lower == "infinity" || w.Lower == "∞" || strings.HasPrefix(w.Lower, "−")
	z.cache[at], z.cache[at+1] = w, z.cache[at]
	return w
}

// Extent returns the part of the line that some tokens span.
func (z *Tokeniser) Extent(first, last int) Extent {
	return Extent{z.Tokens[first].Start, z.Tokens[last].End}
}

// Bytes returns the text of token i, without a unit.
func (z *Tokeniser) Bytes(i int) []byte { return z.Text[z.Tokens[i].Start:z.Tokens[i].End] }

// gap is what stands between a token and the one before.
type gap struct {
	Text    string
	classes uint8 // of any of its bytes
	Joins   bool  // it may stand between a label and its value
}

// Has reports whether some byte of the gap is of a class.
func (g gap) Has(class uint8) bool { return g.classes&class != 0 }

// Gap returns the gap before token i. Past the last token it joins nothing.
func (z *Tokeniser) Gap(i int) gap {
	if i == 0 || i >= len(z.Tokens) {
		return gap{}
	}
	g := gap{Text: numeral.View(z.Text[z.Tokens[i-1].After:z.Tokens[i].Start]), Joins: true}
	for j := range len(g.Text) {
		class := ByteClass[g.Text[j]]
		g.classes, g.Joins = g.classes|class, g.Joins && class&isJoiner != 0
	}
	return g
}

// Before returns the word just before token i, if only a space or a point parts them.
func (z *Tokeniser) Before(i int) *Word {
	if i == 0 || z.Tokens[i-1].Used || z.Tokens[i].Start-z.Tokens[i-1].End != 1 {
		return NoWord
	}
	if c := z.Text[z.Tokens[i-1].End]; c != ' ' && c != '.' && c != '-' {
		return NoWord
	}
	return z.Tokens[i-1].Word
}
