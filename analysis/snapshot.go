package analysis

import (
	"slices"

	"github.com/ulplab/ulplab/data"
)

// snapshotEntities is about as many as a picture can tell apart.
const snapshotEntities = 512

// Snapshot is a picture of two runs at one tick, over two measured fields.
type Snapshot struct {
	Tick     int64
	Axes     [2]string
	Entities int  // in either run
	Visible  int  // of those, how many differ visibly
	Partial  bool // some are in one run only, or not finite, and so have no place
	Sample   bool // Points leaves some others out
	// Points is an even sample of the entities. While only a few differ visibly,
	// all of those are in it too.
	Points []Point
}

// Point is one entity in both runs.
type Point struct {
	A, B    [2]float64
	Visible bool // in any measured field, also one that is not an axis
}

// camera takes the snapshots of a pair.
type camera struct {
	at            []int64
	shown, spread bool
	taken         []Snapshot
	latest        Snapshot // the end is known only afterwards, so each tick is a candidate
	rows          []int    // of its points

	film reel[Snapshot]
}

func (c *camera) see(s *TickStats, j *joined, m *meter) {
	if len(c.at) > 0 && !slices.Contains(c.at, s.Tick) || !c.shoot(s, j, m) {
		return
	}
	c.film.roll(c.copyOfLatest)
	shown, spread := s.Visible > 0, s.Visible*2 >= s.Entities
	if len(c.at) > 0 || shown && !c.shown || spread && !c.spread {
		c.taken = append(c.taken, c.copyOfLatest())
	}
	c.shown, c.spread = c.shown || shown, c.spread || spread
}

func (c *camera) copyOfLatest() Snapshot {
	kept := c.latest
	kept.Points = slices.Clone(kept.Points)
	return kept
}

// shoot replaces latest, if the tick has two measured fields.
func (c *camera) shoot(s *TickStats, j *joined, m *meter) bool {
	var a, b []data.Column
	for _, name := range m.fields {
		if len(a) == 2 {
			break
		}
		if i := j.column(name); i >= 0 && isOfEachEntity(j, i) {
			a, b = append(a, j.a.Columns[i]), append(b, j.b.Columns[i])
		}
	}
	if len(a) < 2 {
		return false
	}
	first := j.firstEntityRow()
	n := j.a.Len() - first
	visible := s.Visible - (s.Entities - n)
	c.latest = Snapshot{
		Tick: s.Tick, Axes: [2]string{a[0].Name, a[1].Name}, Entities: s.Entities, Visible: s.Visible,
		Partial: s.Entities > n || s.NonFinite > 0, Sample: n > snapshotEntities, Points: c.latest.Points[:0],
	}
	stride, few := max((n+snapshotEntities-1)/snapshotEntities, 1), 0 < visible && visible <= snapshotEntities/8
	step := stride
	c.rows = c.rows[:0]
	if few {
		step = 1
	}
	for row := first; row < first+n; row += step {
		if shows := m.marks[row]&visibly != 0; !few || shows || (row-first)%stride == 0 {
			c.rows, c.latest.Points = append(c.rows, row), append(c.latest.Points, Point{Visible: shows})
		}
	}
	for axis := range 2 {
		as, bs := data.Values[float32](a[axis]), data.Values[float32](b[axis])
		for i, row := range c.rows {
			if p := &c.latest.Points[i]; as != nil && bs != nil {
				p.A[axis], p.B[axis] = float64(as[row]), float64(bs[row])
			} else {
				p.A[axis], p.B[axis] = a[axis].At(row).Float(), b[axis].At(row).Float()
			}
		}
	}
	return true
}

// isOfEachEntity reports whether a column has a value for each row. Of arrays, only lists of positions count.
func isOfEachEntity(j *joined, column int) bool {
	c := j.a.Columns[column]
	isArray := j.logs[0].Format(c.Name).Array
	return c.Len() == j.a.Len() && (!isArray || len(j.logs[0].Shape(c.Name)) == 1 && len(positions([]string{c.Name})) > 0)
}

// withLast returns some pictures, ending in that of the last tick.
func (c *camera) withLast(pictures []Snapshot) []Snapshot {
	hasLast := len(pictures) > 0 && pictures[len(pictures)-1].Tick == c.latest.Tick
	if c.latest.Axes[0] == "" || hasLast {
		return pictures
	}
	return append(pictures, c.latest)
}
