package hazards

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/sim"
	"github.com/ulplab/ulplab/sim/fixed"
	"github.com/ulplab/ulplab/sim/fp"
)

func fixedPoint() *hazard {
	scale := 1e4
	// A peer runs pull in fixed point, under a real control register if it can.
	machine := func(s *study, name string, control fp.Control) *peer {
		w := newFixedPull(s, 1)
		var columns []data.Column
		for i, f := range sim.Fields() {
			columns = append(columns, data.NewColumn(string(f), w.columns[i]))
		}
		return s.peer(name, func(int) {
			if fp.WithControl(control, w.step) != nil {
				w.step()
			}
			s.check(w.Err())
		}, columns...)
	}
	return &hazard{
		name:   "fixed-point",
		fault:  "A float model runs in several arithmetics",
		fix:    "the same model in fixed point",
		params: experiments.Params{experiments.Float(&scale, "scale", "how much larger the world is that overflows", 1, 1e8)},
		broken: func(s *study) []*peer {
			s.emulated()
			return s.inEach(sim.Pull, fp.Strict, fp.FMA, fp.RoundUp)
		},
		fixed: func(s *study) []*peer {
			return []*peer{
				machine(s, "rounding to nearest", fp.Control{}),
				machine(s, "rounding up", fp.Control{Rounding: fp.Up}),
				machine(s, "flushing", fp.Control{FlushInputs: true, FlushResults: true}),
			}
		},
		facts: func(s *study) {
			if _, err := fp.ReadControl(); err != nil {
				s.fact("the fixed peers' registers", "were all the same, since this host's cannot be set")
			}
			exact, float, apart := newFixedPull(s, 1), s.world(s.simulation(sim.Pull, fp.Strict)), 0.0
			for range 60 {
				exact.step()
				float.Step()
			}
			for i, x := range float.x {
				apart = max(apart, math.Abs(exact.columns[0][i].Float()-float64(x)))
			}
			s.fact("fixed point against float32, after a second", "at most %.1e apart in x", apart)
			large := newFixedPull(s, scale)
			large.step()
			s.fact(fmt.Sprintf("in a world %g times as large", scale), "%v", cmp.Or(large.Err(), errors.New("nothing overflows")))
		},
	}
}

// fixedPull is the model pull, in fixed point.
type fixedPull struct {
	fixed.Calc
	columns [6][]fixed.Num
}

func newFixedPull(s *study, scale float64) *fixedPull {
	w, start := new(fixedPull), s.collide()
	for i, f := range sim.Fields() {
		for _, x := range start.Column(f) {
			w.columns[i] = append(w.columns[i], w.FromFloat(float64(x)*scale))
		}
	}
	return w
}

func (w *fixedPull) step() {
	const dt = fixed.One / 60
	p, v := w.columns[:3], w.columns[3:]
	var centre [3]fixed.Num
	for axis := range centre {
		for _, x := range p[axis] {
			centre[axis] = w.Add(centre[axis], x)
		}
		centre[axis] = w.Div(centre[axis], w.FromInt(int64(len(p[axis]))))
	}
	for i := range p[0] {
		var d [3]fixed.Num
		var squared, push fixed.Num
		for axis := range d {
			d[axis] = w.Sub(centre[axis], p[axis][i])
			squared = w.Add(squared, w.Mul(d[axis], d[axis]))
		}
		if squared > 0 {
			push = w.Div(dt, w.Sqrt(squared))
		}
		for axis := range d {
			v[axis][i] = w.Add(v[axis][i], w.Mul(d[axis], push))
			p[axis][i] = w.Add(p[axis][i], w.Mul(v[axis][i], dt))
		}
	}
}
