package analysis

import (
	"math"
	"math/bits"
	"slices"

	"github.com/ulplab/ulplab/data"
)

// keptInFull is how many ticks of growth are kept before thinning starts.
const keptInFull = 4096

// growth follows the pair that split first, from that tick on.
type growth struct {
	at         []int64
	measured   uint64
	series     []TickStats
	last       TickStats
	origin     *Origin
	overflowed bool // the origin became equal by ceasing to be finite
	onsets     []Onset
	camera     camera
	mapper     mapper
	fields     []FieldGrowth
	lastFields []fieldDistance

	present   roster
	settled   []bool         // by row of present: it has differed since the rows last changed
	differed  map[int64]bool // the entities that differed before that
	unsettled int            // rows
}

func newGrowth(o Options) *growth {
	return &growth{
		at: o.At, differed: map[int64]bool{},
		camera: camera{at: o.At, film: newReel[Snapshot](o.Frames)}, mapper: mapper{options: o, film: newReel[GridMap](o.Frames)},
	}
}

// FieldGrowth is how far two runs are apart in one field, at each tick of [Spread.Growth] at which they differ in it.
type FieldGrowth struct {
	Field  string
	Points []FieldPoint
}

// FieldPoint has the largest finite distance in a field, and the field's largest magnitude in the first run.
type FieldPoint struct {
	Tick            int64
	Distance, Scale float64
}

// keep adds the last tick to the series.
func (g *growth) keep() {
	const mostFields = 64
	g.series = append(g.series, g.last)
	for _, d := range g.lastFields {
		i := slices.IndexFunc(g.fields, func(f FieldGrowth) bool { return f.Field == d.field })
		if i < 0 && len(g.fields) < mostFields {
			i, g.fields = len(g.fields), append(g.fields, FieldGrowth{Field: d.field})
		}
		if i >= 0 {
			g.fields[i].Points = append(g.fields[i].Points, FieldPoint{g.last.Tick, d.distance, d.scale})
		}
	}
}

// add takes a tick that m has just measured, and fills in s.OriginAbs. before is the last tick whose distance was known.
func (g *growth) add(s *TickStats, j *joined, m *meter, before Tick) {
	if !g.present.is(&j.a) {
		g.rememberSettled()
		g.present.set(&j.a)
		g.settled, g.unsettled = make([]bool, j.a.Len()), j.a.Len()-j.firstEntityRow()
	}
	g.followOrigin(s, j, m, before)
	g.countOnsets(j, m)
	g.camera.see(s, j, m)
	g.mapper.see(s.Tick, j, m)
	g.last, g.lastFields = *s, append(g.lastFields[:0], m.byField...)
	stride := uint64(1) << bits.Len64(g.measured/keptInFull)
	if g.measured%stride == 0 || slices.Contains(g.at, s.Tick) {
		g.keep()
	}
	g.measured++
}

// widen gives a tick that was just added the largest distance of any pair.
func (g *growth) widen(tick int64, widest float64) {
	if g.measured == 0 || g.last.Tick != tick {
		return
	}
	g.last.Widest = widest
	if kept := &g.series[len(g.series)-1]; kept.Tick == tick {
		kept.Widest = widest
	}
}

func (g *growth) followOrigin(s *TickStats, j *joined, m *meter, before Tick) {
	if g.origin == nil {
		row := slices.IndexFunc(m.marks, func(mark uint8) bool { return mark != 0 })
		if row < 0 && s.world != 0 {
			row = 0
		}
		for i := 0; row >= 0 && g.origin == nil; i++ {
			if a := j.a.Columns[i]; row < a.Len() && !sameValue(a.At(row), j.b.Columns[i].At(row)) {
				g.origin = &Origin{Tick: s.Tick, Entity: j.a.Entity(row), Field: a.Name}
			}
		}
		if row < 0 {
			return
		}
	}
	row, ok := g.present.row(g.origin.Entity)
	column := j.column(g.origin.Field)
	if !ok || row >= j.a.Columns[column].Len() {
		return
	}
	a, b := j.a.Columns[column].At(row), j.b.Columns[column].At(row)
	if sameValue(a, b) {
		g.overflowed = g.overflowed || a.Float()-a.Float() != 0
		return
	}
	if format := j.logs[0].Format(g.origin.Field); format.Array && (a.Type == data.Text || isNoNumber(a) || isNoNumber(b)) {
		return
	}
	abs := m.box.distance(a, b, m.box.shifts[g.origin.Field], row)
	if abs > m.thresholdOf(g.origin.Field) && !g.origin.VisibleTick.OK {
		g.origin.VisibleTick, g.origin.after = At(s.Tick), before
	}
	if !math.IsInf(abs, 0) {
		s.OriginAbs = abs
	}
}

// rememberSettled moves what is known by row to what is known by entity, before the rows change.
func (g *growth) rememberSettled() {
	for row, isSettled := range g.settled {
		if isSettled {
			g.differed[g.present.entity(row)] = true
		}
	}
}

func (g *growth) countOnsets(j *joined, m *meter) {
	n := 0
	for row := 0; g.unsettled > 0 && row < len(m.marks); row++ {
		if !g.settled[row] && m.marks[row]&inMeasuredField != 0 {
			g.settled[row], g.unsettled = true, g.unsettled-1
			if !g.differed[j.a.Entity(row)] {
				n++
			}
		}
	}
	for _, e := range slices.Concat(j.onlyA, j.onlyB) {
		if !g.differed[e] {
			g.differed[e], n = true, n+1
		}
	}
	if n > 0 {
		g.onsets = append(g.onsets, Onset{j.a.Tick, n})
	}
}

func (g *growth) finish(c *Comparison) {
	if g.measured == 0 {
		return
	}
	if g.series[len(g.series)-1].Tick != g.last.Tick {
		g.keep()
	}
	g.mapper.finish(c)
	c.FieldGrowth = g.fields
	c.Growth, c.Origin, c.Onsets, c.Final = g.series, g.origin, g.onsets, new(g.last)
	c.Snapshots, c.Film = g.camera.withLast(g.camera.taken), g.camera.withLast(g.camera.film.pictures)
	c.Doubling = fitDoubling(g.series)
}
