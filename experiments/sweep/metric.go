package sweep

import (
	"cmp"
	"math"

	"github.com/ulplab/ulplab/internal/words"
)

// metric is one job's value of a metric, as a journal has it. [Results] has one for each name, which describes it.
type metric struct {
	Name     string   `json:"name"`
	Help     string   `json:"help,omitempty"`
	Value    *float64 `json:"value"`
	Tick     bool     `json:"tick,omitempty"`
	Time     bool     `json:"time,omitempty"`
	Quantity bool     `json:"quantity,omitempty"`
	Unknown  bool     `json:"unknown,omitempty"`

	// These say what the metric's values are like over a whole sweep.
	beyondZeroOrOne, fractional, valued, varies bool
}

// isFlag reports whether the metric is 0 or 1 in every job, so that it is counted and has no median.
func (m metric) isFlag() bool { return m.valued && !m.Tick && !m.Quantity && !m.beyondZeroOrOne }

// see takes in one job's value of the metric.
func (m *metric) see(one metric) {
	m.Tick = m.Tick || one.Tick
	m.varies = m.varies || !equalValues(m.Value, one.Value)
	if one.Value != nil {
		x := *one.Value
		m.valued = true
		m.beyondZeroOrOne = m.beyondZeroOrOne || x != 0 && x != 1
		m.fractional = m.fractional || x != math.Trunc(x) || math.Abs(x) > 1<<62
	}
}

func equalValues(a, b *float64) bool { return a == b || a != nil && b != nil && *a == *b }

// title returns the metric's name as words.
func (m metric) title() string { return words.Upper(words.Spaced(cmp.Or(m.Name, "metric"))) }
