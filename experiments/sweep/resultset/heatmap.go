package resultset

import (
	"errors"
	"fmt"

	"github.com/ulplab/ulplab/analysis/chart"
)

// HeatMap draws a metric's median, or its share of ones, over the parameters X and Y.
func (s Selection) HeatMap(p Plot) (chart.Chart, error) {
	const mostCells, leastGap = 20_000, 0.5 // a narrower cell has no room for its value
	if len(p.Colour) > 0 {
		return chart.Chart{}, errors.New("the colours of a heat map are its metric, so no parameter can have them; give it a facet")
	}
	a, err := s.arrange(p, 0, p.X, p.Y)
	if err != nil {
		return chart.Chart{}, err
	}
	x, y := scaleOf(a.axes[0], leastGap), scaleOf(a.axes[1], leastGap)
	if len(x.values)*len(y.values) > mostCells {
		return chart.Chart{}, fmt.Errorf("a heat map has at most %d cells, not %d by %d", mostCells, len(x.values), len(y.values))
	}
	var drawn extremes
	c := a.draw(a.metric.Name+"-heat-map", func(lines []line) chart.Panel {
		cells := chart.Series{Name: a.metric.axisLabel(), Style: chart.Cells}
		for _, g := range lines[0].split([]string{x.Label, y.Label}) {
			i, j, e := x.index(g.Rows[0]), y.index(g.Rows[0]), estimateOf(nil, g.Rows, a.metric)
			cells.AddSpan(x.between(i, -0.5), y.between(j, -0.5), x.between(i, 0.5), y.between(j, 0.5))
			cells.Cover(chart.Only(x.places[i]), chart.Only(y.places[j]))
			cells.Z, cells.Labels = append(cells.Z, e.middleValue()), append(cells.Labels, a.metric.middle(e))
			if isFinite(e.middleValue()) {
				drawn = append(drawn, e.middleValue())
			}
		}
		return chart.Panel{X: x.Axis, Y: y.Axis, Series: []chart.Series{cells}}
	})
	c.Title = fmt.Sprintf("%s by %s and %s", a.metric.title(), x.Label, y.Label)
	if len(drawn) > 0 {
		c.Title += ": " + a.metric.between(drawn)
	}
	if !a.metric.isFlag() {
		c.Subtitle += "Each cell is the median of its jobs. A grey one has none, as where at least half of them did not reach it." + a.metric.caveat()
	}
	return c, nil
}
