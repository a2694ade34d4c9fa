package record

import (
	"cmp"
	"fmt"
	"io"
	"slices"
)

// MaxLanes is how often the ticks of a folder may start over, as they do in the file of each rank.
const MaxLanes = 1 << 14

// Lanes reads the rows of a span in the order in which they count. That is the order of the
// spool, or for a folder that of the ticks.
type Lanes struct {
	lanes   []*lane
	current *lane // whose head was given last
}

type lane struct {
	Cursor
	head StoredRow
}

// NewLanes starts at the beginning of a span.
func NewLanes(spool *Spool, s Span) *Lanes {
	l := new(Lanes)
	starts := append([]Position{s.Start}, s.lanes...)
	for i, end := range append(slices.Clip(s.lanes), s.End) {
		l.lanes = append(l.lanes, &lane{Cursor: Cursor{Spool: spool, Next: starts[i], End: end}})
	}
	return l
}

// Read is as [Cursor.Read].
func (l *Lanes) Read(r *StoredRow) error {
	if l.current == nil && len(l.lanes) == 1 {
		return l.lanes[0].Read(r)
	}
	if err := l.advance(); err != nil {
		return err
	}
	*r = l.current.head
	return nil
}

// advance stays in a lane for as long as its tick does, and then takes the first that has the least tick.
func (l *Lanes) advance() error {
	stale, tick := l.lanes, int64(0)
	if l.current != nil {
		stale, tick = []*lane{l.current}, l.current.head.Tick
	}
	for _, one := range slices.Backward(stale) {
		switch err := one.Read(&one.head); {
		case err == io.EOF:
			l.lanes = slices.DeleteFunc(l.lanes, func(other *lane) bool { return other == one })
		case err != nil:
			return err
		case one == l.current && one.head.Tick == tick:
			return nil
		}
	}
	if len(l.lanes) == 0 {
		return io.EOF
	}
	l.current = slices.MinFunc(l.lanes, func(a, b *lane) int { return cmp.Compare(a.head.Tick, b.head.Tick) })
	return nil
}

// addToLanes takes a row of a folder.
func (s *Span) addToLanes(tick int64, goesBack bool, at Position) error {
	s.First, s.Last = min(s.First, tick), max(s.Last, tick)
	if goesBack {
		s.lanes = append(s.lanes, at)
	}
	if len(s.lanes) >= MaxLanes {
		return fmt.Errorf("the ticks of the folder go back more than the limit of %d times; sort each file by tick, or name the tick with --tick", MaxLanes)
	}
	return nil
}
