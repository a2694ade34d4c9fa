// Package cmdline fills in the placeholders of a command line. No shell is involved,
// so a value stays within its argument, and is never expanded again.
package cmdline

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
)

// Out is the placeholder for the file that a program is to write.
const Out = "out"

// PrefixB starts the name of a value that applies to run B alone.
const PrefixB = "b."

// placeholder also matches {{name}}, which stands for the text {name}, and ${name}, which is a shell's.
var placeholder = regexp.MustCompile(`\{\{[A-Za-z_][\w.-]*\}\}|\$?\{[A-Za-z_][\w.-]*\}`)

// Template is a command line, cut at its placeholders.
type Template [][]piece

// piece is text, or the name of a placeholder.
type piece struct {
	text   string
	isName bool
}

// Parse finds the placeholders of a command line.
func Parse(line []string) Template {
	t := make(Template, len(line))
	for i, argument := range line {
		done := 0
		for _, at := range placeholder.FindAllStringIndex(argument, -1) {
			found := argument[at[0]:at[1]]
			if found[0] == '$' {
				continue
			}
			inner := found[1 : len(found)-1]
			t[i] = append(t[i], piece{text: argument[done:at[0]]}, piece{inner, inner[0] != '{'})
			done = at[1]
		}
		t[i] = append(t[i], piece{text: argument[done:]})
	}
	return t
}

// Names returns the placeholders' names, sorted, without [Out].
func (t Template) Names() []string {
	var names []string
	for _, p := range slices.Concat(t...) {
		if p.isName && p.text != Out {
			names = append(names, p.text)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// OutFiles returns the different files that the line gives as {out}.
func (t Template) OutFiles() []string {
	var files []string
	for _, pieces := range t {
		for i, p := range pieces {
			if p.isName && p.text == Out {
				files = append(files, OutFile("{out}"+pieces[i+1].text))
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// Fill returns the command line with the values of its placeholders.
func (t Template) Fill(values data.Params) []string {
	line := make([]string, len(t))
	for i, pieces := range t {
		for _, p := range pieces {
			if p.isName {
				line[i] += values.Get(p.text)
			} else {
				line[i] += p.text
			}
		}
	}
	return line
}

// Sides returns the values of runs A and B. B has A's, except where one is given under [PrefixB].
func Sides(values data.Params) (sides [2]data.Params) {
	for _, p := range values {
		if strings.HasPrefix(p.Name, PrefixB) {
			continue
		}
		sides[0] = append(sides[0], p)
		own := values.Get(PrefixB + p.Name)
		if own != "" {
			p.Value = own
		}
		sides[1] = append(sides[1], p)
	}
	return sides
}
