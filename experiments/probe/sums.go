package probe

import (
	"fmt"
	"math"
	"slices"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim"
)

// sums are three ways to break a parallel sum, and one to fix it.
var sums = [...]struct {
	sum   sim.Sum
	order string
}{
	{sim.Race, "real threads, no lock"},
	{sim.Arrival, "real threads, a lock"},
	{sim.Shuffled, "emulated, from seeds"},
	{sim.Tree, "real threads, fixed order"},
}

// sumRuns is what the runs of one sum gave.
type sumRuns struct {
	Distinct   int           `json:"distinct_checksums"`
	OutOfOrder int64         `json:"out_of_order_ticks"`
	FirstSplit analysis.Tick `json:"first_divergent_tick"`
	Runs       []run         `json:"runs"`
}

// parallelSum is part 2: floats added in another order give another sum.
func (p *probe) parallelSum() error {
	table := report.Table{Columns: []string{"sum", "schedule", "distinct checksums", "first split among all runs", "ticks out of order"}}
	strips := chart.Chart{Name: "part2-groups"}
	p.details.Sums = map[sim.Sum]sumRuns{}
	var counts []string
	for _, method := range sums {
		runs, c, err := p.repeat(method.sum)
		if err != nil {
			return err
		}
		p.details.Sums[method.sum] = runs
		outOfOrder := fmt.Sprintf("%d of %d", runs.OutOfOrder, sumRunsEach*p.base.Ticks)
		if method.sum == sim.Shuffled || method.sum == sim.Tree {
			outOfOrder = "-" // the workers' order plays no part in the sum
		}
		table.Add(string(method.sum), method.order, fmt.Sprintf("%d of %d", runs.Distinct, sumRunsEach), runs.FirstSplit.String(), outOfOrder)
		counts = append(counts, fmt.Sprintf("%d with %s", runs.Distinct, method.sum))
		strip := chart.Groups(c)
		strip.Panels[0].Title = fmt.Sprintf("%s: %s", method.sum, method.order)
		strips.Subtitle, strips.Panels = strip.Subtitle, append(strips.Panels, strip.Panels...)
	}
	strips.Title = fmt.Sprintf("Distinct results in %d runs: %s", sumRunsEach, words.List(counts))
	s := report.Section{Title: "2. Does a parallel sum repeat?", Tables: []report.Table{table}, Charts: []chart.Chart{strips}, Lead: []string{strips.Name}}
	arrival := p.details.Sums[sim.Arrival]
	distinct := float64(arrival.Distinct)
	if p.own {
		p.explainOwnSums(&s)
	} else {
		s.Text = p.explainSums()
	}
	acted := slices.ContainsFunc(arrival.Runs, func(r run) bool { return r.whyIdle("sum") == "" })
	if p.own && !acted {
		distinct = math.NaN()
	}
	_, model := p.setup(sim.Pull)
	p.metric("divergent_run_count", fmt.Sprintf("different results in %d runs of %s, whose threads add to one sum as they arrive", sumRunsEach, model), distinct)
	p.result.Metrics[len(p.result.Metrics)-1].Quantity = true
	p.result.Sections = append(p.result.Sections, s)
	return nil
}

// repeat runs pull several times with one sum. Part 3 looks at the runs of arrival.
func (p *probe) repeat(sum sim.Sum) (result sumRuns, c *analysis.Comparison, err error) {
	s, _ := p.setup(sim.Pull)
	s.Sum = sum
	all := p.repeats(s, string(sum), sumRunsEach)
	for i := 0; i < len(all) && sum == sim.Shuffled; i++ {
		all[i].ScheduleSeed = uint32(i + 1)
	}
	result.Runs, c, err = p.compare("the sum "+string(sum), sum == sim.Arrival, all...)
	if err != nil {
		return result, nil, err
	}
	if sum == sim.Arrival {
		p.split = c
	}
	distinct := map[data.Digest]bool{}
	for _, r := range result.Runs {
		result.OutOfOrder, distinct[r.Checksum] = result.OutOfOrder+r.OutOfOrder, true
	}
	result.Distinct, result.FirstSplit = len(distinct), c.FirstDivergentTick
	return result, c, nil
}

func (p *probe) explainSums() []string {
	var s report.Section
	for _, sum := range []sim.Sum{sim.Arrival, sim.Race} {
		runs, inOrder := p.details.Sums[sum], 0
		for _, r := range runs.Runs {
			if r.OutOfOrder == 0 {
				inOrder++
			}
		}
		if inOrder > 1 {
			p.warn("False determinism: %d of the %d %s runs agree only because their workers never overlapped (%s). Where they do overlap, the sum depends on their order.", inOrder, sumRunsEach, sum, p.whyAlone())
		} else if runs.Distinct == 1 {
			p.warn("False determinism: the %d %s runs end on one checksum by chance, although chunks arrived out of order in %s. The sum still depends on the order.", sumRunsEach, sum, words.Count(runs.OutOfOrder, "tick"))
		}
	}
	results := func(sum sim.Sum) string { return words.Count(p.details.Sums[sum].Distinct, "distinct result") }
	answer := "No."
	if p.details.Sums[sim.Arrival].Distinct == 1 {
		answer = "It did here, but nothing makes it."
	}
	s.Say("%s In pull, every body is drawn to the centre of all, which takes a sum. When workers add their chunks under a lock as they arrive, %d runs gave %s. No update is lost there; only the order changes, and with it the rounding.",
		answer, sumRunsEach, results(sim.Arrival))
	s.Say("That is the sum arrival. Race is the same without the lock, so it can also lose updates; it gave %s. Shuffled draws the order from seeds 1 to %d, so it shows the same on any machine: %s. The fix is an order that the workers cannot change: tree gave %s.",
		results(sim.Race), sumRunsEach, results(sim.Shuffled), results(sim.Tree))
	return s.Text
}
