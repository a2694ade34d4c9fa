package hazards

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/trace"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/sim"
)

const (
	defaultBodies = 256
	maxBodies     = 1 << 16
	maxTicks      = 100_000
	// Some hazards hold each peer's whole run in memory.
	maxBodyTicks = 10_000_000
)

// study is one run of a hazard.
type study struct {
	*hazard
	seed          uint32
	bodies, ticks int
	seeded        bool

	ctx      context.Context
	lab      *experiments.Lab
	outcome  Outcome
	checksum data.Digest // of the first fixed peer's last state
	err      error       // the first, which ends the study once the form is built
	cleanups []func()
}

func newStudy(h *hazard) *study {
	return &study{hazard: h, seed: sim.DefaultSeed, bodies: cmp.Or(h.bodies, defaultBodies), ticks: 600}
}

func (s *study) Bind() experiments.Params {
	return append(experiments.Params{
		experiments.Int(&s.seed, "seed", "draws the starting state", 1, math.MaxUint32),
		experiments.Int(&s.bodies, "bodies", "the number of bodies", 2, maxBodies),
		experiments.Int(&s.ticks, "ticks", "the number of steps", 2, maxTicks),
		experiments.Bool(&s.seeded, "seeded", "draw from the seed whatever real threads, map order or an unseeded generator would decide"),
	}, s.params...)
}

func (s *study) Run(ctx context.Context, lab *experiments.Lab) (*experiments.Result, error) {
	o, err := s.measure(ctx, lab)
	if err != nil {
		return nil, err
	}
	r := &experiments.Result{Title: "Hazard: " + s.name, Metrics: o.metrics(), Warnings: o.warnings(), Summary: o.section(), Command: s.command()}
	r.PageTitle, r.Finding = o.Fault, count([]*Outcome{o}).finding()
	r.Summary.Title, r.Checksum = "", s.checksum
	r.Details, err = json.Marshal(o)
	return r, err
}

func (s *study) command() string {
	return fmt.Sprintf("ulplab hazards %s %v", s.name, s.Bind().Values())
}

// Needs asks for the whole machine, because every hazard measures its cost.
func (s *study) Needs() experiments.Needs { return experiments.Needs{Exclusive: true} }

func (s *study) Size() (ticks int64, entities int) { return int64(s.ticks), s.bodies }

func (s *study) Validate() error {
	if most := maxBodyTicks / s.bodies; s.ticks > most {
		return &sim.ParamError{Name: "ticks", Takes: fmt.Sprintf("at most %d with %d bodies", most, s.bodies), Got: fmt.Sprint(s.ticks)}
	}
	return nil
}

func (s *study) measure(ctx context.Context, lab *experiments.Lab) (*Outcome, error) {
	s.ctx, s.lab, s.err = ctx, lab, nil
	s.outcome = Outcome{Name: s.name, Fault: s.fault, Fix: s.fix, Evidence: Real, Facts: []Fact{}, Params: s.Bind().Values()}
	defer s.tidy()
	o := &s.outcome
	o.Broken = s.run("broken", s.broken)
	if s.threaded && !s.seeded && o.Broken != nil && !o.Broken.Diverged {
		s.lacks("workers that overlapped")
		s.seeded = true
		o.Broken = s.run("broken", s.broken)
		s.seeded = false
	}
	o.Fixed = s.run("fixed", s.fixed)
	if s.err == nil && s.facts != nil {
		s.facts(s)
	}
	if err := cmp.Or(s.err, ctx.Err()); err != nil {
		return nil, fmt.Errorf("%s: %w", s.name, err)
	}
	o.conclude()
	return new(*o), nil
}

// tidy ends the peers' workers, processes and recordings.
func (s *study) tidy() {
	for _, cleanup := range s.cleanups {
		cleanup()
	}
	s.cleanups = nil
}

// tracesWithState is about how many traces of the whole catalogue keep their state.
const tracesWithState = 56

// run builds a form and compares its peers, recording them if traces are kept.
func (s *study) run(form string, build func(*study) []*peer) *Form {
	if build == nil || s.err != nil {
		return nil
	}
	tick := s.time(build)
	peers := build(s)
	for i, p := range peers {
		if s.err == nil && s.lab.Keeps() {
			var err error
			// The first two broken peers keep their state, for diff and plot.
			p.recorder, err = trace.Create(s.lab.TraceDir(fmt.Sprintf("%s/%s-%d", s.name, form, i+1)), trace.Options{
				Params: append(s.Bind().Values(), data.Param{Name: "peer", Value: p.name}), TickSeconds: tickSeconds,
				NoState: form == "fixed" || i > 1 || s.lab.Keep("").NoState, BatchTicks: 64, Narrow: true,
				StateEvery: s.lab.StateEvery(tracesWithState, p.stateBytes()),
			})
			if s.check(err) {
				s.cleanups = append(s.cleanups, p.recorder.Abort)
			}
		}
	}
	c := s.compare(peers...)
	if s.err != nil {
		return nil
	}
	s.checksum = data.NewDigest(hashOf(peers[0].frame.Columns)) // the fixed form runs last
	return newForm(c, s.bounded, tick)
}

// time returns the fastest peer's time for a tick, as the best of a few short
// runs. Each peer runs alone: taking turns with a twin, it would find the branch
// predictor trained, and seem twice as fast.
func (s *study) time(build func(*study) []*peer) time.Duration {
	const rounds, mostTicks = 3, 150
	defer func(ticks int) { s.ticks = ticks }(s.ticks)
	s.ticks = min(s.ticks, mostTicks)
	best := time.Duration(math.MaxInt64)
	for round := 0; round < rounds && s.err == nil; round++ {
		for _, p := range build(s) {
			for _, err := range data.Frames(p.stream()) {
				if !s.check(cmp.Or(err, s.ctx.Err())) {
					break
				}
			}
			best = min(best, p.spent)
		}
		s.tidy()
	}
	return best / time.Duration(s.ticks)
}

// compare returns an empty comparison after an error.
func (s *study) compare(peers ...*peer) *analysis.Comparison {
	streams := make([]data.Stream, len(peers))
	for i, p := range peers {
		streams[i] = p.stream()
	}
	if s.err == nil {
		if c, err := analysis.Compare(s.ctx, analysis.Options{}, streams...); s.check(err) {
			return c
		}
	}
	return new(analysis.Comparison)
}

// check keeps the first error, and reports whether err is nil.
func (s *study) check(err error) bool {
	s.err = cmp.Or(s.err, err)
	return err == nil
}

// emulated says that the broken form stands in for another machine or schedule.
func (s *study) emulated() { s.outcome.Evidence = Emulated }

// lacks says what this host would need to show the hazard for real.
func (s *study) lacks(what string) { s.outcome.Missing = &what }

func (s *study) fact(name, format string, args ...any) {
	s.outcome.Facts = append(s.outcome.Facts, Fact{name, fmt.Sprintf(format, args...)})
}

// random returns a generator of its own for each stream number.
func (s *study) random(stream uint64) *rand.Rand {
	return rand.New(rand.NewPCG(uint64(s.seed), stream))
}

// at binds the tick at which something happens.
func at(tick *int, help string) experiments.Param {
	return experiments.Int(tick, "at", "the tick at which "+help, 1, maxTicks)
}

// show32 and show64 give a value with its bits.
func show32(x float32) string { return fmt.Sprintf("%v (0x%08X)", x, math.Float32bits(x)) }
func show64(x float64) string { return fmt.Sprintf("%.16e (0x%016X)", x, math.Float64bits(x)) }
