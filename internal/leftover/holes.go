package leftover

import "slices"

// holeWatch looks for rows that a log has lost. A log that lacks a few of the other's
// ticks, and has a line of its own just there, may have given that tick in a form that
// was not read, as when two writers garble a line.
type holeWatch struct {
	count int64
	stray *Remark // a line with no equal, since the last tick that both have rows for
	cause *Remark // the first such line beside a hole
	tick  int64
}

// seeStrays takes the remarks of a tick that have no equal.
func (c *comparer) seeStrays(left sides) {
	for side, remarks := range left {
		i := slices.IndexFunc(remarks, func(r Remark) bool {
			return !r.Open && !r.Bare && !c.isShared(&r) && r.Class != Suspect && hasDigit(r.Source+r.Text)
		})
		if i >= 0 {
			c.holes[side].stray = &remarks[i]
		}
	}
}

// seeHole takes a tick at which only the other side has rows.
func (c *comparer) seeHole(side int, tick int64) {
	w := &c.holes[side]
	w.count++
	if w.cause == nil && w.stray != nil {
		w.cause, w.tick = w.stray, tick
	}
}

func (c *comparer) concludeHoles() {
	const oneIn = 10
	for side, w := range c.holes {
		few := w.count == 1 || w.count*oneIn <= c.common && c.logs[side].First < w.tick && w.tick < c.logs[side].Last && w.count <= 3
		if w.cause != nil && few && c.Related && !c.rules.IgnoreLines {
			c.doubt(topic{Other, "hole"}, "%s gives no values for tick %d, and has a line there that was not read: %s. --ignore %s leaves it out.",
				c.logs[side].File, w.tick, c.cite(side, w.cause), LinesName)
		}
	}
}
