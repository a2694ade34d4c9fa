package analysis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis/table"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/words"
)

// namesOf returns the names of two runs, as "a and b".
func (c *Comparison) namesOf(runs [2]int) string {
	return c.Runs[runs[0]].Name + " and " + c.Runs[runs[1]].Name
}

// OriginName returns the first value seen to differ, as "body 0's x", or "" unless that one entity differed before all others.
func (c *Comparison) OriginName() string {
	if c.Origin == nil {
		return ""
	}
	i := slices.IndexFunc(c.Growth, func(s TickStats) bool { return s.Tick == c.Origin.Tick })
	if i < 0 || c.Growth[i].DifferingAnyField > 1 {
		return ""
	}
	return c.valueName(c.Origin.Label, c.Origin.Field)
}

// GrowthText says in a few sentences how the difference of diverged runs grew.
func (c *Comparison) GrowthText() string {
	if c.Final == nil {
		return "No distance was measured."
	}
	fields, noun := c.measuredNames(), c.Noun()
	worldMeasured := slices.ContainsFunc(c.Growth, func(s TickStats) bool { return s.world&inMeasuredField != 0 })
	if worldMeasured || c.worldOnly() {
		noun = "value"
	}
	measuredDiffer := worldMeasured || len(c.Onsets) > 0
	text := fmt.Sprintf("Up to %s, no %s was seen more than %s off in %s.", c.Clock.Name(c.Final.Tick), noun, c.ThresholdText(), fields)
	if why := c.visible.followed.cause; c.PairVisibleTick.OK && why != pastThreshold {
		text = fmt.Sprintf("The difference shows %s, where %s.", c.withTime(c.WhenPairVisible()), c.causeText(why))
	} else if c.PairVisibleTick.OK {
		text = fmt.Sprintf("The first %s is more than %s off in %s %s.", noun, c.ThresholdText(), fields, c.withTime(c.WhenPairVisible()))
	}
	if o := c.Origin; o != nil && !slices.Contains(c.MeasuredFields, o.Field) && !measuredDiffer {
		text = fmt.Sprintf("The measured fields (%s) are never seen to differ. To follow %s, which does, measure that field.", fields, o.Field)
	} else if o != nil && o.VisibleTick.OK && c.OriginName() != "" && c.visible.followed.cause == pastThreshold {
		text += fmt.Sprintf(" The first value seen to differ, %s, is more than %s off %s.", c.OriginName(), c.ThresholdText(), c.withTime(c.WhenOriginVisible()))
	}
	if d := c.Doubling; d != nil {
		largest := "largest"
		if slices.ContainsFunc(c.Growth, func(s TickStats) bool { return s.NonFinite > 0 && s.Tick <= d.To }) {
			largest += " finite"
		}
		text += fmt.Sprintf(" From %s to %s the %s distance doubles every %s (R² %.3f).", c.Clock.Name(d.From), c.Clock.Number(d.To), largest, c.Lapse(d.Ticks), d.RSquared)
	} else if measuredDiffer && !c.PairReconvergedTick.OK && !c.Sampled {
		text += " No exponential stretch was found in the growth."
	}
	if c.WhenVisible() == c.WhenPairVisible() {
		return text
	}
	const format = "Some two runs are first visibly apart %s, and the first seen so are %s. The rest of this text, and its table, are about %s, the first two seen to split. %s"
	return fmt.Sprintf(format, c.withTime(c.WhenVisible()), c.namesOf(c.visible.anyPair.runs), c.namesOf([2]int(c.Pair)), text)
}

// measuredNames lists the measured fields, or the first few of many.
func (c *Comparison) measuredNames() string {
	const mostListed = 12
	if len(c.MeasuredFields) > mostListed {
		return words.Some(c.MeasuredFields)
	}
	return words.List(c.MeasuredFields)
}

// withTime returns "at tick 154 (2.57 s)", or just the moment if the length of a tick is unknown.
func (c *Comparison) withTime(m Moment) string {
	if seconds := c.TickSeconds(); seconds > 0 && m.Tick.N > 0 && c.Clock.Counting != data.Times {
		return fmt.Sprintf("%v (%s %s)", m, words.Number(float64(m.Tick.N)*seconds), c.TimeUnit())
	}
	return m.String()
}

// GrowthTable samples the growth at evenly spaced rows and where it shows.
func (c *Comparison) GrowthTable() table.Table {
	const steps = 5
	t := table.Table{Columns: []string{c.Clock.Noun(), words.Plural(c.Noun()) + " off in " + c.measuredLabel(), "visibly", "median ULP", "99th pct ULP", "max ULP", "max distance"}}
	worldOnly := c.worldOnly()
	if worldOnly {
		t.Columns[1] = "values differing"
	}
	last, next := len(c.Growth)-1, 0
	for i, s := range c.Growth {
		if i*steps >= next*last {
			next++
		} else if At(s.Tick) != c.PairVisibleTick {
			continue
		}
		median, high, most, distance := "-", "-", "-", words.Number(s.MaxAbs)
		if u := s.ULPs; u != nil {
			median, high, most = fmt.Sprint(u.Median), fmt.Sprint(u.P99), fmt.Sprint(u.Max)
		}
		if s.NonFinite > 0 {
			distance = "not finite"
			if s.MaxAbs > 0 {
				distance += "; of the rest " + words.Number(s.MaxAbs)
			}
		}
		differing, visible := fmt.Sprint(s.Differing), fmt.Sprint(s.Visible)
		switch onlyUnmeasured := s.Differing == 0 && s.DifferingAnyField > 0; {
		case worldOnly && onlyUnmeasured:
			differing, visible = "in other fields", "-"
		case worldOnly:
			differing, visible = fmt.Sprint(s.Values), yesOrNo(s.shows())
		case onlyUnmeasured:
			differing, visible = fmt.Sprint(s.DifferingAnyField, " in other fields"), "-"
		case s.Differing == 0 && s.world != 0:
			differing, visible = "only the world", "-"
		}
		t.Add(c.Clock.Number(s.Tick), differing, visible, median, high, most, distance)
	}
	return t
}

// measuredLabel names the measured fields in a heading.
func (c *Comparison) measuredLabel() string {
	const mostListed = 3
	if len(c.MeasuredFields) > mostListed {
		return "a measured field"
	}
	return strings.Join(c.MeasuredFields, ", ")
}

func yesOrNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}
