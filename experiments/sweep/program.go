package sweep

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments/internal/cmdline"
	"github.com/ulplab/ulplab/experiments/program"
	"github.com/ulplab/ulplab/internal/words"
)

// programJob is a job of package program.
type programJob interface{ Definition() program.Program }

// programPlan is what the plan of a program's sweep has beside the grid.
type programPlan struct {
	program.Program
	Name string `json:"name,omitempty"` // its title, which depends on the files that there were

	// Format 2 has these: the inputs by name, and the programs and scripts by the word that names them.
	InputHashes map[string]string `json:"input_hashes,omitempty"`
	CodeHashes  map[string]string `json:"code_hashes,omitempty"`
}

var wordOfCommand = regexp.MustCompile(`[\pL\d_./+-]+`)

// appendHashes adds to a job's identity what format 2 has in it.
func (p *programPlan) appendHashes(identity []byte, settings data.Params) []byte {
	identity = append(identity, digest(fmt.Appendf(nil, "%q", p.InputHashes))...) // fmt sorts a map
	for _, values := range cmdline.Sides(settings) {
		for _, argument := range cmdline.Parse(p.Command).Fill(values) {
			identity = strconv.AppendQuote(identity, p.CodeHashes[argument])
			for _, word := range slices.Compact(slices.Sorted(slices.Values(wordOfCommand.FindAllString(argument, -1)))) {
				if word != argument {
					identity = append(identity, p.CodeHashes[word]...)
				}
			}
		}
	}
	return identity
}

// checkPlaceholders refuses an axis that the command does not use, and a placeholder without values.
func checkPlaceholders(p program.Program, grid []Axis) error {
	names, given := cmdline.Parse(p.Command).Names(), map[string]bool{}
	for _, a := range grid {
		name, ofB := strings.CutPrefix(normal(a.Name), cmdline.PrefixB)
		if name == replicateKey {
			name = "seed"
		}
		isUsed := slices.ContainsFunc(names, func(n string) bool { return normal(n) == name })
		switch {
		case name == repeatsKey:
		case name == cmdline.Out:
			return a.errorf("out cannot be a parameter: {out} is the file that a run writes")
		case !isUsed:
			return a.errorf("%s is not used: the command has no {%s}%s", a.Name, name, words.Suggest(name, names))
		case slices.Contains(a.Values, ""):
			return a.errorf("%s has an empty value", a.Name)
		}
		given[name] = given[name] || !ofB
	}
	for _, name := range names {
		if !given[normal(name)] {
			return fmt.Errorf("the command has {%s}, which is unknown; give %[1]s=VALUES, or write {{%[1]s}} to keep the braces", name)
		}
	}
	return nil
}

func (p *plan) addProgram(outside program.Program) {
	p.Format, p.Program = programFormat, &programPlan{Program: outside, Name: outside.Title()}
	p.inferTypes()
}

var (
	wholeNumber = regexp.MustCompile(`^(0|-?[1-9]\d{0,17})$`)
	anyNumber   = regexp.MustCompile(`^-?(0|[1-9]\d{0,14})(\.\d+)?([eE][-+]?\d\d?)?$`)
)

// inferTypes makes numeric columns of a program's parameters, which reach the program itself as they were written.
func (p *plan) inferTypes() {
	for k, c := range p.Axes {
		allMatch := func(form *regexp.Regexp) bool {
			return !slices.ContainsFunc(c.Values, func(v string) bool { return !form.MatchString(v) })
		}
		switch {
		case allMatch(wholeNumber):
			p.Axes[k].Type = "int"
		case allMatch(anyNumber):
			p.Axes[k].Type = "float"
		default:
			p.Axes[k].Type = "string"
		}
	}
}
