package golden

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/ulplab/ulplab/data"
)

// digester sums up the ticks of a run as a golden file does.
type digester interface {
	// add takes a frame, and reports whether it counts as a tick.
	add(f *data.Frame) bool
	// take returns the hashes of the frames since the last call. want are those of the file, or nil.
	take(want []uint64) []uint64
	// doubts says what a match does not show, once all frames are added.
	doubts(ctx context.Context) []string
}

// current is the digester of the current format.
type current struct{ *hasher }

func (c current) add(f *data.Frame) bool {
	c.hasher.add(f)
	return true
}
func (c current) take([]uint64) []uint64          { return c.hasher.take() }
func (c current) doubts(context.Context) []string { return nil }

// ticker reads the frames of a run. It numbers the lines of a file that goes line by line, so that ignored ones shift nothing.
type ticker struct {
	data.Stream
	byLine bool
	lines  int64
	frame  data.Frame
}

func newTicker(run data.Stream) *ticker {
	log := run.Info().Log
	return &ticker{Stream: run, byLine: log != nil && log.Clock.Counting == data.ByLine}
}

func (t *ticker) Next() (*data.Frame, error) {
	for {
		f, err := t.Stream.Next()
		if err != nil || !t.byLine {
			return f, err
		}
		if !f.Text.IsEmpty() {
			t.lines++
			t.frame = data.Frame{Tick: t.lines, Text: f.Text}
			return &t.frame, nil
		}
	}
}

// condensed is a run as hashes over the spans of a golden file.
type condensed struct {
	ctx    context.Context
	source *ticker
	digester
	fields []data.Field
	log    *data.Log
	spans  []span // that are left
	scale  int64  // from the file's ticks to the run's

	next    *data.Frame // read, but not yet added
	ended   bool
	doubted []string
}

// Condense returns a run in the form of the file's run i, so that the two can be compared.
func (f *File) Condense(ctx context.Context, i int, run data.Stream) data.Stream {
	info, of := run.Info(), f.Runs[i]
	c := &condensed{ctx: ctx, source: newTicker(run), spans: of.spans, scale: 1}
	h := newHasher(info, of.columns)
	c.digester = current{h}
	c.fields, c.log = hashedInfo(h.columns, h.clock)
	if f.format == 1 {
		c.digester = newFormat1(f, i, info)
		c.fields, c.log = hashedInfo(of.columns, of.clock)
	} else {
		c.scale = int64(math.Pow10(max(h.clock.Decimals-of.clock.Decimals, 0)))
	}
	if len(f.Runs) > 1 {
		c.log.Round = i + 1
	}
	c.log.Cut = info.Log != nil && info.Log.Cut
	return c
}

func (c *condensed) Info() data.Info {
	info := c.source.Info()
	info.Fields, info.Log, info.Doubts = c.fields, c.log, slices.Concat(info.Doubts, c.doubted)
	return info
}

func (c *condensed) Next() (*data.Frame, error) {
	for !c.ended {
		want := span{first: math.MinInt64, last: math.MaxInt64} // for all that is left past the file's end
		if len(c.spans) > 0 {
			want, c.spans = c.spans[0], c.spans[1:]
			want.first, want.last = want.first*c.scale, want.last*c.scale
		}
		got, err := c.readThrough(want)
		if err != nil {
			return nil, err
		}
		if c.ended {
			c.doubted = append(c.doubted, c.doubts(c.ctx)...)
		}
		isAlike := got.first == want.first && got.last == want.last && (got.count == want.count || want.count == 0)
		switch {
		case got.count == 0:
		case isAlike, c.ended && got.last != want.last: // the comparison sees that the runs end apart
			return got.frame(c.fields), nil
		case len(c.doubted) == 0:
			const format = "Its ticks from %s to %s are not those of the golden file, so they could not be compared."
			c.doubted = append(c.doubted, fmt.Sprintf(format, c.log.Clock.Number(got.first), c.log.Clock.Number(got.last)))
		}
	}
	return nil, io.EOF
}

// readThrough sums up the run's ticks to the end of a span.
func (c *condensed) readThrough(want span) (got span, err error) {
	for {
		if c.next == nil {
			c.next, err = c.source.Next()
		}
		c.ended = err == io.EOF
		if err != nil && !c.ended {
			return got, err
		}
		if c.ended || c.next.Tick > want.last {
			got.hashes = c.take(want.hashes)
			return got, nil
		}
		if c.add(c.next) {
			if got.count == 0 {
				got.first = c.next.Tick
			}
			got.last, got.count = c.next.Tick, got.count+1
		}
		c.next = nil
	}
}

// hashRun sums up a run of so many ticks for a new file. A long run has several ticks to a line.
func hashRun(ctx context.Context, stream data.Stream, ticks int64) (r run, err error) {
	const mostLines, leastLines, mostHashes = 256, 8, 16 << 10
	h := newHasher(stream.Info(), nil)
	lines := int64(min(max(mostHashes/len(h.columns), leastLines), mostLines))
	each := (ticks + lines - 1) / lines
	var s span
	end := func() {
		s.hashes = h.take()
		r.spans, s = append(r.spans, s), span{}
	}
	for f, err := range data.Frames(newTicker(stream)) {
		if err != nil || ctx.Err() != nil {
			return r, fmt.Errorf("%s: %w", stream.Info().Name, cmp.Or(err, ctx.Err()))
		}
		if s.count == 0 {
			s.first = f.Tick
		}
		s.last, s.count = f.Tick, s.count+1
		h.add(f)
		if s.count >= each {
			end()
		}
	}
	if s.count > 0 {
		end()
	}
	r.clock, r.columns = h.clock, h.columns
	none := h.take()
	for i := range r.spans { // a kind of line may first come late
		s := &r.spans[i]
		s.hashes = append(s.hashes, none[len(s.hashes):]...)
	}
	return r, nil
}
