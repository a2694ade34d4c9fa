package experiments

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/trace"
	"github.com/ulplab/ulplab/sim"
)

// MaxTicks is the longest [Simulation]: about 19 days of simulated time.
const MaxTicks = 100_000_000

// Simulation is a run of a built-in model, from tick 0 to Ticks.
type Simulation struct {
	sim.Params
	Ticks int64
}

// DefaultSimulation returns 600 ticks of a model at [sim.DefaultParams].
func DefaultSimulation(model sim.Model) Simulation {
	s := Simulation{sim.DefaultParams(), 600}
	s.Model = model
	return s
}

// Bind ties the named parameters to the simulation's fields, or with no names
// all of them. Naming one that it lacks is a mistake in the program, and panics.
func (s *Simulation) Bind(names ...string) Params {
	all := Params{
		Choice(&s.Model, "model", "the simulation", sim.Models()...),
		Int(&s.Seed, "seed", "draws the starting state", 1, math.MaxUint32),
		Int(&s.Bodies, "bodies", "the number of bodies", 1, sim.MaxBodies),
		Int(&s.Ticks, "ticks", "the number of steps, of 1/60 s each", 0, MaxTicks),
		Int(&s.Workers, "workers", "goroutines that share a step; 0 chooses", 0, sim.MaxWorkers),
		Choice(&s.Sum, "sum", "how pull adds the positions", sim.Sums()...),
		Int(&s.ScheduleSeed, "schedule-seed", "draws the orders of the shuffled and kahan sums", 0, math.MaxUint32),
		Int(&s.Inject.ULPs, "inject-ulps", "the error to inject, in ULPs", -sim.MaxInjectULPs, sim.MaxInjectULPs),
		Int(&s.Inject.Body, "inject-body", "the body that gets the error", 0, sim.MaxBodies-1),
		Choice(&s.Inject.Field, "inject-field", "the field that gets the error", sim.Fields()...),
		Int(&s.Inject.Tick, "inject-tick", "the first tick that holds the error", 0, MaxTicks),
		Bool(&s.Portable, "portable", "use no assembly; the results are the same"),
	}
	if len(names) == 0 {
		return all
	}
	picked := make(Params, len(names))
	for i, name := range names {
		at := slices.IndexFunc(all, func(p Param) bool { return p.Name == name })
		if at < 0 {
			panic(fmt.Sprintf("experiments: a Simulation has no parameter %q", name))
		}
		picked[i] = all[at]
	}
	return picked
}

// Validate returns a [*sim.ParamError] for a parameter that is out of range.
func (s Simulation) Validate() error {
	if err := s.Params.Validate(); err != nil {
		return err
	}
	if err := s.Bind("ticks").validate(); err != nil || s.Inject.ULPs == 0 {
		return err
	}
	// An error after the last tick would leave a run that only seems to absorb it.
	return Params{Int(&s.Inject.Tick, "inject-tick", "", 0, s.Ticks)}.validate()
}

// Keep says what to record of a run. The zero value records nothing.
type Keep struct {
	Dir        string // the trace's folder
	NoState    bool   // only the hashes
	StateEvery int64  // state only at multiples of this tick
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
	err       error
}

// Start begins the simulation. Close it when done.
func (s Simulation) Start(ctx context.Context, name string, keep Keep) (*Live, error) {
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
	l.scheduled = s.Scheduled()
	l.info = data.Info{Name: name, Fields: l.frame.Fields(), Params: s.Bind().Values(), TickSeconds: 1.0 / 60}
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
	l, err := s.Start(ctx, keep.Dir, keep)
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
