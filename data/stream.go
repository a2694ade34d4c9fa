// Package data describes a run as a stream of ticks with named columns. It
// knows no model and no file format: a live simulation, a recorded trace and
// a log look the same through [Stream].
//
// Start with [Simulate], which makes a stream of any simulation, and [Frames], which ranges over one.
package data

import (
	"io"
	"iter"
)

// Stream yields the frames of one run, with strictly ascending ticks.
type Stream interface {
	// Info describes the run. Its Notes and Doubts may grow until the stream ends.
	Info() Info
	// Next returns the next frame, which is valid until the next call, or
	// io.EOF after the last.
	Next() (*Frame, error)
}

// Info describes a run.
type Info struct {
	Name        string  // what to call it in messages
	Fields      []Field // its state, also where only hashes of it were kept
	Params      Params
	TickSeconds float64 // the length of a tick, or 0 if unknown
	TimeUnit    string  // the unit of TickSeconds, if that is not the second
	Noun        string  // what the run calls an entity, such as "body"; optional
	// Incomplete means that the recording stopped before the run's end.
	Incomplete bool
	// Notes are sentences that a reader of any verdict on this run should see.
	Notes []string
	// Doubts are notes that make agreement with this run inconclusive.
	Doubts []string
	// Settling has the names that, if they are ignored, end some of those doubts.
	Settling []string
	// Sparse means that the user has said so: a tick or a value that only some runs have is no difference.
	Sparse bool
	// LeftOut names each part of the run's file that a rule keeps out of the columns,
	// and Ignored each that the user does.
	LeftOut, Ignored []string
	// Log is nil unless the run was read from a log.
	Log *Log
}

// Frames ranges over a stream. An error other than io.EOF is yielded last.
func Frames(s Stream) iter.Seq2[*Frame, error] {
	return func(yield func(*Frame, error) bool) {
		for {
			f, err := s.Next()
			if err == io.EOF || !yield(f, err) || err != nil {
				return
			}
		}
	}
}
