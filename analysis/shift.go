package analysis

import "github.com/ulplab/ulplab/data"

// shiftWindows keeps a few ticks' fingerprints of a run, from its start and from
// the split, to see whether two runs only number their ticks differently.
type shiftWindows struct {
	windows [2][]fingerprint
	current int
}

type fingerprint struct {
	tick     int64
	checksum data.Digest
	hashes   data.Hashes
}

const (
	shiftWindow = 32
	mostShift   = 8
)

func (w *shiftWindows) see(f *data.Frame, logged bool) {
	window := &w.windows[w.current]
	if len(*window) == shiftWindow {
		return
	}
	p := fingerprint{f.Tick, f.Checksum, f.Stored}
	if logged {
		p.hashes = f.Hashes()
	}
	*window = append(*window, p)
}

// again starts the second window, if the first is full.
func (w *shiftWindows) again() {
	if len(w.windows[0]) == shiftWindow {
		w.current = 1
	}
}

// findShift returns the least shift that, added to run b's ticks, makes it match run a.
func findShift(a, b *shiftWindows) (shift int64, ok bool) {
	for size := int64(1); size <= mostShift; size++ {
		for _, shift := range []int64{size, -size} {
			for _, ofA := range a.windows {
				for _, ofB := range b.windows {
					if matchesShifted(ofA, ofB, shift) {
						return shift, true
					}
				}
			}
		}
	}
	return 0, false
}

// matchesShifted wants three changing ticks in a row that match.
func matchesShifted(a, b []fingerprint, shift int64) bool {
	const enough = 3
	streak, last := 0, fingerprint{}
	for _, p := range a {
		for _, q := range b {
			if q.tick+shift != p.tick {
				continue
			}
			same := p.hashes == q.hashes && p.hashes.State.IsSet()
			if p.checksum.IsSet() && q.checksum.IsSet() {
				same = p.checksum == q.checksum
			}
			if !same {
				streak = 0
			} else if p.checksum != last.checksum || p.hashes != last.hashes {
				streak, last = streak+1, p
			}
			if streak == enough {
				return true
			}
		}
	}
	return false
}
