package kernel

import (
	"fmt"
	"math"

	"github.com/ulplab/ulplab/kernel/internal/wire"
)

// Metric shows a named number. When the notebook is swept, it also becomes a
// column of the results. NaN stands for no value, which a median leaves out. For
// the tick of an event that may never come, use [TickMetric].
func Metric(name string, value float64) { showMetric(wire.MetricType, name, value, fmt.Sprint(value)) }

// TickMetric is [Metric] for the tick at which something happened. A job in which it did
// not happen ranks after all others, so that the median can be "not reached".
func TickMetric[N int | int64](name string, tick N, happened bool) {
	if happened {
		showMetric(wire.TickMetricType, name, float64(tick), fmt.Sprint(tick))
	} else {
		showMetric(wire.TickMetricType, name, math.Inf(1), "never")
	}
}

func showMetric(kind wire.MIMEType, name string, value float64, shown string) {
	c := notebook()
	if c == nil {
		fmt.Println(name, "=", shown)
		return
	}
	c.display("", map[string][]byte{"text/plain": []byte(name + " = " + shown), string(kind): fmt.Appendf(nil, "%s = %v", name, value)})
}
