package analysis

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/ulplab/ulplab/data"
)

// periodicBox finds the nearest images of positions that wrap around.
type periodicBox struct {
	given    map[string]float64 // by field, from the options
	declared map[string]float64 // by field, from the logs; none that is also given
	used     bool               // some distance was taken across a wall

	// shifts has, by field and row of the current tick, what to add to the second
	// run's value to get the image nearest to the first run's.
	shifts map[string][]float64
}

func newPeriodicBox(given map[string]float64, fields []data.Field, logs []*data.Log) (periodicBox, error) {
	box := periodicBox{given: given, declared: map[string]float64{}, shifts: map[string][]float64{}}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !isLength(given[name]) {
			return box, fmt.Errorf("the period of %s must be a positive number, not %v", name, given[name])
		}
		if _, err := measuredFields([]string{name}, fields); err != nil {
			return box, err
		}
	}
	for _, f := range fields {
		for _, log := range logs {
			period := log.Format(f.Name).Period
			if isLength(period) && given[f.Name] == 0 {
				box.declared[f.Name] = cmp.Or(box.declared[f.Name], period)
			}
		}
	}
	return box, nil
}

func isLength(x float64) bool { return x > 0 && !math.IsInf(x, 0) }

// edge is a way through the box that ends where it began.
type edge struct {
	field  string
	length float64
	tilts  map[string]float64 // how far it also goes along other fields
}

// edges returns the edges of the box at a tick, each before those that it tilts along.
func (p *periodicBox) edges(j *joined) (edges []edge) {
	world := func(field string) float64 {
		i := j.column(field)
		if i < 0 || !hasWorld(&j.a) {
			return 0
		}
		v := j.a.Columns[i].At(0)
		if v == data.Absent(v.Type) {
			return 0
		}
		return v.Float()
	}
	xy, xz, yz := world("box.xtilt"), world("box.ytilt"), world("box.ztilt")
	tilts := map[string]map[string]float64{"y": {"x": xy}, "z": {"x": xz, "y": yz}}
	// The bounds of a tilted box enclose its overhang too.
	overhang := map[string]float64{"x": math.Abs(xy) + math.Abs(xz), "y": math.Abs(yz)}
	for field, length := range p.declared {
		now := world("box."+field+"hi") - world("box."+field+"lo") - overhang[field]
		hasBounds := j.column("box."+field+"hi") >= 0 && j.column("box."+field+"lo") >= 0
		if hasBounds && isLength(now) {
			length = now
		}
		edges = append(edges, edge{field, length, tilts[field]})
	}
	for field, length := range p.given {
		edges = append(edges, edge{field: field, length: length})
	}
	slices.SortFunc(edges, func(a, b edge) int { return cmp.Compare(b.field, a.field) })
	return edges
}

// findImages sets shifts for a tick.
func (p *periodicBox) findImages(j *joined) {
	if len(p.given)+len(p.declared) == 0 {
		return
	}
	edges, rows := p.edges(j), j.a.Len()
	for _, e := range edges {
		shifts := slices.Grow(p.shifts[e.field][:0], rows)[:rows]
		clear(shifts)
		p.shifts[e.field] = shifts
	}
	for _, e := range edges {
		i := j.column(e.field)
		if i < 0 {
			continue
		}
		a, b, shifts := j.a.Columns[i], j.b.Columns[i], p.shifts[e.field]
		for row := range rows {
			laps := math.Round((a.At(row).Float() - b.At(row).Float() - shifts[row]) / e.length)
			if laps == 0 || math.IsNaN(laps) || math.IsInf(laps, 0) {
				continue
			}
			shifts[row] += float64(laps * e.length)
			for field, tilt := range e.tilts {
				if along := p.shifts[field]; along != nil {
					along[row] += float64(laps * tilt)
				}
			}
		}
	}
}

// distance is absDistance to the nearest image, for a row of a field with the
// given shifts. Those are nil unless the field is periodic.
func (p *periodicBox) distance(a, b data.Value, shifts []float64, row int) float64 {
	direct := absDistance(a, b)
	if shifts == nil || shifts[row] == 0 || math.IsInf(direct, 0) {
		return direct
	}
	across := math.Abs(a.Float() - b.Float() - shifts[row])
	if math.IsNaN(across) {
		return direct
	}
	p.used = true
	return across
}
