package hazards

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/analysis/table"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/internal/words"
)

// Evidence says what a broken form's result rests on.
type Evidence string

// The kinds of evidence.
const (
	Real     Evidence = "real"      // it happened on this host
	Emulated Evidence = "emulated"  // software stood in for another machine, compiler or schedule
	NotShown Evidence = "not-shown" // the broken peers agreed, so the fix was not put to the test
)

// Outcome is what one hazard showed.
type Outcome struct {
	Name     string   `json:"name"`
	Fault    string   `json:"fault"`
	Fix      string   `json:"fix"`
	Evidence Evidence `json:"evidence"`
	// Missing names a feature that this run lacked to show the fault for real.
	Missing *string `json:"missing"`
	Broken  *Form   `json:"broken"` // nil for the control
	Fixed   *Form   `json:"fixed"`
	Held    bool    `json:"held"` // the fixed peers agreed
	// Cost is the time of the fastest fixed peer over that of the fastest broken
	// one, which leaves out the cost of emulation.
	Cost   *float64    `json:"cost"`
	Facts  []Fact      `json:"facts"`
	Params data.Params `json:"hazard_params"`
}

// Form is what the peers of the broken or the fixed form did.
type Form struct {
	Diverged           bool               `json:"diverged"`
	Verdict            analysis.Verdict   `json:"verdict"`
	FirstDivergentTick analysis.Tick      `json:"first_divergent_tick"`
	FirstVisibleTick   analysis.Tick      `json:"first_visible_tick"`
	TicksUntilVisible  analysis.Tick      `json:"ticks_until_visible"` // from the first divergent one
	Doubling           *analysis.Doubling `json:"doubling"`
	Peers              []string           `json:"peers"`
	Groups             [][]int            `json:"groups"`
	TickNanoseconds    int64              `json:"tick_ns"` // of the fastest peer

	comparison *analysis.Comparison
}

// Fact is one further measurement, in words.
type Fact struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

func newForm(c *analysis.Comparison, bounded bool, tick time.Duration) *Form {
	f := &Form{
		Diverged: c.Verdict == analysis.Diverged && (!bounded || c.FirstVisibleTick.OK), Verdict: c.Verdict,
		FirstDivergentTick: c.FirstDivergentTick, FirstVisibleTick: c.FirstVisibleTick,
		Doubling: c.Doubling, Groups: c.Groups, TickNanoseconds: max(int64(tick), 1), comparison: c,
	}
	if c.FirstVisibleTick.OK {
		f.TicksUntilVisible = analysis.At(c.FirstVisibleTick.N - c.FirstDivergentTick.N)
	}
	for _, run := range c.Runs {
		f.Peers = append(f.Peers, run.Name)
	}
	return f
}

func (o *Outcome) conclude() {
	o.Held = !o.Fixed.Diverged && o.Fixed.Verdict != analysis.Inconclusive
	if o.Broken != nil && !o.Broken.Diverged {
		o.Evidence = NotShown
	}
	if o.Broken != nil {
		o.Cost = new(math.Round(100*float64(o.Fixed.TickNanoseconds)/float64(o.Broken.TickNanoseconds)) / 100)
	}
}

func (o *Outcome) warnings() (warnings []string) {
	if o.Missing != nil {
		warnings = append(warnings, fmt.Sprintf("%s: to show it for real, this run lacked %s.", o.Name, *o.Missing))
	}
	if o.Broken != nil && !o.Broken.Diverged {
		warnings = append(warnings, fmt.Sprintf("%s: the broken form did not diverge in this run, so the agreement of the fixed one shows little.", o.Name))
	}
	return warnings
}

func (o *Outcome) metrics() []experiments.Metric {
	flag := func(name, help string, set bool) experiments.Metric {
		m := experiments.Metric{Name: name, Help: help}
		if set {
			m.Value = 1
		}
		return m
	}
	broken, cost := new(Form), math.NaN()
	if o.Broken != nil {
		broken, cost = o.Broken, *o.Cost
	}
	return []experiments.Metric{
		flag("broken_diverged", "1 if the broken peers diverged", broken.Diverged),
		experiments.TickMetric("first_divergent_tick", "where they first differ", broken.FirstDivergentTick),
		experiments.TickMetric("ticks_until_visible", "from there until they are 0.01 apart", broken.TicksUntilVisible),
		flag("fix_held", "1 if the fixed peers agreed", o.Held),
		{Name: "fix_cost", Help: "the fixed form's time over the broken one's", Value: cost, Quantity: true},
	}
}

var summaryColumns = []string{"hazard", "evidence", "first divergent tick", "first visible tick", "the fix", "held", "cost"}

func (o *Outcome) summary() []string {
	evidence, split, visible, held, cost := string(o.Evidence), "-", "-", "no", "-"
	if b := o.Broken; b != nil {
		split, visible, cost = b.FirstDivergentTick.String(), b.FirstVisibleTick.String(), fmt.Sprintf("%.1f×", *o.Cost)
		if b.FirstDivergentTick.OK && !b.FirstVisibleTick.OK {
			visible = "not seen"
		}
	}
	switch {
	case o.Held && o.Broken == nil:
		held = "control"
	case o.Held && o.Evidence == NotShown:
		held = "untested"
	case o.Held:
		held = "yes"
	}
	return []string{o.Name, evidence, split, visible, o.Fix, held, cost}
}

func (o *Outcome) section() report.Section {
	s := report.Section{Title: fmt.Sprintf("%s (%s)", o.Fault, o.Name)}
	shown := o.Fixed
	if o.Broken == nil {
		s.Say("%s.", o.Fault)
	} else {
		s.Say("Broken (%s): %s. %s", o.Evidence, words.Lower(o.Fault), o.Broken.sentence())
		shown = o.Broken
	}
	s.Say("Fixed: %s. %s", o.Fix, o.Fixed.sentence())
	if o.Cost != nil {
		s.Text[1] += fmt.Sprintf(" It takes %.1f× the time.", *o.Cost)
	}
	var facts table.Table
	for _, f := range o.Facts {
		facts.Add(f.Name, f.Value)
	}
	if len(facts.Rows) > 0 {
		s.Tables = []table.Table{facts}
	}
	// The strip shows which peers agree, and needs no distance.
	c := shown.comparison
	if len(c.Onsets) > 0 {
		s.Charts = append(s.Charts, chart.AbsoluteGrowth(c))
	}
	if len(c.Runs) > 2 || len(c.Onsets) == 0 {
		s.Charts = append(s.Charts, chart.Groups(c))
	}
	if fixed := o.Fixed.comparison; fixed != c && len(fixed.Onsets) > 0 {
		s.Charts = append(s.Charts, withTheFix(fixed))
	}
	for i := range s.Charts {
		s.Charts[i].Name = o.Name + "-" + s.Charts[i].Name
		s.Lead = append(s.Lead, s.Charts[i].Name)
	}
	return s
}

// withTheFix charts a difference that a fix only keeps small. If that happens to be gone at the last tick, it has not been absorbed.
func withTheFix(c *analysis.Comparison) chart.Chart {
	bounded := *c
	bounded.ReconvergedTick, bounded.PairReconvergedTick, bounded.Doubling = analysis.Tick{}, analysis.Tick{}, nil
	figure := chart.AbsoluteGrowth(&bounded)
	figure.Title = "With the fix, " + words.Lower(figure.Title)
	return figure
}

func (f *Form) sentence() string {
	peers := fmt.Sprintf("The peers (%s)", strings.Join(f.Peers, "; "))
	if len(f.Groups) > 1 && len(f.Groups) < len(f.Peers) {
		var groups []string
		for _, group := range f.Groups {
			var names []string
			for _, i := range group {
				names = append(names, f.Peers[i])
			}
			groups = append(groups, "("+strings.Join(names, " = ")+")")
		}
		peers = "The groups of peers " + words.List(groups)
	}
	switch {
	case f.Verdict == analysis.Same:
		return peers + " agree at every tick."
	case f.Verdict == analysis.Inconclusive:
		return peers + " show no difference, but too little happened to tell."
	case f.FirstVisibleTick.OK:
		return fmt.Sprintf("%s first differ at tick %v, and visibly at tick %v.", peers, f.FirstDivergentTick, f.FirstVisibleTick)
	}
	return fmt.Sprintf("%s first differ at tick %v, but not visibly by tick %v.", peers, f.FirstDivergentTick, f.comparison.LastComparedTick)
}
