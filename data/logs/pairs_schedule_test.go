package logs_test

// This file decides which ticks each log has, and in what order.

import "slices"

// A loggedTick is one printing of a tick.
type loggedTick struct {
	tick         int
	mispredicted bool // a rollback prints the tick again, with the right values
}

// newSchedules returns what each log prints, and the ticks that both have: at least four.
func newSchedules(d *dice, w simWorld) (schedules [2][]loggedTick, common []int) {
	strides := [2]int{1, 1}
	if d.has("sampling", 25) {
		stride := d.between(2, 4)
		strides = oneOf(d.Rand, [2]int{stride, stride}, [2]int{1, stride}, [2]int{stride, 1})
	}
	starts := [2]int{w.first, w.first}
	if d.has("late start", 15) {
		starts[d.IntN(2)] += d.between(1, 5)
	}
	var ticks [2][]int
	for side := range ticks {
		for tick := starts[side]; tick <= w.last; tick++ {
			if tick%strides[side] == 0 {
				ticks[side] = append(ticks[side], tick)
			}
		}
	}
	for _, tick := range ticks[0] {
		if slices.Contains(ticks[1], tick) {
			common = append(common, tick)
		}
	}
	var rollsBack [2]bool
	if d.has("rollbacks", 20) {
		rollsBack = oneOf(d.Rand, [2]bool{true, false}, [2]bool{false, true}, [2]bool{true, true})
	}
	for side := range schedules {
		schedules[side] = scheduleOf(d, ticks[side], rollsBack[side])
	}
	return schedules, common
}

// scheduleOf puts rollbacks among ticks, if asked. Each covers two ticks or more, so that
// the log really steps back. None returns to the first tick, which would begin a new run.
func scheduleOf(d *dice, ticks []int, rollsBack bool) []loggedTick {
	var schedule []loggedTick
	nextRollback := d.between(1, len(ticks)-2)
	for i, tick := range ticks {
		if rollsBack && i == nextRollback && i+2 <= len(ticks) {
			end := min(i+d.between(2, 4), len(ticks))
			for _, wrong := range ticks[i:end] {
				schedule = append(schedule, loggedTick{tick: wrong, mispredicted: true})
			}
			nextRollback = end + d.between(1, 10)
		}
		schedule = append(schedule, loggedTick{tick: tick})
	}
	return schedule
}
