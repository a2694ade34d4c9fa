package clock

import (
	"slices"

	"github.com/ulplab/ulplab/data/logs/internal/numeral"
)

// TimeWatch follows a column called time, which may be the simulation's or the machine's.
type TimeWatch struct {
	early []timeAt // the first few that are not 0
	last  timeAt
	Falls int64 // while the ticks rose
}

type timeAt struct {
	tick  int64
	value float64
}

// See takes the time at a tick.
func (w *TimeWatch) See(text []byte, tick int64) {
	const mostEarly = 64
	var n numeral.Number
	if !n.ParseDecimal(text) || len(w.early) > 0 && tick <= w.last.tick {
		return
	}
	now := timeAt{tick, n.Float()}
	if len(w.early) > 0 && now.value < w.last.value {
		w.Falls++
	}
	if now.value != 0 && len(w.early) < mostEarly {
		w.early = append(w.early, now)
	}
	w.last = now
}

// DiffersAtOnce reports whether two files give other times at the first tick that both have.
func (w *TimeWatch) DiffersAtOnce(other *TimeWatch) bool {
	for _, mine := range w.early {
		i := slices.IndexFunc(other.early, func(t timeAt) bool { return t.tick == mine.tick })
		if i >= 0 {
			return other.early[i].value != mine.value
		}
	}
	return false
}
