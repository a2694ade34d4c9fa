package resultset

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/sweep/resultset/internal/arrowtable"
)

var curveColumns = []arrowtable.Column{
	{Name: "job"}, {Name: "tick", Type: "int"},
	{Name: "max_abs", Type: "float"}, {Name: "mean_abs", Type: "float"},
	{Name: "median_ulp", Type: "uint"}, {Name: "p99_ulp", Type: "uint"}, {Name: "max_ulp", Type: "uint"},
	{Name: "differing", Type: "int"}, {Name: "visible", Type: "int"}, {Name: "non_finite", Type: "int"},
}

// writeCurves writes a row for each job and tick. A curve without points has only the largest distance.
func (r *Results) writeCurves(w io.Writer) error {
	columns := curveColumns
	if r.clock.Counting == data.Times {
		columns = append(slices.Clip(columns), arrowtable.Column{Name: "time", Type: "float"})
	}
	return arrowtable.Write(w, columns, func(yield func([]string) bool) {
		for _, row := range r.Rows {
			for _, line := range row.curveLines() {
				if !yield(line[:len(columns)]) {
					return
				}
			}
		}
	})
}

// curveLines returns the cells of curveColumns, and then the time.
func (r Row) curveLines() (lines [][]string) {
	c := cmp.Or(r.result().Curve, &experiments.Curve{})
	for _, p := range c.Points {
		lines = append(lines, []string{
			r.job.ID, fmt.Sprint(p.Tick), fmt.Sprint(p.MaxAbs), fmt.Sprint(p.MeanAbs),
			fmt.Sprint(p.MedianULPs), fmt.Sprint(p.P99ULPs), fmt.Sprint(p.MaxULPs),
			fmt.Sprint(p.Differing), fmt.Sprint(p.Visible), fmt.Sprint(p.NonFinite), r.record.Clock.Number(p.Tick),
		})
	}
	for i := range min(len(c.Ticks), len(c.Values)) {
		line := make([]string, len(curveColumns)+1)
		line[0], line[1], line[2] = r.job.ID, fmt.Sprint(c.Ticks[i]), fmt.Sprint(c.Values[i])
		lines = append(lines, line)
	}
	return lines
}

// distance is a job's largest distance at a tick, or at a time. It is +Inf where some value has none that is finite.
type distance struct{ tick, value float64 }

// distances is a job's curve, by ascending tick.
type distances []distance

// distances gives the largest absolute distance, or the median one in ULPs.
func (r Row) distances(ulps bool) (d distances) {
	c := cmp.Or(r.result().Curve, &experiments.Curve{})
	for _, p := range c.Points {
		d = append(d, distance{r.record.Clock.Value(p.Tick), p.MaxAbs})
		if ulps {
			d[len(d)-1].value = float64(p.MedianULPs)
		} else if p.NonFinite > 0 {
			d[len(d)-1].value = math.Inf(1)
		}
	}
	for i := 0; i < min(len(c.Ticks), len(c.Values)) && !ulps; i++ {
		d = append(d, distance{float64(c.Ticks[i]), float64(c.Values[i])})
	}
	slices.SortStableFunc(d, func(a, b distance) int { return cmp.Compare(a.tick, b.tick) })
	return d
}

// at returns the distance at a tick within the curve. Between two ticks it follows
// a straight line on a log axis, or keeps the earlier value where that has no meaning.
func (d distances) at(tick float64) float64 {
	i, found := slices.BinarySearchFunc(d, tick, func(p distance, tick float64) int { return cmp.Compare(p.tick, tick) })
	if found {
		return d[i].value
	}
	before, after := d[i-1], d[i]
	ratio := after.value / before.value
	if !(ratio > 0) || math.IsInf(ratio, 0) {
		return before.value
	}
	return before.value * math.Pow(ratio, (tick-before.tick)/(after.tick-before.tick))
}

// band is the median distance of some jobs, between their 10th and 90th percentiles.
// Each of its ticks covers all of those jobs, so it spans only the ticks that all have.
type band struct {
	label                    string
	ticks, low, median, high []float64
	jobs                     int  // that have a curve
	shortened                bool // some job has ticks outside it
}

func bandOf(rows []Row, ulps bool) (b band) {
	const mostTicks = 240
	var curves []distances
	var ticks []float64
	from, to := math.Inf(-1), math.Inf(1)
	for _, row := range rows {
		d := row.distances(ulps)
		if len(d) == 0 {
			continue
		}
		curves, b.label = append(curves, d), row.record.Curve.Label
		from, to = max(from, d[0].tick), min(to, d[len(d)-1].tick)
		for _, p := range d {
			ticks = append(ticks, p.tick)
		}
	}
	if ulps {
		b.label = "median distance (ULP)"
	}
	slices.Sort(ticks)
	ticks = slices.Compact(ticks)
	common := slices.DeleteFunc(slices.Clone(ticks), func(tick float64) bool { return tick < from || tick > to })
	b.jobs, b.shortened = len(curves), len(common) < len(ticks)
	for i, tick := range common {
		if i%(len(common)/mostTicks+1) == 0 || i == len(common)-1 {
			b.add(tick, curves)
		}
	}
	return b
}

func (b *band) add(tick float64, curves []distances) {
	values := make([]float64, len(curves))
	for i, d := range curves {
		values[i] = d.at(tick)
	}
	slices.Sort(values)
	tenth := len(values) / 10
	b.ticks, b.median = append(b.ticks, tick), append(b.median, sample{values: values}.median())
	b.low, b.high = append(b.low, values[tenth]), append(b.high, values[len(values)-1-tenth])
}
