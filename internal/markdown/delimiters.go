package markdown

import (
	"bytes"
	"iter"
	"regexp"

	"github.com/yuin/goldmark/util"
)

// delimiters are what a formula stands between.
type delimiters struct {
	open, close string
	display     bool
	arePart     bool // of the TeX
	spaced      bool // a space follows the opening one
}

var environment = regexp.MustCompile(`^\\begin(\{[a-zA-Z]+\*?\})`)

// delimitersAt returns those of a formula that starts a text. In Markdown \[ is also how
// to write a bracket, so it opens a formula only at the start of a line.
func delimitersAt(rest []byte, startsLine bool) (d delimiters, ok bool) {
	switch name := environment.FindSubmatch(rest); {
	case name != nil:
		return delimiters{open: string(name[0]), close: `\end` + string(name[1]), display: true, arePart: true}, true
	case bytes.HasPrefix(rest, []byte("$$")):
		return delimiters{open: "$$", close: "$$", display: true}, true
	case bytes.HasPrefix(rest, []byte(`\[`)) && startsLine:
		return delimiters{open: `\[`, close: `\]`, display: true}, true
	case bytes.HasPrefix(rest, []byte(`\(`)):
		return delimiters{open: `\(`, close: `\)`}, true
	case len(rest) > 1 && rest[0] == '$':
		return delimiters{open: "$", close: "$", spaced: util.IsSpace(rest[1])}, true
	}
	return d, false
}

// priceOrVariable matches what follows a dollar sign that closes no formula, as in "$5-$6" and "$HOME/bin:$PATH".
var priceOrVariable = regexp.MustCompile(`^([0-9{]|[A-Z_]{2})`)

// end returns where the closing delimiter starts in a line, or -1. ends is false if what stands there shows that
// this was no formula. Single dollar signs have a space inside both, or inside neither.
func (d delimiters) end(line []byte, from int) (at int, ends bool) {
	braces := 0
	for i := from; i < len(line); i++ {
		after, closes := bytes.CutPrefix(line[i:], []byte(d.close))
		switch {
		case line[i] == '{':
			braces++
		case line[i] == '}':
			braces--
		case line[i] == '$' && braces > 0 && d.close == "$": // as in \text{if $x$}
		case closes && d.close == "$":
			return i, d.spaced == (i == 0 || util.IsSpace(line[i-1])) && !priceOrVariable.Match(after)
		case closes && d.close == `\]`:
			return i, len(bytes.TrimRight(after, " \t\r\n.,;")) == 0
		case closes:
			return i, true
		case line[i] == '`' || !d.arePart && bytes.HasPrefix(line[i:], []byte(d.open)): // neither code nor another formula is part of one
			return i, false
		case line[i] == '\\':
			i++
		}
	}
	return -1, false
}

// found is a formula within a plain text.
type found struct {
	from, to int // with its delimiters
	tex      string
	display  bool
}

// formulasIn finds those of a text that is not parsed as Markdown.
func formulasIn(text []byte) iter.Seq[found] {
	return func(yield func(found) bool) {
		for i := 0; i < len(text); i++ {
			if text[i] != '$' && text[i] != '\\' {
				continue
			}
			rest := text[i:min(len(text), i+maxFormulaBytes)]
			d, opens := delimitersAt(rest, i == 0)
			at, ends := 0, false
			if opens {
				at, ends = d.end(rest, len(d.open))
			}
			if !ends {
				if text[i] == '\\' {
					i++
				}
				continue
			}
			f := found{i, i + at + len(d.close), string(rest[len(d.open):at]), d.display}
			if d.arePart {
				f.tex = string(text[f.from:f.to])
			}
			if !yield(f) {
				return
			}
			i = f.to - 1
		}
	}
}
