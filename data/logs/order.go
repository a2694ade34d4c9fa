package logs

import (
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/data"
)

// order watches the ticks of a file's rows. It finds where runs begin, how far
// back each rolls, and whether the rows have to be sorted.
type order struct {
	window   int
	syncTest bool

	runs   []span
	recent []int64 // the run's latest ticks, ascending; at least window+1 of them
	tick   int64   // of the last row
	entity int64
	seen   int64
	rows   int // since the tick changed

	first    int64
	atFirst  map[firstKey]bool // what the run gave for its first tick
	forward  int64
	backward int64
	below    int   // moves to below a run's first tick
	jumbled  bool  // entities do not always ascend within a tick
	sameOne  int64 // moves that kept the entity
}

type firstKey struct {
	entity int64
	column int
}

// span is a run in a file.
type span struct {
	start, end       position
	line             int64
	firstRow, endRow int64 // among the file's rows
	first, last      int64 // the least and the greatest tick
	depth            int   // the most ticks that lay after one that came again
	repeats          bool  // some tick has several rows
	tooDeep          error // the first rollback past the window
	unsorted         bool  // rows of the first tick came later
	lastTick         int64 // of its last row
}

func (o *order) see(tick, entity int64, column int, line int64, at position) error {
	switch {
	case len(o.runs) == 0:
		o.begin(tick, line, at)
	case tick == o.tick:
		o.runs[len(o.runs)-1].repeats = true
		o.jumbled = o.jumbled || entity < o.entity
		if o.rows++; o.rows >= maxTickRows {
			return fmt.Errorf("tick %d has more than the limit of %d rows", tick, maxTickRows)
		}
	default:
		if o.rows = 0; entity == o.entity {
			o.sameOne++
		}
		if tick > o.tick {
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
	o.tick, o.entity = tick, entity
	o.seen++
	return nil
}

func (o *order) move(tick int64, key firstKey, line int64, at position) error {
	run := &o.runs[len(o.runs)-1]
	if tick > run.last {
		if run.last = tick; len(o.recent) >= 2*o.window+2 {
			o.recent = o.recent[:copy(o.recent, o.recent[o.window+1:])]
		}
		o.recent = append(o.recent, tick)
		return nil
	}
	i, known := slices.BinarySearch(o.recent, tick)
	depth := len(o.recent) - i
	recurs := tick == o.first && o.atFirst[key]
	// A log may begin within a rollback, but none goes back to before tick 1.
	fresh := tick < run.first && (tick <= 1 || depth > o.window || run.first-tick > int64(o.window))
	if fresh {
		o.below++
	}
	if (recurs || fresh) && !(o.syncTest && depth <= o.window) {
		if o.begin(tick, line, at); len(o.runs) > maxRuns && o.below < 2 {
			return fmt.Errorf("it starts again more than the limit of %d times; if the rows are of different entities, --entity names their column", maxRuns)
		}
		if len(o.runs) > maxRuns { // descending ticks: they are sorted in the end
			o.runs = slices.Delete(o.runs, 1, len(o.runs)-1)
		}
		return nil
	}
	run.repeats = true
	run.unsorted = run.unsorted || tick == o.first && !recurs && key.entity != o.entity
	if run.first, run.depth = min(run.first, tick), max(run.depth, depth); depth > o.window && run.tooDeep == nil {
		run.tooDeep = fmt.Errorf("line %d: it goes back from tick %d to %d, past the window of %d logged ticks; give a larger --window", line, run.last, tick, o.window)
	}
	if !known && run.tooDeep == nil {
		o.recent = slices.Insert(o.recent, i, tick)
	}
	return nil
}

func (o *order) begin(tick, line int64, at position) {
	if n := len(o.runs); n > 0 {
		o.runs[n-1].end, o.runs[n-1].endRow, o.runs[n-1].lastTick = at, o.seen, o.tick
	}
	o.runs = append(o.runs, span{start: at, line: line, firstRow: o.seen, first: tick, last: tick})
	o.recent, o.first, o.atFirst = append(o.recent[:0], tick), tick, map[firstKey]bool{}
}

// finish settles the runs, once the last row is in the spool.
func (o *order) finish(end position) error {
	n := len(o.runs)
	o.runs[n-1].end, o.runs[n-1].endRow, o.runs[n-1].lastTick = end, o.seen, o.tick
	moves := o.forward + o.backward
	scrambled := o.backward*3 >= moves && o.backward > 1
	if o.below >= 2 && o.backward*10 >= moves || o.below == 1 && scrambled {
		// Those were no restarts: the ticks descend, or are in no order.
		whole := o.runs[0]
		for _, run := range o.runs {
			whole.first, whole.last = min(whole.first, run.first), max(whole.last, run.last)
		}
		whole.end, whole.endRow, whole.unsorted, whole.tooDeep = end, o.seen, true, nil
		o.runs = []span{whole}
	}
	for i := range o.runs {
		run := &o.runs[i]
		byEntity := o.sameOne*2 > moves && o.entity != data.World
		if run.unsorted = run.unsorted || run.tooDeep != nil && (scrambled || byEntity); !run.unsorted && run.tooDeep != nil {
			return run.tooDeep
		}
	}
	return nil
}
