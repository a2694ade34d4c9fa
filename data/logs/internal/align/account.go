package align

import (
	"context"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/data/logs/internal/spool"
	"github.com/ulplab/ulplab/internal/leftover"
)

// account returns what a run's lines hold beside its values.
func (r *Run) account() *leftover.Account {
	f, all := r.File, &r.File.Remarks
	a := &leftover.Account{
		File: f.Path, Rules: f.Options.Rules(), Ticks: r.remarkTicks, HasRemarks: all.Any, ByPosition: f.Kind == record.UntimedKind,
		First: r.Span.First, Last: r.Span.Last, Final: r.Span.Last, Digest: all.Digest + uint64(r.Span.FirstRow) + uint64(r.choice),
		Aside: all.Aside, Layouts: all.Layouts, Names: all.Names, Prefix: strings.TrimRight(all.Prefix.Text, leftover.Openers), Unmatched: f.Lacking,
	}
	a.Lines = func(ctx context.Context, numbers []int64) map[int64]string {
		return lineio.ReadAgain(ctx, f.Path, numbers)
	}
	if r.Span.FirstRow == 0 {
		a.Banner = all.Banner
	}
	if r.Span.End == f.Spool.Position() {
		a.Cut, a.Final = f.Ending.Cut || f.Ending.Open, all.Final
	}
	return a
}

// remarkTick gathers the remarks of a tick over its visits.
type remarkTick struct {
	leftover.Tick
	column        uint64            // the first of its first visit
	rows, oldRows int64             // of its last simulation, and of the one before
	old           []leftover.Remark // of the one before
	simulations   int
}

// remarkSorter puts a run's remarks in the order of their ticks, and drops those that a rollback supersedes.
type remarkSorter struct {
	run      *Run
	ticks    map[int64]*remarkTick
	order    []int64 // their numbers; ascending unless the run is unsorted
	withRows int
	visit    *remarkTick
	firstRow int64 // of the visit
	ignoring bool  // the visit is a repeat, and only first values count
	last     int64 // ticks after this were rolled back, and not logged again
}

// remarkTicks is a [leftover.Account]'s Ticks.
func (r *Run) remarkTicks(yield func(*leftover.Tick, error) bool) {
	s := &remarkSorter{run: r, ticks: map[int64]*remarkTick{}, last: math.MaxInt64}
	kept := &r.File.Remarks.Spool
	rows, begun := spool.Cursor{Spool: kept, End: kept.Position()}, r.Span.FirstRow == 0
	var at spool.Row
	for {
		err := rows.Read(&at)
		if err == io.EOF {
			break
		} else if err != nil {
			yield(nil, err)
			return
		}
		m, column := record.DecodeRemark(&at)
		if m.Class == record.VisitMark && m.Entity >= r.Span.EndRow {
			break
		}
		begun = begun || m.Class == record.VisitMark && m.Entity >= r.Span.FirstRow
		if m.Class < record.VisitMark {
			m.Entity = r.File.Alias(m.Entity)
			r.File.FollowPointer(&m)
		}
		if begun && (column < 0 || r.File.Columns[column].IsRemarked()) {
			s.add(at.Tick, &m)
		}
		for !r.Span.Unsorted && s.withRows > r.Span.Depth+1 {
			if !s.yieldFirst(yield) {
				return
			}
		}
	}
	s.endVisit(r.Span.EndRow)
	slices.Sort(s.order)
	for len(s.order) > 0 && s.order[0] <= s.last && s.yieldFirst(yield) {
	}
}

func (s *remarkSorter) add(tick int64, m *leftover.Remark) {
	t := s.tickOf(tick)
	switch peer := s.run.Peer; {
	case m.Class == record.VisitMark:
		s.beginVisit(t, m)
	case m.Class == record.EntitiesMark:
		t.HasEntities = peer == nil
	case s.ignoring && t == s.visit:
	case peer == nil:
		t.Remarks = append(t.Remarks, *m)
	case m.Entity == *peer && m.Class != leftover.Event:
		m.Entity = data.World
		t.Remarks = append(t.Remarks, *m)
	}
}

func (s *remarkSorter) tickOf(tick int64) *remarkTick {
	if s.visit != nil && s.visit.N == tick {
		return s.visit
	}
	t := s.ticks[tick]
	if t != nil {
		return t
	}
	t = &remarkTick{Tick: leftover.Tick{N: tick}}
	s.ticks[tick] = t
	at := len(s.order)
	if !s.run.Span.Unsorted {
		at, _ = slices.BinarySearch(s.order, tick)
	}
	s.order = slices.Insert(s.order, at, tick)
	return t
}

func (s *remarkSorter) endVisit(row int64) {
	if s.visit != nil {
		s.visit.rows += row - s.firstRow
	}
}

// beginVisit takes a visit's mark. A tick is simulated again if its first row comes again.
func (s *remarkSorter) beginVisit(t *remarkTick, mark *leftover.Remark) {
	s.endVisit(mark.Entity)
	again := t.HasRows && t.column == mark.Layout && !s.run.Span.Unsorted && s.run.Peer == nil
	s.visit, s.firstRow, s.last = t, mark.Entity, math.MaxInt64
	s.ignoring = again && s.run.choice == firstValues
	if !t.HasRows {
		t.HasRows, t.column = true, mark.Layout
		s.withRows++
	}
	if !again || s.ignoring {
		return
	}
	t.old, t.oldRows = t.settled(), max(t.rows, t.oldRows)
	t.Remarks, t.rows, s.last = nil, 0, t.N
	t.simulations++
	for _, tick := range slices.Backward(s.order) {
		if tick <= t.N {
			break
		}
		if later := s.ticks[tick]; !later.HasRows {
			later.Remarks = nil
		}
	}
}

// settled returns the remarks that count. A visit with under half of the rows is
// a correction, and supersedes only what it gives again.
func (t *remarkTick) settled() []leftover.Remark {
	if 2*t.rows >= t.oldRows {
		return t.Remarks
	}
	type subject struct {
		entity int64
		layout uint64
		name   string
	}
	given := map[subject]bool{}
	for _, m := range t.Remarks {
		given[subject{m.Entity, m.Layout, m.Name}] = true
	}
	kept := slices.DeleteFunc(t.old, func(m leftover.Remark) bool { return given[subject{m.Entity, m.Layout, m.Name}] })
	return append(kept, t.Remarks...)
}

func (s *remarkSorter) yieldFirst(yield func(*leftover.Tick, error) bool) bool {
	t := s.ticks[s.order[0]]
	delete(s.ticks, t.N)
	s.order = s.order[1:]
	if t.HasRows {
		s.withRows--
	}
	t.Remarks = t.settled()
	isEmpty := !t.HasRows && len(t.Remarks) == 0
	if isEmpty || s.run.choice == Repeats && t.simulations == 0 {
		return true
	}
	return yield(&t.Tick, nil)
}
