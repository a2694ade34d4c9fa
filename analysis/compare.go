package analysis

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/data"
)

// The limits of a comparison.
const (
	MaxRuns        = 256
	maxDifferences = 100
	maxSplits      = 4096
)

// comparer builds a Comparison from what its pairs find at each tick.
type comparer struct {
	Comparison
	*feed
	options Options
	pairs   []*pair // ordered by second run, then first
	growth  *growth // nil until the runs split
	meter   meter
	standby standby

	before       roster // who was there at the last equal tick
	life         lifeWatch
	grouping     []int    // scratch
	ignored      []string // as in [data.Info]
	splitsFull   bool
	printedShort bool // the runs agree on some floats only as far as they were printed

	// forked means that another comparer follows the same runs. The statistics
	// for EachTick are then held, until it is known which of the two is right.
	forked bool
	held   []TickStats
}

// Compare reads two or more runs to their ends and compares them tick by tick.
func Compare(ctx context.Context, o Options, runs ...data.Stream) (*Comparison, error) {
	c, err := newComparer(o, runs)
	if err != nil {
		return nil, err
	}
	if err := c.start(); err != nil {
		return nil, err
	}
	// Whether a suspect difference is doubtful shows only at the end. So from the
	// first one on, a strict comparer follows the runs too, and takes it as certain.
	var strict *comparer
	for {
		tick, ok := c.gather()
		if !ok {
			break
		}
		if c.examine(tick) && strict == nil && c.growth == nil {
			strict = c.fork()
		}
		err := c.follow(tick)
		if strict != nil && err == nil {
			err = strict.follow(tick)
		}
		if o.Progress != nil {
			o.Progress(tick)
		}
		if err := cmp.Or(err, ctx.Err(), c.advance()); err != nil {
			return nil, err
		}
	}
	if strict != nil && c.suspicionFails(strict.FirstDivergentTick) {
		c = strict
	}
	if err := c.settleStandby(); err != nil {
		return nil, err
	}
	for _, s := range c.held {
		if err := o.EachTick(s); err != nil {
			return nil, err
		}
	}
	c.conclude(ctx)
	result := c.Comparison // a copy, which lets the streams go
	return &result, nil
}

func newComparer(o Options, runs []data.Stream) (*comparer, error) {
	if len(runs) < 2 || len(runs) > MaxRuns {
		return nil, fmt.Errorf("a comparison takes 2 to %d runs, not %d", MaxRuns, len(runs))
	}
	if err := o.Validate(); err != nil {
		return nil, err
	}
	f, err := newFeed(runs, o.Until)
	if err != nil {
		return nil, err
	}
	c := &comparer{feed: f, grouping: make([]int, len(runs))}
	c.Clock, c.Threshold, c.Thresholds = f.clock(), cmp.Or(o.Threshold, DefaultThreshold), o.Thresholds
	for _, time := range o.AtTimes {
		tick := c.Clock.Tick(time)
		if c.Clock.Value(tick) != time {
			return nil, fmt.Errorf("the runs have no %s %v", c.Clock.Noun(), time)
		}
		o.At = append(slices.Clip(o.At), tick)
	}
	c.options, c.At = o, o.At
	if o.Tolerance > 0 {
		c.Tolerance = &o.Tolerance
	}
	if o.RelativeTolerance > 0 {
		c.RelativeTolerance = &o.RelativeTolerance
	}
	var measurable []data.Field
	var logs []*data.Log
	for b := range f.sources {
		info := &f.sources[b].info
		logs = append(logs, info.Log)
		for _, field := range info.Fields {
			if field.Type != data.Text && !info.Log.Format(field.Name).Hash {
				measurable = append(measurable, field)
			}
		}
		for a := range b {
			c.pairs = append(c.pairs, &pair{evidence: newEvidence(a, b, f, tolerance{o.Tolerance, o.RelativeTolerance})})
		}
	}
	var instead []string
	c.MeasuredFields, instead, err = withThresholds(o, measurable, logs)
	box, boxErr := newPeriodicBox(o.Periodic, measurable, logs)
	c.meter = newMeter(c.MeasuredFields, &c.Course, box)
	c.standby.meter = newMeter(instead, &c.Course, box)
	return c, cmp.Or(err, boxErr, checkSlice(o.Slice, logs))
}

// fork returns a strict copy of a comparer whose runs have not split.
func (c *comparer) fork() *comparer {
	c.forked = true
	strict := *c
	strict.Splits, strict.before.entities = slices.Clone(c.Splits), slices.Clone(c.before.entities)
	strict.meter.box.shifts = map[string][]float64{}
	strict.standby.meter.box.shifts = strict.meter.box.shifts
	strict.pairs = nil
	for _, p := range c.pairs {
		own := *p
		own.strict = true
		strict.pairs = append(strict.pairs, &own)
	}
	return &strict
}

func (c *comparer) pair(a, b int) *pair { return c.pairs[b*(b-1)/2+a] }

// examine has each pair weigh the current tick, and reports whether any found a suspect difference.
func (c *comparer) examine(tick int64) (suspicious bool) {
	for _, p := range c.pairs {
		p.examine(tick, c.frames[p.a], c.frames[p.b])
		suspicious = suspicious || p.worst == suspect
	}
	return suspicious
}

// follow takes in what the pairs found at a tick.
func (c *comparer) follow(tick int64) error {
	var compared, differing *pair
	allEqual := true
	for _, p := range c.pairs {
		p.follow(tick)
		if p.now != absent && compared == nil {
			compared = p
		}
		if p.now == unequal && differing == nil {
			differing = p
		}
		if (p.now == unequal || p.tolerated) && !c.FirstBitTick.OK {
			c.FirstBitTick, c.bitsEqualUntil = At(tick), p.knownBefore
			if p.tolerance != exactly {
				c.BitDifferences, _ = c.describe(p, exactly)
			}
		}
		allEqual = allEqual && (p.healed.OK || !p.differed)
	}
	if compared == nil {
		return nil
	}
	if c.TicksCompared == 0 {
		c.FirstComparedTick = At(compared.span.First)
	}
	c.TicksCompared += compared.span.Count
	c.LastComparedTick = At(tick)
	c.life.see(compared, c.frames[compared.a], c.frames[compared.b])
	c.noteSplit(tick)
	if c.growth == nil && differing == nil {
		return c.stillEqual(tick, compared)
	}
	if c.growth == nil {
		c.diverge(tick, differing)
	}
	if !allEqual {
		c.ReconvergedTick, c.lastApart = Tick{}, At(tick)
	} else if !c.ReconvergedTick.OK {
		c.ReconvergedTick = At(tick)
	}
	return c.measure(tick)
}

func (c *comparer) stillEqual(tick int64, p *pair) error {
	a, b := c.frames[p.a], c.frames[p.b]
	c.LastEqualTick = At(tick)
	if !p.logged || a.HasState() {
		c.before.set(a)
	}
	if !a.HasState() || !b.HasState() {
		return nil
	}
	return c.report(&TickStats{Tick: tick, Entities: a.Len() - firstEntityRow(a)})
}

// report hands a tick's statistics to EachTick.
func (c *comparer) report(s *TickStats) error {
	if c.options.EachTick == nil {
		return nil
	}
	if c.Clock.Counting == data.Times {
		s.Time = new(c.Clock.Value(s.Tick))
	}
	if c.forked {
		c.held = append(c.held, *s)
		return nil
	}
	return c.options.EachTick(*s)
}

func (c *comparer) diverge(tick int64, p *pair) {
	c.FirstDivergentTick, c.LastEqualTick, c.Pair = At(tick), p.lastEqual, []int{p.a, p.b}
	c.Exact = new(tick == 0 || p.lastEqual == At(tick-1) || p.byLine)
	c.FirstDivergentSpan = [2]int64{p.span.First, tick}
	c.growth, c.standby.growth = newGrowth(c.options), newGrowth(c.options)
	a, b := c.frames[p.a], c.frames[p.b]
	if a.Checksum.IsSet() && b.Checksum.IsSet() && a.Checksum != b.Checksum {
		c.Checksums = &Checksums{a.Checksum, b.Checksum, Places{checksumPlace(p.logs[0], a), checksumPlace(p.logs[1], b)}}
	}
	if list, rows := c.describe(p, p.tolerance); rows != nil {
		c.Differences = list
		c.summarise(rows, p)
	}
	c.addLineDifference(p)
	for i := range c.sources {
		c.sources[i].shifts.again()
	}
}

// describe lists the differences of a pair at this tick, if it has values.
func (c *comparer) describe(p *pair, tolerance tolerance) ([]Difference, *joined) {
	if !p.hasValues {
		return nil, nil
	}
	a, b := c.frames[p.a], c.frames[p.b]
	rows := p.join(a, b, tolerance)
	list := differences(rows, &c.before, p.logs)
	for i := range list {
		list[i].locate(p.logs, a, b)
	}
	return list, rows
}

// measure follows the first pair that split in full. Of the others it takes only the
// largest distance, and whether that is visible.
func (c *comparer) measure(tick int64) error {
	widest, standbyWidest := 0.0, 0.0
	for _, p := range c.pairs {
		followed := p.a == c.Pair[0] && p.b == c.Pair[1]
		if p.now == absent || !followed && p.now != unequal {
			continue
		}
		if followed && p.now == unequal {
			c.lastUnequal = tick
		}
		if !p.hasValues || p.hashed {
			c.Sampled = c.Sampled || p.now == unequal
			continue
		}
		if !followed && c.options.NoCharts && c.visible.anyPair.tick.OK {
			continue
		}
		p.known = At(tick)
		rows := p.join(c.frames[p.a], c.frames[p.b], exactly)
		standbyWidest = max(standbyWidest, c.measureStandby(tick, p, rows, followed))
		stats := c.meter.measure(tick, rows)
		widest = max(widest, stats.Largest())
		c.standby.positionsDiffer = c.standby.positionsDiffer || stats.Values > 0
		c.visible.see(&stats, p, followed, c.pairs)
		if !followed {
			continue
		}
		c.meter.rankULPs(&stats)
		c.growth.add(&stats, rows, &c.meter, p.knownBefore)
		if err := c.reportPositions(stats, rows); err != nil {
			return err
		}
	}
	c.growth.widen(tick, widest)
	if c.standby.isActive() {
		c.standby.growth.widen(tick, standbyWidest)
	}
	return nil
}

// noteSplit extends the last Split to this tick, or starts a new one.
func (c *comparer) noteSplit(tick int64) {
	if c.splitsFull {
		return
	}
	group := c.grouping
	for b, f := range c.frames {
		group[b] = b
		if f == nil {
			group[b] = -1
		}
		for a := 0; a < b && group[b] == b; a++ {
			if now := c.pair(a, b).now; group[a] == a && (now == equal || now == partlyEqual) {
				group[b] = a
			}
		}
	}
	if n := len(c.Splits); n > 0 && slices.Equal(c.Splits[n-1].Group, group) {
		c.Splits[n-1].To = tick
	} else if n == maxSplits {
		c.splitsFull = true
	} else {
		c.Splits = append(c.Splits, Split{tick, tick, slices.Clone(group)})
	}
}
