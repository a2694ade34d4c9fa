package probe

import (
	"fmt"
	"math"
	"time"

	"github.com/ulplab/ulplab/sim"
)

// timing measures a tick of each model with nothing else in the loop.
func (p *probe) timing() error {
	const mostBodyTicks = 4096 * 600
	ticks := min(p.base.Ticks, max(mostBodyTicks/int64(p.rows), 1))
	for _, model := range sim.Models() {
		settings := p.base.Settings
		settings.Workers = 1
		w, err := sim.Start(model, settings)
		if err != nil {
			return err
		}
		start := time.Now()
		for range ticks {
			w.Step() // a built-in model cannot fail
			w.Frame()
		}
		p.metric(fmt.Sprint(model, "_tick_ns"), "nanoseconds for a step of "+string(model)+" and its checksum, on one worker", math.Round(float64(time.Since(start))/float64(ticks)))
		w.Close()
	}
	p.lab.Progress("drawing", 1)
	return p.ctx.Err()
}
