package experiments

import (
	"encoding/json"
	"fmt"
	"math"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/analysis/table"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/words"
)

// Curve is a distance at a few dozen ticks.
type Curve struct {
	Label  string    `json:"label"`
	Ticks  []int32   `json:"ticks"`
	Values []float32 `json:"values"` // finite
	// Points, if set, says more about each tick, and is what a sweep keeps. It also has the
	// ticks at which a distance is not finite.
	Points []CurvePoint `json:"points,omitempty"`
	Clock  data.Clock   `json:"clock,omitzero"` // what the ticks stand for
}

// CurvePoint is how far two runs are apart at one tick. Its fields are those of
// [analysis.TickStats]; the distances are 0 where no value differs.
type CurvePoint struct {
	Tick                          int64
	Differing, Visible, NonFinite int
	MeanAbs, MaxAbs               float64
	MedianULPs, P99ULPs, MaxULPs  uint64
}

func pointOf(s analysis.TickStats) CurvePoint {
	p := CurvePoint{Tick: s.Tick, Differing: s.Differing, Visible: s.Visible, NonFinite: s.NonFinite}
	p.MeanAbs, p.MaxAbs = min(s.MeanAbs, math.MaxFloat64), min(s.MaxAbs, math.MaxFloat64)
	if s.ULPs != nil {
		p.MedianULPs, p.P99ULPs, p.MaxULPs = s.ULPs.Median, s.ULPs.P99, s.ULPs.Max
	}
	return p
}

// Add appends a tick, which must be later than the others.
func (c *Curve) Add(s analysis.TickStats) {
	p := pointOf(s)
	c.Points = append(c.Points, p)
	fits := int64(int32(p.Tick)) == p.Tick
	if p.NonFinite == 0 && fits { // otherwise MaxAbs understates the distance
		c.Ticks = append(c.Ticks, int32(p.Tick))
		c.Values = append(c.Values, float32(min(p.MaxAbs, math.MaxFloat32)))
	}
}

// fields points to the fields, in the order in which JSON has them.
func (p *CurvePoint) fields() []any {
	return []any{&p.Tick, &p.Differing, &p.Visible, &p.NonFinite, &p.MeanAbs, &p.MaxAbs, &p.MedianULPs, &p.P99ULPs, &p.MaxULPs}
}

// MarshalJSON writes the fields as a list, since a sweep stores millions of points.
func (p CurvePoint) MarshalJSON() ([]byte, error) { return json.Marshal(p.fields()) }

// UnmarshalJSON implements [json.Unmarshaler].
func (p *CurvePoint) UnmarshalJSON(text []byte) error {
	fields := p.fields()
	return json.Unmarshal(text, &fields)
}

// Table returns a row for each tick.
func (c *Curve) Table() table.Table {
	if len(c.Points) == 0 {
		t := table.New("tick", c.Label)
		for i := range min(len(c.Ticks), len(c.Values)) {
			t.Add(fmt.Sprint(c.Ticks[i]), words.Number(float64(c.Values[i])))
		}
		return t
	}
	t := table.New(c.Clock.Noun(), "differing", "visibly", "not finite", "median ULP", "99th pct ULP", "max ULP", "mean distance", "max distance")
	for _, p := range c.Points {
		t.Add(c.Clock.Number(p.Tick), fmt.Sprint(p.Differing), fmt.Sprint(p.Visible), fmt.Sprint(p.NonFinite),
			fmt.Sprint(p.MedianULPs), fmt.Sprint(p.P99ULPs), fmt.Sprint(p.MaxULPs), words.Number(p.MeanAbs), words.Number(p.MaxAbs))
	}
	return t
}

// MIME renders the curve as a table, for a notebook cell.
func (c *Curve) MIME() map[string][]byte { return c.Table().MIME() }
