// Package sweep runs an experiment over a grid of parameters, here or on Slurm.
// It resumes where it stopped, and ends in a table and a report.
//
// Start with [Run]. Its [Results] can be filtered, grouped and charted, and [Open] reads them again
// later.
package sweep

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// MaxJobs is the size of the largest grid.
const MaxJobs = 200_000

// These keys belong to the sweep, not to an experiment.
const (
	replicateKey = "replicate" // a count that is hashed to the seed
	repeatsKey   = "repeats"   // how often each job runs
)

// Traces says what a sweep keeps of its jobs' runs.
type Traces string

// The choices, from least to most.
const (
	None      Traces = "none"
	Checksums Traces = "checksums"
	All       Traces = "all"
)

func (t Traces) rank() int { return slices.Index([]Traces{None, Checksums, All}, t) }

// Axis is a parameter and the values that it takes.
type Axis struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
	where  string   // "file:line: ", for errors
}

func (a Axis) errorf(format string, args ...any) error {
	return errors.New(a.where + fmt.Sprintf(format, args...))
}

// Grid reads axes that are each written as key=values. Values have commas
// between them, and each may be a range: 1..200, or with a step 0.5..2:0.25.
// Its values keep its leading zeros and its exponent.
// In a value, \, is a comma.
func Grid(axes ...string) ([]Axis, error) {
	var grid []Axis
	for _, text := range axes {
		name, values, ok := strings.Cut(text, "=")
		if !ok {
			return nil, fmt.Errorf("%q is not key=values", text)
		}
		a := Axis{Name: strings.TrimSpace(name)}
		if err := a.addList(values); err != nil {
			return nil, err
		}
		grid = append(grid, a)
	}
	return grid, nil
}

func (a *Axis) addList(list string) error {
	for item := range strings.SplitSeq(strings.ReplaceAll(list, `\,`, "\x00"), ",") {
		if err := a.add(strings.ReplaceAll(item, "\x00", ",")); err != nil {
			return err
		}
	}
	return nil
}
