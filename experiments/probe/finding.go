package probe

import (
	"fmt"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim"
)

// finding sums up the parts that were run, a sentence for each question.
func (p *probe) finding() string {
	var sentences []string
	for _, s := range []string{p.repeatFinding(), p.sumFinding(), p.growthFinding()} {
		if s != "" {
			sentences = append(sentences, s)
		}
	}
	return strings.Join(sentences, " ")
}

func (p *probe) repeatFinding() string {
	if p.control == nil {
		return ""
	}
	subject := "A simulation whose threads share no arithmetic"
	if p.own {
		subject = "The simulation " + p.model.Name
	}
	shared := int64(0)
	for _, r := range p.details.Stable {
		shared += r.Shared
	}
	switch {
	case p.control.Verdict == analysis.Diverged:
		return fmt.Sprintf("%s did not repeat: %d runs differed from step %v on.", subject, stableRuns, p.control.FirstDivergentTick)
	case shared == 0 || p.control.Verdict == analysis.Inconclusive:
		return fmt.Sprintf("%s showed no difference in %d runs, but its threads were not put to the test.", subject, stableRuns)
	}
	return fmt.Sprintf("%s gave the same result, bit for bit, in all %d runs.", subject, stableRuns)
}

func (p *probe) sumFinding() string {
	arrival, tried := p.details.Sums[sim.Arrival]
	switch {
	case !tried:
		return ""
	case p.own && p.details.Sums[sim.Tree].Runs[0].whyIdle("sum") != "":
		return "It takes no sum whose order could be changed."
	case arrival.Distinct == 1:
		return fmt.Sprintf("With threads adding to one sum as they finished, %d runs happened to agree here, but with that order shuffled on purpose they gave %s.",
			sumRunsEach, words.Count(p.details.Sums[sim.Shuffled].Distinct, "result"))
	}
	return fmt.Sprintf("With threads adding to one sum as they finished, %d runs gave %d different results; with a fixed order they gave %d.",
		sumRunsEach, arrival.Distinct, p.details.Sums[sim.Tree].Distinct)
}

func (p *probe) growthFinding() string {
	if len(p.details.Growth) == 0 {
		return ""
	}
	if p.own {
		return "The smallest possible error in one number, one ULP, " + p.details.Growth[sim.Model(p.model.Name)].fate() + "."
	}
	var fates []string
	for _, model := range sim.Models() {
		fates = append(fates, fmt.Sprintf("in %s it %s", model, p.details.Growth[model].fate()))
	}
	return "The smallest possible error, one ULP, was added to one number in each of three models: " + strings.Join(fates, "; ") + "."
}

func (g growth) fate() string {
	switch g.Outcome {
	case visible:
		if g.AnyVisible != g.Tick {
			return fmt.Sprintf("became visible in that number after %v steps (ticks), and in another already after %v", g.Tick, g.AnyVisible)
		}
		return fmt.Sprintf("became visible after %v steps (ticks)", g.Tick)
	case absorbed:
		return "vanished"
	}
	return "stayed too small to see"
}
