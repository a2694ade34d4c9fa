package simtest

import "fmt"

// follow steps a world that should be at tick from, and returns the first tick up
// to last whose hash is wrong, or -1.
func (s *Sim[W]) follow(w W, want []uint64, from, last int) int {
	for tick := from; tick <= last; tick++ {
		if tick > from {
			s.Step(w)
		}
		if s.Hash(w) != want[tick] {
			return tick
		}
	}
	return -1
}

// checkRollbacks does at every tick what rollback netcode does: it saves, runs
// a few ticks ahead, restores and goes on.
func (s *Sim[W]) checkRollbacks(want []uint64) (fault error) {
	const deepest = 7
	last := "a save"
	s.with(s.Workers[0], func(w W) {
		for tick := 0; tick < s.Ticks && fault == nil; tick++ {
			restore, ahead := s.Save(w), min(tick+1+tick%deepest, s.Ticks)
			wrong := s.follow(w, want, tick, ahead)
			if wrong < 0 {
				restore(w)
				last, wrong = fmt.Sprintf("a rollback from tick %d to %d", ahead, tick), s.follow(w, want, tick, tick+1)
			}
			if wrong >= 0 {
				fault = &Fault{Restore, wrong, fmt.Sprintf("after %s, tick %d differs; %s", last, wrong, leftOut)}
			}
		}
	})
	return fault
}

const leftOut = "the snapshot lacks state, or shares it with the world"

// checkResumes loads snapshots into new worlds, as a late joiner does, and runs
// each to the end. Each is loaded twice, since using one must not change it.
func (s *Sim[W]) checkResumes(want []uint64) (fault error) {
	const most = 32
	var ticks []int
	var restores []func(W)
	s.with(s.Workers[0], func(w W) {
		for tick := range s.Ticks {
			// The offset varies, or all might fall on one phase of something periodic.
			if n := len(ticks); tick >= n*s.Ticks/most+n%5 || s.Ticks <= most {
				ticks, restores = append(ticks, tick), append(restores, s.Save(w))
			}
			s.Step(w)
		}
	})
	for i := 0; i < len(ticks) && fault == nil; i++ {
		s.with(s.Workers[0], func(w W) {
			for _, last := range []int{s.Ticks, ticks[i] + 1} {
				restores[i](w)
				if wrong := s.follow(w, want, ticks[i], last); wrong >= 0 {
					fault = &Fault{Restore, wrong, fmt.Sprintf("after loading the snapshot of tick %d into another world, tick %d differs; %s", ticks[i], wrong, leftOut)}
					return
				}
			}
		})
	}
	return fault
}
