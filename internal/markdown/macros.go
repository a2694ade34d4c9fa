package markdown

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// macros are TeX commands that are replaced before a formula is typeset, by name.
type macros map[string]macro

// macro is a command whose body has #1, #2, … for its arguments. The body is not expanded again, so none can loop.
type macro struct {
	arguments int
	body      string
}

// newMacros returns the usual commands that the typesetter lacks, or whose subscripts it misplaces.
func newMacros() macros {
	m := macros{
		`\dots`: {0, `\ldots`}, `\bm`: {1, `\boldsymbol{#1}`}, `\pmb`: {1, `\boldsymbol{#1}`}, `\emph`: {1, `\textit{#1}`},
		`\overset`:    {2, `\stackrel{#1}{#2}`},
		`\pmod`:       {1, `\quad(\mathrm{mod}\ #1)`},
		`\underbrace`: {1, `\mathop{\underbrace{#1}}\limits`}, `\overbrace`: {1, `\mathop{\overbrace{#1}}\limits`},
	}
	for _, accent := range []string{`\bar`, `\overline`, `\underline`, `\overrightarrow`, `\overleftarrow`, `\underrightarrow`, `\underleftarrow`} {
		m[accent] = macro{1, "{" + accent + "{#1}}"}
	}
	return m
}

var (
	token         = regexp.MustCompile(`(?s)^(\\[a-zA-Z]+|\\.|#[1-9]|%[^\n]*|.)`)
	argumentCount = regexp.MustCompile(`^\s*(?:\[([0-9])\]|(?:#([1-9]))+)`) // as \newcommand and \def give it
	errTooLong    = fmt.Errorf("it is longer than the limit of %d KiB", maxFormulaBytes>>10)
)

// expand replaces the commands in some TeX, and learns and removes its definitions.
func (m macros) expand(tex string) (string, error) {
	var out strings.Builder
	for tex != "" {
		if out.Len()+len(tex) > maxFormulaBytes {
			return "", errTooLong
		}
		name := token.FindString(tex)
		text, rest, err := name, tex[len(name):], error(nil)
		switch command, isMacro := m[name]; {
		case name == `\newcommand` || name == `\renewcommand` || name == `\def` || name == `\DeclareMathOperator`:
			text = ""
			rest, err = m.define(name, rest)
		case name[0] == '%': // a comment
			text = ""
		case textCommand.MatchString(name):
			text, rest, err = m.text(name, rest)
		case isMacro:
			text, rest, err = m.apply(command, rest)
		}
		if err != nil {
			return "", err
		}
		if text != name { // nothing may run into it from either side
			text = " " + ended(text)
		}
		out.WriteString(text)
		tex = rest
	}
	if out.Len() > maxFormulaBytes {
		return "", errTooLong
	}
	return out.String(), nil
}

var (
	textCommand = regexp.MustCompile(`^\\(text(rm|tt|bf|it|sf|normal)?|mbox)$`)
	textPiece   = regexp.MustCompile(`(?s)\$[^$]+\$|\\[{}]|(?:\\[^{}]|[^\\$])+|.`)
	textEscape  = regexp.MustCompile(`\\([_%&#$ ])`)
)

// text rewrites a command such as \text, whose argument the typesetter would draw letter for letter, with its escapes and formulas.
func (m macros) text(command, tex string) (text, rest string, err error) {
	content, rest, err := argument(tex)
	for _, piece := range textPiece.FindAllString(content, -1) {
		if piece[0] == '$' && len(piece) > 1 && err == nil {
			piece, err = m.expand(piece[1 : len(piece)-1])
		} else if piece != `\{` && piece != `\}` {
			piece = command + "{" + textEscape.ReplaceAllString(piece, "$1") + "}"
		}
		text += piece
	}
	return "{" + text + "}", rest, err
}

// apply returns a macro's body with the arguments that start some TeX, and what follows those.
func (m macros) apply(command macro, tex string) (text, rest string, err error) {
	var replacements []string
	for i := range command.arguments {
		var value string
		value, tex, err = argument(tex)
		if err == nil {
			value, err = m.expand(value)
		}
		if err != nil {
			return "", "", err
		}
		replacements = append(replacements, fmt.Sprint("#", i+1), ended(value))
	}
	return strings.NewReplacer(replacements...).Replace(command.body), tex, nil
}

var lastCommand = regexp.MustCompile(`\\[a-zA-Z]+$`)

// ended keeps a command at the end of some TeX apart from any letter that comes to follow it.
func ended(tex string) string { return lastCommand.ReplaceAllString(tex, "$0 ") }

// define reads what follows a command that defines another.
func (m macros) define(definer, tex string) (rest string, err error) {
	tex, starred := strings.CutPrefix(tex, "*")
	name, tex, err := argument(tex)
	if err != nil {
		return "", err
	}
	var command macro
	if count := argumentCount.FindStringSubmatch(tex); count != nil {
		command.arguments, _ = strconv.Atoi(count[1] + count[2]) // one of them is a digit
		tex = tex[len(count[0]):]
	}
	name, tex = strings.TrimSpace(name), strings.TrimSpace(tex)
	if !strings.HasPrefix(name, `\`) || !strings.HasPrefix(tex, "{") {
		return "", errors.New(definer + " takes a command's name, the number of its arguments, and its text in braces")
	}
	body, rest, err := argument(tex)
	switch {
	case err != nil:
		return "", err
	case definer == `\DeclareMathOperator` && starred:
		body = `\operatorname*{` + body + "}"
	case definer == `\DeclareMathOperator`:
		body = `\operatorname{` + body + "}"
	}
	command.body, err = m.expand(body)
	m[name] = command
	return rest, err
}

// argument returns the token, or the group without its braces, that starts some TeX.
func argument(tex string) (value, rest string, err error) {
	tex = strings.TrimLeft(tex, " \t\r\n")
	if !strings.HasPrefix(tex, "{") && tex != "" {
		value = token.FindString(tex)
		return value, tex[len(value):], nil
	}
	depth := 0
	for i := 0; i < len(tex); i++ {
		switch tex[i] {
		case '\\':
			i++
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth == 0 {
			return tex[1:i], tex[i+1:], nil
		}
	}
	return "", "", errors.New("a command lacks its argument, or a closing brace")
}
