package logs

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/align"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
	"github.com/ulplab/ulplab/internal/words"
)

// arrange fills in Runs.
func (s *Set) arrange(ctx context.Context, picks []pick) error {
	var logged []*align.Run
	var several [][]*align.Run // of the files that have more than one
	for _, p := range picks {
		if p.trace != nil && p.run > 1 {
			return fmt.Errorf("%s is a trace, which holds one run", p.path)
		} else if p.trace != nil {
			stream := data.Stream(p.trace)
			if cores := runtime.GOMAXPROCS(0); cores > 1 && len(s.traces) <= cores {
				a := newAhead(stream)
				stream, s.aheads = a, append(s.aheads, a)
			}
			s.Runs = append(s.Runs, s.trimmed(stream))
			continue
		}
		runs, err := align.Runs(p.file, p.run, len(picks) == 1)
		if err != nil {
			return err
		}
		if len(runs) > 1 {
			several = append(several, runs)
		}
		for _, r := range runs {
			s.Runs, logged = append(s.Runs, r), append(logged, r)
		}
	}
	if len(several) > 1 {
		align.MatchRuns(several)
	}
	first, last := int64(math.MaxInt64), int64(math.MinInt64)
	for _, r := range logged {
		first, last = min(first, r.Span.First), max(last, r.Span.Last)
	}
	if len(s.traces) > 0 {
		first, last = min(first, 0), math.MaxInt64
	}
	alone := len(s.Runs) == 1
	for i := 1; i < len(s.Runs) && s.options.Offset != 0; i++ {
		s.Runs[i] = &align.Shifted{Stream: s.Runs[i], By: s.options.Offset}
	}
	for _, r := range logged {
		r.Others, r.Late = last, r.Span.First > first
		if s.settings.SyncTest {
			if err := s.addRepeats(ctx, r, alone); err != nil {
				return err
			}
		}
	}
	return nil
}

// addRepeats reads a run once, to see whether its repeats match. If they do not,
// or there is nothing else to compare, they become a run of their own.
func (s *Set) addRepeats(ctx context.Context, r *align.Run, alone bool) error {
	again := func() *align.Run {
		again := align.NewRun(r.File, r.Name+" (repeats)", r.Span, align.Repeats)
		again.Peer = r.Peer
		return again
	}
	trial := again()
	for _, err := range data.Frames(trial) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
	}
	switch {
	case trial.Changes > 0:
		r.Notes = append(r.Notes, fmt.Sprintf("It repeats %s, %d with other values. It stands for the first values, and %q for the repeats.", words.Count(trial.Repeats, "tick"), trial.Changes, trial.Name))
	case trial.Repeats > 0:
		r.Notes = append(r.Notes, fmt.Sprintf("It repeats %s, each with the same values.", words.Count(trial.Repeats, "tick")))
	default:
		r.Notes = append(r.Notes, "It repeats no tick, so --synctest had nothing to check in it.")
	}
	if trial.Changes > 0 || alone {
		repeated := data.Stream(again())
		if s.options.Offset != 0 && s.Runs[0] != data.Stream(r) {
			repeated = &align.Shifted{Stream: repeated, By: s.options.Offset}
		}
		s.Runs = append(s.Runs, repeated)
	}
	return nil
}

// trimmed is a trace without what Options.Ignore names.
type trimmed struct {
	data.Stream
	keep       []int
	whole      bool // every field is kept
	noChecksum bool
	frame      data.Frame
	columns    []data.Column
}

func (s *Set) trimmed(trace data.Stream) data.Stream {
	t, fields := &trimmed{Stream: trace, noChecksum: slices.Contains(s.settings.Ignore, "checksum")}, trace.Info().Fields
	for i, f := range fields {
		if !vocab.AnyCovers(s.settings.Ignore, f.Name) {
			t.keep = append(t.keep, i)
		}
	}
	t.whole = len(t.keep) == len(fields)
	if t.whole && !t.noChecksum {
		return trace
	}
	return t
}

func (t *trimmed) Info() data.Info {
	info, fields := t.Stream.Info(), []data.Field{}
	for _, i := range t.keep {
		fields = append(fields, info.Fields[i])
	}
	info.Fields = fields
	return info
}

func (t *trimmed) Next() (*data.Frame, error) {
	f, err := t.Stream.Next()
	if err != nil {
		return nil, err
	}
	t.frame, t.columns = *f, t.columns[:0]
	if t.noChecksum {
		t.frame.Checksum = data.Digest{}
	}
	if !t.whole {
		for i := 0; i < len(t.keep) && f.HasState(); i++ {
			t.columns = append(t.columns, f.Columns[t.keep[i]])
		}
		t.frame.Columns, t.frame.Stored = t.columns, data.Hashes{} // the stored ones cover every field
	}
	return &t.frame, nil
}
