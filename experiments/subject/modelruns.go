package subject

import (
	"context"
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim"
	"github.com/ulplab/ulplab/sim/fp"
)

// modelRun is a model in progress, as a stream.
type modelRun struct {
	*experiments.Live
	Simulation experiments.Simulation
	nudges     data.Params // that gave some of its parameters
	earlier    modelRuns   // that were started before it
}

// Next refuses a column that two runs keep in the same memory, since that is equal whatever is done to either.
func (r *modelRun) Next() (*data.Frame, error) {
	f, err := r.Live.Next()
	if err != nil {
		return nil, err
	}
	for _, other := range r.earlier {
		for i, theirs := range other.Runner().Columns() {
			if theirs.Len() > 0 && unsafe.SliceData(theirs.Bytes()) == unsafe.SliceData(f.Columns[i].Bytes()) {
				return nil, fmt.Errorf("runs A and B share the memory of the column %s, so they cannot differ in it; give each run a copy, as slices.Clone does", theirs.Name)
			}
		}
	}
	return f, nil
}

// idle returns a setting of the run, if that has had nothing to act on.
func (r *modelRun) idle(setting string) (sim.Idle, bool) {
	all := r.Runner().Idle()
	i := slices.IndexFunc(all, func(idle sim.Idle) bool { return idle.Name == setting })
	if i < 0 {
		return sim.Idle{}, false
	}
	return all[i], true
}

type modelRuns []*modelRun

func (runs modelRuns) Streams() (streams []data.Stream) {
	for _, r := range runs {
		streams = append(streams, r)
	}
	return streams
}

// Arithmetic is never late, since Init is always strict.
func (runs modelRuns) Arithmetic() (a Arithmetic) {
	for _, r := range runs {
		if _, byRegister := r.Simulation.Arith.Control(); byRegister {
			a.Text = []string{"The rounding modes were real: they were set in the control register of each worker, during the steps."}
			if r.Provenance().CodePath == "emulated" {
				a.Text = []string{"The rounding modes were emulated in software."}
			}
		}
	}
	return a
}

func (runs modelRuns) Review(ctx context.Context, c *analysis.Comparison) (_ Review, err error) {
	a, b := runs[0], runs[1]
	p := modelPair{a: a, b: b}
	p.Name, p.Params = a.Info().Params.Get("model"), [2]data.Params{a.Info().Params, b.Info().Params}
	p.Provenance, p.Final = b.Provenance(), distances(a.Runner().Columns(), b.Runner().Columns())
	if !a.Runner().Scheduled() && !b.Runner().Scheduled() {
		p.Checksum = b.Checksum()
	}
	if seed, unused := a.idle("seed"); unused && a.Simulation.Seed != sim.DefaultSeed {
		p.Warnings = []string{seed.Sentence(p.Name) + " Every seed and replicate is the same sample."}
	}
	p.Doubts, err = p.doubts(ctx, c.Verdict)
	p.Text = slices.Concat(p.methods(), p.readings(c))
	return p.Review, err
}

// modelPair is two finished runs, with as much of their review as is written.
type modelPair struct {
	a, b *modelRun
	Review
}

func distances(as, bs []data.Column) (list []Distance) {
	for i, a := range as {
		d := Distance{Field: a.Name}
		for row := range min(a.Len(), bs[i].Len()) {
			if apart := math.Abs(a.At(row).Float() - bs[i].At(row).Float()); apart > d.Max {
				d.Max = min(apart, math.MaxFloat64)
			}
		}
		list = append(list, d)
	}
	return list
}

// methods says what of the runs was real, and what stood in for another machine.
func (p modelPair) methods() []string {
	text := p.a.methods()
	if a, b := p.a.Simulation, p.b.Simulation; a.Arith != b.Arith || a.Sum != b.Sum {
		text = append(text, p.b.methods()...)
	}
	return slices.Compact(text)
}

func (r *modelRun) methods() (text []string) {
	s := r.Simulation
	_, byRegister := s.Arith.Control()
	_, idle := r.idle("arith")
	switch {
	case s.Arith == fp.Strict || idle:
	case r.Provenance().CodePath == "emulated":
		text = append(text, fmt.Sprintf("The arithmetic %s was emulated in software.", s.Arith))
	case byRegister:
		text = append(text, fmt.Sprintf("The arithmetic %s was real: it was set in the control register of each worker, during the steps.", s.Arith))
	default:
		text = append(text, fmt.Sprintf("The arithmetic %s stands in for another compiler. It acted on the products that the model hands to it, and on no others.", s.Arith))
	}
	switch stats := r.Stats(); {
	case r.Runner().Scheduled():
		text = append(text, fmt.Sprintf("The sum %s ran on real threads, whose chunks arrived out of order in %d of %s. Another run may differ.", s.Sum, stats.OutOfOrder, words.Count(stats.Ticks, "step")))
	case s.Sum == sim.Shuffled || s.Sum == sim.Kahan:
		text = append(text, fmt.Sprintf("The sum %s emulates a scheduler, with orders drawn from the schedule seed.", s.Sum))
	}
	return text
}

// readings says what the result does and does not show of a model.
func (p modelPair) readings(c *analysis.Comparison) (text []string) {
	a, b := p.a.Simulation, p.b.Simulation
	agree, differ := c.Verdict == analysis.Same && len(p.Doubts) == 0, c.Verdict == analysis.Diverged
	if agree && !slices.Equal(a.Params, b.Params) {
		text = append(text, "Whether the model reads the parameters that differ is unknown.")
	}
	if agree && (a.Arith == fp.FTZ) != (b.Arith == fp.FTZ) {
		text = append(text, "So no subnormal number reached a column. Whether any arose is unknown, and work on the model's own goroutines is not flushed.")
	}
	if differ && len(p.Differing()) == 0 && !a.Sum.Scheduled() {
		text = append(text, "So the model does not repeat by itself. Candidates are the order of a map, the clock, a generator or variable outside its state, and workers that write to one place.")
	}
	if differ && b.Inject.ULPs != 0 && c.ReconvergedTick == analysis.At(b.Inject.Tick+1) {
		text = append(text, fmt.Sprintf("The injected error is gone after one step. Rounding can do that, but so does a step that writes the column %s without reading it.", b.Inject.Field))
	}
	return text
}
