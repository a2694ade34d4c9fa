package analysis

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"

	"github.com/ulplab/ulplab/data"
)

// DefaultThreshold is the distance beyond which a difference counts as visible.
const DefaultThreshold = 0.01

// The limits of a comparison.
const (
	MaxRuns        = 256
	MaxDifferences = 100
	maxSplits      = 4096
)

// Options tunes a comparison. The zero value is ready for use. Only
// Tolerance changes the verdict, which otherwise rests on every bit of every field.
type Options struct {
	Threshold float64 // 0 means DefaultThreshold
	// Tolerance, if not 0, lets numbers this far apart count as equal. The first
	// tick at which bits differ is still reported.
	Tolerance float64
	// Fields names the fields whose distances are measured. The default is x, y
	// and z, or LAMMPS's xu, xs or xsu and the like; without those, every float
	// field; without any, every field.
	Fields []string
	// Periodic gives, by field, the length of a box that the field wraps around in.
	// Absolute distances are then to the nearest image. It overrides what a log declares.
	Periodic map[string]float64
	// At names ticks to keep in Growth and Snapshots. By default snapshots are
	// taken where the difference shows, where it has spread, and at the end.
	At []int64
	// Frames is the least number of pictures in the Film of runs that are long enough. It has
	// up to twice as many. 0 means 8.
	Frames int
	// EachTick, if set, gets the statistics of every tick that has state.
	EachTick func(TickStats) error
	// Progress, if set, is called with each tick that is read.
	Progress func(tick int64)
}

type comparer struct {
	Comparison
	options Options
	streams []data.Stream
	fields  [][]data.Field // by run
	logs    []*data.Log    // by run; nil for one that is not from a log
	buffers []data.Frame   // what heads with state point to
	heads   []*data.Frame  // each run's next frame; nil at its end
	frames  []*data.Frame  // each run's frame at the current tick, or nil
	pairs   []*pair        // ordered by second run, then first
	growth  *growth        // nil until the runs split
	meter   meter

	before     roster // who was there at the last equal tick
	life       lifeWatch
	shifts     shiftWatch
	grouping   []int // scratch
	splitsFull bool
}

// Compare reads two or more runs to their ends and compares them tick by tick.
func Compare(ctx context.Context, o Options, runs ...data.Stream) (*Comparison, error) {
	c, err := newComparer(o, runs)
	if err != nil {
		return nil, err
	}
	for _, p := range c.pairs {
		err := p.readText(ctx)
		if err != nil {
			return nil, err
		}
	}
	for i := range runs {
		if err := c.read(i); err != nil {
			return nil, err
		}
	}
	for {
		tick, ok := c.gather()
		if !ok {
			break
		}
		if err := cmp.Or(ctx.Err(), c.compare(tick)); err != nil {
			return nil, err
		}
		if o.Progress != nil {
			o.Progress(tick)
		}
		for i, f := range c.frames {
			if f == nil || f != c.heads[i] {
				continue
			}
			if err := c.read(i); err != nil {
				return nil, err
			}
		}
	}
	if c.Pair != nil {
		respell(ctx, c.Differences, c.pair(c.Pair[0], c.Pair[1]).logs)
	}
	c.conclude()
	result := c.Comparison // a copy, which lets the streams go
	return &result, nil
}

func newComparer(o Options, runs []data.Stream) (*comparer, error) {
	n := len(runs)
	if n < 2 || n > MaxRuns {
		return nil, fmt.Errorf("a comparison takes 2 to %d runs, not %d", MaxRuns, n)
	}
	if !(o.Threshold >= 0) || math.IsInf(o.Threshold, 0) {
		return nil, fmt.Errorf("the threshold must be a positive number, not %v", o.Threshold)
	}
	if !(o.Tolerance >= 0) || math.IsInf(o.Tolerance, 0) {
		return nil, fmt.Errorf("the tolerance must be a positive number, not %v", o.Tolerance)
	}
	c := &comparer{options: o, streams: runs, buffers: make([]data.Frame, n), grouping: make([]int, n), shifts: make(shiftWatch, n), heads: make([]*data.Frame, n), frames: make([]*data.Frame, n)}
	c.Threshold, c.Runs = cmp.Or(o.Threshold, DefaultThreshold), make([]Run, n)
	c.Notes, c.Differences, c.BitDifferences, c.At = []string{}, []Difference{}, []Difference{}, o.At
	c.DifferingFields, c.Next = []FieldSummary{}, []string{}
	if o.Tolerance > 0 {
		c.Tolerance = &o.Tolerance
	}
	infos, measurable := make([]data.Info, n), []data.Field{}
	for b, s := range runs {
		info := s.Info()
		infos[b] = info
		for _, f := range info.Fields {
			if format := info.Log.Format(f.Name); !format.Text && !format.Hash {
				measurable = append(measurable, f)
			}
		}
		c.Runs[b] = Run{Name: cmp.Or(info.Name, fmt.Sprint("run ", b)), Params: info.Params, TickSeconds: info.TickSeconds, TimeUnit: info.TimeUnit, Noun: info.Noun}
		c.fields, c.logs = append(c.fields, info.Fields), append(c.logs, info.Log)
		for a := range b {
			if reflect.ValueOf(s).Comparable() && runs[a] == s {
				return nil, fmt.Errorf("one stream, %s, was given twice", c.Runs[b].Name)
			}
			c.pairs = append(c.pairs, newPair(a, b, infos[a], info, o.Tolerance))
		}
	}
	var err error
	c.MeasuredFields, err = measuredFields(o.Fields, measurable)
	box, boxErr := newPeriodicBox(o.Periodic, measurable, c.logs)
	c.meter = meter{fields: c.MeasuredFields, threshold: c.Threshold, box: box}
	return c, cmp.Or(err, boxErr)
}

func (c *comparer) read(i int) error {
	run := &c.Runs[i]
	next, err := c.streams[i].Next()
	if err == io.EOF {
		c.heads[i] = nil
		return nil
	} else if err != nil {
		return err
	}
	f := next
	if run.LastTick.OK && f.Tick <= run.LastTick.N {
		return fmt.Errorf("%s: tick %d cannot follow tick %d: ticks must ascend", run.Name, f.Tick, run.LastTick.N)
	}
	if f.HasState() {
		c.buffers[i], f = *next, &c.buffers[i] // Conform may replace its slices
		if err := f.Conform(c.fields[i]); err != nil {
			return fmt.Errorf("%s: %w", run.Name, err)
		}
	}
	c.heads[i] = f
	c.shifts[i].see(f, c.logs[i] != nil)
	run.LastTick = At(f.Tick)
	if run.Ticks == 0 {
		run.FirstTick = run.LastTick
	}
	run.Ticks++
	if f.Checksum.IsSet() {
		run.Checksum = f.Checksum
	}
	return nil
}

func (c *comparer) pair(a, b int) *pair { return c.pairs[b*(b-1)/2+a] }

// gather sets frames to the earliest tick that any run has left.
func (c *comparer) gather() (tick int64, ok bool) {
	for _, f := range c.heads {
		if f != nil && (!ok || f.Tick < tick) {
			tick, ok = f.Tick, true
		}
	}
	for _, p := range c.pairs {
		if ahead := p.text.ahead; len(ahead) > 0 && (!ok || ahead[0] < tick) {
			tick, ok = ahead[0], true
		}
	}
	for i, f := range c.heads {
		c.frames[i] = nil
		if f != nil && f.Tick == tick {
			c.frames[i] = f
		}
	}
	for _, p := range c.pairs {
		if p.text.differsNext(tick) { // also where a log has only text
			c.frames[p.a], c.frames[p.b] = cmp.Or(c.frames[p.a], &data.Frame{Tick: tick}), cmp.Or(c.frames[p.b], &data.Frame{Tick: tick})
		}
	}
	return tick, ok
}

func (c *comparer) compare(tick int64) error {
	var compared, differing *pair
	allEqual := true
	for _, p := range c.pairs {
		p.judge(tick, c.frames[p.a], c.frames[p.b])
		if p.now != absent {
			compared = cmp.Or(compared, p)
		}
		if p.now == unequal {
			differing = cmp.Or(differing, p)
		}
		if (p.now == unequal || p.tolerated) && !c.FirstBitTick.OK {
			c.FirstBitTick = At(tick)
			if p.tolerance > 0 {
				c.BitDifferences, _ = c.describe(p, 0)
			}
		}
		allEqual = allEqual && (p.healed.OK || !p.differed)
	}
	if compared == nil {
		return nil
	}
	c.TicksCompared++
	c.LastComparedTick = At(tick)
	if c.TicksCompared == 1 {
		c.FirstComparedTick = At(tick)
	}
	c.life.see(compared, c.frames[compared.a], c.frames[compared.b])
	c.noteSplit(tick)
	if c.growth == nil && differing == nil {
		return c.stillEqual(compared)
	}
	if c.growth == nil {
		c.diverge(tick, differing)
	}
	if !allEqual {
		c.ReconvergedTick = Tick{}
	} else if !c.ReconvergedTick.OK {
		c.ReconvergedTick = At(tick)
	}
	return c.measure(tick)
}

func (c *comparer) stillEqual(p *pair) error {
	a, b := c.frames[p.a], c.frames[p.b]
	c.LastEqualTick = At(a.Tick)
	if !p.logged || a.HasState() {
		c.before.set(a)
	}
	if c.options.EachTick != nil && a.HasState() && b.HasState() {
		return c.options.EachTick(TickStats{Tick: a.Tick, Entities: a.Len() - firstEntityRow(a)})
	}
	return nil
}

func (c *comparer) diverge(tick int64, p *pair) {
	c.FirstDivergentTick, c.LastEqualTick, c.Pair = At(tick), p.lastEqual, []int{p.a, p.b}
	c.Exact = new(tick == 0 || p.lastEqual == At(tick-1))
	c.growth = newGrowth(c.options)
	a, b := c.frames[p.a], c.frames[p.b]
	if a.Checksum.IsSet() && b.Checksum.IsSet() && a.Checksum != b.Checksum {
		c.Checksums = &Checksums{a.Checksum, b.Checksum, Places{checksumPlace(p.logs[0], a), checksumPlace(p.logs[1], b)}}
	}
	if list, rows := c.describe(p, p.tolerance); rows != nil {
		c.Differences = list
		c.summarise(rows, p)
	}
	c.addTextDifference(p)
	if c.Lines != nil && c.Lines.byPosition {
		c.Checksums = nil
	}
	c.shifts.again()
}

// describe lists the differences of a pair at this tick, if it has values.
func (c *comparer) describe(p *pair, tolerance float64) ([]Difference, *joined) {
	a, b := c.frames[p.a], c.frames[p.b]
	if !p.haveValues(a, b) {
		return []Difference{}, nil
	}
	rows := p.join(a, b, tolerance)
	list := differences(rows, &c.before)
	for i := range list {
		list[i].explain(p.logs, a, b)
	}
	return list, rows
}

// measure follows the first pair that split in full. Of the others it asks only
// whether they differ visibly.
func (c *comparer) measure(tick int64) error {
	for _, p := range c.pairs {
		followed := p.a == c.Pair[0] && p.b == c.Pair[1]
		if p.now == absent || !followed && (p.now != unequal || c.FirstVisibleTick.OK) {
			continue
		}
		if followed && p.now == unequal {
			c.lastUnequal = tick
		}
		a, b := c.frames[p.a], c.frames[p.b]
		if !p.haveValues(a, b) {
			c.Sampled = c.Sampled || p.now == unequal
			continue
		}
		rows := p.join(a, b, 0)
		stats := c.meter.measure(tick, rows)
		if stats.shows() && !c.FirstVisibleTick.OK {
			c.FirstVisibleTick = At(tick)
		}
		if !followed {
			continue
		}
		if stats.shows() && !c.PairVisibleTick.OK {
			c.PairVisibleTick = At(tick)
		}
		c.growth.add(&stats, rows, &c.meter)
		if c.options.EachTick != nil {
			if err := c.options.EachTick(stats); err != nil {
				return err
			}
		}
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
