package resultset

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/internal/words"
)

// finding opens the page of a comparison.
func (c *Comparison) finding(contrast string) string {
	before, after := map[string]int{}, map[string]int{}
	for _, g := range c.Groups {
		for outcome, n := range g.OutcomesBefore {
			before[outcome] += n
		}
		for outcome, n := range g.OutcomesAfter {
			after[outcome] += n
		}
	}
	answer := "The answer is: " + c.headline()
	if c.Conclusive && len(c.changes()) > 0 {
		answer = "After the change, " + c.headline()
	}
	text := fmt.Sprintf("An experiment was run before and after a change, as %s of jobs with the same parameters; the two sides %s. %s.",
		words.Count(c.Pairs, "pair"), contrast, answer)
	if len(before) > 0 && len(after) > 0 {
		text += fmt.Sprintf(" The outcomes were %s before, and %s after.", listOutcomes(before), listOutcomes(after))
	}
	return text
}

func (c *Comparison) headline() string {
	const mostListed = 2
	unchanged, small := 0, 0
	for _, g := range c.Groups {
		has := func(finding Finding) bool {
			return slices.ContainsFunc(g.Changes, func(change Change) bool { return change.Finding == finding })
		}
		switch {
		case g.Pairs < leastForInterval:
			small++
		case has(Unchanged) && !has(Unclear) && maps.Equal(g.OutcomesBefore, g.OutcomesAfter):
			unchanged++
		}
	}
	switch changes := c.changes(); {
	case !c.Conclusive && small < len(c.Groups) && c.Unfinished == 0:
		return "inconclusive, for the reasons in the warnings"
	case c.Unfinished > 0:
		return fmt.Sprintf("inconclusive, since %s failed or did not run", words.Count(c.Unfinished, "job"))
	case len(changes) > mostListed:
		return fmt.Sprintf("%s; %s changed too", strings.Join(changes[:mostListed], "; "), words.Count(len(changes)-mostListed, "more metric"))
	case len(changes) > 0:
		return strings.Join(changes, "; ")
	case small == len(c.Groups):
		return "too few jobs to tell"
	case unchanged == len(c.Groups):
		return "nothing changed"
	}
	return string(Unclear)
}

// changes has a clause for each metric that clearly changed.
func (c *Comparison) changes() (clauses []string) {
	for i := range c.metrics {
		if clause := c.change(i); clause != "" {
			clauses = append(clauses, clause)
		}
	}
	return clauses
}

// change says in a clause which way metric i went, or returns "" if it clearly changed in no group.
func (c *Comparison) change(i int) string {
	m, groups := c.metrics[i], map[direction][]GroupChange{}
	for _, g := range c.Groups {
		way := g.Changes[i].direction(m)
		groups[way] = append(groups[way], g)
	}
	subject, verbs := m.verbs()
	var parts []string
	for way := ceased; way <= begun; way++ {
		switch {
		case len(groups[way]) == 0:
		case len(c.Groups) == 1:
			parts = append(parts, verbs[way]+c.Groups[0].Changes[i].fromTo(way, m))
		case len(groups[way]) == 1:
			parts = append(parts, fmt.Sprintf("%s with %v", verbs[way], groups[way][0].Params))
		default:
			parts = append(parts, fmt.Sprintf("%s in %d of %d groups", verbs[way], len(groups[way]), len(c.Groups)))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return subject + " " + words.List(parts)
}

// direction is how a metric changed in one group.
type direction int

const (
	noDirection direction = iota
	ceased                // an event no longer happens in any job
	rose
	fell
	begun // it happened in no job before
)

func (c Change) direction(m metric) direction {
	switch {
	case c.Finding == Higher && m.Tick && c.After.NoValue == c.After.Jobs:
		return ceased
	case c.Finding == Higher:
		return rose
	case c.Finding == Lower && m.Tick && c.Before.NoValue == c.Before.Jobs:
		return begun
	case c.Finding == Lower:
		return fell
	}
	return noDirection
}

// fromTo gives the figures of the table's row, for a metric that has them on both sides.
func (c Change) fromTo(way direction, m metric) string {
	switch {
	case way == ceased || way == begun:
		return ""
	case m.isFlag():
		return fmt.Sprintf(" (%s, then %s)", c.Before.middle(), c.After.middle())
	}
	return fmt.Sprintf(" (median %s, then %s)", m.middle(c.Before), m.middle(c.After))
}

// verbs returns the subject of a sentence on a metric, and what follows that for each direction.
func (m metric) verbs() (subject string, verbs map[direction]string) {
	ofRuns := func(verb string) (string, map[direction]string) {
		return "the runs", map[direction]string{ceased: "no longer " + verb, rose: verb + " later", fell: verb + " earlier", begun: "now " + verb}
	}
	switch {
	case m.isSplit():
		return ofRuns("split")
	case m.isVisibility():
		return ofRuns("come visibly apart")
	case m.Tick:
		return words.Spaced(m.Name), map[direction]string{ceased: "is no longer reached", rose: "is later", fell: "is earlier", begun: "is now reached"}
	case m.isFlag():
		return words.Spaced(m.Name), map[direction]string{rose: "holds more often", fell: "holds less often"}
	}
	return words.Spaced(m.Name), map[direction]string{rose: "is higher", fell: "is lower"}
}
