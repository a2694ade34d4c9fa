// Package catalog is the registry of the built-in experiments.
//
// Start with [Find], and run what it returns or give that to sweep.Run.
package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/hazards"
	"github.com/ulplab/ulplab/experiments/probe"
	"github.com/ulplab/ulplab/experiments/rounding"
	"github.com/ulplab/ulplab/experiments/subject"
	"github.com/ulplab/ulplab/experiments/twin"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim/models"
)

// ofSubjects are the experiments that take any subject.
var ofSubjects = []func(subject.Subject) experiments.Experiment{twin.Of, rounding.DigitsOf, rounding.JudgeOf}

// All lists the built-in experiments.
func All() []experiments.Experiment {
	all := slices.Concat([]experiments.Experiment{probe.Experiment()}, twin.Presets(), []experiments.Experiment{experiments.OneRun()})
	for _, of := range ofSubjects {
		all = append(all, of(subject.Models(models.All()...)))
	}
	all = append(all, hazards.Experiments()...)
	for i, e := range all {
		all[i].Version, all[i].About.Target = experiments.BuiltIn, e.Name
		if !e.About.Twins {
			all[i].About.Question = e.Summary
		}
	}
	return all
}

// Find returns the experiment with a given name.
func Find(name string) (experiments.Experiment, error) {
	var names []string
	for _, e := range All() {
		if strings.EqualFold(e.Name, name) {
			return e, nil
		}
		names = append(names, e.Name)
	}
	return experiments.Experiment{}, fmt.Errorf("there is no experiment %q%s; ulplab list shows all", name, words.Suggest(name, names))
}

// FindOf returns the experiment with a given name on any subject, such as a program.
func FindOf(name string, s subject.Subject) (experiments.Experiment, error) {
	var names []string
	for _, of := range ofSubjects {
		e := of(s)
		if strings.EqualFold(e.Name, name) {
			e.About.Target = e.Name
			return e, nil
		}
		names = append(names, e.Name)
	}
	return experiments.Experiment{}, fmt.Errorf("%s takes no command; %s do", name, words.List(names))
}
