// Package golden keeps the hashes of a simulation in a small text file, to be
// checked in. docs/check.md gives the format.
package golden

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"
)

// mostLines is how many lines a run gets. A longer run has several ticks to a line.
const mostLines = 256

// Point is the hash of a tick's state.
type Point struct {
	Tick int64
	Hash uint64
}

// Run is the points of one run, by ascending tick.
type Run []Point

// span is a line of the file: one hash over all points from one tick to another.
type span struct {
	first, last int64
	hash        uint64
}

// File is what a golden file holds.
type File struct{ runs [][]span }

func spanOf(points Run) span {
	var raw []byte
	for _, p := range points {
		raw = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(raw, uint64(p.Tick)), p.Hash)
	}
	return span{points[0].Tick, points[len(points)-1].Tick, xxh3.Hash(raw)}
}

func condense(run Run) (spans []span) {
	for points := range slices.Chunk(run, max((len(run)+mostLines-1)/mostLines, 1)) {
		spans = append(spans, spanOf(points))
	}
	return spans
}

// Match is how runs stand against a file. The zero value is a full match.
type Match struct {
	// Differs says that a tick from First to Last is the first to differ.
	Differs     bool
	First, Last int64
	// Uncovered says, if nothing differs, what only one side has.
	Uncovered string
}

// Where returns "at tick 5" or "within ticks 4 to 7".
func (m Match) Where() string {
	if m.First == m.Last {
		return fmt.Sprint("at tick ", m.First)
	}
	return fmt.Sprintf("within ticks %d to %d", m.First, m.Last)
}

// Compare checks runs against the file.
func (f *File) Compare(runs ...Run) (m Match) {
	if len(runs) != len(f.runs) {
		m.Uncovered = fmt.Sprintf("the number of runs is %d here and %d in the file", len(runs), len(f.runs))
	}
	for i, spans := range f.runs[:min(len(runs), len(f.runs))] {
		rest, end := runs[i], spans[len(spans)-1].last
		for _, want := range spans {
			if len(rest) == 0 || rest[len(rest)-1].Tick < want.last {
				m.Uncovered, rest = fmt.Sprint("the run stops before the file's last tick, ", end), nil
				break
			}
			n := 0
			for n < len(rest) && rest[n].Tick <= want.last {
				n++
			}
			if n == 0 || spanOf(rest[:n]) != want {
				return Match{Differs: true, First: min(want.first, rest[0].Tick), Last: want.last}
			}
			rest = rest[n:]
		}
		if len(rest) > 0 {
			m.Uncovered = fmt.Sprintf("the file stops at tick %d and the run at %d", end, rest[len(rest)-1].Tick)
		}
	}
	return m
}
