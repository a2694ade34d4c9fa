package analysis

import (
	"slices"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/lex"
)

// waitingLines is for logs that are compared line by line. It holds the lines that
// one log is ahead with, so that a line which only one has shifts nothing. The index
// of such a line is its number.
type waitingLines struct {
	byKind [2]map[lex.Kind][]*line
	count  int
	latest [2]int          // the last line of each log that has a partner
	moved  *lineDifference // the first pair that stands in another order, or nil
}

// queue weighs the next line of each log, if it has one, and reports whether any found its partner.
func (w *lineWatch) queue(e *evidence, a, b *data.Frame) (paired bool) {
	const mostWaiting = 1 << 16
	q := &w.waiting
	var next [2]*line
	for side, f := range [2]*data.Frame{a, b} {
		if lines := w.linesOf(e.logs[side], f); len(lines) > 0 {
			next[side], lines[0].index = lines[0], int(e.tick)
		}
	}
	if q.arePartners(next[0], next[1]) {
		w.weighQueued(e, next, a, b)
		return true
	}
	for side, l := range next {
		if l == nil {
			continue
		}
		switch others := q.byKind[1-side][l.kind]; {
		case len(others) > 0:
			q.byKind[1-side][l.kind], q.count, paired = others[1:], q.count-1, true
			var pair [2]*line
			pair[side], pair[1-side] = l, others[0]
			w.weighQueued(e, pair, a, b)
		case q.count == mostWaiting:
			w.doubtLone(e, side, l)
		case q.byKind[side] == nil:
			q.byKind[side], q.count = map[lex.Kind][]*line{l.kind: {l}}, q.count+1
		default:
			q.byKind[side][l.kind], q.count = append(q.byKind[side][l.kind], l), q.count+1
		}
	}
	if w.isState && q.count > 0 {
		w.record(e, &lineDifference{column: w.column, lines: next}, certain, "", nil)
		return true
	}
	return paired
}

// arePartners reports whether two lines with one number stand for each other. Either may be nil.
func (q *waitingLines) arePartners(x, y *line) bool {
	switch {
	case x == nil, y == nil, len(q.byKind[1][x.kind]) > 0, len(q.byKind[0][y.kind]) > 0:
		return false
	case x.kind == y.kind:
		return true
	}
	areBothKnown := x.history.rows > 0 && y.history.rows > 0 // then one log has only gone ahead
	return q.count == 0 && !areBothKnown && x.outline() == y.outline()
}

func (w *lineWatch) weighQueued(e *evidence, pair [2]*line, a, b *data.Frame) {
	q := &w.waiting
	if q.moved == nil && (pair[0].index < q.latest[0]) != (pair[1].index < q.latest[1]) {
		q.moved = &lineDifference{column: w.column, lines: pair}
	}
	q.latest = [2]int{max(q.latest[0], pair[0].index), max(q.latest[1], pair[1].index)}
	w.weighPair(e, pair[0], pair[1], a, b)
}

func (w *lineWatch) doubtLone(e *evidence, side int, l *line) {
	d := &lineDifference{column: w.column}
	d.lines[side] = l
	e.doubts.add(int64(l.index), d.names()[0], OnlyOne, d.quoted)
}

// finish weighs the lines that are still waiting at the end.
func (w *lineWatch) finish(e *evidence) {
	q := &w.waiting
	for side, byKind := range q.byKind {
		var lone []*line
		for _, lines := range byKind {
			lone = append(lone, lines...)
		}
		slices.SortFunc(lone, func(x, y *line) int { return x.index - y.index })
		other := &e.feed.sources[[2]int{e.b, e.a}[side]]
		for _, l := range lone {
			// A log that was read only up to some line may have the partner just after it.
			if !other.goesOn || l.index < q.latest[side] {
				w.doubtLone(e, side, l)
			}
		}
	}
	if d := q.moved; d != nil && !e.anyOrder {
		e.doubts.add(int64(d.lines[0].index), data.Sequence.String(), Reordered, d.quoted)
	}
}

// isAheadAtEnd reports whether one log has lines after the last that has a partner, and the other has none.
func (q *waitingLines) isAheadAtEnd() bool {
	var trails [2]bool
	for side, byKind := range q.byKind {
		for _, lines := range byKind {
			trails[side] = trails[side] || len(lines) > 0 && lines[len(lines)-1].index > q.latest[side]
		}
	}
	return trails[0] != trails[1]
}
