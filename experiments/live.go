package experiments

import (
	"cmp"
	"context"

	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/analysis/table"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/trace"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim"
)

// Keep says what to record of a run. The zero value records nothing.
type Keep struct {
	Dir        string // the trace's folder
	NoState    bool   // only the hashes
	StateEvery int64  // state only at multiples of this tick
	// Progress, if set, is told how much of the run is done, from 0 to 1.
	Progress func(stage string, done float64)
}

// Live is a running simulation as a [data.Stream]: reading a frame takes a
// step, and records it if asked to. The trace is complete once the stream ends.
type Live struct {
	run      labelled
	frames   data.Stream
	ctx      context.Context
	read     bool            // there has been a frame
	checksum data.Digest     // that frame's own
	recorder *trace.Recorder // or nil
	keep     Keep
}

// labelled is a runner under the name and parameters that an experiment gives it.
type labelled struct {
	*sim.Runner
	last int64
	info data.Info // as the run began
}

// Info has the runner's doubts only at the last tick, since a later step may end one.
func (l *labelled) Info() data.Info {
	info := l.info
	if l.Tick() >= l.last {
		info.Doubts = l.Runner.Info().Doubts
	}
	return info
}

// Start begins the run. Close it when done. A setting that had nothing to act on is a
// doubt of the stream, which makes agreement inconclusive.
func (s Simulation) Start(ctx context.Context, keep Keep) (*Live, error) {
	err := s.Validate()
	if err != nil {
		return nil, err
	}
	runner, err := sim.Start(s.Model, s.Settings)
	if err != nil {
		return nil, err
	}
	info := runner.Info()
	info.Params = append(data.Params{{Name: modelKey, Value: info.Name}}, s.Bind().Values()...)
	info.Name, info.Doubts = s.Name, nil
	l := &Live{run: labelled{runner, s.Ticks, info}, ctx: ctx, keep: keep}
	l.frames = data.Steps(&l.run, s.Ticks)
	if keep.Dir == "" {
		return l, nil
	}
	batch := min(max((1<<18)/max(l.rows(), 1), 1), 64) // a few milliseconds of work
	l.recorder, err = trace.Create(keep.Dir, trace.Options{NoState: keep.NoState, StateEvery: keep.StateEvery, BatchTicks: batch, Narrow: true}.For(info))
	if err != nil {
		runner.Close()
		return nil, err
	}
	l.recorder.Provenance = l.Provenance()
	l.frames = l.recorder.Tee(l.frames)
	return l, nil
}

// Info implements [data.Stream].
func (l *Live) Info() data.Info { return l.frames.Info() }

// Next implements [data.Stream].
func (l *Live) Next() (*data.Frame, error) {
	finished := l.read && l.run.Tick() == l.run.last
	if !finished && l.ctx.Err() != nil {
		return nil, l.ctx.Err()
	}
	f, err := l.frames.Next()
	if err != nil {
		return nil, err
	}
	l.read, l.checksum = true, f.Checksum
	if l.keep.Progress != nil {
		l.keep.Progress(cmp.Or(l.run.info.Name, "running"), float64(f.Tick+1)/float64(l.run.last+1))
	}
	return f, nil
}

func (l *Live) rows() int { return l.run.Columns()[0].Len() }

// Runner returns what takes the steps, for a look at its state or its idle settings.
func (l *Live) Runner() *sim.Runner { return l.run.Runner }

// Checksum returns the model's own checksum of the latest frame, or its state hash if
// the model has none.
func (l *Live) Checksum() data.Digest {
	if l.checksum.IsSet() || !l.read {
		return l.checksum
	}
	return l.StateHash()
}

// StateHash returns the state hash of the latest frame.
func (l *Live) StateHash() data.Digest { return l.run.StateHash() }

// Stats returns what the scheduler has done so far.
func (l *Live) Stats() sim.Stats { return l.run.Stats() }

// Warnings returns the reasons why agreement with the run would show nothing.
func (l *Live) Warnings() []string { return l.Info().Doubts }

// Provenance says where the simulation runs, with its workers and code path.
func (l *Live) Provenance() data.Provenance {
	p := data.Host()
	p.Workers, p.CodePath = l.Stats().Workers, l.run.CodePath()
	return p
}

// MIME renders how far the run has come, for a notebook cell.
func (l *Live) MIME() map[string][]byte {
	var t table.Table
	t.Add("model", l.run.info.Params.Get("model"))
	t.Add("run", words.Count(l.rows(), l.run.info.Noun)+", "+words.Count(l.run.Tick(), "tick")+", "+words.Count(l.Stats().Workers, "worker"))
	t.Add("state hash", l.StateHash().String())
	if l.keep.Dir != "" {
		t.Add("trace", l.keep.Dir)
	}
	return report.Section{Tables: []table.Table{t}, Notes: l.Warnings()}.MIME()
}

// Close ends the workers. A trace that has not reached its end stays incomplete.
func (l *Live) Close() {
	l.run.Close()
	if l.recorder != nil {
		l.recorder.Abort()
	}
}
