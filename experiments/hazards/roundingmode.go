package hazards

import (
	"cmp"
	"errors"
	"fmt"
	"sync"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/sim/fp"
)

const controlRegister = "a control register that ulplab can reach (amd64 or arm64)"

func roundingMode() *hazard {
	const workers, culprit = 4, 1
	const drag = float32(0.999)
	from, mode := 100, fp.RoundUp
	modes := map[fp.Arith]fp.Rounding{fp.RoundUp: fp.Up, fp.RoundDown: fp.Down, fp.RoundZero: fp.TowardZero}
	var alarm error // the guard's first

	// work is one worker's share of a tick. A plug-in has changed the mode of a
	// spoiled worker's thread.
	work := func(v []float32, spoiled, guarded bool) (found error) {
		slow := func() {
			for i := range v {
				v[i] *= drag
			}
		}
		job := func() {
			if guarded {
				found = fp.Guard()
			}
			if found == nil || fp.WithControl(fp.Control{}, slow) != nil {
				slow()
			}
		}
		if !spoiled {
			job()
		} else if fp.WithControl(fp.Control{Rounding: modes[mode]}, job) != nil {
			unit := mode.Unit()
			if guarded {
				unit, found = fp.Strict.Unit(), fmt.Errorf("the emulated unit rounds %v", modes[mode])
			}
			for i := range v {
				v[i] = unit.Store(unit.Mul(fp.Reg(v[i]), fp.Reg(drag)))
			}
		}
		return found
	}
	machine := func(s *study, name string, spoiled, guarded bool) *peer {
		return s.game(name, func(w world, tick int) {
			var all sync.WaitGroup
			var found [workers]error
			for k := range workers {
				share := w.vx[k*len(w.vx)/workers : (k+1)*len(w.vx)/workers]
				all.Go(func() { found[k] = work(share, spoiled && k == culprit && tick >= from, guarded) })
			}
			all.Wait()
			for k, err := range found {
				if err != nil && !errors.Is(err, fp.ErrNoControl) && alarm == nil {
					alarm = fmt.Errorf("tick %d, worker %d: %w", tick, k, err)
				}
			}
		})
	}
	return &hazard{
		name:  "rounding-mode",
		fault: "One worker's rounding mode is changed in the middle of the run",
		fix:   "guard every worker, and reset it",
		params: experiments.Params{
			at(&from, "the mode changes"),
			experiments.Choice(&mode, "mode", "the new mode", fp.RoundUp, fp.RoundDown, fp.RoundZero),
		},
		broken: func(s *study) []*peer {
			if _, err := fp.ReadControl(); err != nil {
				s.emulated()
				s.lacks(controlRegister)
			}
			return []*peer{machine(s, "untouched", false, false), machine(s, "one worker changed", true, false)}
		},
		fixed: func(s *study) []*peer {
			alarm = nil
			return []*peer{machine(s, "untouched", false, true), machine(s, "changed, and reset at the alarm", true, true)}
		},
		facts: func(s *study) {
			s.fact("the guard's first alarm", "%v", cmp.Or(alarm, errors.New("none")))
		},
	}
}
