package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis/internal/prose"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/words"
)

// MIME renders the comparison for a notebook cell. Package chart draws it, and
// package report does both.
func (c *Comparison) MIME() map[string][]byte {
	var d prose.Doc
	d.Title(4, c.Headline())
	d.Paragraphs(strings.Join(c.Summary(), " "))
	d.Tables(c.DifferenceTables()...)
	d.Paragraphs(c.Next...)
	if c.Final != nil && len(c.MeasuredFields) > 0 {
		d.Paragraphs(c.GrowthText())
	}
	d.List(c.Notes...)
	return d.MIME()
}

// Summary says in a few paragraphs what was compared, and where it split.
func (c *Comparison) Summary() (text []string) {
	if c.TicksCompared > 0 {
		text = append(text, fmt.Sprintf("Compared %s of %d runs, from %s to %s.", c.Steps(c.TicksCompared), len(c.Runs), c.Clock.Number(c.FirstComparedTick.N), c.Clock.Number(c.LastComparedTick.N)))
	}
	if len(c.Runs) > 2 && len(c.Groups) > 1 {
		text = append(text, fmt.Sprintf("Grouped by agreement, they are %s.", c.groupsText()))
	}
	if c.Verdict == Diverged {
		text = append(text, c.SplitText())
	}
	if c.FirstBitTick != c.FirstDivergentTick {
		text = append(text, c.bitText())
	}
	return text
}

// Headline gives the verdict in one line.
func (c *Comparison) Headline() string {
	switch {
	case c.Verdict == Same && c.FirstBitTick.OK:
		return fmt.Sprintf("Same within the tolerance of %s, but not bit for bit", c.ToleranceText())
	case c.Verdict == Same && c.ChecksumsOnly:
		return fmt.Sprintf("Same: the checksums are equal at every %s compared", c.Clock.Noun())
	case c.Verdict == Same && c.Clock.Counting == data.ByLine:
		return "Same: all lines are equal"
	case c.Verdict == Same && c.partly:
		return "Same: the checksums are equal, and so are the values as far as they can be compared"
	case c.Verdict == Same && c.logged:
		return "Same: all values that were read are equal, bit for bit"
	case c.Verdict == Same:
		return "Same: all recorded state is equal, bit for bit"
	case c.Verdict == Inconclusive && len(c.Doubtful) > 0:
		return "Inconclusive: the runs differ, but only in what may not be state"
	case c.Verdict == Inconclusive:
		return "Inconclusive: no difference was found, but that does not show the runs are the same"
	}
	return "Diverged " + c.WhenSplit().String()
}

// Name returns "tick 28", or "time 2.8" or "line 28" where the runs go by those.
func (c *Comparison) Name(t Tick) string { return c.Clock.Name(t.N) }

// Steps returns "12 ticks", or the like for what the runs go by.
func (c *Comparison) Steps(n int64) string { return words.Count(n, c.Clock.StepNoun()) }

// Lapse returns a measured number of ticks as "7.87 ticks", or as a time where the runs give times.
func (c *Comparison) Lapse(ticks float64) string {
	if c.Clock.Counting == data.Times {
		return words.Number(ticks*c.Clock.Value(1)) + " " + cmp.Or(c.Clock.Unit, "units of time")
	}
	return words.Amount(ticks, c.Clock.Noun())
}

func (c *Comparison) groupsText() string {
	var lists []string
	for _, group := range c.Groups {
		var names []string
		for _, run := range group {
			names = append(names, c.Runs[run].Name)
		}
		lists = append(lists, "{"+strings.Join(names, ", ")+"}")
	}
	return strings.Join(lists, " ")
}

func (c *Comparison) bitText() string {
	text := fmt.Sprintf("Bits first differ %v, within the tolerance", c.WhenBitsDiffer())
	if len(c.BitDifferences) == 0 {
		return text + "."
	}
	d := c.BitDifferences[0]
	return fmt.Sprintf("%s: %s is %s against %s.", text, c.valueName(d.Label, d.Field), d.text[0], d.text[1])
}

// ValueName returns "body 4's x", or just the field of no entity. A cell of an array names its field itself.
func ValueName(noun, entity, field string) string {
	switch {
	case entity == "":
		return field
	case strings.HasPrefix(entity, field+"["):
		return entity
	case field == "":
		return noun + " " + entity
	}
	return fmt.Sprintf("%s %s's %s", noun, entity, field)
}

func (c *Comparison) valueName(entity, field string) string {
	return ValueName(c.Noun(), entity, field)
}

// ownersText says whose values differ, given the number of entities among them.
func (c *Comparison) ownersText(entities int) string {
	if entities == 0 || c.worldOnly() {
		return "the whole world"
	}
	return words.Count(entities, c.Noun())
}

// worldOnly reports whether the runs were measured, and had no entities.
func (c *Comparison) worldOnly() bool {
	return c.Final != nil && !slices.ContainsFunc(c.Growth, func(s TickStats) bool { return !s.worldOnly })
}

// SplitText says in a few sentences where diverged runs split, and whether they heal.
func (c *Comparison) SplitText() string {
	if c.Pair == nil {
		return "The runs show no difference."
	}
	text := fmt.Sprintf("A is %s and B is %s. ", c.Runs[c.Pair[0]].Name, c.Runs[c.Pair[1]].Name)
	if c.LastEqualTick.OK {
		text += fmt.Sprintf("They are equal at %s and differ at %s", c.Name(c.LastEqualTick), c.Name(c.FirstDivergentTick))
		if seconds := c.TickSeconds(); seconds > 0 && c.logged && c.Clock.Counting != data.Times {
			text += fmt.Sprintf(" (%s %s)", words.Number(float64(c.FirstDivergentTick.N)*seconds), c.TimeUnit())
		}
	} else {
		text += fmt.Sprintf("They differ from the first %s compared, %s", c.Clock.Noun(), c.Clock.Number(c.FirstDivergentTick.N))
	}
	text += c.placesText()
	since := words.Upper(c.WhenPairReconverged().Since())
	if c.WhenPairReconverged().Exact {
		since += " on"
	}
	switch t := c.PairReconvergedTick; {
	case t.OK && c.Clock.Counting == data.ByLine:
		text += ". " + since + ", they are equal again"
	case t.OK && c.ChecksumsOnly:
		text += ". " + since + ", their checksums are equal again"
	case t.OK:
		text += ". " + since + ", all their recorded state is equal again"
	case c.lastUnequal > c.FirstDivergentTick.N && c.Final == nil:
		text += ". They still differ at " + c.Clock.Name(c.lastUnequal)
	}
	return text + "."
}

// placesText ends a sentence with what differs at the first divergent tick. Its count is over all fields, and
// those of the growth are over the measured ones, so it gives both where they are unlike.
func (c *Comparison) placesText() string {
	if c.DifferenceCount == nil || *c.DifferenceCount == 0 {
		return ""
	}
	places, entities := *c.DifferenceCount, *c.DifferingEntities
	text := ", in " + words.Count(places, "place")
	if places > 1 && (entities > 1 || places > mostRows) {
		text += " of " + c.ownersText(entities)
	}
	if places > mostRows {
		text += fmt.Sprintf("; the first %d are below", mostRows)
	}
	if len(c.Onsets) > 0 && c.Growth[0].Tick == c.FirstDivergentTick.N && c.Growth[0].Differing < entities {
		text += fmt.Sprintf(". In %s, which distances and charts go by, that is %s", c.measuredNames(), words.Count(c.Growth[0].Differing, c.Noun()))
	}
	return text
}
