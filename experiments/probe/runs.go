package probe

import (
	"cmp"
	"fmt"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/sim"
)

const (
	stableRuns  = 3
	sumRunsEach = 5
	totalRuns   = stableRuns + len(sums)*sumRunsEach + 2*3

	plottedRuns = sumRunsEach + 2*3
)

// run is one finished run.
type run struct {
	Name     string      `json:"trace"`
	Checksum data.Digest `json:"checksum"`
	sim.Stats
	idle []sim.Idle
}

// whyIdle says why a setting had nothing to act on in the run, or returns "".
func (r run) whyIdle(setting string) string {
	for _, idle := range r.idle {
		if idle.Name == setting {
			return idle.Reason
		}
	}
	return ""
}

// measureState finds the size of a tick, which only the model's Init may know.
func (p *probe) measureState() error {
	const indexBytes = 2 * 4 // a row's tick and entity
	r, err := sim.Start(p.base.Model, p.base.Settings)
	if err != nil {
		return err
	}
	defer r.Close()
	p.rows = r.Frame().Len()
	if p.rows == 0 {
		return fmt.Errorf("the probe adds one ULP to the first row at tick 0, but %s starts with none", p.model.Name)
	}
	p.tickBytes = indexBytes * int64(p.rows)
	for _, c := range r.Columns() {
		p.tickBytes += int64(len(c.Bytes()))
	}
	return nil
}

// keep says how to record a run. Only one that is plotted has its state kept.
func (p *probe) keep(name string, plotted bool) experiments.Keep {
	keep := p.lab.Keep(name)
	keep.NoState = keep.NoState || !plotted
	keep.StateEvery = cmp.Or(p.stateEvery, p.lab.StateEvery(plottedRuns, p.tickBytes*(p.base.Ticks+1)))
	return keep
}

// repeats returns a simulation so many times, on the probe's workers, as name-1, name-2 and so on.
func (p *probe) repeats(s experiments.Simulation, name string, times int) (all []experiments.Simulation) {
	for i := range times {
		s.Name, s.Workers = fmt.Sprint(name, "-", i+1), p.workers()
		all = append(all, s)
	}
	return all
}

// compare runs simulations side by side, so that every tick is measured even where the traces are thinned.
func (p *probe) compare(stage string, plotted bool, simulations ...experiments.Simulation) ([]run, *analysis.Comparison, error) {
	var lives []*experiments.Live
	var streams []data.Stream
	for _, s := range simulations {
		live, err := s.Start(p.ctx, p.keep(s.Name, plotted))
		if err != nil {
			return nil, nil, err
		}
		defer live.Close()
		lives, streams = append(lives, live), append(streams, live)
	}
	progress := func(tick int64) {
		p.lab.Progress(stage, (float64(p.done)+float64(len(lives))*float64(tick)/float64(p.base.Ticks))/float64(totalRuns))
	}
	c, err := analysis.Compare(p.ctx, analysis.Options{Progress: progress}, streams...)
	var runs []run
	for _, live := range lives {
		runs = append(runs, run{live.Info().Name, live.Checksum(), live.Stats(), live.Runner().Idle()})
	}
	p.done += len(runs)
	if p.result.Provenance.Go == "" {
		p.result.Provenance = lives[0].Provenance()
	}
	return runs, c, err
}
