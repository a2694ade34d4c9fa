// Package prose writes a document as terminal text and as HTML at once, so that
// the two cannot drift apart. All that it is given is plain text, except by Markup.
package prose

import (
	"fmt"
	"html"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/ulplab/ulplab/analysis/table"
	"github.com/ulplab/ulplab/internal/widget"
	"github.com/ulplab/ulplab/internal/words"
)

const textWidth = 100

// Doc is a document in the making. The zero value is empty.
type Doc struct {
	blocks []string // of text
	html   strings.Builder
}

// Escape returns s as HTML text.
func Escape(s string) string { return html.EscapeString(words.Printable(s)) }

// Title adds the document's title, as a heading of the given level.
func (d *Doc) Title(level int, s string) {
	d.blocks = append(d.blocks, words.Printable(s)+"\n")
	fmt.Fprintf(&d.html, "<h%d>%s</h%[1]d>\n", level, Escape(s))
}

// Heading is Title, underlined in text. An empty one adds nothing.
func (d *Doc) Heading(level int, s string) {
	if s != "" {
		d.Title(level, s)
		d.blocks[len(d.blocks)-1] += strings.Repeat("-", utf8.RuneCountInString(words.Printable(s))) + "\n"
	}
}

// Paragraphs adds paragraphs.
func (d *Doc) Paragraphs(texts ...string) {
	for _, s := range texts {
		d.blocks = append(d.blocks, fill("", s))
		d.html.WriteString("<p>" + Escape(s) + "</p>\n")
	}
}

// Warnings adds paragraphs that stand out.
func (d *Doc) Warnings(texts ...string) {
	for _, s := range texts {
		d.blocks = append(d.blocks, fill("", "Warning. "+s))
		d.html.WriteString(`<p class="warning"><strong>Warning.</strong> ` + Escape(s) + "</p>\n")
	}
}

// Tables adds those of the tables that have rows.
func (d *Doc) Tables(tables ...table.Table) {
	for _, t := range tables {
		if len(t.Rows) > 0 {
			d.blocks = append(d.blocks, t.String())
			d.html.WriteString(t.HTML())
		}
	}
}

// List adds a list, unless it is empty.
func (d *Doc) List(items ...string) {
	text, markup := "", ""
	for _, s := range items {
		text, markup = text+fill("- ", s), markup+"<li>"+Escape(s)+"</li>"
	}
	if text != "" {
		d.blocks = append(d.blocks, text)
		d.html.WriteString("<ul>" + markup + "</ul>\n")
	}
}

// Commands adds lines to type.
func (d *Doc) Commands(lines ...string) {
	for _, s := range lines {
		d.blocks = append(d.blocks, "  "+words.Printable(s)+"\n")
		d.html.WriteString("<pre>" + Escape(s) + "</pre>\n")
	}
}

// Markup adds HTML that is escaped already, to the HTML alone.
func (d *Doc) Markup(html string) { d.html.WriteString(html + "\n") }

// String returns the document for a terminal.
func (d *Doc) String() string { return strings.Join(d.blocks, "\n") }

// HTML returns the document as a fragment of a page.
func (d *Doc) HTML() string { return d.html.String() }

// MIME returns both renderings, for a notebook cell. The classes keep Jupyter
// from reading text between dollar signs as mathematics.
func (d *Doc) MIME() map[string][]byte {
	markup := `<div class="tex2jax_ignore mathjax_ignore">` + d.HTML() + "</div>"
	return map[string][]byte{"text/plain": []byte(d.String()), "text/html": []byte(widget.WithScript(markup))}
}

// unbreakable matches a word, or an argument in a shell's quotes, which has to stay on one line to be pasted.
var unbreakable = regexp.MustCompile(`'[^']*'[^ ]*|[^ ]+`)

// fill breaks a paragraph into lines, the first of which starts with bullet.
func fill(bullet, paragraph string) string {
	done, line := "", bullet
	for i, word := range unbreakable.FindAllString(words.Printable(paragraph), -1) {
		switch {
		case i == 0:
		case utf8.RuneCountInString(line+word) >= textWidth:
			done, line = done+line+"\n", strings.Repeat(" ", len(bullet))
		default:
			line += " "
		}
		line += word
	}
	return done + line + "\n"
}
