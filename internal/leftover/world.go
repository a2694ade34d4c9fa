package leftover

import "slices"

// worldWatch tells an empty world from a log that gives its entities less often.
type worldWatch struct {
	peopled int64 // ticks at which both had entities, before they first disagreed
	found   bool  // they have disagreed
	always  bool  // every tick before that had entities
	resumed bool  // the side that lacked them had some later
	side    int   // that lacked them
	tick    int64
	line    Remark // that names the tick there
}

func (c *comparer) watchWorld(ticks [2]*Tick) {
	w := &c.world
	c.tick = ticks[0].N
	if w.found {
		w.resumed = w.resumed || ticks[w.side].HasEntities
	}
	for side, t := range ticks {
		if t.HasEntities || !ticks[1-side].HasEntities {
			continue
		}
		i := slices.IndexFunc(t.Remarks, func(r Remark) bool { return r.Class == Empty })
		if i >= 0 {
			c.divergeAlone(t.N, side, &t.Remarks[i])
			return
		}
		mayBeCut := t.N > c.logs[side].Last && t.N == c.logs[side].Final && (c.logs[side].Cut || t.N < c.logs[1-side].Final)
		if !w.found && !t.HasRows && !mayBeCut && len(t.Remarks) > 0 {
			*w = worldWatch{peopled: w.peopled, found: true, always: w.peopled == c.common-1, side: side, tick: t.N, line: t.Remarks[0]}
		}
	}
	if !w.found && ticks[0].HasEntities && ticks[1].HasEntities {
		w.peopled++
	}
}

// concludeWorld judges the first tick that one log names without giving entities.
// Two ways of sampling disagree at once; an empty world comes after agreement.
func (c *comparer) concludeWorld() {
	w := &c.world
	switch {
	case !w.found || w.peopled == 0 || w.peopled < leastAgreeing && w.resumed:
	case w.peopled >= leastAgreeing && (w.always || w.resumed):
		c.divergeAlone(w.tick, w.side, &w.line)
	case !c.rules.IgnoreText:
		c.doubt(topic{class: Empty}, "From tick %d on, %s names its ticks but gives no entities, as at %s. Its world is empty, or it stopped logging them. --ignore %s takes it for the second.",
			w.tick, c.logs[w.side].File, c.cite(w.side, &w.line), TextName)
	}
}
