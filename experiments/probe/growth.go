package probe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim"
)

type outcome string

const (
	visible    outcome = "visible"
	absorbed   outcome = "absorbed"
	notVisible outcome = "not-visible"
)

// growth is what became of one ULP in body 0's x.
type growth struct {
	Outcome outcome       `json:"outcome"`
	Tick    analysis.Tick `json:"tick"` // of the outcome
	// AnyVisible is when any body is first visibly off, on any one axis.
	AnyVisible analysis.Tick       `json:"first_visible_tick"`
	Doubling   *analysis.Doubling  `json:"doubling"`
	Final      *analysis.TickStats `json:"final"`
}

func growthOf(c *analysis.Comparison) growth {
	g := growth{Outcome: notVisible, AnyVisible: c.FirstVisibleTick, Doubling: c.Doubling, Final: c.Final}
	if c.Origin.VisibleTick.OK {
		g.Outcome, g.Tick = visible, c.Origin.VisibleTick
	} else if c.ReconvergedTick.OK {
		g.Outcome, g.Tick = absorbed, c.ReconvergedTick
	}
	return g
}

// String completes the sentence "one ULP is".
func (g growth) String() string {
	if !g.Tick.OK {
		return fmt.Sprintf("not visible by tick %d", g.Final.Tick)
	}
	return fmt.Sprintf("%s at tick %v", g.Outcome, g.Tick)
}

// ulpGrowth is part 4: one ULP may vanish, drift or explode.
func (p *probe) ulpGrowth() error {
	s := report.Section{Title: "4. What becomes of one ULP?", Lead: []string{"part4-collide-snapshot"}}
	s.Say("A ULP is the step from one floating-point number to the next. Each model runs twice, once with one ULP added to body 0's x at tick 0. A difference is visible beyond %g. ULP distance leaps wherever a value passes zero, so read its median, and the absolute distance, before its maximum.", analysis.DefaultThreshold)
	table := report.Table{Columns: []string{"model", "in body 0's x", "at tick", "first body visible at tick", "bodies out of place at the end", "by at most"}}
	p.details.Growth = map[sim.Model]growth{}
	var names, outcomes []string
	var pairs []*analysis.Comparison
	for _, model := range sim.Models() {
		c, err := p.inject(model)
		if err != nil {
			return err
		}
		g := growthOf(c)
		p.details.Growth[model] = g
		names, outcomes, pairs = append(names, string(model)), append(outcomes, fmt.Sprintf("%s in %s", strings.ReplaceAll(string(g.Outcome), "-", " "), model)), append(pairs, c)
		table.Add(string(model), string(g.Outcome), g.Tick.String(), g.AnyVisible.String(), fmt.Sprint(c.Final.Differing), words.Number(c.Final.MaxAbs))
		s.Text = append(s.Text, explainGrowth(model, g, c))
		s.Charts = append(s.Charts, growthCharts(model, c)...)
	}
	s.Tables = []report.Table{table}
	overview := chart.Origins(names, pairs)
	overview.Name, overview.Title = "one-ulp", "One ULP is "+words.List(outcomes)
	overview.Subtitle = "How far body 0's x is off, after one ULP is added to it at tick 0. A gap is an exact match."
	p.result.Summary.Charts = []chart.Chart{overview}

	var shows analysis.Tick
	if g := p.details.Growth[sim.Collide]; g.Outcome == visible {
		shows = g.Tick
	}
	p.tickMetric("ulp_growth_ticks", "the tick at which one ULP in body 0's x passes 0.01, in collide", shows)
	p.result.Sections = append(p.result.Sections, s)
	return nil
}

// inject compares a model with its injected twin. The traces are named after model.
func (p *probe) inject(model sim.Model) (*analysis.Comparison, error) {
	clean, name := p.setup(model)
	clean.Name, clean.Workers = string(model), 0
	injected := clean
	injected.Name, injected.Inject.ULPs = clean.Name+"-injected", 1
	_, c, err := p.compare("one ULP in "+name, true, clean, injected)
	return c, err
}

func explainGrowth(model sim.Model, g growth, c *analysis.Comparison) string {
	text := fmt.Sprintf("In %s, the error in body 0's x is %v", model, g)
	switch g.Outcome {
	case absorbed:
		if model == sim.Bounce { // the others could also lose it at a wall or in a sum
			text += ", where rounding eats it"
		}
		text += ". From then on all state is equal, so a check of the final checksum alone would miss the fault."
	case visible:
		text += fmt.Sprintf(", after %s s.", words.Number(float64(g.Tick.N)*c.TickSeconds()))
	default:
		text += fmt.Sprintf(". By then it has reached %d of %s, and the largest distance is %s.", c.Final.Differing, words.Count(c.Final.Entities, "body"), words.Number(c.Final.MaxAbs))
	}
	if g.AnyVisible.OK && g.AnyVisible != g.Tick {
		text += fmt.Sprintf(" The error spreads, and the first body to be visibly off, on any axis, is so at tick %v.", g.AnyVisible)
	}
	if d := g.Doubling; d != nil {
		text += fmt.Sprintf(" From tick %d to %d the largest distance doubles every %s.", d.From, d.To, words.Amount(d.Ticks, "tick"))
	}
	switch {
	case model == sim.Bounce && g.Outcome != visible:
		text += " Nothing in bounce amplifies an error."
	case model == sim.Collide:
		text += " This model is chaotic."
	}
	return text
}

func growthCharts(model sim.Model, c *analysis.Comparison) []chart.Chart {
	charts := []chart.Chart{chart.ULPGrowth(c)}
	if model == sim.Collide {
		charts = slices.Insert(charts, 0, chart.AbsoluteGrowth(c))
		charts = append(charts, chart.ULPHistogram(c), chart.FirstDivergence(c), chart.Snapshots(c))
	}
	for i := range charts {
		charts[i] = named("part4-"+string(model), charts[i])
		charts[i].Title = fmt.Sprintf("%s: %s", model, words.Lower(charts[i].Title))
	}
	return charts
}
