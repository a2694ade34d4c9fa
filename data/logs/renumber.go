package logs

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/align"
	"github.com/ulplab/ulplab/data/logs/internal/record"
)

// renumbered is a run with other ticks.
type renumbered struct {
	data.Stream
	tick  func(int64) int64
	clock *data.Clock // or nil, if it stays
	note  string      // or ""
	// ofTimes means that the stream's ticks are the keys of times, which the new ticks may round.
	ofTimes bool
	short   bool // as ShortTimes in [data.Log]
	frame   data.Frame
}

func (r *renumbered) Info() data.Info {
	info := r.Stream.Info()
	if r.clock != nil {
		info.Log = new(*info.Log)
		info.Log.Clock, info.Log.HasLines = *r.clock, info.Log.HasLines || r.ofTimes
		info.Log.ShortTimes = info.Log.ShortTimes || r.short
	}
	if r.clock != nil && r.clock.Counting == data.Times {
		info.TickSeconds, info.TimeUnit = r.clock.Value(1), cmp.Or(r.clock.Unit, "units")
	}
	if r.note != "" {
		info.Notes = append(slices.Clip(info.Notes), r.note)
	}
	return info
}

func (r *renumbered) Next() (*data.Frame, error) {
	f, err := r.Stream.Next()
	if err != nil {
		return nil, err
	}
	r.frame = *f
	r.frame.Tick = r.tick(f.Tick)
	if time := record.KeyTime(f.Tick); r.ofTimes && time != r.clock.Value(r.frame.Tick) {
		// So that times line up and are still compared in full, as 0.3 and 0.1+0.2 are.
		text := &r.frame.Text[data.RestOfLines]
		*text = strings.TrimPrefix(*text+"\ntime "+strconv.FormatFloat(time, 'g', -1, 64), "\n")
	}
	if f.Span.Count > 0 {
		r.frame.Span.First = r.tick(f.Span.First)
	}
	return &r.frame, nil
}

// recordedTimes returns the most decimals of the traces and golden files that go by times, or false if none does.
func (s *Set) recordedTimes() (decimals int, ok bool) {
	for _, info := range s.recorded {
		if log := info.Log; log != nil && log.Clock.Counting == data.Times {
			decimals, ok = max(decimals, log.Clock.Decimals), true
		}
	}
	return decimals, ok
}

// clocked returns the files whose ticks are read, and not recorded: those of rows and those of arrays.
func (s *Set) clocked() []*record.File {
	files := slices.Clone(s.files)
	for _, source := range s.arrays {
		files = append(files, source.File)
	}
	return files
}

// hasTicks reports whether a file names its ticks, and does not go by position.
func hasTicks(f *record.File) bool { return f.Counts() == data.Ticks }

// needsTimes reports whether files that were read as having whole ticks are to be read again, as having times.
func (s *Set) needsTimes() bool {
	_, ok := s.recordedTimes()
	return ok && s.settings.Ticks.Kind == record.WholeTicks && slices.ContainsFunc(s.clocked(), hasTicks)
}

// numbering returns what makes ticks of the files' keys. It is nil if those are ticks already.
func (s *Set) numbering() (*align.Numbering, error) {
	files := slices.DeleteFunc(s.clocked(), func(f *record.File) bool { return !f.Clock.Keyed && !hasTicks(f) })
	decimals, areTimed := s.recordedTimes()
	kind := s.settings.Ticks.Kind
	isKeyed := kind != record.WholeTicks && kind != record.HexTicks && len(files) > 0
	countsTicks := func(info data.Info) bool {
		return info.Log == nil || !info.Log.Hashed && info.Log.Clock.Counting == data.Ticks
	}
	switch allNameTimes := len(files) > 0 && len(s.recorded) == 0 && !slices.ContainsFunc(files, func(f *record.File) bool { return !align.NamesTime(f) }); {
	case isKeyed && kind == record.TimeTicks && slices.ContainsFunc(s.recorded, countsTicks):
		return nil, errors.New("a log whose ticks are fractions cannot be lined up with a run of whole ticks; --tick names a column of whole numbers")
	case isKeyed:
		return align.NewNumbering(files, kind, decimals)
	case areTimed, allNameTimes:
		return &align.Numbering{Tick: func(key int64) int64 { return key }, Clock: align.TimeClock(files, decimals)}, nil
	}
	return nil, nil
}

// renumber puts a run on the scale of a numbering, which may be nil. file is nil for a run that was recorded.
func renumber(run data.Stream, file *record.File, n *align.Numbering) data.Stream {
	log := run.Info().Log
	switch {
	case n == nil:
	case file != nil && hasTicks(file):
		return &renumbered{Stream: run, tick: n.Tick, clock: &n.Clock, note: n.Note, short: n.Short, ofTimes: file.Clock.Keyed && n.Clock.Counting == data.Times}
	case file != nil && file.Clock.Keyed: // it counts its frames, and those went through its clock as any tick does
		return &renumbered{Stream: run, tick: func(key int64) int64 { return int64(record.KeyTime(key)) }}
	case file == nil && log != nil && log.Clock.Counting == data.Times:
		scale := int64(math.Pow10(n.Clock.Decimals - log.Clock.Decimals))
		clock := data.Clock{Counting: data.Times, Decimals: n.Clock.Decimals, Unit: log.Clock.Unit}
		return &renumbered{Stream: run, tick: func(tick int64) int64 { return tick * scale }, clock: &clock}
	}
	return run
}

// shifted returns a run with a number added to its ticks.
func shifted(run data.Stream, by int64) data.Stream {
	return &renumbered{Stream: run, tick: func(tick int64) int64 { return tick + by }, note: fmt.Sprintf("Its ticks were moved by %+d, as asked.", by)}
}
