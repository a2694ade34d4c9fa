package resultset

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/ulplab/ulplab/experiments/sweep/internal/store"
	"github.com/ulplab/ulplab/internal/words"
)

// metric describes one of the jobs' metrics.
type metric struct {
	store.Metric

	// These say what the metric's values are like over a whole sweep.
	beyondZeroOrOne, fractional, valued, varies bool
	inexact                                     bool // in some job the event may have come earlier than its value says
}

// isFlag reports whether the metric is 0 or 1 in every job, so that it is counted and has no median.
func (m metric) isFlag() bool { return m.valued && !m.Tick && !m.Quantity && !m.beyondZeroOrOne }

// see takes in one job's value of the metric.
func (m *metric) see(one store.Metric) {
	m.Tick = m.Tick || one.Tick
	m.varies = m.varies || !equalValues(m.Value, one.Value)
	if one.Value != nil {
		x := *one.Value
		m.valued, m.inexact = true, m.inexact || one.Gap > 0
		m.beyondZeroOrOne = m.beyondZeroOrOne || x != 0 && x != 1
		m.fractional = m.fractional || x != math.Trunc(x) || math.Abs(x) > 1<<62
	}
}

func equalValues(a, b *float64) bool { return a == b || a != nil && b != nil && *a == *b }

// title returns the metric's name as words.
func (m metric) title() string { return words.Upper(words.Spaced(cmp.Or(m.Name, "metric"))) }

// text returns a value of the metric as sentences, tables and charts all give it.
func (m metric) text(v float64) string {
	if m.Tick || v == math.Trunc(v) || !isFinite(v) {
		return Number(v).String()
	}
	return strconv.FormatFloat(v, 'g', 4, 64)
}

// between returns the least and the greatest of some of the metric's values.
func (m metric) between(values []float64) string {
	lo, hi := m.text(slices.Min(values)), m.text(slices.Max(values))
	if lo == hi {
		return lo
	}
	return lo + " to " + hi
}

// middle returns the median or the count of an estimate of the metric.
func (m metric) middle(e Estimate) string {
	if e.Ones != nil || !isFinite(float64(e.Median)) {
		return e.middle()
	}
	return m.text(float64(e.Median))
}

// caveat returns the sentence, with a space before it, that goes with the figures of a metric that is inexact.
func (m metric) caveat() string {
	if !m.inexact {
		return ""
	}
	return fmt.Sprintf(" The runs were not compared at every step, so each %s is the latest that it can have been.", m.noun())
}
