package sweep

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/program"
	"github.com/ulplab/ulplab/internal/cmdline"
	"github.com/ulplab/ulplab/internal/filehash"
	"github.com/ulplab/ulplab/internal/words"
)

// programJob is a job of package program. Its hashes are by the name of a file.
type programJob interface {
	Definition() program.Program
	HashInputs(*filehash.Cache) (map[string]string, error)
	HashCode(*filehash.Cache) (map[string]string, error)
}

// programPlan is what the plan of a program's sweep has beside the grid.
type programPlan struct {
	program.Program
	InputHashes map[string]string `json:"input_hashes"`
	// CodeHashes has the programs and scripts, by the argument that names them. A job
	// depends only on those that it names, so a further build can join the grid.
	CodeHashes map[string]string `json:"code_hashes"`

	template cmdline.Template
	inputs   string // a digest of InputHashes
}

// prepare works out what each job's identity needs.
func (p *programPlan) prepare() {
	p.template = cmdline.Parse(p.Command)
	p.inputs = digest(fmt.Appendf(nil, "%q", p.InputHashes)) // fmt sorts a map
}

// appendIdentity adds the hashes of the files that decide a job.
func (p *programPlan) appendIdentity(identity []byte, settings data.Params) []byte {
	identity = append(identity, p.inputs...)
	for _, values := range cmdline.Sides(settings) {
		for _, argument := range p.template.Fill(values) {
			identity = strconv.AppendQuote(identity, p.CodeHashes[argument])
			for _, word := range cmdline.Words(argument) {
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

// addProgram stores a program in the plan, with the hashes of its files.
func (p *plan) addProgram(e experiments.Experiment, hashes *filehash.Cache) (err error) {
	outside := e.New().(programJob)
	files := &programPlan{Program: outside.Definition(), CodeHashes: map[string]string{}}
	files.InputHashes, err = outside.HashInputs(hashes)
	if err != nil {
		return err
	}
	for i := range p.size() {
		work, _ := p.job(i).configure(p, e) // each was checked
		sums, err := work.(programJob).HashCode(hashes)
		if err != nil {
			return err
		}
		maps.Copy(files.CodeHashes, sums)
	}
	files.prepare()
	p.Format, p.Program = programFormat, files
	p.inferTypes()
	return nil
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

// checkFiles returns an error if a job's files are no longer those that its identity stands for.
func (p *programPlan) checkFiles(work programJob, hashes *filehash.Cache) error {
	inputs, errInputs := work.HashInputs(hashes)
	code, errCode := work.HashCode(hashes)
	err := cmp.Or(errInputs, errCode)
	if err != nil {
		return err
	}
	changed := p.changedFiles(inputs, code)
	if len(changed) > 0 {
		return fmt.Errorf("%s changed after the sweep began; run the sweep again", words.Some(changed))
	}
	return nil
}

// unlike returns the names whose values differ in two maps, or that only one has.
func unlike(a, b map[string]string) []string {
	names := slices.Concat(slices.Collect(maps.Keys(a)), slices.Collect(maps.Keys(b)))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return a[name] == b[name] })
}

// changedFiles returns the inputs that differ from the plan's, and those of some programs that do.
func (p *programPlan) changedFiles(inputs, code map[string]string) []string {
	named := slices.DeleteFunc(unlike(p.CodeHashes, code), func(argument string) bool { return code[argument] == "" })
	return append(unlike(p.InputHashes, inputs), named...)
}

// merge takes in the programs of another sweep. It returns the files in which the two differ.
func (p *programPlan) merge(other *programPlan) []string {
	for argument, sum := range other.CodeHashes {
		p.CodeHashes[argument] = cmp.Or(p.CodeHashes[argument], sum)
	}
	return p.changedFiles(other.InputHashes, other.CodeHashes)
}
