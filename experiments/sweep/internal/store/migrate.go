package store

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/catalog"
	"github.com/ulplab/ulplab/experiments/internal/cmdline"
	"github.com/ulplab/ulplab/experiments/program"
	"github.com/ulplab/ulplab/experiments/twin"
)

// Format is the one in which a sweep's folder is written. Formats 1 and 2 have no About.
const Format = 3

// HashedProgram is what format 2 has of a program's sweep. There a job's identity takes in the hashes
// of the inputs, by name, and those of the programs and scripts, by the word that names them.
type HashedProgram struct {
	program.Program
	Diff        json.RawMessage   `json:"diff"` // has the fields of both Comparing and Reading
	InputHashes map[string]string `json:"input_hashes"`
	CodeHashes  map[string]string `json:"code_hashes"`
}

// migrate gives the plan of an earlier format what it lacks. The identities of its jobs stay as they were.
func (p *Plan) migrate() error {
	switch {
	case p.Format == 1:
		p.Format, p.About = Format, aboutFormat1(p)
	case p.Hashed != nil:
		h := p.Hashed
		if err := cmp.Or(json.Unmarshal(h.Diff, &h.Comparing), json.Unmarshal(h.Diff, &h.Reading)); err != nil {
			return err
		}
		p.About = h.About()
		p.About.Twins, p.About.Measuring = true, ""
		for k := range p.Axes {
			p.Axes[k].Untyped = true
		}
	}
	return nil
}

func aboutFormat1(p *Plan) experiments.About {
	builtIn, err := catalog.Find(p.Experiment)
	switch {
	case err == nil && strings.HasSuffix(p.Code, " "+experiments.BuiltIn):
		return builtIn.About
	case p.Experiment == "twin":
		return twin.Experiment().About
	case strings.HasSuffix(p.Experiment, ".ipynb"):
		return experiments.About{Title: filepath.Base(p.Experiment), Target: p.Experiment}
	}
	return experiments.About{}
}

var wordOfCommand = regexp.MustCompile(`[\pL\d_./+-]+`)

// appendHashes adds to a job's identity what format 2 has in it.
func (p *HashedProgram) appendHashes(identity []byte, settings data.Params) []byte {
	identity = append(identity, Digest(fmt.Appendf(nil, "%q", p.InputHashes))...) // fmt sorts a map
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
