// Package widget makes pages and notebook outputs answer to the pointer. One script does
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

//go:embed widget.js
var script string

// Script returns the element that brings a page to life. It may stand in a page many times.
func Script() string { return "<script>" + script + "</script>" }

// Policy returns the source for a Content-Security-Policy that lets this script run, and no other.
func Policy() string {
	sum := sha256.Sum256([]byte(script))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// Sortable is the class of a table whose headings sort it.
const Sortable = "ulplab-sortable"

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
// combination of their values, and the last control's value varies fastest.
func Slider(controls []Control, positions []string) string {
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
	const format = `<div class="ulplab-slider tex2jax_ignore mathjax_ignore"><div class="ulplab-scripted" hidden>%s</div>` +
		`<p class="ulplab-still">%s</p><div class="ulplab-stage">%s</div>%s</div>` + "\n"
	return fmt.Sprintf(format, &inputs, strings.Join(caption, ", "), positions[start], data)
}

// inputAttributes keep a browser from restoring a control without its picture, and Jupyter
// from taking the arrow keys. Jupyter heeds the second only on the element that has the focus.
const inputAttributes = `autocomplete="off" data-lm-suppress-shortcuts`

func (c Control) element() string {
	name := html.EscapeString(c.Name)
	if !c.Menu {
		const format = `<label>%s <input type="range" %s min="0" max="%d" value="%d"> <output>%s</output></label>`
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
