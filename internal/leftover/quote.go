package leftover

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
)

// describe returns the difference between two remarks. Either may be nil.
func describe(tick int64, a, b *Remark, prefixA, prefixB string) *Difference {
	either := cmp.Or(a, b)
	d := &Difference{Tick: tick, Entity: either.Entity, Field: either.Name, Ignore: either.ignoreName()}
	if a == nil || b == nil {
		side := 0
		if a == nil {
			side = 1
		}
		d.Sides[side] = Quote{either.Line, either.shown(), either.shown()}
		return d
	}
	x, y := a.Text, b.Text
	if a.Name == "" && prefixA != prefixB && strings.HasPrefix(x, prefixA) && strings.HasPrefix(y, prefixB) {
		x, y = afterPrefix(x, prefixA), afterPrefix(y, prefixB)
	}
	same := 0
	for same < len(x) && same < len(y) && x[same] == y[same] {
		same++
	}
	for same > 0 && isWordByte(x[same-1]) {
		same--
	}
	if d.Field == "" {
		d.Field = nameBefore(x[:same])
	}
	if d.Ignore == TextName && d.Field != "" {
		d.Ignore = d.Field
	}
	d.Sides = [2]Quote{a.quote(len(a.Text) - len(x) + same), b.quote(len(b.Text) - len(y) + same)}
	return d
}

// ignoreName returns the name under which --ignore leaves a remark out, or "".
func (r *Remark) ignoreName() string {
	switch {
	case r.Class == Repeat:
		return RepeatsName
	case r.Class == Other:
		return LinesName
	case r.Class == Empty || r.Bare:
		return ""
	}
	return cmp.Or(r.Name, TextName)
}

// nameBefore returns the name in a text that ends as "hp=" or "mode: Mode::" does, or "".
func nameBefore(text string) string {
	text = strings.ReplaceAll(text[strings.LastIndexByte(text, ',')+1:], "::", "")
	at := strings.LastIndexAny(text, "=:")
	before := splitWords(text[:max(at, 0)])
	if len(before) == 0 || len(splitWords(text[at:])) > 1 || strings.Contains(text[at:], Blank) {
		return ""
	}
	name := before[len(before)-1]
	if !unicode.IsLetter(rune(name[0])) {
		return ""
	}
	return strings.ToLower(name)
}

// quote marks, in the remark's line, the word that starts at a place in its text.
func (r *Remark) quote(at int) Quote {
	if r.Name != "" {
		value := shorten(r.value())
		return Quote{r.Line, value, r.Name + "=»" + value + "«"}
	}
	source := cmp.Or(r.Source, r.Text)
	start := locate(source, r.Text[:at])
	for start < len(source) && source[start] <= ' ' {
		start++
	}
	end := start
	for end < len(source) && isWordByte(source[end]) {
		end++
	}
	if end == start {
		end = min(start+1, len(source))
	}
	const context = 70
	before, after := source[:start], source[end:]
	if len(before) > context {
		before = "…" + before[len(before)-context:]
	}
	if len(after) > context {
		after = after[:context] + "…"
	}
	part := shorten(source[start:end])
	return Quote{r.Line, part, printable(strings.TrimSpace(before + "»" + part + "«" + after))}
}

// locate returns how much of a line the start of its text stands for. The text is
// the line with blanks for some parts, and with fewer spaces.
func locate(source, text string) (at int) {
	for piece := range strings.SplitSeq(text, Blank) {
		for word := range strings.FieldsSeq(piece) {
			at += endOf(source[at:], word)
		}
	}
	if strings.HasSuffix(text, Blank) {
		for at < len(source) && (isWordByte(source[at]) || at == 0 || source[at] == ' ' && !isWordByte(source[at-1])) {
			at++
		}
	}
	return at
}

// endOf returns where a word ends in a text that may have spaces within it.
func endOf(text, word string) int {
	if i := strings.Index(text, word); i >= 0 {
		return i + len(word)
	}
	end := 0
	for i := range len(word) {
		end += strings.IndexByte(text[end:], word[i]) + 1
	}
	return end
}

// value returns a named value as it stands in the file.
func (r *Remark) value() string { return cmp.Or(r.Source, r.Text) }

func (r *Remark) shown() string {
	if r.Name != "" {
		return shorten(r.Name + "=" + r.value())
	}
	return shorten(strings.TrimSpace(cmp.Or(r.Source, r.Text)))
}

func cite(file string, r *Remark) string { return fmt.Sprintf(`%s:%d, "%s"`, file, r.Line, r.shown()) }

func shorten(text string) string {
	const longest = 140
	if len(text) > longest {
		text = text[:longest] + "…"
	}
	return printable(text)
}

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, strings.ToValidUTF8(text, "?"))
}
