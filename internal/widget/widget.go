// Package widget makes pages and notebook outputs answer to the pointer and the keyboard. One script does
// all of it, with no live kernel and no network, and what it acts on can be read without it.
package widget

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"strings"
)

var (
	//go:embed base.js
	base string
	//go:embed chart.js
	charts string
	//go:embed controls.js
	controls string

	// The parts share one scope, and only the first copy in a page runs.
	script = "(() => {\nif (window.ulplabWidgets) return;\nwindow.ulplabWidgets = true;\n" + base + charts + controls + "})();\n"
)

// Theme is the style sheet for the colours of a page and of its charts, in light and in dark mode.
//
//go:embed theme.css
var Theme string

// Script returns the element that brings a page to life. It may stand in a page many times.
func Script() string { return "<script>" + script + "</script>" }

// Policy returns the source for a Content-Security-Policy that lets this script run, and no other.
func Policy() string {
	sum := sha256.Sum256([]byte(script))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// Sortable is the class of a table whose headings sort it.
const Sortable = "ulplab-sortable"

// SortButton returns the content of such a heading. It looks like the text alone, also where there is no style sheet.
func SortButton(markup string) string {
	return `<button style="font:inherit;color:inherit;background:none;border:0;padding:0;text-align:left">` + markup + "</button>"
}

// WithScript adds the script to a notebook's output, if it has a table to sort.
func WithScript(markup string) string {
	if strings.Contains(markup, `class="`+Sortable) {
		return markup + Script()
	}
	return markup
}

// Data returns a value as an element for the script to read.
func Data[T any](value T) string {
	text, _ := json.Marshal(value) // it escapes <, so nothing in it can end the element
	return `<script type="application/json">` + string(text) + "</script>"
}

// Control is a slider or a menu.
type Control struct {
	Name   string
	Values []string
	Menu   bool
	Start  int // the index of the value that is shown first
}

// Slider returns controls above the first of some pieces of HTML. There is a piece for each
// combination of their values, and the last control's value varies fastest. Where no script runs, the reader is told the remedy.
func Slider(controls []Control, positions []string, remedy string) string {
	var inputs strings.Builder
	var values [][]string
	var caption []string
	start := 0
	for _, c := range controls {
		inputs.WriteString(c.element())
		values, start = append(values, c.Values), start*len(c.Values)+c.Start
		caption = append(caption, html.EscapeString(c.Name+" = "+c.Values[c.Start]))
	}
	others := append([]string{}, positions...)
	others[start] = "" // the script takes it from the page
	data := Data(struct {
		Values    [][]string `json:"values"`
		Start     int        `json:"start"`
		Positions []string   `json:"positions"`
	}{values, start, others})
	// The last two classes keep Jupyter from reading mathematics into the text.
	// The attribute hidden has a value, since Jupyter strips one that has none from a notebook that is not trusted.
	const format = `<div class="ulplab-slider tex2jax_ignore mathjax_ignore"><div class="ulplab-scripted" hidden="hidden">%s</div>` +
		`<p class="ulplab-still"><span>%s</span>. <em>%s</em></p><div class="ulplab-stage">%s</div>%s</div>` + "\n"
	return fmt.Sprintf(format, &inputs, strings.Join(caption, ", "), html.EscapeString(remedy), positions[start], data)
}

// inputAttributes keep a browser from restoring a control without its picture.
const inputAttributes = `autocomplete="off"`

func (c Control) element() string {
	name := html.EscapeString(c.Name)
	if !c.Menu {
		const format = `<label>%s <input type="range" %s aria-label="%[1]s" min="0" max="%[3]d" value="%d" aria-valuetext="%s"> <output aria-hidden="true">%[5]s</output></label>`
		return fmt.Sprintf(format, name, inputAttributes, len(c.Values)-1, c.Start, html.EscapeString(c.Values[c.Start]))
	}
	options := ""
	for i, value := range c.Values {
		selected := ""
		if i == c.Start {
			selected = " selected"
		}
		options += fmt.Sprintf(`<option value="%d"%s>%s</option>`, i, selected, html.EscapeString(value))
	}
	return fmt.Sprintf(`<label>%s <select %s>%s</select></label>`, name, inputAttributes, options)
}
