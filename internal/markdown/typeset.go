package markdown

import (
	"errors"
	"fmt"
	"html"
	"regexp"
	"strings"

	mathjax "github.com/d2lang/mathjax-go"
)

// The limits of a page's formulas. A letter takes about a kilobyte to draw.
const (
	maxFormulaBytes = 16 << 10
	maxDrawnBytes   = 64 << 20
)

// typesetter draws the formulas of one page.
type typesetter struct {
	macros macros
	tags   map[string]string // by their labels
	drawn  int               // bytes
}

func newTypesetter() *typesetter { return &typesetter{macros: newMacros(), tags: map[string]string{}} }

// html returns a formula as a picture whose text is its TeX. One that cannot be typeset stays as it was typed, with the reason.
func (t *typesetter) html(tex string, display bool) string {
	typed := html.EscapeString(strings.TrimSpace(tex))
	picture, err := t.draw(tex, display)
	switch {
	case err != nil:
		return fmt.Sprintf(`<span class="bad-formula"><code>%s</code> (not typeset: %s)</span>`, typed, html.EscapeString(err.Error()))
	case picture == "":
		return ""
	}
	picture = strings.Replace(picture, ` role="img"`, ` role="img" aria-label="`+typed+`"`, 1)
	if display { // one that is wider than the page scrolls, which a keyboard can do only with the focus on it
		return `<span class="formula display" tabindex="0">` + picture + "</span>"
	}
	return `<span class="formula">` + picture + "</span>"
}

var (
	labelledTag = regexp.MustCompile(`\\tag\{([^{}]*)\}\s*\\label\{([^{}]*)\}|\\label\{([^{}]*)\}\s*\\tag\{([^{}]*)\}`)
	reference   = regexp.MustCompile(`\\(eq)?ref\{([^{}]*)\}`)
)

// resolve notes the tags that have labels, and puts them in place of the references to those.
func (t *typesetter) resolve(tex string) (resolved string, err error) {
	for _, m := range labelledTag.FindAllStringSubmatch(tex, -1) {
		t.tags[m[2]+m[3]] = m[1] + m[4] // one of each two is empty
	}
	resolved = reference.ReplaceAllStringFunc(tex, func(command string) string {
		m := reference.FindStringSubmatch(command)
		tag, isKnown := t.tags[m[2]]
		if !isKnown {
			err = fmt.Errorf(`no earlier formula has \tag{…}\label{%s}`, m[2])
		}
		if m[1] != "" {
			tag = "(" + tag + ")"
		}
		return `\text{` + tag + "}"
	})
	return resolved, err
}

var texError = regexp.MustCompile(`data-mjx-error="([^"]*)"`)

// draw returns SVG, or "" for a formula that only defines commands.
func (t *typesetter) draw(tex string, display bool) (picture string, err error) {
	defer func() {
		if recover() != nil { // on some malformed TeX the library panics
			err = errors.New("the TeX is malformed")
		}
	}()
	if t.drawn > maxDrawnBytes {
		return "", fmt.Errorf("the page's formulas pass the limit of %d MiB", maxDrawnBytes>>20)
	}
	tex, err = t.resolve(tex)
	if err == nil {
		tex, err = t.macros.expand(tex)
	}
	if err != nil || strings.TrimSpace(tex) == "" {
		return "", err
	}
	switch {
	case !display: // the library's own inline mode ignores \limits
		tex = `\textstyle ` + tex
	case strings.Contains(tex, `\\`) && !strings.Contains(tex, `\begin`): // or its lines would run together
		tex = `\begin{gather}` + tex + `\end{gather}`
	}
	picture, err = mathjax.Render(tex)
	if message := texError.FindStringSubmatch(picture); message != nil {
		return "", errors.New(html.UnescapeString(message[1]))
	}
	t.drawn += len(picture)
	return picture, err
}
