package analysis

import (
	"fmt"

	"github.com/ulplab/ulplab/internal/words"
)

// Finding says in one or two sentences what became of the runs, for a reader who knows only what a tick is.
func (c *Comparison) Finding() string {
	ticks := c.Steps(c.TicksCompared)
	switch {
	case c.Verdict == Inconclusive && len(c.Doubtful) > 0:
		return fmt.Sprintf("Over %s the runs differ only in what may tell of the machine or the logging, so whether they are the same is open.", ticks)
	case c.Verdict == Inconclusive:
		return fmt.Sprintf("No difference was found in %s, but too little could be compared to call the runs the same.", ticks)
	case c.Verdict == Same && c.FirstBitTick.OK:
		return fmt.Sprintf("Over %s the runs stay within the tolerance that was given, though their bits differ %s.", ticks, c.WhenBitsDiffer().Since())
	case c.Verdict == Same && c.ChecksumsOnly:
		return fmt.Sprintf("The runs' checksums are equal at each of the %s compared. What the checksums leave out is unknown.", ticks)
	case c.Verdict == Same:
		return fmt.Sprintf("All that the runs recorded is equal at each of the %s compared.", ticks)
	}
	split := "The runs first differ " + c.WhenSplit().String()
	if len(c.Differences) > 0 && c.Differences[0].Field != "" && len(c.Differences) == 1 && len(c.Runs) == 2 {
		split += ", in " + c.valueName(c.Differences[0].Label, c.Differences[0].Field)
	}
	return split + ". " + c.fateText()
}

func (c *Comparison) fateText() string {
	subject := "They"
	if len(c.Runs) > 2 {
		subject = "Two of them"
	}
	switch {
	case c.FirstVisibleTick.OK && c.visible.anyPair.cause != pastThreshold:
		return fmt.Sprintf("%s are visibly apart %s, where %s.", subject, c.withTime(c.WhenVisible()), c.causeText(c.visible.anyPair.cause))
	case c.FirstVisibleTick.OK:
		text := fmt.Sprintf("%s are visibly apart, by more than %s, %s", subject, c.ThresholdText(), c.withTime(c.WhenVisible()))
		if c.Doubling != nil && len(c.Runs) == 2 {
			text += ", and while the gap grows it doubles every " + c.Lapse(c.Doubling.Ticks)
		}
		return text + "."
	case c.ReconvergedTick.OK:
		return fmt.Sprintf("%s they agree again, so a check of the end alone would miss it.", words.Upper(c.WhenReconverged().Since()))
	case c.Final == nil || len(c.MeasuredFields) == 0:
		return "How far apart they are is unknown, since no values could be measured."
	}
	return fmt.Sprintf("Up to %s they are never seen more than %s apart in %s.", c.Clock.Name(c.Final.Tick), c.ThresholdText(), c.measuredNames())
}

// causeText says why runs count as visibly apart though no distance has passed the threshold.
func (c *Comparison) causeText(why visibleCause) string {
	if why == notFinite {
		return "a value that differs is not finite"
	}
	return "one run lacks some " + c.Noun()
}
