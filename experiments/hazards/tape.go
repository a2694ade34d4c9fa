package hazards

import (
	"slices"
	"time"

	"github.com/ulplab/ulplab/data"
)

// tape is a peer's state at every tick. It serves peers that cannot be stepped
// one by one, because they talk to each other or go back in time.
type tape [][]data.Column

// keep stores a tick, and forgets any later ones.
func (t *tape) keep(tick int, columns []data.Column) {
	*t = append((*t)[:tick], cloneColumns(columns))
}

func cloneColumns(columns []data.Column) []data.Column {
	clones := make([]data.Column, len(columns))
	for i, c := range columns {
		clones[i] = data.RawColumn(c.Field, slices.Clone(c.Bytes()))
	}
	return clones
}

// playBack is a peer that shows a tape, whose making took the given time.
func (s *study) playBack(name string, t tape, spent time.Duration) *peer {
	if len(t) <= s.ticks { // the study has failed
		return s.peer(name, nil)
	}
	columns := cloneColumns(t[0])
	p := s.peer(name, func(tick int) {
		for i, c := range t[tick] {
			copy(columns[i].Bytes(), c.Bytes())
		}
	}, columns...)
	p.spent = spent
	return p
}

func hashOf(columns []data.Column) uint64 {
	return (&data.Frame{Columns: columns}).Hashes().State.Uint64()
}
