package lex

import (
	"bytes"
	"slices"
	"strings"
)

// Kind stands for the words of a line, without the parts that vary. "12 of 40 survived"
// and "31 of 40 survived" are of one kind.
type Kind uint64

// KindOf returns the kind of a line that has these tokens.
func KindOf(line []byte, tokens []Token) Kind {
	const offset, prime = 14695981039346656037, 1099511628211 // FNV-1a
	kind := Kind(offset)
	for _, t := range tokens {
		if t.Class != Word {
			continue
		}
		for _, c := range t.Text(line) {
			kind = (kind ^ Kind(c)) * prime
		}
		kind *= prime
	}
	if len(tokens) == 0 {
		return 0
	}
	return kind
}

// KindName returns what --ignore calls a kind of line: its first words, in lower case.
// A line with numbers but no word is "#", and one with neither is "-".
func KindName(line []byte, tokens []Token) string {
	const mostWords, longestWord = 6, 40
	var words []string
	for _, t := range tokens {
		if t.Class == Word && len(words) < mostWords {
			word := t.Text(line)
			words = append(words, strings.ToLower(strings.ToValidUTF8(string(word[:min(len(word), longestWord)]), "?")))
		}
	}
	switch {
	case len(words) > 0:
		return strings.Join(words, " ")
	case len(tokens) > 0:
		return "#"
	}
	return "-"
}

// IsDoubtful reports whether token i may tell of the machine and not of the simulation: by its
// shape, by the two words before it, or by a unit after it.
func IsDoubtful(line []byte, tokens []Token, i int) bool {
	const wordsBefore = 2
	if class := tokens[i].Class; class == Duration || class == Date || class == Address {
		return true
	}
	isClock := func(t Token) bool { return t.Class == Word && NamesClock(string(t.Text(line))) }
	if next := i + 1; next < len(tokens) && isClock(tokens[next]) {
		isLabel := bytes.IndexAny(bytes.TrimLeft(line[tokens[next].End:], " "), "=:") == 0
		if !isLabel && tokens[next].Start-tokens[i].End <= 1 {
			return true
		}
	}
	seen := 0
	for k := i - 1; k >= 0 && seen < wordsBefore; k-- {
		switch {
		case isClock(tokens[k]):
			return true
		case tokens[k].Class == Word:
			seen++
		case seen > 0: // the words before this number are its own
			return false
		}
	}
	return false
}

// Squeeze appends a text with one space for each run of spaces and tabs, and none at its ends.
func Squeeze(out, text []byte) []byte {
	start, spaced := len(out), false
	for _, c := range text {
		if c <= ' ' && (c == ' ' || c == '\t' || c == '\n' || c == 0) {
			spaced = true
			continue
		}
		if spaced && len(out) > start {
			out = append(out, ' ')
		}
		out, spaced = append(out, c), false
	}
	return out
}

// TellsOfMachine reports whether a line has a word that suggests a clock or a resource, a duration or an address.
func TellsOfMachine(line []byte, tokens []Token) bool {
	return slices.ContainsFunc(tokens, func(t Token) bool {
		return t.Class == Duration || t.Class == Address || t.Class == Word && NamesClock(string(t.Text(line)))
	})
}

// AreAlike reports whether two lines have their numbers in the same places, and the same words between those. One token may be amiss.
func AreAlike(a, b []byte) bool {
	const leastMatching = 3
	ofA, ofB := Scan(nil, a), Scan(nil, b)
	if len(ofA) != len(ofB) {
		return false
	}
	numbers, amiss := 0, 0
	for i, s := range ofA {
		switch t := ofB[i]; {
		case s.Class != Word && t.Class != Word:
			numbers++
		case !bytes.Equal(s.Text(a), t.Text(b)):
			amiss++
		}
	}
	return amiss <= 1 && numbers > 0 && len(ofA)-amiss >= min(leastMatching, len(ofA)-1)
}
