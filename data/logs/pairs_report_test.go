package logs_test

// This file counts the outcomes of generated pairs, and describes the faults.

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
)

type outcomeCounts map[pairOutcome]int

func (c outcomeCounts) of(outcomes ...pairOutcome) int {
	total := 0
	for _, outcome := range outcomes {
		total += c[outcome]
	}
	return total
}

func (c outcomeCounts) pairs() int {
	return c[decidedRightly] + c.of(faultyOutcomes...)
}

func (c outcomeCounts) faultRate() float64 {
	return float64(c.of(faultyOutcomes...)) / float64(c.pairs())
}

type pairTally struct {
	all      outcomeCounts
	features map[string]outcomeCounts
	shown    map[pairOutcome][]string // descriptions of the first few of each fault
}

func newPairTally() *pairTally {
	return &pairTally{all: outcomeCounts{}, features: map[string]outcomeCounts{}, shown: map[pairOutcome][]string{}}
}

func (t *pairTally) add(trial pairTrial) {
	outcome := trial.outcome()
	t.all[outcome]++
	for _, feature := range trial.features {
		if t.features[feature] == nil {
			t.features[feature] = outcomeCounts{}
		}
		t.features[feature][outcome]++
	}
	if outcome != decidedRightly && len(t.shown[outcome]) < *pairsShown {
		t.shown[outcome] = append(t.shown[outcome], trial.describe())
	}
}

func (t *pairTally) totals() string {
	text := fmt.Sprintf("%d pairs: %d right", t.all.pairs(), t.all[decidedRightly])
	for _, outcome := range faultyOutcomes {
		text += fmt.Sprintf(", %d %s", t.all[outcome], outcome)
	}
	return text
}

// byFeature returns a table of the features whose pairs most often have a fault.
func (t *pairTally) byFeature() string {
	const rows = 25
	features := slices.Sorted(maps.Keys(t.features))
	slices.SortStableFunc(features, func(a, b string) int {
		return cmp.Compare(t.features[b].faultRate(), t.features[a].faultRate())
	})
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "feature\tpairs\tfaults")
	for _, outcome := range faultyOutcomes {
		fmt.Fprintf(table, "\t%s", outcome)
	}
	fmt.Fprintln(table)
	for _, feature := range features[:min(rows, len(features))] {
		counts := t.features[feature]
		fmt.Fprintf(table, "%s\t%d\t%.0f%%", feature, counts.pairs(), 100*counts.faultRate())
		for _, outcome := range faultyOutcomes {
			fmt.Fprintf(table, "\t%d", counts[outcome])
		}
		fmt.Fprintln(table)
	}
	table.Flush()
	return text.String()
}

func (t *pairTally) examples() string {
	var texts []string
	for _, outcome := range faultyOutcomes {
		texts = append(texts, t.shown[outcome]...)
	}
	texts = append(texts, "To write a pair to a folder, add: -pairs.seed SEED -pairs.out FOLDER")
	return strings.Join(texts, "\n")
}

// describe gives the seed, the features, the answer and the lines in question.
func (t pairTrial) describe() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s, seed %d: %s\n", t.outcome(), t.seed, strings.Join(t.features, ", "))
	if t.plant.kind != plantNothing {
		fmt.Fprintf(&text, "  planted: %s at tick %d\n", t.plant.kind, t.plant.tick)
	}
	for _, line := range t.answerLines() {
		line = strings.ReplaceAll(line, t.folder+string(filepath.Separator), "")
		fmt.Fprintf(&text, "  %.250s\n", line)
	}
	tick, entity := t.placeInQuestion()
	for side, name := range []string{"a.log", "b.log"} {
		for _, i := range t.linesInQuestion(side, tick, entity) {
			fmt.Fprintf(&text, "  %s:%d: %.400s\n", name, i+1, t.logs[side][i].text)
		}
	}
	return text.String()
}

// answerLines returns the error, or else the headline, the first difference and the first notes.
func (t pairTrial) answerLines() []string {
	if t.err != nil {
		return []string{"error: " + t.err.Error()}
	}
	lines := []string{"answer: " + t.result.Headline()}
	if len(t.result.Differences) > 0 {
		first := t.result.Differences[0]
		detail := fmt.Sprintf("field %q: %v against %v", first.Field, first.A, first.B)
		if first.OnlyIn != "" {
			detail = "only in " + first.OnlyIn
		}
		lines = append(lines, fmt.Sprintf("difference: entity %q, %s", first.Label, detail))
	}
	for _, note := range t.result.Notes[:min(3, len(t.result.Notes))] {
		lines = append(lines, "note: "+note)
	}
	return lines
}

// placeInQuestion returns where a difference was wrongly seen, or else where one
// was planted, or else the last tick.
func (t pairTrial) placeInQuestion() (tick, entity int) {
	outcome := t.outcome()
	switch {
	case outcome == falselyDiverged || outcome == divergedTooEarly:
		return int(t.result.FirstDivergentTick.N), noEntity
	case t.plant.kind != plantNothing:
		return t.plant.tick, t.plant.entity
	default:
		return t.logs[0][len(t.logs[0])-1].tick, noEntity
	}
}

// linesInQuestion returns the indexes of up to two of a tick's lines on one side. It prefers
// lines of state that the other side lacks, and among equals those of the entity.
func (p logPair) linesInQuestion(side, tick, entity int) []int {
	lines := p.logs[side]
	otherSide := p.logs[1-side].stateAt(tick)
	var indexes []int
	for i, line := range lines {
		if line.tick == tick && line.state != "" {
			indexes = append(indexes, i)
		}
	}
	interest := func(line printedLine) int {
		points := 0
		if !slices.Contains(otherSide, line.state) {
			points += 2
		}
		if line.entity == entity {
			points++
		}
		return points
	}
	slices.SortStableFunc(indexes, func(i, j int) int { return interest(lines[j]) - interest(lines[i]) })
	indexes = indexes[:min(2, len(indexes))]
	slices.Sort(indexes)
	return indexes
}
