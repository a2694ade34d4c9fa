package hooks

import (
	"sync/atomic"
	"time"
	"unsafe"
)

// The virtual clock moves by a step at each reading, and by the length of each sleep. A flipped
// site changes only what it reads itself, or a harmless site could change what a harmful one reads.
var (
	elapsed atomic.Int64
	pace    atomic.Int64 // the step, if a fast ticker has made it longer
)

const leastStep = 50 * time.Microsecond

// The flipped clock is so near the pinned one that no time limit should notice. The scrambled one
// shows what depends on the date, or on whole milliseconds. The extreme one passes the time
// budget of any frame from one reading to the next. Each shift changes the last digit in
// every unit.
var clocks = [...]struct{ speed, shift time.Duration }{
	Pinned:    {1, 0},
	Flipped:   {3, 1_371_371_371},
	Scrambled: {211, (401*24+7)*time.Hour + 13*time.Minute + 17_123_457_789},
	Extreme:   {5003, (73*24+15)*time.Hour + 31*time.Minute + 43_987_654_321},
}

// clockTime has the layout of a time.Time. The package offers no way to set the monotonic
// reading apart from the date, and a shift of the date must leave durations alone.
type clockTime struct {
	wall      uint64
	monotonic int64
	location  *time.Location
}

var started = time.Now()

func now(id int) time.Time {
	clock := clocks[at(id).way]
	passed := time.Duration(elapsed.Add(max(pace.Load(), int64(leastStep)))) * clock.speed
	date := time.Unix(epoch, 0).Add(clock.shift + passed)
	t := started.Add(date.Sub(started)) // so that it has a monotonic reading
	(*clockTime)(unsafe.Pointer(&t)).monotonic = int64(passed)
	return t
}

// Now wraps time.Now.
func Now(id int, _ func() time.Time) func() time.Time {
	return func() time.Time { return now(id) }
}

// Since wraps time.Since.
func Since(id int, _ func(time.Time) time.Duration) func(time.Time) time.Duration {
	return func(t time.Time) time.Duration { return now(id).Sub(t) }
}

// Until wraps time.Until.
func Until(id int, _ func(time.Time) time.Duration) func(time.Time) time.Duration {
	return func(t time.Time) time.Duration { return t.Sub(now(id)) }
}

// Sleep wraps time.Sleep. It really sleeps too, since a program may count on that to let a
// goroutine get ahead.
func Sleep(sleep func(time.Duration)) func(time.Duration) {
	return func(d time.Duration) {
		elapsed.Add(int64(max(d, 0)))
		sleep(d)
	}
}

// Paced wraps a function that makes a ticker or a timer. A game loop waits for one that is fast, and
// then asks the clock how many steps are due, so the clock has to keep up with it.
func Paced[T any](start func(time.Duration) T) func(time.Duration) T {
	const slowestFrame = 100 * time.Millisecond
	return func(d time.Duration) T {
		if d <= slowestFrame {
			pace.Store(max(pace.Load(), int64(d/2)))
		}
		return start(d)
	}
}
