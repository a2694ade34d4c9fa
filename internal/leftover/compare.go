package leftover

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/ulplab/ulplab/internal/words"
)

// comparer goes through the ticks of two accounts. Sides are 0 and 1.
type comparer struct {
	Findings
	logs      [2]*Account
	rules     Rules
	tolerance float64
	tick      int64
	ticks     [2]*Tick
	left      sides      // their remarks that have no equal
	shared    [2][]int64 // as sharedLines returns, once needed
	common    int64      // ticks that both have, so far
	sampled   bool       // one has had rows at a tick that the other passed over
	doubted   map[topic]bool
	aside     map[string]bool

	rows     rowWatch
	lines    lineWatch
	suspects map[string]*suspect
	world    worldWatch
	holes    [2]holeWatch
}

// topic is a kind of doubt. Only the first of each is told.
type topic struct {
	class Class
	name  string
}

// Compare reads the remarks of two runs. Either account may be nil, for a run
// that is not from a log. Numbers within the tolerance count as equal.
func Compare(ctx context.Context, a, b *Account, tolerance float64) (*Findings, error) {
	c := &comparer{logs: [2]*Account{a, b}, tolerance: tolerance, doubted: map[topic]bool{}, aside: map[string]bool{}, suspects: map[string]*suspect{}}
	c.rows.agreed, c.rows.foreign, c.lines.agreed = map[string]bool{}, map[foreignKey]string{}, map[string]int64{}
	var err error
	switch {
	case a == nil && b == nil:
	case a == nil:
		err = c.alone(ctx, 1)
	case b == nil:
		err = c.alone(ctx, 0)
	default:
		err = c.both(ctx)
	}
	for _, log := range c.logs {
		if log != nil && len(log.Unmatched) > 0 {
			c.Gaps = append(c.Gaps, fmt.Sprintf("%s has text that another run lacks: %s. That was not compared; --ignore leaves it out.", log.File, words.Some(log.Unmatched)))
		}
	}
	slices.Sort(c.Ticks)
	c.Ticks = slices.Compact(c.Ticks)
	if len(c.aside) > 0 {
		c.Notes = append(c.Notes, fmt.Sprintf("Set aside: %s.", words.List(slices.Sorted(maps.Keys(c.aside)))))
	}
	return &c.Findings, err
}

// alone looks at a log that is compared with a run that has no text.
func (c *comparer) alone(ctx context.Context, side int) error {
	log := c.logs[side]
	c.rules, c.logs[1-side] = log.Rules, &Account{File: "the other run"}
	for name := range log.Aside {
		c.aside[name] = true
	}
	if !log.HasRemarks {
		return nil
	}
	for t, err := range log.Ticks {
		if err != nil {
			return err
		}
		var ticks [2]*Tick
		ticks[side], ticks[1-side] = t, &Tick{N: t.N}
		c.compareTick(ticks)
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

func (c *comparer) both(ctx context.Context) error {
	a, b := c.logs[0], c.logs[1]
	c.rules = a.Rules
	for layout := range a.Layouts {
		c.Related = c.Related || b.Layouts[layout] > 0
	}
	for side, log := range c.logs {
		for name, digest := range log.Aside {
			if c.logs[1-side].Aside[name] != digest {
				c.aside[name] = true
			}
		}
	}
	c.compareBanners()
	if a.Digest == b.Digest || !a.HasRemarks && !b.HasRemarks {
		return nil
	}
	err := c.merge(ctx)
	c.concludeSuspects()
	c.concludeWorld()
	c.concludeHoles()
	c.concludeLines()
	return err
}

// reader holds the next tick of an account.
type reader struct {
	next       func() (*Tick, error, bool)
	head, last *Tick
	count      int64
}

func (r *reader) advance() (err error) {
	if r.head != nil && r.head.HasRows {
		r.last = r.head
		r.count++
	}
	r.head, err, _ = r.next()
	return err
}

func (c *comparer) merge(ctx context.Context) error {
	var readers [2]reader
	for side, log := range c.logs {
		next, stop := iter.Pull2(log.Ticks)
		defer stop()
		readers[side].next = next
		err := readers[side].advance()
		if err != nil {
			return err
		}
	}
	for readers[0].head != nil || readers[1].head != nil {
		ticks := [2]*Tick{readers[0].head, readers[1].head}
		switch {
		case ticks[0] == nil || ticks[1] != nil && ticks[1].N < ticks[0].N:
			ticks[0] = nil
			c.lonelyTick(1, ticks[1])
		case ticks[1] == nil || ticks[0].N < ticks[1].N:
			ticks[1] = nil
			c.lonelyTick(0, ticks[0])
		default:
			c.common++
			c.watchWorld(ticks)
			if ticks[0].HasRows && ticks[1].HasRows {
				c.holes[0].stray, c.holes[1].stray = nil, nil
			}
			c.compareTick(ticks)
		}
		for side, t := range ticks {
			if t == nil {
				continue
			}
			if t.HasRows && (ticks[1-side] == nil || !ticks[1-side].HasRows) {
				c.seeHole(1-side, t.N)
			}
			err := readers[side].advance()
			if err != nil {
				return err
			}
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	c.compareEnds(readers)
	return nil
}

// lonelyTick takes a tick that only one log has. Where that has rows, the other
// samples less often. An event between two rows should be in both.
func (c *comparer) lonelyTick(side int, t *Tick) {
	other := c.logs[1-side]
	within := other.First < t.N && t.N < other.Last
	c.sampled = c.sampled || within && t.HasRows
	if within && !c.sampled {
		var ticks [2]*Tick
		ticks[side], ticks[1-side] = t, &Tick{N: t.N}
		c.compareTick(ticks)
	}
}

// compareEnds compares the closing lines of two logs that end together, but for their sampling.
func (c *comparer) compareEnds(readers [2]reader) {
	a, b := readers[0].last, readers[1].last
	if a == nil || b == nil || a.N == b.N {
		return
	}
	early := 0
	if b.N < a.N {
		early = 1
	}
	log := c.logs[early]
	step := (log.Last - log.First) / max(readers[early].count-1, 1)
	if max(a.N, b.N)-log.Last < step {
		c.tick, c.ticks, c.shared = log.Last, [2]*Tick{a, b}, [2][]int64{}
		c.compareLines(c.unmatched(ofClass(a.Remarks, Other), ofClass(b.Remarks, Other)))
	}
}

func (c *comparer) compareTick(ticks [2]*Tick) {
	c.tick, c.ticks, c.shared = ticks[0].N, ticks, [2][]int64{}
	left := c.unmatched(ticks[0].Remarks, ticks[1].Remarks)
	c.left = left
	if len(left[0])+len(left[1]) > 0 {
		c.seeStrays(left)
		c.compareRows(left.only(Row, Event))
		c.compareNulls(left.only(Null))
		c.compareValues(left.only(Value))
		c.compareLines(left.only(Other))
	}
	c.compareSuspects(left.only(Suspect))
}

// isPastEdge reports whether a remark may be missing from the other log only because
// that begins or stops within this tick. It then lies beyond all that both have.
func (c *comparer) isPastEdge(side int, r *Remark) bool {
	own, other := c.logs[side], c.logs[1-side]
	stops := c.tick >= other.Last && (own.Last > other.Last || other.Cut)
	begins := c.tick <= other.First && own.First < other.First
	if !stops && !begins {
		return false
	}
	if c.shared[side] == nil {
		c.shared[side] = sharedLines(c.ticks[side].Remarks, c.left[side])
	}
	lines := c.shared[side]
	return len(lines) == 0 || stops && r.Line >= slices.Max(lines) || begins && r.Line <= slices.Min(lines)
}

// sharedLines returns the first and the last line of the rows that have an equal, if any.
func sharedLines(all, unmatched []Remark) []int64 {
	lonely, lines := map[int64]bool{}, []int64{}
	for _, r := range unmatched {
		lonely[r.Line] = true
	}
	for _, r := range all {
		if r.Class == Row && !lonely[r.Line] {
			lines = append(lines, r.Line)
		}
	}
	if len(lines) == 0 {
		return lines
	}
	return []int64{slices.Min(lines), slices.Max(lines)}
}

// diverge records that the runs differ at a tick. Either remark may be nil.
func (c *comparer) diverge(tick int64, a, b *Remark) {
	if n := len(c.Ticks); n == 0 || c.Ticks[n-1] != tick {
		c.Ticks = append(c.Ticks, tick)
	}
	if c.First == nil || tick < c.First.Tick {
		c.First = describe(tick, a, b, c.logs[0].Prefix, c.logs[1].Prefix)
	}
}

// divergeAlone records a remark that only one side has.
func (c *comparer) divergeAlone(tick int64, side int, r *Remark) {
	var both [2]*Remark
	both[side] = r
	c.diverge(tick, both[0], both[1])
}

// first reports whether a topic has not come up before.
func (c *comparer) first(t topic) bool {
	const mostTopics = 12
	isNew := !c.doubted[t] && (t.name == "" || len(c.doubted) < mostTopics || len(c.Doubts) == 0)
	if isNew {
		c.doubted[t] = true
	}
	return isNew
}

func (c *comparer) doubt(t topic, format string, args ...any) {
	if c.first(t) {
		c.Doubts = append(c.Doubts, fmt.Sprintf(format, args...))
	}
}

// cite returns a remark's place and its line, for a sentence.
func (c *comparer) cite(side int, r *Remark) string { return cite(c.logs[side].File, r) }

func (c *comparer) citeBoth(a, b *Remark) string {
	d := describe(c.tick, a, b, c.logs[0].Prefix, c.logs[1].Prefix)
	return fmt.Sprintf(`%s:%d has "%s", and %s:%d has "%s"`, c.logs[0].File, a.Line, d.Sides[0].Marked, c.logs[1].File, b.Line, d.Sides[1].Marked)
}

// settles says which flags settle a doubt about a name.
func settles(name string) string {
	quoted := words.Shell(name)
	return fmt.Sprintf("--values %s counts that as state, and --ignore %s leaves it out.", quoted, quoted)
}
