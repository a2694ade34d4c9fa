package experiments

import (
	"cmp"
	"context"
	"io"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/trace"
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
	ctx       context.Context
	last      int64
	scheduled bool
	world     *sim.World
	recorder  *trace.Recorder // or nil
	info      data.Info
	frame     data.Frame
	progress  func(string, float64) // or nil
	err       error
}

// Start begins the simulation. Close it when done.
func (s Simulation) Start(ctx context.Context, keep Keep) (*Live, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	world, err := sim.New(s.Params)
	if err != nil {
		return nil, err
	}
	l := &Live{ctx: ctx, last: s.Ticks, world: world, frame: data.Frame{Tick: -1}}
	for _, f := range sim.Fields() {
		l.frame.Columns = append(l.frame.Columns, data.NewColumn(string(f), world.Column(f)))
	}
	l.scheduled, l.progress = s.Scheduled(), keep.Progress
	l.info = data.Info{Name: s.Name, Fields: l.frame.Fields(), Params: s.Bind().Values(), TickSeconds: 1.0 / 60}
	if keep.Dir == "" {
		return l, nil
	}
	l.recorder, err = trace.Create(keep.Dir, trace.Options{
		Params: l.info.Params, TickSeconds: l.info.TickSeconds, NoState: keep.NoState, StateEvery: keep.StateEvery,
		BatchTicks: min(max((1<<18)/s.Bodies, 1), 64), Narrow: true, // a batch is a few milliseconds of work
	})
	if err != nil {
		world.Close()
		return nil, err
	}
	return l, nil
}

// Record runs the simulation to its end, and returns it closed.
func (s Simulation) Record(ctx context.Context, keep Keep) (*Live, error) {
	l, err := s.Start(ctx, keep)
	if err != nil {
		return nil, err
	}
	defer l.Close()
	for _, err := range data.Frames(l) {
		if err != nil {
			return nil, err
		}
	}
	return l, nil
}

// Compare runs simulations side by side and compares them, recording nothing.
func Compare(ctx context.Context, o analysis.Options, runs ...Simulation) (*analysis.Comparison, error) {
	streams := make([]data.Stream, len(runs))
	for i, s := range runs {
		live, err := s.Start(ctx, Keep{})
		if err != nil {
			return nil, err
		}
		defer live.Close()
		streams[i] = live
	}
	return analysis.Compare(ctx, o, streams...)
}

// Info implements [data.Stream].
func (l *Live) Info() data.Info { return l.info }

// Next implements [data.Stream].
func (l *Live) Next() (*data.Frame, error) {
	if l.err == nil {
		l.err = l.advance()
	}
	if l.err != nil {
		return nil, l.err
	}
	return &l.frame, nil
}

func (l *Live) advance() error {
	if l.frame.Tick == l.last {
		return cmp.Or(l.finish(), io.EOF)
	}
	if err := l.ctx.Err(); err != nil {
		return err
	}
	if l.frame.Tick++; l.frame.Tick > 0 {
		l.world.Step()
	}
	l.frame.Checksum = data.NewDigest(l.world.Checksum())
	if l.progress != nil {
		l.progress(cmp.Or(l.info.Name, "running"), float64(l.frame.Tick+1)/float64(l.last+1))
	}
	if l.recorder != nil {
		return l.recorder.Record(l.frame)
	}
	return nil
}

func (l *Live) finish() error {
	if stats := l.Stats(); l.scheduled && stats.OutOfOrder == 0 && stats.Ticks > 0 {
		l.info.Notes = append(l.info.Notes, "The sum depends on the order in which workers arrive, but no chunk arrived out of order. If this run agrees with another, that is false determinism.")
	}
	if l.recorder == nil {
		return nil
	}
	l.recorder.Provenance, l.recorder.Notes = l.Provenance(), l.info.Notes
	return l.recorder.Close()
}

// Checksum returns the position checksum of the latest frame.
func (l *Live) Checksum() data.Digest { return l.frame.Checksum }

// StateHash returns the state hash of the latest frame.
func (l *Live) StateHash() data.Digest { return l.frame.Hashes().State }

// Stats returns what the scheduler has done so far.
func (l *Live) Stats() sim.Stats { return l.world.Stats() }

// Provenance says where the simulation runs, with its workers and code path.
func (l *Live) Provenance() data.Provenance {
	p := data.Host()
	p.Workers, p.CodePath = l.Stats().Workers, l.world.CodePath()
	return p
}

// Close ends the workers. A trace that has not reached its end stays incomplete.
func (l *Live) Close() {
	l.world.Close()
	if l.recorder != nil {
		l.recorder.Abort()
	}
}
