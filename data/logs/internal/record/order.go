package record

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
)

// OrderWatch follows the ticks of a file's rows. It finds where runs begin, how far
// back each rolls, and whether the rows have to be sorted.
type OrderWatch struct {
	window   int
	syncTest bool
	clock    *Clock
	inLanes  bool // the file is a folder: going back is no rollback, but begins another lane

	Runs   []Span
	recent []int64 // the run's latest ticks, ascending; at least window+1 of them
	Tick   int64   // of the last row
	Entity int64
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
	Start, End  Position
	Line        int64
	First, Last int64      // the least and the greatest tick
	Depth       int        // the most ticks from one that the file went back to, up to its latest
	Repeats     bool       // some tick has several rows
	tooDeep     error      // the first rollback past the window
	Unsorted    bool       // rows of the first tick came later
	LastTick    int64      // of its last row
	lanes       []Position // where each after the first starts
}

// newOrderWatch returns a watch that allows rollbacks of up to window logged ticks. In a sync
// test, such a return to the first tick does not begin a run.
func newOrderWatch(window int, syncTest bool, clock *Clock) OrderWatch {
	return OrderWatch{window: window, syncTest: syncTest, clock: clock}
}

// See takes a row, by its first column and its place in the spool.
func (o *OrderWatch) See(tick, entity int64, column int, line int64, at Position) error {
	switch {
	case len(o.Runs) == 0:
		o.begin(tick, line, at)
	case tick == o.Tick:
		o.Runs[len(o.Runs)-1].Repeats = true
		o.Jumbled = o.Jumbled || entity < o.Entity
		o.rows++
		if o.rows >= lineio.MaxTickRows {
			return fmt.Errorf("tick %s has more than the limit of %d rows", o.clock.Spell(tick), lineio.MaxTickRows)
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
	return nil
}

func (o *OrderWatch) move(tick int64, key firstKey, line int64, at Position) error {
	run := &o.Runs[len(o.Runs)-1]
	if o.inLanes {
		return run.addToLanes(tick, tick < o.Tick, at)
	}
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
		if len(o.Runs) > lineio.MaxRuns && o.below < 2 {
			return fmt.Errorf("it starts again more than the limit of %d times; if the rows are of different entities, --entity names their column", lineio.MaxRuns)
		}
		if len(o.Runs) > lineio.MaxRuns { // descending ticks: they are sorted in the end
			o.Runs = slices.Delete(o.Runs, 1, len(o.Runs)-1)
		}
		return nil
	}
	if !known {
		depth++
	}
	run.Repeats = true
	run.Unsorted = run.Unsorted || tick == o.first && !recurs && key.entity != o.Entity
	run.First, run.Depth = min(run.First, tick), max(run.Depth, depth)
	if depth > o.window && run.tooDeep == nil {
		run.tooDeep = fmt.Errorf("line %d: it goes back from tick %s to %s, past the window of %d logged ticks; give a larger --window",
			line, o.clock.Spell(run.Last), o.clock.Spell(tick), o.window)
	}
	if !known && run.tooDeep == nil {
		o.recent = slices.Insert(o.recent, i, tick)
	}
	return nil
}

func (o *OrderWatch) begin(tick, line int64, at Position) {
	if n := len(o.Runs); n > 0 {
		o.Runs[n-1].End, o.Runs[n-1].LastTick = at, o.Tick
	}
	o.Runs = append(o.Runs, Span{Start: at, Line: line, First: tick, Last: tick})
	o.recent, o.first, o.atFirst = append(o.recent[:0], tick), tick, map[firstKey]bool{}
}

// Finish settles the runs, once the last row is in the spool. framed is as in [Traits].
func (o *OrderWatch) Finish(end Position, framed bool) error {
	n := len(o.Runs)
	o.Runs[n-1].End, o.Runs[n-1].LastTick = end, o.Tick
	if o.inLanes {
		o.Runs[0].LastTick = o.Runs[0].Last
		return nil
	}
	moves := o.forward + o.backward
	scrambled := o.backward*3 >= moves && o.backward > 1
	if o.below >= 2 && o.backward*10 >= moves || o.below == 1 && scrambled || n > 1 && o.shareNoTick() {
		// Those were no restarts: the ticks descend, or are in no order.
		whole := o.Runs[0]
		for _, run := range o.Runs {
			whole.First, whole.Last = min(whole.First, run.First), max(whole.Last, run.Last)
		}
		whole.End, whole.LastTick, whole.Unsorted, whole.tooDeep = end, o.Tick, true, nil
		o.Runs = []Span{whole}
	}
	for i := range o.Runs {
		run := &o.Runs[i]
		byEntity := o.sameOne*2 > moves && o.Entity != data.World
		run.Unsorted = run.Unsorted || run.tooDeep != nil && (scrambled || byEntity || framed)
		if !run.Unsorted && run.tooDeep != nil {
			return run.tooDeep
		}
	}
	return nil
}

// shareNoTick reports whether each run has a range of ticks to itself.
func (o *OrderWatch) shareNoTick() bool {
	runs := slices.SortedFunc(slices.Values(o.Runs), func(a, b Span) int { return cmp.Compare(a.First, b.First) })
	for i := 1; i < len(runs); i++ {
		if runs[i].First <= runs[i-1].Last {
			return false
		}
	}
	return true
}
