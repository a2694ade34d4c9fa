package resultset

import (
	"math"
	"slices"
	"strconv"

	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/sweep/internal/store"
	"github.com/ulplab/ulplab/experiments/twin"
)

// shareClock puts all jobs whose outputs give times on the finest of their clocks. A job that
// prints every 0.1 and one that prints every 0.01 then mean the same time by the same tick.
func (r *Results) shareClock() {
	for _, row := range r.Rows {
		if clock := row.result().Clock; r.clock.Counting == data.Ticks || clock.Decimals > r.clock.Decimals {
			r.clock = clock
		}
	}
	for i, row := range r.Rows {
		if clock := row.result().Clock; clock.Counting == data.Times && clock.Decimals < r.clock.Decimals {
			r.Rows[i].record = withDecimals(*row.record, r.clock.Decimals)
		}
	}
}

// withDecimals returns a copy of a record whose ticks are times with more decimals.
func withDecimals(r store.Record, decimals int) *store.Record {
	places := decimals - r.Clock.Decimals
	scale := int64(math.Pow10(places))
	r.Clock.Decimals, r.Metrics = decimals, slices.Clone(r.Metrics)
	r.LastTick.N *= scale
	for i, m := range r.Metrics {
		if m.Value != nil && experiments.InTime(m.Name) != "" {
			r.Metrics[i].Value, r.Metrics[i].Gap = new(shiftPoint(*m.Value, places)), shiftPoint(m.Gap, places)
		}
	}
	if r.Curve != nil {
		r.Curve = new(*r.Curve)
		r.Curve.Points = slices.Clone(r.Curve.Points)
		for i := range r.Curve.Points {
			r.Curve.Points[i].Tick *= scale
		}
	}
	return &r
}

// shiftPoint returns x with its decimal point moved right. Multiplying would add digits.
func shiftPoint(x float64, places int) float64 {
	shifted, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'f', -1, 64)+"e"+strconv.Itoa(places), 64) // it was just printed
	return shifted
}

// inTime returns the metric that gives a time in place of one that gives ticks, if the jobs have it.
func (r *Results) inTime(m metric) metric {
	if timed, err := r.metric(experiments.InTime(m.Name)); err == nil && r.clock.Counting == data.Times {
		return timed
	}
	return m
}

// reported returns the metrics, without those that the jobs give in time too.
func (r *Results) reported() []metric {
	return slices.DeleteFunc(slices.Clone(r.metrics), func(m metric) bool { return r.inTime(m).Name != m.Name })
}

// clockAxis is that of the jobs' curves. It adds the simulated time, where the sweep was given the length of a tick.
func (r *Results) clockAxis() chart.Axis {
	a := chart.ClockAxis(r.clock)
	if r.plan.About.Dt > 0 && r.clock.Counting != data.Times {
		a.Label, a.TickSeconds, a.TimeUnit = a.Label+" and simulated time", r.plan.About.Dt, "units"
	}
	return a
}

// eventAxis is that of a metric which says when something happened.
func (r *Results) eventAxis(m metric) chart.Axis {
	if r.clock.Counting == data.Times && !m.Time {
		return chart.ClockAxis(data.Clock{})
	}
	return r.clockAxis()
}

// isVisibility reports whether a metric says when two runs come visibly apart.
func (m metric) isVisibility() bool {
	return m.Name == twin.FirstVisibleTick || m.Name == twin.FirstVisibleTime
}

// isSplit reports whether a metric says when two runs first differ.
func (m metric) isSplit() bool {
	return m.Name == twin.FirstDivergentTick || m.Name == twin.FirstDivergentTime
}

// noun returns what an event is placed by.
func (m metric) noun() string {
	if m.Time {
		return "time"
	}
	return "tick"
}
