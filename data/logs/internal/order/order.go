// Package order finds where the runs of a file begin, and how far back each rolls.
package order

import (
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/limits"
	"github.com/ulplab/ulplab/data/logs/internal/spool"
)

// Watch follows the ticks of a file's rows. It finds where runs begin, how far
// back each rolls, and whether the rows have to be sorted.
type Watch struct {
	window   int
	syncTest bool

	Runs   []Span
	recent []int64 // the run's latest ticks, ascending; at least window+1 of them
	Tick   int64   // of the last row
	Entity int64
	seen   int64
	rows   int // since the tick changed

	first    int64
	atFirst  map[firstKey]bool // what the run gave for its first tick
	forward  int64
	backward int64
	below    int   // moves to below a run's first tick
	Jumbled  bool  // entities do not always ascend within a tick
	sameOne  int64 // moves that kept the entity
}

type firstKey struct {
	entity int64
	column int
}

// Span is a run in a file.
type Span struct {
	Start, End       spool.Position
	Line             int64
	FirstRow, EndRow int64 // among the file's rows
	First, Last      int64 // the least and the greatest tick
	Depth            int   // the most ticks that lay after one that came again
	Repeats          bool  // some tick has several rows
	tooDeep          error // the first rollback past the window
	Unsorted         bool  // rows of the first tick came later
	LastTick         int64 // of its last row
}

// New returns a watch that allows rollbacks of up to window logged ticks. In a sync
// test, such a return to the first tick does not begin a run.
func New(window int, syncTest bool) Watch { return Watch{window: window, syncTest: syncTest} }

// See takes a row, by its first column and its place in the spool.
func (o *Watch) See(tick, entity int64, column int, line int64, at spool.Position) error {
	switch {
	case len(o.Runs) == 0:
		o.begin(tick, line, at)
	case tick == o.Tick:
		o.Runs[len(o.Runs)-1].Repeats = true
		o.Jumbled = o.Jumbled || entity < o.Entity
		o.rows++
		if o.rows >= limits.MaxTickRows {
			return fmt.Errorf("tick %d has more than the limit of %d rows", tick, limits.MaxTickRows)
		}
	default:
		o.rows = 0
		if entity == o.Entity {
			o.sameOne++
		}
		if tick > o.Tick {
			o.forward++
		} else {
			o.backward++
		}
		if err := o.move(tick, firstKey{entity, column}, line, at); err != nil {
			return err
		}
	}
	const mostRemembered = 1 << 16
	if tick == o.first && len(o.atFirst) < mostRemembered {
		o.atFirst[firstKey{entity, column}] = true
	}
	o.Tick, o.Entity = tick, entity
	o.seen++
	return nil
}

func (o *Watch) move(tick int64, key firstKey, line int64, at spool.Position) error {
	run := &o.Runs[len(o.Runs)-1]
	if tick > run.Last {
		run.Last = tick
		if len(o.recent) >= 2*o.window+2 {
			o.recent = o.recent[:copy(o.recent, o.recent[o.window+1:])]
		}
		o.recent = append(o.recent, tick)
		return nil
	}
	i, known := slices.BinarySearch(o.recent, tick)
	depth := len(o.recent) - i
	recurs := tick == o.first && o.atFirst[key]
	// A log may begin within a rollback, but none goes back to before tick 1.
	fresh := tick < run.First && (tick <= 1 || depth > o.window || run.First-tick > int64(o.window))
	if fresh {
		o.below++
	}
	if (recurs || fresh) && !(o.syncTest && depth <= o.window) {
		o.begin(tick, line, at)
		if len(o.Runs) > limits.MaxRuns && o.below < 2 {
			return fmt.Errorf("it starts again more than the limit of %d times; if the rows are of different entities, --entity names their column", limits.MaxRuns)
		}
		if len(o.Runs) > limits.MaxRuns { // descending ticks: they are sorted in the end
			o.Runs = slices.Delete(o.Runs, 1, len(o.Runs)-1)
		}
		return nil
	}
	run.Repeats = true
	run.Unsorted = run.Unsorted || tick == o.first && !recurs && key.entity != o.Entity
	run.First, run.Depth = min(run.First, tick), max(run.Depth, depth)
	if depth > o.window && run.tooDeep == nil {
		run.tooDeep = fmt.Errorf("line %d: it goes back from tick %d to %d, past the window of %d logged ticks; give a larger --window", line, run.Last, tick, o.window)
	}
	if !known && run.tooDeep == nil {
		o.recent = slices.Insert(o.recent, i, tick)
	}
	return nil
}

func (o *Watch) begin(tick, line int64, at spool.Position) {
	if n := len(o.Runs); n > 0 {
		o.Runs[n-1].End, o.Runs[n-1].EndRow, o.Runs[n-1].LastTick = at, o.seen, o.Tick
	}
	o.Runs = append(o.Runs, Span{Start: at, Line: line, FirstRow: o.seen, First: tick, Last: tick})
	o.recent, o.first, o.atFirst = append(o.recent[:0], tick), tick, map[firstKey]bool{}
}

// Finish settles the runs, once the last row is in the spool.
func (o *Watch) Finish(end spool.Position) error {
	n := len(o.Runs)
	o.Runs[n-1].End, o.Runs[n-1].EndRow, o.Runs[n-1].LastTick = end, o.seen, o.Tick
	moves := o.forward + o.backward
	scrambled := o.backward*3 >= moves && o.backward > 1
	if o.below >= 2 && o.backward*10 >= moves || o.below == 1 && scrambled {
		// Those were no restarts: the ticks descend, or are in no order.
		whole := o.Runs[0]
		for _, run := range o.Runs {
			whole.First, whole.Last = min(whole.First, run.First), max(whole.Last, run.Last)
		}
		whole.End, whole.EndRow, whole.Unsorted, whole.tooDeep = end, o.seen, true, nil
		o.Runs = []Span{whole}
	}
	for i := range o.Runs {
		run := &o.Runs[i]
		byEntity := o.sameOne*2 > moves && o.Entity != data.World
		run.Unsorted = run.Unsorted || run.tooDeep != nil && (scrambled || byEntity)
		if !run.Unsorted && run.tooDeep != nil {
			return run.tooDeep
		}
	}
	return nil
}
