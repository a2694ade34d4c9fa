package resultset

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments/sweep/internal/store"
	"github.com/ulplab/ulplab/experiments/twin"
	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/words"
)

// Comparison is what changed from one sweep to another, over the jobs that both have done.
type Comparison struct {
	Before string `json:"before"`
	After  string `json:"after"`
	Pairs  int    `json:"pairs"`
	// Unfinished counts the jobs that both grids have, but that failed or are pending in one.
	Unfinished int `json:"unfinished"`
	// OnlyBefore and OnlyAfter count the jobs that the other grid lacks.
	OnlyBefore int `json:"only_before"`
	OnlyAfter  int `json:"only_after"`
	// Conclusive is false if any job is unfinished or inconclusive, a group has too few pairs,
	// a run ended too soon or has too few ticks to tell, or the sweeps measure differently.
	Conclusive bool `json:"conclusive"`
	// Differences lists what the sweeps differ in: the code, files and fixed parameters.
	Differences []string      `json:"differences"`
	Groups      []GroupChange `json:"groups"`
	Warnings    []string      `json:"warnings"`

	metrics    []metric
	remeasured []string // those of the Differences that change what a metric means
}

// GroupChange is what changed in the jobs that differ only in their seeds and repeats.
type GroupChange struct {
	Params         data.Params    `json:"params"`
	Pairs          int            `json:"pairs"`
	OutcomesBefore map[string]int `json:"outcomes_before"`
	OutcomesAfter  map[string]int `json:"outcomes_after"`
	Changes        []Change       `json:"metrics"`

	before, after []Row // paired by position
	cutShort      int   // values that were left out because a run ended too soon
	blurred       int   // and because the runs were compared at too few ticks to tell them apart
}

// Compare pairs the jobs of two sweeps by their swept parameters, whatever their code was.
// Parameters that each sweep holds fixed may differ, since that may be the fix.
func Compare(before, after *Results) (*Comparison, error) {
	if outdir.Same(before.Dir, after.Dir) && slices.EqualFunc(before.Rows, after.Rows, func(a, b Row) bool { return a.job.ID == b.job.ID }) {
		return nil, fmt.Errorf("%s is both sweeps; sweep into another folder after the change", before.Dir)
	}
	c := &Comparison{Before: before.Dir, After: after.Dir, Warnings: []string{}, Groups: []GroupChange{}}
	keys, err := pairingKeys(before, after)
	if err != nil {
		return nil, err
	}
	c.Differences = differences(before, after, keys)
	c.remeasured = slices.DeleteFunc(slices.Clone(c.Differences), func(d string) bool { return !measuringSetting.MatchString(d) })
	c.pair(before, after, keys)
	if c.Pairs == 0 && c.Unfinished == 0 {
		return nil, fmt.Errorf("no job of %s has the same %s as one of %s", before.Dir, words.List(keys), after.Dir)
	}
	c.chooseMetrics(before, after)
	for i := range c.Groups {
		c.Groups[i].measure(c.metrics)
	}
	c.conclude()
	return c, nil
}

// measuringSetting starts a difference in how the runs were compared, and not in the runs.
var measuringSetting = regexp.MustCompile(`^(--[\w-]+|threshold|fields) \(`)

// pairingKeys returns the parameters that either sweep varies.
func pairingKeys(before, after *Results) (keys []string, err error) {
	for _, r := range []*Results{before, after} {
		for _, axis := range r.plan.Axes {
			name := pairingName(axis.Name)
			if len(axis.Values) > 1 && !slices.Contains(keys, name) {
				keys = append(keys, name)
			}
		}
	}
	for _, r := range []*Results{before, after} {
		for _, name := range keys {
			_, unknown := r.key(name)
			if unknown != nil && name != store.RepeatKey {
				err = errors.Join(err, fmt.Errorf("%s has no parameter %s, which the other sweep varies, so their jobs cannot be paired", r.Dir, name))
			}
		}
	}
	return keys, err
}

// pairingName takes a replicate as the seed that it stands for.
func pairingName(name string) string {
	if name == store.ReplicateKey {
		return "seed"
	}
	return name
}

func (r Row) pairingKey(keys []string) string {
	values := make([]string, len(keys))
	for i, name := range keys {
		values[i] = byValue(r.Param(name))
		if name == store.RepeatKey {
			values[i] = cmp.Or(values[i], "1")
		}
	}
	return fmt.Sprintf("%q", values)
}

func (c *Comparison) pair(before, after *Results, keys []string) {
	partners := map[string]Row{}
	for _, row := range after.Rows {
		partners[row.pairingKey(keys)] = row
	}
	for _, g := range before.All().split(slices.DeleteFunc(slices.Clone(keys), isSample)) {
		change := GroupChange{Params: append(data.Params{}, g.Params...)}
		for _, row := range g.Rows {
			partner, found := partners[row.pairingKey(keys)]
			switch {
			case !found:
				c.OnlyBefore++
			case row.Status() != "done" || partner.Status() != "done":
				c.Unfinished++
			case row.counts() || partner.counts():
				change.before, change.after = append(change.before, row), append(change.after, partner)
			}
		}
		change.Pairs = len(change.before)
		if change.Pairs > 0 {
			c.Groups, c.Pairs = append(c.Groups, change), c.Pairs+change.Pairs
		}
	}
	c.OnlyAfter = len(after.Rows) - (len(before.Rows) - c.OnlyBefore)
}

// chooseMetrics takes the metrics that both sweeps have, and describes them by the values of both.
func (c *Comparison) chooseMetrics(before, after *Results) {
	both := Results{}
	for _, row := range slices.Concat(before.Rows, after.Rows) {
		if row.Status() == "done" {
			both.addDone(row)
		}
	}
	for _, m := range both.reported() {
		_, errBefore := before.metric(m.Name)
		_, errAfter := after.metric(m.Name)
		if errBefore == nil && errAfter == nil {
			c.metrics = append(c.metrics, m)
		} else {
			c.Warnings = append(c.Warnings, fmt.Sprintf("Only one of the sweeps has %s, so it was not compared.", m.Name))
		}
	}
}

func (c *Comparison) conclude() {
	c.Conclusive = true
	doubt := func(count int, noun, format string) {
		if count > 0 {
			c.Conclusive, c.Warnings = false, append(c.Warnings, fmt.Sprintf(format, words.Count(count, noun)))
		}
	}
	small, inconclusive, cutShort, blurred := 0, 0, 0, 0
	for _, g := range c.Groups {
		cutShort, blurred = cutShort+g.cutShort, blurred+g.blurred
		inconclusive += g.OutcomesBefore[twin.Inconclusive] + g.OutcomesAfter[twin.Inconclusive]
		if g.Pairs < leastForInterval {
			small++
		}
	}
	doubt(small, "group", "There are too few jobs in %s: an interval needs six pairs. Add seeds to both sweeps.")
	doubt(c.Unfinished, "job", "The comparison leaves out %s that failed or are pending in one of the sweeps.")
	doubt(inconclusive, "job", "The outcome is inconclusive in %s, whose agreement shows nothing.")
	doubt(cutShort, "value", "The comparison leaves out %s of \"never\", from runs that ended before the tick at which it happened in the other sweep.")
	doubt(blurred, "value", "The comparison leaves out %s that may differ only because the runs were compared at other ticks. Log at the same ticks in both sweeps.")
	if len(c.remeasured) > 0 {
		c.Conclusive = false
		c.Warnings = append(c.Warnings, fmt.Sprintf("The sweeps measure differently, which alone can change their metrics: %s.", words.List(c.remeasured)))
	}
	if c.OnlyBefore+c.OnlyAfter > 0 {
		c.Warnings = append(c.Warnings, fmt.Sprintf("The grids differ: %s only before and %d only after are left out.", words.Count(c.OnlyBefore, "job"), c.OnlyAfter))
	}
}
