// Package sweep runs an experiment over a grid of parameters, here or on Slurm.
// It resumes where it stopped, and ends in a table and a report.
//
// Start with [Run]. Package resultset has all that reads a sweep, and [Open] and [Compare] lead there.
package sweep

import (
	"github.com/ulplab/ulplab/experiments/internal/grid"
	"github.com/ulplab/ulplab/experiments/sweep/internal/store"
	"github.com/ulplab/ulplab/experiments/sweep/resultset"
)

// MaxJobs is the size of the largest grid.
const MaxJobs = store.MaxJobs

// Traces says what a sweep keeps of its jobs' runs.
type Traces = store.Traces

// The choices, from least to most.
const (
	None      = store.None
	Checksums = store.Checksums
	All       = store.All
)

type (
	// Results is the state of a sweep's folder, which can be filtered, grouped and charted.
	Results = resultset.Results
	// Plot says what a chart of those shows.
	Plot = resultset.Plot
)

// Open reads a sweep's folder. It runs and writes nothing.
func Open(dir string) (*Results, error) { return resultset.Open(dir) }

// Compare says what changed from one sweep to another; see [resultset.Compare].
func Compare(before, after *Results) (*resultset.Comparison, error) {
	return resultset.Compare(before, after)
}

// Axis is a parameter's Name, and the Values that it takes.
type Axis = grid.Axis

// Grid reads axes that are each written as key=values. Values have commas
// between them, and each may be a range: 1..200, or with a step 0.5..2:0.25.
// Its values keep its leading zeros and its exponent.
// In a value, \, is a comma.
func Grid(axes ...string) ([]Axis, error) { return grid.Parse(axes...) }
