package resultset

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments/subject"
	"github.com/ulplab/ulplab/experiments/sweep/internal/store"
	"github.com/ulplab/ulplab/experiments/twin"
	"github.com/ulplab/ulplab/internal/words"
)

func (r *Results) comparesTwins() bool {
	_, err := r.metric(twin.FirstVisibleTick)
	return err == nil
}

func (r *Results) pageTitle() string {
	if r.comparesTwins() {
		return fmt.Sprintf("How soon do two runs of %s come apart?", r.simulation())
	}
	if title, _, _ := strings.Cut(r.plan.About.Question, " ("); title != "" {
		return title
	}
	return fmt.Sprintf("%s over %s", r.plan.Title(), words.Count(r.Jobs, "setting"))
}

// simulation names what was run.
func (r *Results) simulation() string {
	at := r.plan.Axis(r.plan.About.NamedBy)
	if at < 0 {
		return r.plan.Title()
	}
	return words.Some(r.plan.Axes[at].Values)
}

// finding says what was run, what came of it over all jobs, and how that depends on the parameters.
func (r *Results) finding() string {
	jobs := r.All().counted()
	if len(jobs) == 0 {
		return fmt.Sprintf("There is no result yet: of %s, %d failed and %d have not run.", words.Count(r.Jobs, "job"), r.Failed, r.Pending)
	}
	text := r.design(len(jobs))
	if r.Failed+r.Pending > 0 {
		text += fmt.Sprintf("; %d more failed or have not run, and are left out", r.Failed+r.Pending)
	}
	m, _ := r.chosenMetric("") // only a name can be wrong
	if m.Name == "" {
		return text + ". The jobs report no numbers."
	}
	text += ". " + r.overall(jobs, m)
	if m.isVisibility() && !m.valued {
		m, _ = r.metric(twin.FirstDivergentTick) // a notebook may lack it
		m = r.inTime(m)
	}
	return strings.TrimSpace(text+" "+r.spread(m)) + m.caveat()
}

func (r *Results) design(jobs int) string {
	var swept, changed []string
	for _, c := range r.plan.Axes {
		name, ofB := strings.CutPrefix(c.Name, subject.Prefix)
		switch {
		case ofB:
			changed = append(changed, name)
		case len(c.Values) > 1 && !isSample(name):
			swept = append(swept, name)
		case len(c.Values) > 1 && !slices.Contains(swept, "seed") && name != store.RepeatKey:
			swept = append(swept, "seed")
		}
	}
	varied := ""
	if len(swept) > 0 {
		varied = ", varying " + words.List(swept)
	}
	if !r.comparesTwins() {
		return fmt.Sprintf("The experiment %s ran as %s%s", r.plan.Title(), words.Count(jobs, "job"), varied)
	}
	contrast := "with the same settings"
	switch {
	case len(changed) > 0:
		contrast = "with " + words.List(changed) + " changed in the second run"
	case r.plan.About.Change != "":
		contrast = "with " + r.plan.About.Change
	}
	each := fmt.Sprintf("Each of %d jobs", jobs)
	if jobs == 1 {
		each = "One job"
	}
	step := "step, or tick"
	if r.clock.Counting != data.Ticks {
		step = r.clock.StepNoun()
	}
	return fmt.Sprintf("%s ran a simulation twice, %s, and compared the runs at each %s%s", each, contrast, step, strings.Replace(varied, ", varying", "; the jobs vary in", 1))
}

func (r *Results) overall(jobs []Row, m metric) string {
	s, outcomes := sampleOf(jobs, m), countOutcomes(jobs)
	e := estimateOf(nil, jobs, m)
	switch {
	case !m.isVisibility() && m.isFlag():
		return fmt.Sprintf("%s holds in %s jobs.", m.described(), e.middle())
	case !m.isVisibility() && s.with == 0:
		return m.described() + " has no value in any job."
	case !m.isVisibility():
		return fmt.Sprintf("%s is %s, in the %d that have a value.", m.described(), m.between(s.values[:s.with]), s.with)
	case outcomes[twin.Same] == len(jobs):
		return "In every job the two runs were the same, bit for bit."
	}
	var parts []string
	add := func(n int, what string) {
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%s in %s", what, words.Count(n, "job")))
		}
	}
	add(s.with, "came visibly apart"+r.threshold())
	add(outcomes[twin.Diverged], "differed by an unknown amount")
	add(outcomes[twin.Same], "were the same")
	add(outcomes[twin.Inconclusive], "could not be compared well enough to tell")
	add(len(jobs)-s.with-outcomes[twin.Diverged]-outcomes[twin.Same]-outcomes[twin.Inconclusive], "differed, but not visibly,")
	return "The runs " + words.List(parts) + "."
}

// threshold says what counts as visible, unless that is swept.
func (r *Results) threshold() string {
	limit, at := fmt.Sprint(analysis.DefaultThreshold), r.plan.Axis("threshold")
	switch {
	case r.plan.About.Thresholds != "":
		return fmt.Sprintf(" (beyond the thresholds %s)", r.plan.About.Thresholds)
	case r.plan.About.Threshold > 0:
		limit = fmt.Sprint(r.plan.About.Threshold)
	case at >= 0 && len(r.plan.Axes[at].Values) > 1:
		return ""
	case at >= 0:
		limit = r.plan.Axes[at].Values[0]
	}
	return fmt.Sprintf(" (by more than %s)", limit)
}

// described returns the metric as the subject of a sentence.
func (m metric) described() string {
	if m.Help == "" || m.isFlag() {
		return m.title()
	}
	return fmt.Sprintf("%s (%s)", m.title(), m.Help)
}

// spread gives the median, or the groups in which it is least and greatest.
func (r *Results) spread(m metric) string {
	summary := slices.DeleteFunc(r.groups().summary([]metric{m}), func(e Estimate) bool { return math.IsNaN(e.middleValue()) })
	if len(summary) == 0 || !m.valued {
		return ""
	}
	byMiddle := func(a, b Estimate) int { return cmp.Compare(a.middleValue(), b.middleValue()) }
	least, most := slices.MinFunc(summary, byMiddle), slices.MaxFunc(summary, byMiddle)
	subject := "The median"
	switch {
	case m.isFlag() && byMiddle(least, most) == 0:
		return ""
	case m.isFlag():
		subject = "That"
	case m.isVisibility():
		subject = "The median " + m.noun() + " at which they come apart"
	case m.isSplit():
		subject = "The median " + m.noun() + " at which they first differ"
	}
	reached := slices.DeleteFunc(slices.Clone(summary), func(e Estimate) bool { return !isFinite(e.middleValue()) })
	if len(reached) > 1 && len(reached) < len(summary) {
		most = slices.MaxFunc(reached, byMiddle)
		return fmt.Sprintf("%s is from %s to %s, apart from %s in which at least half of the jobs do not get there within the run.", subject, m.middle(least), m.middle(most), words.Count(len(summary)-len(reached), "setting"))
	}
	known := func(e Estimate) string {
		if e.Unknown == 0 {
			return ""
		}
		return fmt.Sprintf(" (known in only %d of %s)", e.Jobs-e.Unknown, words.Count(e.Jobs, "job"))
	}
	if byMiddle(least, most) == 0 {
		return fmt.Sprintf("%s is %s%s.", subject, m.middle(least), known(least))
	}
	return fmt.Sprintf("%s is %s with %v%s, but %s with %v%s.", subject, m.middle(least), least.Params, known(least), m.middle(most), most.Params, known(most))
}
