package data

import "io"

// Stepper is a simulation in progress.
type Stepper interface {
	// Info describes the run, as [Stream] does.
	Info() Info
	// Step advances to the next tick.
	Step() error
	// Frame returns the current tick, which is valid until the next step.
	Frame() *Frame
}

// Steps returns the stream of a simulation, from its current tick to the tick last.
// Reading each frame after the first takes a step. An error ends the stream.
func Steps(s Stepper, last int64) Stream { return &steps{simulation: s, last: last} }

type steps struct {
	simulation Stepper
	last       int64
	frame      *Frame // the latest, or nil before the first
	err        error
}

func (s *steps) Info() Info { return s.simulation.Info() }

func (s *steps) Next() (*Frame, error) {
	switch {
	case s.err != nil, s.frame == nil:
	case s.frame.Tick >= s.last:
		s.err = io.EOF
	default:
		s.err = s.simulation.Step()
	}
	if s.err != nil {
		return nil, s.err
	}
	s.frame = s.simulation.Frame()
	if s.frame.Tick > s.last {
		return nil, io.EOF
	}
	return s.frame, nil
}
