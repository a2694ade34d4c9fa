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
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/data/trace"
	"github.com/ulplab/ulplab/internal/words"
)

// origin is a run as it comes from one of the paths.
type origin struct {
	data.Stream
	path int          // among them
	file *record.File // nil unless it is a log
}

// arrange fills in Runs.
func (s *Set) arrange(ctx context.Context, picks []pick) error {
	origins, err := s.findRuns(ctx, picks)
	if err != nil {
		return err
	}
	s.markEdges(origins)
	if s.settings.SyncTest {
		origins, err = addRepeats(ctx, origins)
	}
	numbering, numberingErr := s.numbering()
	if err := cmp.Or(err, numberingErr); err != nil {
		return err
	}
	s.RunsOfPath = make([]int, len(picks))
	for i, o := range origins {
		run := renumber(o.Stream, o.file, numbering)
		if i > 0 && s.options.Offset != 0 && !isRepeatsOf(o, origins[0]) {
			run = shifted(run, s.options.Offset)
		}
		s.Runs = append(s.Runs, trim(run, s.settings))
		s.RunsOfPath[o.path]++
	}
	return s.condense(ctx, picks, origins)
}

func (s *Set) findRuns(ctx context.Context, picks []pick) (origins []origin, err error) {
	var several [][]*align.Run // of the files that have more than one
	for i, p := range picks {
		var streams []data.Stream
		switch {
		case p.trace != nil && p.run > 1:
			return nil, fmt.Errorf("%s is a trace, which holds one run", p.name)
		case p.arrays != nil && p.run > 1:
			return nil, fmt.Errorf("%s has arrays, which are one run", p.name)
		case p.arrays != nil:
			run := p.arrays.Open(ctx, p.name, s.mayAllHaveShapes())
			streams, s.opened = append(streams, run), append(s.opened, run)
		case p.trace != nil:
			streams = append(streams, s.readAhead(p))
		case p.golden != nil:
			streams, err = s.goldenRuns(p)
		default:
			var runs []*align.Run
			runs, err = align.Runs(p.file, p.name, p.run, len(picks) == 1)
			if len(runs) > 1 {
				several = append(several, runs)
			}
			for _, r := range runs {
				streams = append(streams, r)
			}
		}
		if err != nil {
			return nil, err
		}
		for _, stream := range streams {
			origins = append(origins, origin{stream, i, p.file})
		}
	}
	if len(several) > 1 {
		align.MatchRuns(several)
	}
	return origins, nil
}

// mayAllHaveShapes reports whether every run is one of arrays, or a golden file, which may be of such.
func (s *Set) mayAllHaveShapes() bool {
	return len(s.files) == 0 && !slices.ContainsFunc(s.traces, func(t *trace.Reader) bool { return t.Info().Log == nil || t.Info().Log.Shapes == nil })
}

// readAhead returns a trace under its name, read on a core of its own if there is one.
func (s *Set) readAhead(p pick) data.Stream {
	stream := data.Stream(named{p.trace, p.name})
	if cores := runtime.GOMAXPROCS(0); cores > 1 && len(s.traces) <= cores {
		a := newAhead(stream)
		stream, s.aheads = a, append(s.aheads, a)
	}
	return stream
}

type named struct {
	data.Stream
	name string
}

func (n named) Info() data.Info {
	info := n.Stream.Info()
	info.Name = n.name
	return info
}

// markEdges tells each log's run how far the others reach.
func (s *Set) markEdges(origins []origin) {
	first, last := int64(math.MaxInt64), int64(math.MinInt64)
	for _, o := range origins {
		if r, ok := o.Stream.(*align.Run); ok {
			first, last = min(first, r.Span.First), max(last, r.Span.Last)
		} else {
			first, last = min(first, 0), math.MaxInt64
		}
	}
	if len(origins) == 1 { // it is to be imported, and may then meet any run
		last = math.MaxInt64
	}
	for _, o := range origins {
		if r, ok := o.Stream.(*align.Run); ok {
			r.Others, r.Late = last, r.Span.First > first
		}
	}
}

// addRepeats reads each log's run once, to see whether its repeats match. If they do
// not, or there is nothing else to compare, they become a run of their own.
func addRepeats(ctx context.Context, origins []origin) ([]origin, error) {
	alone := len(origins) == 1
	for _, o := range origins {
		r, ok := o.Stream.(*align.Run)
		if !ok {
			continue
		}
		trial := r.Repeated()
		for _, err := range data.Frames(trial) {
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
		}
		repeats := words.Count(trial.Repeats, "tick")
		switch {
		case trial.Changes > 0:
			r.Notes = append(r.Notes, fmt.Sprintf("It repeats %s, %d with other values. It stands for the first values, and %q for the repeats.", repeats, trial.Changes, trial.Name))
		case trial.Repeats > 0:
			r.Notes = append(r.Notes, fmt.Sprintf("It repeats %s, each with the same values.", repeats))
		default:
			r.Notes = append(r.Notes, "It repeats no tick, so --synctest had nothing to check in it.")
		}
		if trial.Changes > 0 || alone {
			origins = append(origins, origin{r.Repeated(), o.path, o.file})
		}
	}
	return origins, nil
}

// isRepeatsOf reports whether one run is the repeats of another.
func isRepeatsOf(repeats, first origin) bool {
	r, isLog := repeats.Stream.(*align.Run)
	of, _ := first.Stream.(*align.Run)
	return isLog && of != nil && repeats.path == first.path && r.Span.Start == of.Span.Start && r.Peer == of.Peer
}
