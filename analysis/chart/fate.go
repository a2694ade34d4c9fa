package chart

import (
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/analysis"
)

// course is what became of the distance that a chart draws. Its title and its marks both come from that.
type course struct {
	visible, reconverged analysis.Moment
	nonFinite            int // the first index into the comparison's Growth with a distance that is not finite, or -1
}

// pairCourse is that of the first two runs to split.
func pairCourse(c *analysis.Comparison) course {
	return course{visible: c.WhenPairVisible(), reconverged: c.WhenPairReconverged(), nonFinite: firstNonFinite(c)}
}

// fate says in a clause what became of the difference between the first two runs to split. It names them if
// two others show one sooner, or may have, and names both values if the one that differed first is not the first to show.
func fate(c *analysis.Comparison) string {
	subject := "The difference"
	if c.WhenPairVisible() != c.WhenVisible() {
		names := shortNames(c)
		subject += fmt.Sprintf(" between %s and %s", names[c.Pair[0]], names[c.Pair[1]])
	}
	if originShowsLater(c) && firstNonFinite(c) < 0 && !c.PairReconvergedTick.OK {
		return fmt.Sprintf("%s shows in some %s %v, and in %s %v", subject, c.Noun(), c.WhenPairVisible(), soleOrigin(c), c.WhenOriginVisible())
	}
	return subject + " " + pairCourse(c).fate(c)
}

// soleOrigin names the one measured value in which the runs split, or returns "" if there were more.
func soleOrigin(c *analysis.Comparison) string {
	if c.Origin == nil || c.DifferenceCount == nil || *c.DifferenceCount != 1 || !slices.Contains(c.MeasuredFields, c.Origin.Field) {
		return ""
	}
	return c.OriginName()
}

func originShowsLater(c *analysis.Comparison) bool {
	return soleOrigin(c) != "" && c.Origin.VisibleTick.OK && c.Origin.VisibleTick != c.PairVisibleTick
}

// fate ends a sentence whose subject is the difference.
func (k course) fate(c *analysis.Comparison) string {
	shows := fmt.Sprint("shows ", k.visible)
	switch {
	case k.visible.Tick.OK && k.nonFinite >= 0:
		return shows + ", and some values are not finite"
	case k.visible.Tick.OK && k.reconverged.Tick.OK:
		return shows + " and is gone " + k.reconverged.Since()
	case k.visible.Tick.OK:
		return shows
	case k.reconverged.Tick.OK:
		return fmt.Sprint("is absorbed ", k.reconverged)
	}
	return "does not show by " + c.Clock.Name(c.Final.Tick)
}

func (k course) marks(c *analysis.Comparison) (marks []Mark) {
	if t := c.FirstDivergentTick; t != c.FirstComparedTick && t != k.visible.Tick {
		marks = append(marks, markOf("split", c.WhenSplit()))
	}
	if k.visible.Tick.OK {
		marks = append(marks, markOf("first "+c.Noun()+" visible", k.visible))
	}
	if k.nonFinite >= 0 {
		marks = append(marks, Mark{c.Clock.Value(c.Growth[k.nonFinite].Tick), "not finite"})
	} else if k.reconverged.Tick.OK {
		marks = append(marks, markOf("absorbed", k.reconverged))
	}
	return marks
}
