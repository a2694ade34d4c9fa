package program

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/internal/cmdline"
	"github.com/ulplab/ulplab/internal/scratch"
)

// sideNames are what messages call the two runs.
var sideNames = [2]string{"A", "B"}

// job is the program with a value for each parameter.
type job struct {
	*shared
	values []string // A's, by name, and then those that B has of its own
}

func (j *job) Bind() experiments.Params {
	params := make(experiments.Params, len(j.values))
	for i, name := range j.names {
		ofB := i + len(j.names)
		params[i] = experiments.Text(&j.values[i], name, "fills in {"+name+"}")
		params[ofB] = experiments.Text(&j.values[ofB], cmdline.PrefixB+name, "the same, for B alone")
		params[ofB].Follows = name
	}
	return params
}

// Definition returns the program, for a sweep to store.
func (j *job) Definition() Program { return j.Program }

func (j *job) sides() [2]data.Params { return cmdline.Sides(j.Bind().Values()) }

func (j *job) Validate() error {
	missing := slices.Index(j.values[:len(j.names)], "")
	if missing >= 0 {
		return fmt.Errorf("the command's {%s} has no value", j.names[missing])
	}
	for _, values := range j.sides() {
		_, err := j.coresOf(values)
		if err != nil {
			return err
		}
	}
	return nil
}

// Run runs A and then B, both in the same place, so that a path which they print is no difference.
func (j *job) Run(ctx context.Context, lab *experiments.Lab) (*experiments.Result, error) {
	dir, err := scratch.New()
	if err != nil {
		return nil, err
	}
	defer dir.Remove()
	var both outputs
	for side, values := range j.sides() {
		lab.Progress("running "+sideNames[side], float64(side)/2)
		both[side], err = j.runOnce(ctx, dir, sideNames[side], values)
		if err != nil {
			return nil, err
		}
	}
	r, err := j.compare(ctx, both)
	if err != nil {
		return nil, err
	}
	if lab.Keeps() {
		err = j.keepTraces(ctx, both, lab)
	}
	r.Warnings = slices.Concat(r.Warnings, j.untrackedFiles())
	r.Summary.Say("A ran: %s", strings.Join(both[0].line, " "))
	r.Summary.Say("B ran: %s", strings.Join(both[1].line, " "))
	return r.Result, err
}
