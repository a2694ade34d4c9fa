// Package store is a sweep's folder: its plan, the journals of its finished jobs, and the records of
// what those used. Package sweep writes it, and package resultset reads it.
package store

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/internal/grid"
	"github.com/ulplab/ulplab/experiments/internal/nudge"
)

// MaxJobs is the size of the largest grid.
const MaxJobs = grid.MaxJobs

// These keys belong to the sweep, not to an experiment.
const (
	ReplicateKey = "replicate" // a count that is hashed to the seed
	RepeatsKey   = "repeats"   // how often each job runs
	RepeatKey    = "repeat"    // the column that repeats becomes
)

// Traces says what a sweep keeps of its jobs' runs.
type Traces string

// The choices, from least to most.
const (
	None      Traces = "none"
	Checksums Traces = "checksums"
	All       Traces = "all"
)

// Rank orders the choices. It is -1 for any other text.
func (t Traces) Rank() int { return slices.Index([]Traces{None, Checksums, All}, t) }

// Plan is sweep.json: a checked grid. Every job follows from it alone.
type Plan struct {
	Format     int    `json:"ulplab_sweep_format"`
	Experiment string `json:"experiment"`
	Code       string `json:"code"` // ulplab's hash, and the experiment's version
	Traces     Traces `json:"traces"`
	// Axes has every parameter, with one value if it is not swept. Its order, and
	// that of the values, does not depend on how the grid was written.
	Axes       []Column          `json:"params"`
	About      experiments.About `json:"about"`
	AllowWrite []string          `json:"allow_write,omitempty"`
	// Hashed is nil except in format 2.
	Hashed *HashedProgram `json:"program,omitempty"`
}

// Column is a parameter, with its values in the grid.
type Column struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
	Type   string   `json:"type"`
	// Untyped means that the experiment takes the values as text, and that Type is what they all look like.
	Untyped bool `json:"untyped,omitempty"`
	// Follows names the axis, such as model, by whose value each job looks this one's up
	// in Defaults. A job that finds none has no such parameter. Values is then only "".
	Follows  string            `json:"follows,omitempty"`
	Defaults map[string]string `json:"defaults,omitempty"`
}

// SetValues orders the values, and drops repeats.
func (c *Column) SetValues(values []string) {
	c.Values = Sorted(values)
	if c.Untyped || slices.ContainsFunc(c.Values, nudge.Is) {
		c.Type = typeOf(c.Values)
	}
}

var (
	wholeNumber = regexp.MustCompile(`^(0|-?[1-9]\d{0,17})$`)
	anyNumber   = regexp.MustCompile(`^-?(0|[1-9]\d{0,14})(\.\d+)?([eE][-+]?\d\d?)?$`)
)

// IsWhole reports whether a value is a whole number, written plainly.
func IsWhole(value string) bool { return wholeNumber.MatchString(value) }

func typeOf(values []string) string {
	allMatch := func(form *regexp.Regexp) bool {
		return !slices.ContainsFunc(values, func(v string) bool { return !form.MatchString(v) })
	}
	switch {
	case allMatch(wholeNumber):
		return "int"
	case allMatch(anyNumber):
		return "float"
	}
	return "string"
}

// Normal returns a name in the one spelling by which names are matched.
func Normal(name string) string { return strings.ReplaceAll(strings.ToLower(name), "_", "-") }

// Title names what was swept.
func (p *Plan) Title() string { return cmp.Or(p.About.Title, p.Experiment) }

// Axis returns the position of the axis with a given name, or -1.
func (p *Plan) Axis(name string) int {
	return slices.IndexFunc(p.Axes, func(c Column) bool { return c.Name == name })
}

// Sorted orders numbers by value and then text, and drops repeats.
func Sorted(values []string) []string {
	key := func(s string) float64 {
		if x, err := strconv.ParseFloat(s, 64); err == nil {
			return x
		}
		return math.Inf(1)
	}
	slices.SortFunc(values, func(a, b string) int { return cmp.Or(cmp.Compare(key(a), key(b)), cmp.Compare(a, b)) })
	return slices.Compact(values)
}

// Size returns the number of jobs, or one more than MaxJobs.
func (p *Plan) Size() int {
	n := 1
	for _, c := range p.Axes {
		n = min(n*len(c.Values), MaxJobs+1)
	}
	return n
}

// Fixed returns the parameters that have one value in all jobs.
func (p *Plan) Fixed() (params data.Params) {
	for _, c := range p.Axes {
		if len(c.Values) == 1 && c.Values[0] != "" {
			params = append(params, data.Param{Name: c.Name, Value: c.Values[0]})
		}
	}
	return params
}
