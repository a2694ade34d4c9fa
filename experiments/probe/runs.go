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

	plottedRuns = 2 + 2*3
	stateBudget = 128e6 // of one run
)

// run is one finished run.
type run struct {
	Name     string      `json:"trace"`
	Checksum data.Digest `json:"checksum"`
	sim.Stats
	idle []sim.Idle
	tape *tape // of a run that is plotted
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

// seenEvery returns at every how many ticks a plotted run's state is looked at.
func (p *probe) seenEvery() int64 { return cmp.Or(p.stateEvery, p.stateBytes()/stateBudget+1) }

func (p *probe) stateBytes() int64 { return p.tickBytes * (p.base.Ticks + 1) }

// keep says how to record a run. Only one that is plotted has its state kept.
func (p *probe) keep(name string, plotted bool) experiments.Keep {
	every := cmp.Or(p.stateEvery, max(p.seenEvery(), p.lab.StateEvery(plottedRuns, p.stateBytes())))
	return experiments.Keep{Dir: p.lab.TraceDir(name), NoState: !plotted || !p.lab.Keeps() || p.lab.Keep(name).NoState, StateEvery: every}
}

// keepLive says how to record a run that is compared as it goes, and so is not read back.
func (p *probe) keepLive(name string) experiments.Keep {
	if !p.lab.Keeps() {
		return experiments.Keep{}
	}
	return p.keep(name, true)
}

func (p *probe) progress(stage string, runs int, tick int64) {
	p.lab.Progress(stage, (float64(p.done)+float64(runs)*float64(tick)/float64(p.base.Ticks))/float64(totalRuns))
}

// record runs a simulation on the probe's workers.
func (p *probe) record(s experiments.Setup, name string, plotted bool) (run, error) {
	s.Name, s.Workers = name, p.workers()
	live, err := s.Start(p.ctx, p.keep(name, plotted))
	if err != nil {
		return run{}, err
	}
	defer live.Close()
	var held *tape
	if plotted {
		held = &tape{info: live.Info(), stateEvery: p.seenEvery()}
	}
	for f, err := range data.Frames(live) {
		if err != nil {
			return run{}, err
		}
		if plotted {
			held.add(f)
		}
		p.progress(name, 1, f.Tick)
	}
	p.done++
	p.result.Provenance = live.Provenance()
	return run{name, live.Checksum(), live.Stats(), live.Runner().Idle(), held}, nil
}

// compare compares recorded runs, under their own short names.
func (p *probe) compare(runs ...run) (*analysis.Comparison, error) {
	var dirs []string
	for _, r := range runs {
		dirs = append(dirs, p.lab.TraceDir(r.Name))
	}
	c, err := experiments.Diff(p.ctx, analysis.Options{}, dirs...)
	if err != nil {
		return nil, err
	}
	for i, r := range runs {
		c.Runs[i].Name = r.Name
	}
	return c, nil
}
