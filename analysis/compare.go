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

// Options tunes a comparison. The zero value is ready for use. No option
// changes the verdict, which always rests on every bit of every field.
type Options struct {
	Threshold float64 // 0 means DefaultThreshold
	// Fields names the fields whose distances are measured. The default is x, y
	// and z; without those, every float field; without any, every field.
	Fields []string
	// At names ticks to keep in Growth and Snapshots. By default snapshots are
	// taken where the difference shows, where it has spread, and at the end.
	At []int64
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
	heads   []*data.Frame  // each run's next frame; nil at its end
	frames  []*data.Frame  // each run's frame at the current tick, or nil
	pairs   []*pair        // ordered by second run, then first
	growth  *growth        // nil until the runs split
	meter   meter

	before     roster // who was there at the last equal tick
	firstState fingerprint
	changed    bool // the state was seen to change
	peopled    bool // and to hold an entity
	splitsFull bool
}

// Compare reads two or more runs to their ends and compares them tick by tick.
func Compare(ctx context.Context, o Options, runs ...data.Stream) (*Comparison, error) {
	c, err := newComparer(o, runs)
	if err != nil {
		return nil, err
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
			if f == nil {
				continue
			}
			if err := c.read(i); err != nil {
				return nil, err
			}
		}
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
	c := &comparer{options: o, streams: runs, heads: make([]*data.Frame, n), frames: make([]*data.Frame, n)}
	c.Threshold, c.Runs = cmp.Or(o.Threshold, DefaultThreshold), make([]Run, n)
	c.Notes, c.Differences, c.At = []string{}, []Difference{}, o.At
	for b, s := range runs {
		info := s.Info()
		c.Runs[b] = Run{Name: cmp.Or(info.Name, fmt.Sprint("run ", b)), Params: info.Params, TickSeconds: info.TickSeconds}
		c.fields = append(c.fields, info.Fields)
		for a := range b {
			if reflect.ValueOf(s).Comparable() && runs[a] == s {
				return nil, fmt.Errorf("one stream, %s, was given twice", c.Runs[b].Name)
			}
			c.pairs = append(c.pairs, newPair(a, b, c.fields[a], c.fields[b]))
		}
	}
	var err error
	c.MeasuredFields, err = measuredFields(o.Fields, slices.Concat(c.fields...))
	c.meter = meter{fields: c.MeasuredFields, threshold: c.Threshold}
	return c, err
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
	f := *next
	if run.LastTick.OK && f.Tick <= run.LastTick.N {
		return fmt.Errorf("%s: tick %d cannot follow tick %d: ticks must ascend", run.Name, f.Tick, run.LastTick.N)
	}
	if f.HasState() {
		if err := f.Conform(c.fields[i]); err != nil {
			return fmt.Errorf("%s: %w", run.Name, err)
		}
	}
	c.heads[i] = &f
	run.FirstTick, run.LastTick = cmp.Or(run.FirstTick, At(f.Tick)), At(f.Tick)
	run.Ticks, run.Checksum = run.Ticks+1, f.Checksum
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
	for i, f := range c.heads {
		if c.frames[i] = nil; f != nil && f.Tick == tick {
			c.frames[i] = f
		}
	}
	return tick, ok
}

func (c *comparer) compare(tick int64) error {
	var compared, differing *pair
	allEqual := true
	for _, p := range c.pairs {
		p.judge(c.frames[p.a], c.frames[p.b])
		if p.now != absent {
			compared = cmp.Or(compared, p)
		}
		if p.now == unequal {
			differing = cmp.Or(differing, p)
		}
		allEqual = allEqual && (p.healed.OK || !p.differed)
	}
	if compared == nil {
		return nil
	}
	c.TicksCompared++
	c.FirstComparedTick, c.LastComparedTick = cmp.Or(c.FirstComparedTick, At(tick)), At(tick)
	c.noteChange(c.frames[compared.a])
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
	c.before.set(a)
	if c.options.EachTick != nil && a.HasState() && b.HasState() {
		return c.options.EachTick(TickStats{Tick: a.Tick, Entities: a.Len()})
	}
	return nil
}

func (c *comparer) diverge(tick int64, p *pair) {
	c.FirstDivergentTick, c.LastEqualTick, c.Pair = At(tick), p.lastEqual, []int{p.a, p.b}
	c.Exact = new(tick == 0 || p.lastEqual == At(tick-1))
	c.growth = newGrowth(c.options.At)
	if a, b := c.frames[p.a], c.frames[p.b]; a.HasState() && b.HasState() {
		var n int
		c.Differences, n = differences(p.join(a, b), &c.before)
		c.DifferenceCount = &n
	}
}

// measure follows the first pair that split in full. Of the others it asks only
// whether they differ visibly.
func (c *comparer) measure(tick int64) error {
	for _, p := range c.pairs {
		followed := p.a == c.Pair[0] && p.b == c.Pair[1]
		if p.now == absent || !followed && (p.now != unequal || c.FirstVisibleTick.OK) {
			continue
		}
		a, b := c.frames[p.a], c.frames[p.b]
		if !a.HasState() || !b.HasState() {
			c.Sampled = c.Sampled || p.now == unequal
			continue
		}
		rows := p.join(a, b)
		stats := c.meter.measure(tick, rows)
		if stats.Visible > 0 && !c.FirstVisibleTick.OK {
			c.FirstVisibleTick = At(tick)
		}
		if !followed {
			continue
		}
		if stats.Visible > 0 && !c.PairVisibleTick.OK {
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
	group := make([]int, len(c.frames))
	for b, f := range c.frames {
		if group[b] = b; f == nil {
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
	} else if c.splitsFull = n == maxSplits; !c.splitsFull {
		c.Splits = append(c.Splits, Split{tick, tick, group})
	}
}
