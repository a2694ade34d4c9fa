// Package catalog is the registry of the built-in experiments.
package catalog

import (
	"fmt"
	"strings"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/hazards"
	"github.com/ulplab/ulplab/experiments/probe"
)

// All lists the built-in experiments.
func All() []experiments.Experiment {
	return append([]experiments.Experiment{probe.Experiment()}, hazards.Experiments()...)
}

// Find returns the experiment with a given name.
func Find(name string) (experiments.Experiment, error) {
	var names []string
	for _, e := range All() {
		if e.Name == name {
			return e, nil
		}
		names = append(names, e.Name)
	}
	return experiments.Experiment{}, fmt.Errorf("there is no experiment %q; there are %s", name, strings.Join(names, ", "))
}
