package lex

import (
	"slices"
	"strings"
	"unicode"
)

// WordSet returns the words of a list that spaces separate.
func WordSet(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// clockWords is the one list of names that raise doubt. docs/comparing.md gives it too.
var clockWords = WordSet(`time timing timestamp ts date clock wall elapsed took duration dur eta latency rtt ping
	ns us ms sec second seconds fps throughput cpu gpu mem memory rss heap kb mb gb pid tid thread host`)

// NamesClock reports whether a name suggests a clock or a resource of the machine, as frame_time does.
// A simulation may have state of the same name, so that is only ever a reason for doubt.
func NamesClock(name string) bool {
	return slices.ContainsFunc(SplitName(name), func(word string) bool {
		return clockWords[word] || strings.HasSuffix(word, "time")
	})
}

// SplitName returns the words of a name such as stateHash or "Frame #", in lower case.
func SplitName(name string) (parts []string) {
	var word []rune
	end := func() {
		if len(word) > 0 {
			parts, word = append(parts, string(word)), word[:0]
		}
	}
	runes := []rune(name)
	for i, r := range runes {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			end()
			continue
		}
		besideLower := i > 0 && (unicode.IsLower(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1]))
		if unicode.IsUpper(r) && besideLower {
			end()
		}
		word = append(word, unicode.ToLower(r))
	}
	end()
	return parts
}
