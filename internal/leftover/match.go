package leftover

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// sides is remarks of the two logs.
type sides [2][]Remark

func (s sides) only(classes ...Class) sides {
	return sides{ofClass(s[0], classes...), ofClass(s[1], classes...)}
}

func ofClass(remarks []Remark, classes ...Class) (list []Remark) {
	for _, r := range remarks {
		if slices.Contains(classes, r.Class) {
			list = append(list, r)
		}
	}
	return list
}

// key is what two remarks must share to be paired.
type key struct {
	class      Class
	entity     int64
	name, text string
}

func exactKey(r *Remark) key { return key{r.Class, r.Entity, r.Name, r.Text} }

// pair calls each for the remarks of a and b that have equal keys, in order. It
// returns the others, and those for which each returned false.
func pair(s sides, keyOf func(side int, r *Remark) key, each func(a, b *Remark) bool) (left sides) {
	if len(s[0]) == 0 || len(s[1]) == 0 {
		return s
	}
	waiting := make(map[key][]int, len(s[1]))
	for j := range s[1] {
		k := keyOf(1, &s[1][j])
		waiting[k] = append(waiting[k], j)
	}
	paired := make([]bool, len(s[1]))
	for i := range s[0] {
		k := keyOf(0, &s[0][i])
		queue := waiting[k]
		if len(queue) > 0 && each(&s[0][i], &s[1][queue[0]]) {
			paired[queue[0]], waiting[k] = true, queue[1:]
		} else {
			left[0] = append(left[0], s[0][i])
		}
	}
	for j, r := range s[1] {
		if !paired[j] {
			left[1] = append(left[1], r)
		}
	}
	return left
}

// unmatched returns the remarks that have no equal on the other side, in any order.
func (c *comparer) unmatched(a, b []Remark) sides {
	for len(a) > 0 && len(b) > 0 && c.inStep(&a[0], &b[0]) {
		c.agree(&a[0])
		a, b = a[1:], b[1:]
	}
	left := pair(sides{a, b}, func(_ int, r *Remark) key { return exactKey(r) }, func(a, _ *Remark) bool {
		c.agree(a)
		return true
	})
	if c.logs[0].Prefix != c.logs[1].Prefix {
		left = pair(left, c.keyAfterPrefix, func(a, _ *Remark) bool {
			c.aside[prefixName] = true
			c.agree(a)
			return true
		})
	}
	return pair(left, keyWithoutNumbers, func(a, b *Remark) bool {
		equal := (c.tolerance > 0 || a.Name != "") && sameNumbers(a.Text, b.Text, c.tolerance)
		if equal {
			c.agree(a)
		}
		return equal
	})
}

const prefixName = "the lines' common prefix"

// inStep is the quick test for remarks that stand at the same place.
func (c *comparer) inStep(a, b *Remark) bool {
	if exactKey(a) == exactKey(b) {
		return true
	}
	if c.logs[0].Prefix == c.logs[1].Prefix || c.keyAfterPrefix(0, a) != c.keyAfterPrefix(1, b) {
		return false
	}
	c.aside[prefixName] = true
	return true
}

func (c *comparer) keyAfterPrefix(side int, r *Remark) key {
	k := exactKey(r)
	if r.Name == "" {
		k.text = unwrapped(afterPrefix(r.Text, c.logs[side].Prefix))
	}
	return k
}

func afterPrefix(text, prefix string) string {
	return strings.TrimLeft(strings.TrimPrefix(text, prefix), Openers+Blank)
}

// unwrapped returns a text without the marks that close what a logger's prefix opened.
func unwrapped(text string) string {
	return strings.TrimSuffix(strings.TrimRight(text, `"}]`), `\n`)
}

func keyWithoutNumbers(_ int, r *Remark) key {
	k := exactKey(r)
	k.text = withoutNumbers(r.Text)
	return k
}

// agree counts a remark that both logs have, as evidence that its kind is state.
func (c *comparer) agree(r *Remark) {
	const mostKinds = 1 << 14
	switch {
	case r.Class == Suspect:
		c.suspect(r.Name).agree(r)
	case r.Class == Event && !r.Bare && len(c.rows.agreed) < mostKinds:
		c.rows.agreed[kindOf(r.Text)] = true
	case r.Class == Other && strings.ContainsAny(r.Text, "=:") && len(c.lines.agreed) < mostKinds:
		c.lines.agreed[kindOf(r.Text)]++
	}
}

// splitWords returns the words and numbers of a text.
func splitWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r < 0x80 && !isWordByte(byte(r)) })
}

func isWordByte(b byte) bool {
	lower := b | 0x20
	return 'a' <= lower && lower <= 'z' || '0' <= b && b <= '9' || b >= 0x80 || strings.IndexByte("_.+-", b) >= 0
}

func hasDigit(word string) bool { return strings.ContainsAny(word, "0123456789") }

func withoutNumbers(text string) string {
	return strings.Join(slices.DeleteFunc(splitWords(text), hasDigit), " ")
}

// kindOf returns what lines of one kind share: their words up to the first value
// after an =, without numbers. A logger's message is no such value.
func kindOf(text string) string {
	for at := range len(text) {
		if text[at] != '=' {
			continue
		}
		name, value := text[:at], strings.TrimLeft(text[at+1:], `"`)
		if !strings.HasPrefix(value, Blank) && !strings.HasSuffix(name, "msg") && !strings.HasSuffix(name, "message") {
			return withoutNumbers(name)
		}
	}
	return withoutNumbers(text)
}

// similar reports whether two lines differ only in numbers and in one word.
func similar(a, b string) bool {
	x, y := splitWords(a), splitWords(b)
	if len(x) != len(y) || len(x) < 2 {
		return false
	}
	differing := 0
	for i := range x {
		if x[i] == y[i] || hasDigit(x[i]) && hasDigit(y[i]) {
			continue
		}
		differing++
	}
	return differing <= 1
}

// sameNumbers reports whether two texts differ only in decimal fractions, by at most the tolerance.
func sameNumbers(a, b string, tolerance float64) bool {
	x, y := splitWords(a), splitWords(b)
	for i := range min(len(x), len(y)) {
		if x[i] == y[i] {
			continue
		}
		u, errU := strconv.ParseFloat(x[i], 64)
		v, errV := strconv.ParseFloat(y[i], 64)
		const exactBelow = 1 << 53
		isFraction := strings.Contains(x[i]+y[i], ".") && math.Abs(u) < exactBelow
		same := math.Float64bits(u) == math.Float64bits(v) || tolerance > 0 && math.Abs(u-v) <= tolerance
		if errU != nil || errV != nil || !isFraction || !same {
			return false
		}
	}
	return len(x) == len(y) && punctuation(a) == punctuation(b)
}

func punctuation(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= 0x80 || isWordByte(byte(r)) {
			return -1
		}
		return r
	}, text)
}
