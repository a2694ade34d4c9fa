package data

import (
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/internal/words"
)

// Simulate returns a stream of ticks 0 to ticks of any simulation that keeps
// its state in the given columns. It calls step to go from each to the next.
//
// The columns are the slices that were given to [NewColumn], so step must write to
// those in place. If it swaps or replaces a slice, the column goes stale, and the
// stream's notes warn of that. A sim.ModelOf has no such limit.
func Simulate(name string, ticks int64, step func(), columns ...Column) Stream {
	return Steps(&inPlace{name: name, step: step, frame: Frame{Columns: columns}}, ticks)
}

// inPlace is a simulation whose columns stay where they are.
type inPlace struct {
	name    string
	step    func()
	frame   Frame
	watches []changeWatch // by column; nil before the first step
}

func (s *inPlace) Frame() *Frame { return &s.frame }

func (s *inPlace) Step() error {
	if s.watches == nil {
		for _, c := range s.frame.Columns {
			s.watches = append(s.watches, changeWatch{hash: xxh3.Hash(c.raw), alive: !c.Type.IsFloat()})
		}
	}
	s.step()
	s.frame.Tick++
	for i := range s.watches {
		s.watches[i].see(s.frame.Columns[i], s.frame.Tick)
	}
	return nil
}

func (s *inPlace) Info() Info {
	const advice = "That may be as intended. But if the step swaps or replaces those slices, the columns are stale and hide any difference: write in place, or use a sim.ModelOf."
	var frozen, lagging []string
	for i, w := range s.watches {
		switch name := s.frame.Columns[i].Name; {
		case w.frozen(s.frame.Tick):
			frozen = append(frozen, name)
		case w.lagging(s.frame.Tick):
			lagging = append(lagging, name)
		}
	}
	info := Info{Name: s.name, Fields: s.frame.Fields()}
	if len(frozen) > 0 {
		info.Notes = append(info.Notes, fmt.Sprintf("Nothing in %s changes after the first step. %s", words.Some(frozen), advice))
	}
	if len(lagging) > 0 {
		info.Notes = append(info.Notes, fmt.Sprintf("Nothing in %s changes on two ticks in a row. %s", words.Some(lagging), advice))
	}
	return info
}

// changeWatch looks for the marks that a step leaves on a float column whose slice
// it has let go. One that was replaced changes no more. One that takes turns with
// other buffers changes only on its turn.
type changeWatch struct {
	hash        uint64
	changes     int64
	firstChange int64 // the tick
	lastChange  int64
	alive       bool // it changed on two ticks in a row, so it is not watched any more
}

const (
	mostBuffers = 4
	leastSteps  = 2 * mostBuffers // fewer show no pattern
)

func (w *changeWatch) see(c Column, tick int64) {
	if w.alive {
		return
	}
	hash := xxh3.Hash(c.raw)
	if hash == w.hash {
		return
	}
	if w.changes == 0 {
		w.firstChange = tick
	}
	w.alive = w.changes > 0 && w.lastChange == tick-1
	w.hash, w.changes, w.lastChange = hash, w.changes+1, tick
}

func (w *changeWatch) frozen(steps int64) bool {
	return !w.alive && steps >= leastSteps && w.lastChange <= 1
}

func (w *changeWatch) lagging(steps int64) bool {
	often := w.changes > 1 && w.lastChange-w.firstChange <= mostBuffers*(w.changes-1)
	return !w.alive && steps >= leastSteps && often
}
