package analysis

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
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

	present   roster
	differed  map[int64]bool // entities that have differed
	settled   []bool         // the same by row of present, which is faster
	unsettled int            // rows
}

func newGrowth(o Options) *growth {
	const defaultFrames = 8
	return &growth{at: o.At, differed: map[int64]bool{}, camera: camera{at: o.At, frames: cmp.Or(max(o.Frames, 0), defaultFrames), stride: 1}}
}

// add takes a tick that m has just measured, and fills in s.OriginAbs.
func (g *growth) add(s *TickStats, j *joined, m *meter) {
	if !g.present.is(&j.a) {
		g.present.set(&j.a)
		g.settled, g.unsettled = make([]bool, j.a.Len()), j.a.Len()-j.firstEntityRow()
	}
	g.followOrigin(s, j, m)
	g.countOnsets(j, m)
	g.camera.see(s, j, m)
	stride := uint64(1) << bits.Len64(g.measured/keptInFull)
	if g.measured%stride == 0 || slices.Contains(g.at, s.Tick) {
		g.series = append(g.series, *s)
	}
	g.measured, g.last = g.measured+1, *s
}

func (g *growth) followOrigin(s *TickStats, j *joined, m *meter) {
	if g.origin == nil {
		row := slices.IndexFunc(m.marks, func(mark uint8) bool { return mark != 0 })
		if row < 0 && s.world != 0 {
			row = 0
		}
		for i := 0; row >= 0 && g.origin == nil; i++ {
			if a := j.a.Columns[i]; !sameValue(a.At(row), j.b.Columns[i].At(row)) {
				g.origin = &Origin{Tick: s.Tick, Entity: j.a.Entity(row), Field: a.Name}
			}
		}
		if row < 0 {
			return
		}
	}
	row, ok := g.present.row(g.origin.Entity)
	if !ok {
		return
	}
	column := j.column(g.origin.Field)
	a, b := j.a.Columns[column].At(row), j.b.Columns[column].At(row)
	if sameValue(a, b) {
		g.overflowed = g.overflowed || a.Float()-a.Float() != 0
		return
	}
	abs := m.box.distance(a, b, m.box.shifts[g.origin.Field], row)
	if abs > m.threshold && !g.origin.VisibleTick.OK {
		g.origin.VisibleTick = At(s.Tick)
	}
	if !math.IsInf(abs, 0) {
		s.OriginAbs = abs
	}
}

func (g *growth) countOnsets(j *joined, m *meter) {
	before := len(g.differed)
	for row := 0; g.unsettled > 0 && row < len(m.marks); row++ {
		if !g.settled[row] && m.marks[row]&inMeasuredField != 0 {
			g.settled[row], g.differed[j.a.Entity(row)], g.unsettled = true, true, g.unsettled-1
		}
	}
	for _, e := range slices.Concat(j.onlyA, j.onlyB) {
		g.differed[e] = true
	}
	if n := len(g.differed) - before; n > 0 {
		g.onsets = append(g.onsets, Onset{j.a.Tick, n})
	}
}

func (g *growth) finish(c *Comparison) {
	if g.measured == 0 {
		return
	}
	if g.series[len(g.series)-1].Tick != g.last.Tick {
		g.series = append(g.series, g.last)
	}
	c.Growth, c.Origin, c.Onsets, c.Final = g.series, g.origin, g.onsets, new(g.last)
	c.Snapshots, c.Film = g.camera.withLast(g.camera.taken), g.camera.withLast(g.camera.film)
	c.Doubling = fitDoubling(g.series)
}
