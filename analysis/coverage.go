package analysis

import (
	"cmp"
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
	hasState := func(f *data.Frame) bool { return f.HasState() || f.Stored.State.IsSet() }
	state := hasState(a) && hasState(b) && (!p.logged || p.haveValues(a, b))
	w.stateSeen = w.stateSeen || state
	if w.changed && w.peopled {
		return
	}
	checksums := a.Checksum.IsSet() && b.Checksum.IsSet()
	if checksums {
		w.checksum = cmp.Or(w.checksum, a.Checksum)
		w.changed = w.changed || a.Checksum != w.checksum
	}
	// A counter beside a dead checksum does not bring it to life.
	if !state || checksums && a.Len() == 1 && a.Entity(0) == data.World {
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
	told := 0
	c.ChecksumsOnly = c.TicksCompared > 0 && !c.life.stateSeen
	for _, p := range c.pairs {
		a, b := c.Runs[p.a], c.Runs[p.b]
		if p.apart {
			continue
		}
		if p.logged && p.compared {
			c.logged = true
			c.noteLogs(p)
			continue
		}
		if p.compared && !p.partial && len(p.unmatched) == 0 {
			continue
		}
		told++
		switch {
		case told > mostPairs:
			c.doubt("More pairs of runs could not be compared in full.")
		case p.logged && p.met:
			c.doubt("%s and %s have ticks in common, but no checksum or field that both give at one of them.", a.Name, b.Name)
		case len(p.unmatched) > 0 && !p.logged && a.Ticks > 0 && b.Ticks > 0:
			c.doubt("%s and %s do not both have, as the same kind of number: %s. That state was not compared.", a.Name, b.Name, strings.Join(p.unmatched, ", "))
		case !p.met:
			c.doubt("%s and %s have no tick in common.", a.Name, b.Name)
		case !p.compared:
			c.doubt("%s and %s have nothing to compare: hashes compare only if the columns have the same order and types.", a.Name, b.Name)
		default:
			c.doubt("At some ticks only the checksums of %s and %s could be compared, not all their state.", a.Name, b.Name)
		}
	}
	for i, run := range c.Runs {
		uneven := run.Ticks != c.TicksCompared || run.Ticks != c.Runs[0].Ticks
		if round(c.logs[i]) > 0 {
			uneven = slices.ContainsFunc(c.pairs, func(p *pair) bool {
				return !p.apart && (p.a == i || p.b == i) && c.Runs[p.a].Ticks != c.Runs[p.b].Ticks
			})
		}
		if run.Ticks > 0 && c.TicksCompared > 0 && uneven {
			c.note("%s has %s, from %v to %v. Only ticks that runs have in common were compared.", run.Name, words.Count(run.Ticks, "tick"), run.FirstTick, run.LastTick)
		}
		for _, f := range c.fields[i] {
			if slices.ContainsFunc(c.fields[0], func(g data.Field) bool {
				return g.Name == f.Name && g.Type != f.Type && g.Type.IsFloat() == f.Type.IsFloat()
			}) {
				c.note("The field %s has different types in the runs, and was compared by value in the wider one.", f.Name)
			}
		}
	}
	if span := c.LastComparedTick.N - c.FirstComparedTick.N + 1; c.TicksCompared > 0 && c.TicksCompared < span {
		c.note("Only %d of the %d ticks from %v to %v were compared.", c.TicksCompared, span, c.FirstComparedTick, c.LastComparedTick)
	}
	oneOfMany := slices.ContainsFunc(c.Runs, func(r Run) bool { return r.Ticks > 1 })
	switch {
	case c.growth != nil || c.TicksCompared == 0:
	case !c.life.peopled && c.life.changed:
		c.note("The runs hold no entities, so only their checksums were compared.")
	case c.life.changed:
	case !c.life.peopled:
		c.doubt("The runs hold no entities, so there was nothing to compare.")
	case c.TicksCompared > 1 && c.ChecksumsOnly:
		c.doubt("The checksum never changes from tick to tick, so its agreement shows nothing.")
	case c.TicksCompared > 1:
		c.doubt("What was recorded never changes from tick to tick, so its agreement shows nothing.")
	case oneOfMany:
		c.doubt("The runs have only one tick in common, so no step was compared.")
	default:
		c.note("Each run has only one tick, so no step was compared.")
	}
}

// noteLogs says what the logs of a pair left open. Where live checksums agree,
// that casts no doubt on the verdict.
func (c *comparer) noteLogs(p *pair) {
	a, b := c.Runs[p.a], c.Runs[p.b]
	say := c.doubt
	// Where one program leaves out a single checksum, what it gave in its place may be that checksum.
	lostOne := p.text.Related && p.loneSums == 1 && len(p.unmatched) > 0
	if !lostOne && p.checksums.vouches(min(a.LastTick.N, b.LastTick.N)) {
		say, c.partly = c.note, c.partly || len(p.unmatched)+len(p.rounded) > 0 || p.gap.OK
	}
	if len(p.unmatched) > 0 {
		say("%s and %s do not both have, as the same kind of value: %s. That state was not compared; --ignore leaves it out.", a.Name, b.Name, words.Some(p.unmatched))
	}
	if len(p.rounded) > 0 && !p.differed {
		say("The values of %s are equal only as far as they were printed, which is too few digits to tell one float from the next.", words.Some(p.rounded))
	}
	c.noteText(p, say)
	if p.holes && p.text.Related {
		say = c.doubt
	}
	if p.gap.OK && p.text.repeatDoubt == "" {
		say("At some ticks, the first being %v, only one of %s and %s gives a value. Those values were not compared; an empty cell or a null may stand for a NaN.", p.gap, a.Name, b.Name)
	}
}
