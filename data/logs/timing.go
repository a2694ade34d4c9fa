package logs

import (
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/data"
)

// timeWatch follows a column called time, which may be the simulation's or the machine's.
type timeWatch struct {
	early []timeAt // the first few that are not 0
	last  timeAt
	falls int64 // while the ticks rose
}

type timeAt struct {
	tick  int64
	value float64
}

func (w *timeWatch) see(text []byte, tick int64) {
	const mostEarly = 64
	var n number
	if !n.parseDecimal(text) || len(w.early) > 0 && tick <= w.last.tick {
		return
	}
	now := timeAt{tick, n.float()}
	if len(w.early) > 0 && now.value < w.last.value {
		w.falls++
	}
	if now.value != 0 && len(w.early) < mostEarly {
		w.early = append(w.early, now)
	}
	w.last = now
}

// differsAtOnce reports whether two files give other times at the first tick that both have.
func (w *timeWatch) differsAtOnce(other *timeWatch) bool {
	for _, mine := range w.early {
		i := slices.IndexFunc(other.early, func(t timeAt) bool { return t.tick == mine.tick })
		if i >= 0 {
			return other.early[i].value != mine.value
		}
	}
	return false
}

// worldTime returns the file's column of no entity that is called time, or nil.
func (f *file) worldTime() *column {
	i := slices.IndexFunc(f.columns, func(c *column) bool {
		return c.name == "time" && c.mayBeTiming && c.count > 0 && c.owner == data.World && !c.manyOwners && c.meaning.rank < givenRank
	})
	if i < 0 || len(f.columns) == 1 {
		return nil
	}
	return f.columns[i]
}

// settleTimings sets the time aside if it is the machine's. A simulation's time does
// not keep falling, and does not differ from the first row on.
func (f *file) settleTimings(files []*file) error {
	mine := f.worldTime()
	isTiming := func(g *file) bool {
		const fallsOneIn = 16
		theirs := g.worldTime()
		return theirs != nil && (theirs.time.falls*fallsOneIn > theirs.count || mine.time.differsAtOnce(&theirs.time))
	}
	if mine != nil && mine.compared() && slices.ContainsFunc(files, isTiming) {
		mine.leftOut, mine.meaning = timed, vocabulary["elapsed"]
		f.remarks.aside["time"] += xxh3.HashString(f.path)
	}
	return nil
}
