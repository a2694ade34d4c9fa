package hazards

import (
	"time"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/trace"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/sim"
	"github.com/ulplab/ulplab/sim/fp"
)

const (
	tickSeconds = 1.0 / 60
	tickLength  = time.Second / 60
	dt          = sim.Dt
)

// peer is one machine's copy of a simulation. It is a [data.Stepper].
type peer struct {
	name     string
	ticks    int
	step     func(tick int) // takes the columns to that tick
	frame    data.Frame
	spent    time.Duration   // in step
	recorder *trace.Recorder // or nil
}

func (s *study) peer(name string, step func(tick int), columns ...data.Column) *peer {
	return &peer{name: name, ticks: s.ticks, step: step, frame: data.Frame{Columns: columns}}
}

func (p *peer) Info() data.Info {
	return data.Info{Name: p.name, Fields: p.frame.Fields(), TickSeconds: tickSeconds}
}

func (p *peer) Frame() *data.Frame { return &p.frame }

// stateBytes returns the size of the state at all ticks, as a trace has it.
func (p *peer) stateBytes() int64 {
	const indexBytes = 2 * 4 // a row's tick and entity
	size := indexBytes * p.frame.Len()
	for _, c := range p.frame.Columns {
		size += len(c.Bytes())
	}
	return int64(size) * int64(p.ticks+1)
}

func (p *peer) Step() error {
	p.frame.Tick++
	p.timedStep(int(p.frame.Tick))
	return nil
}

func (p *peer) timedStep(tick int) {
	start := time.Now()
	p.step(tick)
	p.spent += time.Since(start)
}

// stream returns the peer's run, which is recorded as it is read if the peer has a recorder.
func (p *peer) stream() data.Stream {
	run := data.Steps(p, int64(p.ticks))
	if p.recorder != nil {
		return p.recorder.Tee(run)
	}
	return run
}

// world is a built-in model with its columns at hand.
type world struct {
	*sim.Runner
	x, y, z, vx, vy, vz []float32
}

// Step takes a step, which a built-in model cannot fail.
func (w world) Step() {
	if err := w.Runner.Step(); err != nil {
		panic(err)
	}
}

// Checksum returns that of the positions.
func (w world) Checksum() uint64 { return w.Frame().Checksum.Uint64() }

// simulation returns a model with the study's parameters, on one worker.
func (s *study) simulation(model sim.Model, arith fp.Arith) experiments.Simulation {
	p := experiments.DefaultSimulation(model)
	p.Arith, p.Seed, p.Bodies, p.Workers = arith, s.seed, s.bodies, 1
	return p
}

func (s *study) world(p experiments.Simulation) world {
	w, err := sim.Start(p.Model, p.Settings)
	if err != nil {
		panic(err) // every parameter was checked when it was bound
	}
	s.cleanups = append(s.cleanups, w.Close)
	return world{w, w.Column(sim.X), w.Column(sim.Y), w.Column(sim.Z), w.Column(sim.VX), w.Column(sim.VY), w.Column(sim.VZ)}
}

func (s *study) collide() world { return s.world(s.simulation(sim.Collide, fp.Strict)) }

// model is a peer that runs a built-in model as it is.
func (s *study) model(name string, p experiments.Simulation) *peer {
	w := s.world(p)
	return s.peer(name, func(int) { w.Step() }, w.Columns()...)
}

// inEach is a peer of one model for each arithmetic.
func (s *study) inEach(model sim.Model, ariths ...fp.Arith) (peers []*peer) {
	for _, a := range ariths {
		peers = append(peers, s.model(string(a), s.simulation(model, a)))
	}
	return peers
}

// game is a peer that runs collide, and after each step a rule of the hazard's
// own. The collisions make a last bit grow until it shows, as a real game would.
func (s *study) game(name string, rule func(w world, tick int)) *peer {
	w := s.collide()
	return s.peer(name, func(tick int) { w.Step(); rule(w, tick) }, w.Columns()...)
}
