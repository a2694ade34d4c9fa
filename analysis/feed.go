package analysis

import (
	"cmp"
	"fmt"
	"io"
	"reflect"
	"slices"

	"github.com/ulplab/ulplab/data"
)

// feed reads the runs of a comparison in step.
type feed struct {
	sources []source
	frames  []*data.Frame // each run's frame at the current tick, or nil
	until   Tick
	// blank stands in for the frame of a run that lacks the current tick, where the ticks
	// are the numbers of lines. Otherwise it is nil.
	blank *data.Frame
}

// source is one run, and how far it has been read.
type source struct {
	Run
	stream  data.Stream
	info    data.Info   // as it was at the start
	buffer  data.Frame  // what a head with state points to
	head    *data.Frame // the next frame; nil at the end
	goesOn  bool        // past the feed's last tick
	spacing spacing
	shifts  shiftWindows
}

func newFeed(runs []data.Stream, until *float64) (*feed, error) {
	f := &feed{sources: make([]source, len(runs)), frames: make([]*data.Frame, len(runs))}
	for i, stream := range runs {
		info := stream.Info()
		run := Run{Name: cmp.Or(info.Name, fmt.Sprint("run ", i)), Params: info.Params, TickSeconds: info.TickSeconds, TimeUnit: info.TimeUnit, Noun: info.Noun}
		if reflect.ValueOf(stream).Comparable() && slices.Contains(runs[:i], stream) {
			return nil, fmt.Errorf("one stream, %s, was given twice", run.Name)
		}
		f.sources[i] = source{Run: run, stream: stream, info: info}
	}
	if log := f.sources[0].info.Log; f.clock().Counting == data.ByLine && !log.Hashed {
		f.blank = new(data.Frame)
	}
	if until != nil {
		f.until = At(f.clock().Tick(*until))
	}
	return f, nil
}

func clockOf(log *data.Log) data.Clock {
	if log == nil {
		return data.Clock{}
	}
	return log.Clock
}

// clock returns the way of counting that all runs share, or else plain ticks.
func (f *feed) clock() data.Clock {
	clock := clockOf(f.sources[0].info.Log)
	for i := range f.sources {
		if clockOf(f.sources[i].info.Log).Counting != clock.Counting {
			return data.Clock{}
		}
	}
	return clock
}

// start reads each run's first frame.
func (f *feed) start() error {
	for i := range f.sources {
		if err := f.sources[i].read(f.until); err != nil {
			return err
		}
	}
	return nil
}

// gather sets frames to the earliest tick that any run has left.
func (f *feed) gather() (tick int64, ok bool) {
	for i := range f.sources {
		if head := f.sources[i].head; head != nil && (!ok || head.Tick < tick) {
			tick, ok = head.Tick, true
		}
	}
	for i := range f.sources {
		f.frames[i] = f.blank
		if head := f.sources[i].head; head != nil && head.Tick == tick {
			f.frames[i] = head
		}
	}
	return tick, ok
}

// advance reads on in the runs that have the current tick.
func (f *feed) advance() error {
	for i, frame := range f.frames {
		if frame == f.blank {
			continue
		}
		if err := f.sources[i].read(f.until); err != nil {
			return err
		}
	}
	return nil
}

func (s *source) read(until Tick) error {
	f, err := s.stream.Next()
	s.head = nil
	switch {
	case err == io.EOF:
		return nil
	case err != nil:
		return err
	case s.LastTick.OK && f.Tick <= s.LastTick.N:
		return fmt.Errorf("%s: tick %d cannot follow tick %d: ticks must ascend", s.Name, f.Tick, s.LastTick.N)
	case until.OK && f.Tick > until.N:
		s.goesOn = true
		return nil
	}
	if f.HasState() {
		s.buffer, f = *f, &s.buffer // Conform may replace its slices
		if err := f.Conform(s.info.Fields, s.info.Log); err != nil {
			return fmt.Errorf("%s: %w", s.Name, err)
		}
	}
	s.head = f
	s.shifts.see(f, s.info.Log != nil)
	if s.LastTick.OK {
		s.spacing.see(f.Tick-s.LastTick.N, clockOf(s.info.Log).Counting == data.Times)
	} else {
		s.FirstTick = At(spanOf(f).First)
	}
	s.LastTick = At(f.Tick)
	s.Ticks += max(f.Span.Count, 1)
	if f.Checksum.IsSet() {
		s.Checksum = f.Checksum
	}
	return nil
}

// spanOf returns the ticks that a frame stands for.
func spanOf(f *data.Frame) data.Span {
	if f.Span == (data.Span{}) {
		return data.Span{First: f.Tick, Count: 1}
	}
	return f.Span
}

// reaches reports whether a run got as far as the comparison was asked to go.
func (s *source) reaches(until Tick) bool { return until.OK && (s.goesOn || s.LastTick == until) }

// skips reports whether a run that lacks the current tick has ticks on both sides of it.
func (s *source) skips(tick int64) bool {
	return s.FirstTick.OK && s.FirstTick.N < tick && (s.head != nil || s.goesOn)
}

// spacing follows the steps from one tick of a run to the next.
type spacing struct {
	usual   int64
	count   int64 // of the usual steps
	steps   int64
	trailed bool // the last step was shorter
	broken  bool
}

// see takes a step. With rounded, steps may be one apart, as those of 1/60 s are.
func (s *spacing) see(step int64, rounded bool) {
	const finelyRounded = 100
	isUsual := step == s.usual || rounded && step >= finelyRounded && max(step-s.usual, s.usual-step) == 1
	s.steps++
	switch {
	case s.steps == 1, s.steps == 2 && step > s.usual && !isUsual:
		s.usual, s.count = step, 1
	case s.trailed, step > s.usual && !isUsual:
		s.broken = true
	case isUsual:
		s.count++
	default:
		s.trailed = true
	}
}

// samples reports whether the run has every so many ticks, and so lacks some of another
// run's by design. Its first and its last step may be shorter.
func (s *spacing) samples(other *spacing) bool {
	return !s.broken && s.count >= 2 && s.usual != other.usual
}
