package analysis

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/words"
)

// lifeWatch looks for the first sign that what is compared is alive.
type lifeWatch struct {
	checksum  data.Digest // the first of each
	hashes    data.Hashes
	changed   bool
	peopled   bool // there was an entity, or no telling
	stateSeen bool
}

var noEntities = (&data.Frame{Columns: []data.Column{{}}}).Hashes()

func (w *lifeWatch) see(p *pair, a, b *data.Frame) {
	if p.logged { // each column of a log has a history, which shows more
		w.stateSeen = w.stateSeen || p.hasValues
		return
	}
	hasState := func(f *data.Frame) bool { return f.HasState() || f.Stored.State.IsSet() }
	state := hasState(a) && hasState(b)
	w.stateSeen = w.stateSeen || state
	if w.changed && w.peopled {
		return
	}
	checksums := a.Checksum.IsSet() && b.Checksum.IsSet()
	if checksums {
		w.checksum = cmp.Or(w.checksum, a.Checksum)
		w.changed = w.changed || a.Checksum != w.checksum
	}
	if !state {
		w.peopled = true
		return
	}
	now := a.Hashes()
	w.hashes = cmp.Or(w.hashes, now)
	w.changed, w.peopled = w.changed || now != w.hashes, w.peopled || now != noEntities
}

// noteCoverage says what was not compared.
func (c *comparer) noteCoverage() {
	const mostPairs = 6
	hasSums := slices.ContainsFunc(c.pairs, func(p *pair) bool { return p.checksums.count > 0 || p.checksums.differed })
	c.logged = slices.ContainsFunc(c.pairs, func(p *pair) bool { return p.logged })
	c.ChecksumsOnly = c.TicksCompared > 0 && !c.life.stateSeen && (hasSums || !c.logged)
	told := 0
	for _, p := range c.pairs {
		c.doubtNaN(p)
		if p.logged && p.compared {
			c.noteLogs(p)
		} else if text := c.whyNotWhole(p); text != "" {
			told++
			if told > mostPairs {
				text = "More pairs of runs could not be compared in full."
			}
			c.doubt("%s", text)
		}
	}
	c.noteTicks()
	c.noteTypes()
	if c.growth == nil && c.TicksCompared > 0 {
		c.doubtLife()
	}
}

// whyNotWhole says why a pair could not be compared in full, or returns "".
func (c *comparer) whyNotWhole(p *pair) string {
	a, b := c.Runs[p.a], c.Runs[p.b]
	both, unmatched := a.Name+" and "+b.Name, p.unmatchedNames()
	switch {
	case p.countsDifferently():
		return fmt.Sprintf("%s goes by %s and %s by %s, so they cannot be lined up. --tick and --checksum give the words that a log uses, or else --pattern reads it.",
			a.Name, clockOf(p.logs[0]).Noun(), b.Name, clockOf(p.logs[1]).Noun())
	case p.apart, p.compared && !p.partial && len(unmatched) == 0:
		return ""
	case p.logged && p.firstMet.OK:
		text := both + " have ticks in common, but no checksum or field that both give at one of them."
		if len(unmatched) > 0 {
			text += fmt.Sprintf(" Only one has %s.", words.Some(unmatched))
		}
		return text
	case len(unmatched) > 0 && !p.logged && a.Ticks > 0 && b.Ticks > 0:
		return fmt.Sprintf("%s do not both have, as the same kind of number: %s. That state was not compared.", both, strings.Join(unmatched, ", "))
	case !p.firstMet.OK:
		return fmt.Sprintf("%s have no %s in common.", both, c.Clock.Noun())
	case !p.compared:
		return both + " have nothing to compare: hashes compare only if the columns have the same order and types."
	}
	return fmt.Sprintf("At some ticks only the checksums of %s could be compared, not all their state.", both)
}

func (e *evidence) unmatchedNames() []string {
	onlyB := slices.DeleteFunc(slices.Clone(e.unmatched[1]), func(name string) bool { return slices.Contains(e.unmatched[0], name) })
	return slices.Concat(e.unmatched[0], onlyB)
}

// noteTicks says where the runs have different ticks.
func (c *comparer) noteTicks() {
	if c.Clock.Counting == data.ByLine || c.TicksCompared == 0 {
		return
	}
	for i, run := range c.Runs {
		isUneven := func(p *pair) bool {
			return !p.apart && (p.a == i || p.b == i) && c.Runs[p.a].Ticks != c.Runs[p.b].Ticks
		}
		uneven := slices.ContainsFunc(c.pairs, isUneven) || run.FirstTick != c.Runs[0].FirstTick && round(c.sources[i].info.Log) == 0
		if run.Ticks > 0 && uneven {
			c.note("%s has %s, from %s to %s. Only the %s that runs have in common were compared.",
				run.Name, c.Steps(run.Ticks), c.Clock.Number(run.FirstTick.N), c.Clock.Number(run.LastTick.N), words.Plural(c.Clock.Noun()))
		}
	}
	if span := c.LastComparedTick.N - c.FirstComparedTick.N + 1; c.TicksCompared < span && c.Clock.Counting == data.Ticks {
		c.note("Only %d of the %d ticks from %v to %v were compared.", c.TicksCompared, span, c.FirstComparedTick, c.LastComparedTick)
	}
}

func (c *comparer) noteTypes() {
	for _, p := range c.pairs {
		ofA, ofB := c.sources[p.a].info.Fields, c.sources[p.b].info.Fields
		for i := range p.columns {
			if at := p.columns[i].at; p.a == 0 && ofA[at[0]].Type != ofB[at[1]].Type {
				c.note("The field %s has different types in the runs, and was compared by value in the wider one.", p.columns[i].name)
			}
		}
	}
}

// doubtNaN doubts agreement on columns that have turned to NaN for good.
func (c *comparer) doubtNaN(p *pair) {
	var names []string
	since := int64(math.MaxInt64)
	for i := range p.columns {
		if column := &p.columns[i]; column.nanSince.OK {
			names, since = append(names, column.name), min(since, column.nanSince.N)
		}
	}
	if len(names) > 0 && !p.differed {
		c.doubt("From %s on, both runs have nothing but NaN in %s. Runs that have broken down agree whatever led there.", c.Clock.Name(since), words.Some(names))
		c.suggestUnlessAll(p, names)
	} else if p.hollowSince.OK && p.hadSubstance && !p.differed {
		c.doubt("From %s on, the runs give no finite value. Runs that have broken down agree whatever led there.", c.Name(p.hollowSince))
		c.suggestUntil(At(p.hollowSince.N - 1))
	}
}

// suggestUnlessAll suggests that columns be ignored, unless no evidence would be left without them.
func (c *comparer) suggestUnlessAll(p *pair, names []string) {
	if p.hasWitness(slices.Concat(names, p.rounded)) {
		c.suggest(names...)
	}
}

// doubtLife doubts agreement on what is empty or never changes.
func (c *comparer) doubtLife() {
	alive, peopled := c.life.changed, c.life.peopled
	if c.logged {
		alive = !slices.ContainsFunc(c.pairs, func(p *pair) bool { return p.compared && !p.isAlive() })
		peopled = true
	}
	hasOnlyText := c.logged && !c.life.stateSeen && !c.ChecksumsOnly
	oneOfMany := slices.ContainsFunc(c.Runs, func(r Run) bool { return r.Ticks > 1 })
	switch {
	case !peopled && alive:
		c.note("The runs hold no entities, so only their checksums were compared.")
	case alive:
	case !peopled:
		c.doubt("The runs hold no entities, so there was nothing to compare.")
	case hasOnlyText && c.Clock.Counting == data.ByLine:
		c.doubt("No kind of line comes again with other numbers, or has a float in full, so nothing shows that these are the logs of a simulation. Print a checksum or the state.")
	case hasOnlyText:
		c.doubt("No checksum or value was recognised, so only text was compared. --checksum, --values or --pattern names one.")
	case c.TicksCompared > 1 && c.ChecksumsOnly:
		c.doubt("The checksum never changes from tick to tick, so its agreement shows nothing.")
	case c.TicksCompared > 1:
		c.doubt("What was recorded never changes from %s to %[1]s, clocks aside, so its agreement shows nothing.", c.Clock.StepNoun())
	case oneOfMany:
		c.doubt("The runs have only one %s in common, so no step was compared.", c.Clock.Noun())
	default:
		c.note("Each run has only one %s, so no step was compared.", c.Clock.Noun())
	}
}

// isAlive reports whether something that two logs agree on changes.
func (e *evidence) isAlive() bool {
	if e.checksums.count > 1 && !e.checksums.changed { // a counter beside a dead checksum does not bring it to life
		return slices.ContainsFunc(e.columns, func(c column) bool { return c.changed && c.ofEntities })
	}
	// Beside ticks, a line that changes is too often a count of the progress.
	return e.checksums.changed || e.hasWitness(nil) || e.lines[data.Repeats].hasWitness() || e.byLine && (e.lines[data.OtherLines].hasWitness() || hasFullFloats(e.logs[0]))
}

// hasFullFloats reports whether the lines of a log have results with all their digits.
func hasFullFloats(log *data.Log) bool {
	const digitsOfFloat32 = 9
	format := log.Format(data.OtherLines.String())
	return format.Digits >= digitsOfFloat32 && format.Step == 0
}

// noteLogs says what the logs of a pair left open.
func (c *comparer) noteLogs(p *pair) {
	a, b := c.Runs[p.a], c.Runs[p.b]
	// Live checksums that agree stand in for digits that were not printed, and for the fields of a trace that a log lacks.
	vouched := p.checksums.vouches(min(a.LastTick.N, b.LastTick.N))
	var inDoubt []string
	for side, names := range p.unmatched {
		if p.logs[side] != nil || !vouched {
			inDoubt = append(inDoubt, names...)
		}
	}
	if unmatched := p.unmatchedNames(); len(unmatched) > 0 {
		text := fmt.Sprintf("%s and %s do not both have, as the same kind of value: %s. That was not compared.", a.Name, b.Name, words.Some(unmatched))
		c.AddNote(Note{Text: text, Doubt: len(inDoubt) > 0})
		c.suggest(inDoubt...)
		c.partly = true
	}
	rounded := slices.Clone(p.rounded)
	for _, column := range data.LineColumns {
		if name := column.String(); p.tolerance.isTooCoarse(p.logs[0].Format(name), p.logs[1].Format(name)) {
			rounded = append(rounded, name)
		}
	}
	// Times at even steps were chosen. Others were worked out, as an adaptive step is.
	if p.bothLogs && p.logs[0].ShortTimes && c.sources[p.a].spacing.broken && c.sources[p.b].spacing.broken && c.Clock.Value(1) > p.tolerance.absolute {
		rounded = append(rounded, c.Clock.Noun())
	}
	rounded = slices.DeleteFunc(rounded, func(name string) bool {
		return slices.Contains(c.SuggestedIgnore, name) || vouched && p.logs[0].Format(name).Looks != ""
	})
	if len(rounded) == 0 || p.differed {
		return
	}
	text := fmt.Sprintf("The values of %s are equal only as far as they were printed, which is too few digits to tell one float from the next.", words.Some(rounded))
	c.AddNote(Note{Text: text, Doubt: !vouched})
	c.partly, c.printedShort = true, true
	if !vouched {
		c.suggestUnlessAll(p, rounded)
	}
}

// seeSubstance follows whether two logs still give anything but blanks, nulls and what is not finite.
func (e *evidence) seeSubstance(f *data.Frame) {
	isState := func(c data.Column) bool {
		return hasSubstance(c) && (e.logs[0].Shapes == nil || c.Type != data.Text && e.logs[0].Format(c.Name).Looks == "")
	}
	if f.Checksum.IsSet() || slices.ContainsFunc(f.Columns, isState) {
		e.hollowSince, e.hadSubstance = Tick{}, true
	} else if f.HasState() || f.Text.IsEmpty() {
		e.hollowSince = cmp.Or(e.hollowSince, At(e.tick))
	}
}

func hasSubstance(c data.Column) bool {
	for row := range c.Len() {
		v := c.At(row)
		switch x := v.Float(); {
		case isNoNumber(v):
		case c.Type == data.Text && strings.Trim(c.Texts()[row], "*") == "": // a number that did not fit, in Fortran
		case x-x == 0:
			return true
		}
	}
	return false
}
