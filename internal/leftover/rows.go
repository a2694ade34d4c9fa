package leftover

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ulplab/ulplab/internal/words"
)

// rowWatch is what has been seen of rows and events.
type rowWatch struct {
	agreed  map[string]bool       // kinds of event that both logs have had at one tick
	foreign map[foreignKey]string // the first text of each kind of line that only one log has
}

type foreignKey struct {
	side   int
	layout uint64
	entity int64
	name   string
}

// compareRows takes the rows and events of a tick that have no equal.
func (c *comparer) compareRows(left sides) {
	if c.rules.IgnoreText {
		return
	}
	replace := func(a, b *Remark) bool {
		if !c.isCutShort(0, a, b) && !c.isCutShort(1, b, a) {
			c.diverge(c.tick, a, b)
		}
		return true
	}
	if c.Related {
		left = pair(left, func(_ int, r *Remark) key { return key{r.Class, r.Entity, fmt.Sprint(r.Layout), ""} }, replace)
		// A line has turned into one of another layout, which is not just the habit of its log.
		left = pair(left, func(_ int, r *Remark) key { return key{entity: r.Entity} }, func(a, b *Remark) bool {
			isChange := c.isShared(a) || c.isShared(b)
			return isChange && (a.HasEntity || c.isRare(0, a) || c.isRare(1, b)) && replace(a, b)
		})
	}
	for side, remarks := range left {
		for i := range remarks {
			c.lonelyRow(side, &remarks[i])
		}
	}
}

// isCutShort reports whether r is the start of the other side's line, at the end of a file.
func (c *comparer) isCutShort(side int, r, other *Remark) bool {
	return r.Open && !other.Open && strings.HasPrefix(c.keyAfterPrefix(1-side, other).text, c.keyAfterPrefix(side, r).text)
}

// isShared reports whether both logs have rows like r.
func (c *comparer) isShared(r *Remark) bool {
	return r.Class == Row && c.logs[0].Layouts[r.Layout] > 0 && c.logs[1].Layouts[r.Layout] > 0
}

// isRare reports whether r is no regular kind of row in its log.
func (c *comparer) isRare(side int, r *Remark) bool {
	const leastRegular = 3
	return r.Class == Event && !r.Bare || r.Class == Row && !c.isShared(r) && c.logs[side].Layouts[r.Layout] < leastRegular
}

// lonelyRow takes a row or an event that has no counterpart.
func (c *comparer) lonelyRow(side int, r *Remark) {
	switch {
	case r.Bare, r.Open, c.isShared(r): // what a row's values show is seen with the values
	case c.Related && c.isPastEdge(side, r):
	case c.rules.TextIsState && (r.Class == Event || c.Related):
		c.divergeAlone(c.tick, side, r)
	case !c.Related || !c.isRare(side, r) || r.Class == Row && r.HasEntity:
		c.foreignText(side, r)
	case r.Class == Event && (r.HasEntity || c.rows.agreed[kindOf(r.Text)]):
		c.divergeAlone(c.tick, side, r)
	default:
		c.doubt(topic{class: Event}, "At tick %d, only one log has this line: %s. %s", c.tick, c.cite(side, r), settles(TextName))
	}
}

// foreignText takes a kind of line or value that the other log never has. If it
// changes from tick to tick, it may be state that was not compared.
func (c *comparer) foreignText(side int, r *Remark) {
	const mostKinds = 1 << 16
	k := foreignKey{side, r.Layout, r.Entity, r.Name}
	first, seen := c.rows.foreign[k]
	if !seen && len(c.rows.foreign) < mostKinds {
		c.rows.foreign[k] = r.Text
	}
	givesValue := r.Name != "" || r.Class == Row && strings.ContainsAny(r.Text[strings.LastIndex(r.Text, Blank)+1:], "=:")
	if !seen && givesValue {
		c.aside["text that never changes, and that only one log has"] = true
	}
	varies := seen && first != r.Text || r.Class == Event && r.HasEntity
	if !varies || !c.first(topic{Row, r.Name}) {
		return
	}
	c.changing = cmp.Or(c.changing, c.cite(side, r))
	c.Gaps = append(c.Gaps, fmt.Sprintf("Text that changes has no counterpart in %s, and was not compared. The first is %s. --ignore %s leaves it out.",
		c.logs[1-side].File, c.cite(side, r), words.Shell(cmp.Or(r.Name, TextName))))
}

// CompareRepeats takes the rows with which two logs give a value more than once
// at a tick. It returns a difference, a doubt or neither.
func CompareRepeats(tick int64, logs [2]*Account, a, b []Remark) (*Difference, string) {
	left := pair(sides{a, b}, func(_ int, r *Remark) key { return exactKey(r) }, func(_, _ *Remark) bool { return true })
	var found *Difference
	left = pair(left, func(_ int, r *Remark) key { return key{entity: r.Entity} }, func(a, b *Remark) bool {
		if found == nil {
			found = describe(tick, a, b, "", "")
		}
		return true
	})
	for side, remarks := range left {
		if found != nil || len(remarks) == 0 {
			continue
		}
		if logs[side].Rules.RepeatsAreState {
			var both [2]*Remark
			both[side] = &remarks[0]
			return describe(tick, both[0], both[1], "", ""), ""
		}
		return nil, fmt.Sprintf("At tick %d one log gives a value several times without stepping back, and the other does not; the first is %s. "+
			"--ignore %s takes the last, as after a rollback, and --values %s counts each as state.", tick, cite(logs[side].File, &remarks[0]), RepeatsName, RepeatsName)
	}
	return found, ""
}
