package logs

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/words"
)

// arrange fills in Runs.
func (s *Set) arrange(ctx context.Context, picks []pick) error {
	var logged []*run
	var several [][]*run // of the files that have more than one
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
		runs, err := p.file.runs(p.run, len(picks) == 1)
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
		matchRuns(several)
	}
	first, last := int64(math.MaxInt64), int64(math.MinInt64)
	for _, r := range logged {
		first, last = min(first, r.span.first), max(last, r.span.last)
	}
	if len(s.traces) > 0 {
		first, last = min(first, 0), math.MaxInt64
	}
	alone := len(s.Runs) == 1
	for i := 1; i < len(s.Runs) && s.options.Offset != 0; i++ {
		s.Runs[i] = &shifted{Stream: s.Runs[i], by: s.options.Offset}
	}
	for _, r := range logged {
		if r.others, r.late = last, r.span.first > first; s.settings.SyncTest {
			if err := s.addRepeats(ctx, r, alone); err != nil {
				return err
			}
		}
	}
	return nil
}

// matchRuns makes run k of each file go with run k of the others.
func matchRuns(files [][]*run) {
	for _, runs := range files {
		for k, r := range runs {
			r.log.Round = k + 1
		}
		if len(runs) != len(files[0]) {
			runs[0].doubts = append(runs[0].doubts, fmt.Sprintf("The file holds %d runs and %s holds %d, so some were compared with nothing. A name such as %s picks one.",
				len(runs), files[0][0].file.path, len(files[0]), words.ShellPath(runs[0].name)))
		}
	}
}

// runs returns the run that was picked, or all.
func (f *file) runs(picked int, alone bool) (runs []*run, err error) {
	spans, c := f.order.runs, lastValues
	if f.options.SyncTest {
		c = firstValues
	}
	switch {
	case picked > len(spans):
		return nil, fmt.Errorf("%s holds %s, so there is no #%d", f.path, words.Count(len(spans), "run"), picked)
	case picked > 0:
		return []*run{f.newRun(fmt.Sprint(f.path, "#", picked), spans[picked-1], c)}, nil
	case len(spans) == 1 && alone && f.checksum == nil && len(f.fields) == 1 && len(f.fields[0].owners) > 1 && len(f.fields[0].owners) <= mostPeers:
		return f.peers(c), nil
	case len(spans) == 1:
		return []*run{f.newRun(f.path, spans[0], c)}, nil
	}
	for i, s := range spans {
		runs = append(runs, f.newRun(fmt.Sprint(f.path, "#", i+1), s, c))
	}
	runs[1].notes = append(runs[1].notes, fmt.Sprintf("The file returns to its start in line %d, so it was taken as %d runs. A name such as %s picks one.",
		spans[1].line, len(spans), words.ShellPath(runs[len(runs)-1].name)))
	return runs, nil
}

const mostPeers = 16

// peers takes a file with only a checksum for each of a few players as their runs.
func (f *file) peers(c choice) (runs []*run) {
	sums := f.fields[0]
	if slices.ContainsFunc(f.sources.Entity, func(label string) bool {
		return f.options.meaningOf(label).rank >= weakRank && !peerLabels[splitName(label + " x")[0]]
	}) {
		return []*run{f.newRun(f.path, f.order.runs[0], c)}
	}
	f.checksum, f.fields = sums, nil
	for _, owner := range sums.owners {
		r := f.newRun("", f.order.runs[0], c)
		r.log.Leftover.Digest += uint64(owner)
		r.peer, r.name = &owner, fmt.Sprintf("%s (%s %s)", f.path, f.sources.Entity[0], r.log.EntityName(owner))
		runs = append(runs, r)
	}
	runs[0].notes = append(runs[0].notes, fmt.Sprintf("The file has a checksum for each %s, so each was taken as a run.", f.sources.Entity[0]))
	return runs
}

var peerLabels = wordSet("player peer client node rank")

// addRepeats reads a run once, to see whether its repeats match. If they do not,
// or there is nothing else to compare, they become a run of their own.
func (s *Set) addRepeats(ctx context.Context, r *run, alone bool) error {
	again := func() *run {
		again := r.file.newRun(r.name+" (repeats)", r.span, repeats)
		again.peer = r.peer
		return again
	}
	trial := again()
	for _, err := range data.Frames(trial) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
	}
	switch {
	case trial.changes > 0:
		r.notes = append(r.notes, fmt.Sprintf("It repeats %s, %d with other values. It stands for the first values, and %q for the repeats.", words.Count(trial.repeats, "tick"), trial.changes, trial.name))
	case trial.repeats > 0:
		r.notes = append(r.notes, fmt.Sprintf("It repeats %s, each with the same values.", words.Count(trial.repeats, "tick")))
	default:
		r.notes = append(r.notes, "It repeats no tick, so --synctest had nothing to check in it.")
	}
	if trial.changes > 0 || alone {
		repeated := data.Stream(again())
		if s.options.Offset != 0 && s.Runs[0] != data.Stream(r) {
			repeated = &shifted{Stream: repeated, by: s.options.Offset}
		}
		s.Runs = append(s.Runs, repeated)
	}
	return nil
}

// shifted is a stream with a number added to its ticks.
type shifted struct {
	data.Stream
	by    int64
	frame data.Frame
}

func (s *shifted) Info() data.Info {
	info := s.Stream.Info()
	info.Log = renumberedLog(info.Log, func(tick int64) int64 { return tick + s.by })
	info.Notes = append(slices.Clip(info.Notes), fmt.Sprintf("Its ticks were moved by %+d, as asked.", s.by))
	return info
}

// renumberedLog returns a log whose text has other ticks. log may be nil.
func renumberedLog(log *data.Log, tick func(int64) int64) *data.Log {
	if log == nil {
		return nil
	}
	moved := *log
	moved.Leftover = log.Leftover.Renumbered(tick)
	return &moved
}

func (s *shifted) Next() (*data.Frame, error) {
	f, err := s.Stream.Next()
	if err != nil {
		return nil, err
	}
	s.frame = *f
	s.frame.Tick += s.by
	return &s.frame, nil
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
		if !anyCovers(s.settings.Ignore, f.Name) {
			t.keep = append(t.keep, i)
		}
	}
	if t.whole = len(t.keep) == len(fields); t.whole && !t.noChecksum {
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
	if t.frame, t.columns = *f, t.columns[:0]; t.noChecksum {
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
