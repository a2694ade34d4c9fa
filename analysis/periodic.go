package analysis

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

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
		if _, _, err := measuredFields([]string{name}, fields, logs); err != nil {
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

var axes = []string{"x", "y", "z"}

// boxVectors returns the three vectors of the box that the first run gives at a tick, or zeros.
func boxVectors(j *joined) (vectors [3][3]float64) {
	world := func(field string) float64 {
		i := j.column(field)
		if i < 0 || !hasWorld(&j.a) || j.a.Columns[i].Len() == 0 || isNoNumber(j.a.Columns[i].At(0)) {
			return 0
		}
		return j.a.Columns[i].At(0).Float()
	}
	// The bounds of a tilted box of LAMMPS enclose its overhang too.
	xy, xz, yz := world("box.xtilt"), world("box.ytilt"), world("box.ztilt")
	overhangs := [3]float64{max(0, xy, xz, xy+xz) - min(0, xy, xz, xy+xz), math.Abs(yz), 0}
	vectors[1][0], vectors[2][0], vectors[2][1] = xy, xz, yz
	for i, axis := range axes {
		vectors[i][i] = world("box."+axis+"hi") - world("box."+axis+"lo") - overhangs[i]
		for k, along := range axes {
			ofGro := "box." + axis + along
			if k == i {
				ofGro = "box." + axis
			}
			ofXYZ, ofGeneralDump := fmt.Sprint("lattice.", 3*i+k), "box."+"abc"[i:i+1]+along
			vectors[i][k] = cmp.Or(vectors[i][k], world(ofXYZ), world(ofGro), world(ofGeneralDump))
		}
	}
	return vectors
}

// findImages sets shifts for a tick.
func (p *periodicBox) findImages(j *joined) {
	for _, periods := range []map[string]float64{p.given, p.declared} {
		for field, length := range periods {
			shifts := slices.Grow(p.shifts[field][:0], j.a.Len())[:j.a.Len()]
			clear(shifts)
			p.shifts[field] = shifts
			for row, gap := range gaps(j, field) {
				shifts[row] = float64(laps(gap/length) * length)
			}
		}
	}
	if slices.ContainsFunc(axes, func(axis string) bool { return p.declared[axis] > 0 }) {
		p.followBox(j)
	}
}

// gaps returns how far the first run is from the second in a field, by row, or nil if they lack it.
func gaps(j *joined, field string) (gaps []float64) {
	for i, row := j.column(field), 0; i >= 0 && row < j.a.Columns[i].Len(); row++ {
		gaps = append(gaps, j.a.Columns[i].At(row).Float()-j.b.Columns[i].At(row).Float())
	}
	return gaps
}

// laps rounds a number of box lengths. It returns 0 for one that is not finite.
func laps(lengths float64) float64 {
	if math.IsNaN(lengths) || math.IsInf(lengths, 0) {
		return 0
	}
	return math.Round(lengths)
}

// followBox replaces the shifts of x, y and z by those of the box at this tick, if the logs give one.
// The box may be tilted, so a lap along one of its vectors can move all three.
func (p *periodicBox) followBox(j *joined) {
	vectors := boxVectors(j)
	var inverse mat.Dense
	if inverse.Inverse(mat.NewDense(3, 3, slices.Concat(vectors[0][:], vectors[1][:], vectors[2][:]))) != nil {
		return
	}
	var apart [3][]float64
	for k, axis := range axes {
		apart[k] = gaps(j, axis)
		if p.given[axis] == 0 {
			p.shifts[axis] = make([]float64, j.a.Len())
		}
	}
	for i, vector := range vectors {
		for row := 0; p.declared[axes[i]] > 0 && row < j.a.Len(); row++ {
			lengths := 0.0
			for k := range axes {
				if row < len(apart[k]) && !math.IsNaN(apart[k][row]) {
					lengths += float64(apart[k][row] * inverse.At(k, i))
				}
			}
			for k := 0; laps(lengths) != 0 && k < len(axes); k++ {
				if p.given[axes[k]] == 0 {
					p.shifts[axes[k]][row] += float64(laps(lengths) * vector[k])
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
