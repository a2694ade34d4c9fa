package resultset

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/experiments/internal/grid"
	"github.com/ulplab/ulplab/experiments/sweep/internal/store"
	"github.com/ulplab/ulplab/experiments/twin"
	"github.com/ulplab/ulplab/internal/words"
)

// Where returns the jobs that meet all conditions. Each is name=values, as sweep.Grid reads
// them, for a parameter, "outcome" or "status". A parameter's value that no job has is an error.
func (s Selection) Where(conditions ...string) (Selection, error) {
	axes, err := grid.Parse(conditions...)
	if err != nil {
		return Selection{}, err
	}
	for _, a := range axes {
		name, err := s.sweep.key(a.Name)
		if err != nil {
			return Selection{}, err
		}
		wanted, err := s.sweep.spellings(name, a.Values)
		if err != nil {
			return Selection{}, err
		}
		s = s.Filter(func(row Row) bool { return wanted[row.key(name)] })
	}
	return s, nil
}

// These name a job's outcome and status, unless a parameter is so called.
const (
	outcomeKey = "outcome"
	statusKey  = "status"
)

// endings has the values that may be asked for although no job has them.
var endings = map[string][]string{
	outcomeKey: {twin.Same, twin.Inconclusive, twin.Absorbed, twin.NotVisible, twin.Visible, twin.Diverged, twin.WithinTolerance},
	statusKey:  {"done", "failed", "pending"},
}

// key returns the spelling of a name by which jobs can be selected.
func (r *Results) key(name string) (string, error) {
	var known []string
	for _, c := range r.plan.Axes {
		known = append(known, c.Name)
		if c.Name == store.ReplicateKey {
			known = append(known, "seed")
		}
	}
	known = append(known, outcomeKey, statusKey)
	at := slices.Index(known, name)
	if at < 0 {
		at = slices.IndexFunc(known, func(k string) bool { return store.Normal(k) == store.Normal(name) })
	}
	if at < 0 {
		return "", fmt.Errorf("the sweep has no parameter %q; there are %s", name, words.List(known))
	}
	return known[at], nil
}

func (r Row) key(name string) string {
	value := r.Param(name)
	switch {
	case value == "" && name == outcomeKey:
		return r.Outcome()
	case value == "" && name == statusKey:
		return r.Status()
	}
	return value
}

// spellings returns how the jobs write some values. Numbers match by value, so 3 finds 3.0.
func (r *Results) spellings(name string, values []string) (map[string]bool, error) {
	had := map[string][]string{}
	for _, row := range r.Rows {
		value := row.key(name)
		if !slices.Contains(had[byValue(value)], value) {
			had[byValue(value)] = append(had[byValue(value)], value)
		}
	}
	wanted := map[string]bool{}
	for _, value := range values {
		found := had[byValue(strings.TrimSpace(value))]
		if len(found) == 0 && !slices.Contains(endings[name], value) {
			all := store.Sorted(slices.Concat(slices.Collect(maps.Values(had))...))
			return nil, fmt.Errorf("no job has %s=%s; its values are %s", name, value, words.Some(all))
		}
		for _, spelling := range found {
			wanted[spelling] = true
		}
	}
	return wanted, nil
}

// byValue spells equal numbers alike. Whole ones that a float would round stay as they are.
func byValue(text string) string {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || store.IsWhole(text) {
		return text
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}
