// Package align turns files into runs. Once every file is read, it settles what each column is.
// Then it puts a file's rows in the order of their ticks, and lets the last values of a rollback count.
package align

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/internal/lex"
	"github.com/ulplab/ulplab/internal/words"
)

// Run is one run of a file, as a [data.Stream].
type Run struct {
	gatherer
	Name   string
	Span   record.Span
	Others int64 // the last tick of any other run
	Late   bool  // another run starts earlier
	Notes  []string

	choice choice
	doubts []string
	queue
	before    []int64 // the order of the entities at the last tick with state
	predicted bool    // the ticks that are left were rolled back, and not logged again

	// These count ticks.
	ticks, Repeats, Changes, crowded int64
}

// queue holds the ticks that a rollback may still come back to.
type queue struct {
	cursor  *record.Lanes
	pending []*draft // ascending
	spare   []*draft
	current *draft // that the last row went to
	held    int    // bytes in pending
	ended   bool
}

// NewRun returns a span of a file as a run.
func NewRun(f *record.File, name string, s record.Span, c choice) *Run {
	r := &Run{Name: name, Span: s, Others: s.Last, choice: c}
	r.cursor = record.NewLanes(&f.Spool, s)
	r.gatherer = gatherer{File: f, checksum: f.Checksum, places: slices.Repeat([]int{-1}, len(f.Columns))}
	r.log = data.Log{
		Files: f.Names(), Formats: lineFormats(f), Labels: f.Labels, Clock: data.Clock{Counting: f.Counts()}, AllTicks: f.IsFolder(),
		HasLines: f.HasLines || f.Checksum != nil && f.Checksum.Owner != data.World || s.Repeats || s.Unsorted, Cut: f.Ending.Cut && r.endsFile(), Excerpt: c == Repeats, Banner: f.Banner,
		Quote: func(ctx context.Context, file string, numbers []int64) map[int64]string {
			return lineio.ReadAgain(ctx, f.SourceOf(file), numbers)
		},
	}
	for i, c := range f.Fields {
		r.places[c.Index], r.log.Formats[c.Field.Name] = i, c.Format
		r.fields = append(r.fields, fieldValues{Column: c})
	}
	if f.Checksum != nil {
		r.log.ChecksumBits = f.Checksum.Hashes.Bits()
	}
	return r
}

func (r *Run) endsFile() bool { return r.Span.End == r.File.Spool.Position() }

// Info implements [data.Stream].
func (r *Run) Info() data.Info {
	f := r.File
	info := data.Info{Name: r.Name, Log: &r.log, Doubts: slices.Concat(f.Doubts, r.doubts), LeftOut: slices.Clip(f.LeftOut), Settling: f.Settling}
	info.Sparse = r.choice == Repeats
	for _, c := range f.Fields {
		info.Fields = append(info.Fields, c.Field)
	}
	if r.choice != Repeats {
		info.Notes = slices.Concat(f.Notes, r.Notes, r.findings())
	}
	if r.choice == lastValues && r.Repeats > 0 {
		info.LeftOut = append(info.LeftOut, "what a rollback replaced")
	}
	return info
}

// findings says what the ticks so far have shown.
func (r *Run) findings() (notes []string) {
	if r.Span.Unsorted {
		notes = append(notes, "Its rows were not in the order of their ticks, and were sorted.")
	}
	if r.crowded > 0 {
		const format = "At %s it gives a value several times without stepping back. Those were compared as text, in @repeats. " +
			"If they are of different things, --entity names what tells them apart, or is \"row\" to go by their order."
		notes = append(notes, fmt.Sprintf(format, words.Count(r.crowded, "tick")))
	}
	if r.choice == lastValues && r.Repeats > 0 {
		const format = "It gives %s more than once, %d with other values, as after a rollback. The last values count; with --synctest repeats must match."
		notes = append(notes, fmt.Sprintf(format, words.Count(r.Repeats, "tick"), r.Changes))
	}
	return notes
}

// Next implements [data.Stream].
func (r *Run) Next() (*data.Frame, error) {
	for {
		if r.draft != nil {
			r.spare, r.draft = append(r.spare, r.draft), nil
		}
		if err := r.fill(); err != nil {
			return nil, fmt.Errorf("%s: %w", r.Name, err)
		}
		if len(r.pending) == 0 {
			return nil, io.EOF
		}
		d := r.pop()
		if r.choice != lastValues {
			d.splitVisits()
		}
		var seen revisit
		if d.visit > 0 {
			seen = d.keepChosen(r.choice)
		}
		if err := r.gather(d); err != nil {
			return nil, fmt.Errorf("%s: %w", r.Name, err)
		}
		if r.choice != Repeats || seen.repeated {
			r.tally(seen)
			return &r.frame, nil
		}
	}
}

func (q *queue) pop() *draft {
	const few = 8
	d := q.pending[0]
	q.held -= d.size()
	if len(q.pending) > few {
		q.pending = q.pending[1:]
	} else {
		q.pending = q.pending[:copy(q.pending, q.pending[1:])]
	}
	return d
}

// fill reads rows until no later one can belong to the first pending tick.
func (r *Run) fill() error {
	var unsorted map[int64]*draft
	if r.Span.Unsorted && !r.ended {
		unsorted = map[int64]*draft{}
	}
	var next record.StoredRow
	for !r.ended && len(r.pending) <= max(r.Span.Depth, 1) {
		err := r.cursor.Read(&next)
		r.ended = err == io.EOF
		if r.ended {
			break
		} else if err != nil {
			return err
		}
		next.Entity = r.File.Alias(next.Entity)
		if r.Peer != nil && next.Entity != *r.Peer && next.Entity != data.World {
			continue
		}
		if r.current == nil || r.current.tick != next.Tick {
			r.current = r.draftOf(next.Tick, unsorted)
		}
		r.current.add(&next)
		r.held += len(next.Cells) + draftRowBytes
		if r.held > lineio.MaxHeldBytes {
			return fmt.Errorf("putting its ticks in order takes more than the limit of %d MiB; sort it by tick first", lineio.MaxHeldBytes>>20)
		}
	}
	if unsorted != nil {
		r.pending = slices.SortedFunc(maps.Values(unsorted), func(a, b *draft) int { return cmp.Compare(a.tick, b.tick) })
	}
	return nil
}

func (q *queue) draftOf(tick int64, unsorted map[int64]*draft) *draft {
	if unsorted != nil {
		if unsorted[tick] == nil {
			unsorted[tick] = &draft{tick: tick}
		}
		return unsorted[tick]
	}
	i := len(q.pending)
	if i > 0 && tick <= q.pending[i-1].tick {
		var known bool
		i, known = slices.BinarySearchFunc(q.pending, tick, func(d *draft, t int64) int { return cmp.Compare(d.tick, t) })
		if known {
			q.pending[i].visit++
			return q.pending[i]
		}
	}
	if len(q.spare) == 0 {
		q.spare = append(q.spare, new(draft))
	}
	d := q.spare[len(q.spare)-1]
	d.tick, d.cells, d.rows, d.visit, q.spare = tick, d.cells[:0], d.rows[:0], 0, q.spare[:len(q.spare)-1]
	q.pending = append(q.pending, d)
	copy(q.pending[i+1:], q.pending[i:])
	q.pending[i] = d
	return d
}

// tally counts what the frame showed, and marks it if it may not have all of its tick.
func (r *Run) tally(seen revisit) {
	r.ticks++
	if seen.repeated {
		r.Repeats++
	}
	if seen.changed {
		r.Changes++
	}
	if r.frame.Text[data.Repeats] != "" {
		r.crowded++
	}
	switch {
	case r.predicted:
		r.frame.Extent = data.Predicted
	case r.ticks == 1 && r.Late && !r.File.Framed:
		r.markStart()
	}
	if r.frame.Tick == r.Span.LastTick {
		r.markEnd()
		r.predicted = r.choice == lastValues && seen.changed && len(r.pending) > 0 && r.Peer == nil
	}
	if len(r.order) > 0 {
		r.before, r.order = r.order, r.before
	}
}

// markStart marks the first frame of a run that starts later than another.
func (r *Run) markStart() {
	r.frame.Extent = data.Outermost
	if len(r.pending) == 0 || !r.frame.HasState() {
		return
	}
	i := slices.IndexFunc(r.pending[0].rows, func(row draftRow) bool { return row.entity != data.World })
	if i >= 0 && !slices.Contains(r.order, r.pending[0].rows[i].entity) {
		r.frame.Extent = data.Cut
		r.Notes = append(r.Notes, fmt.Sprintf("It seems to start within tick %s, so nothing that this tick lacks counts as a difference.", r.File.Clock.Spell(r.frame.Tick)))
	}
}

// markEnd marks the frame of the run's last row.
func (r *Run) markEnd() {
	f := r.File
	if !r.endsFile() {
		r.dropNextBanner()
		return
	}
	stopsEarly := len(r.order) < len(r.before) && slices.Equal(r.order, r.before[:len(r.order)]) && !f.Framed
	switch {
	case f.Ending.BetweenTicks:
	case f.Ending.Cut, f.Ending.InText, stopsEarly && (r.Others > r.frame.Tick || f.Ending.Open || len(r.before)-len(r.order) > 1):
		r.frame.Extent = data.MaybeCut
	case !f.Framed && r.frame.Extent == data.Whole:
		r.frame.Extent = data.Outermost
	}
	if stopsEarly && len(r.order) > 0 && !f.Ending.Cut {
		const format = "Its last tick, %s, ends before the last entity of the tick before. Whether that is a despawn or the file was cut off there is unknown."
		r.Notes = append(r.Notes, fmt.Sprintf(format, f.Clock.Spell(r.frame.Tick)))
	}
}

// dropNextBanner takes the banner of the file's next run off the end of this one. It is known by the kinds of its lines.
func (r *Run) dropNextBanner() {
	kind := func(text string) lex.Kind { return lex.KindOf([]byte(text), lex.Scan(nil, []byte(text))) }
	lines := r.frame.Text.Lines(data.OtherLines)
	all := len(lines)
	if n := len(lines); n > 0 && lines[n-1] == r.File.Heading {
		lines = lines[:n-1]
	}
	banner := r.File.Banner
	start := len(lines) - len(banner)
	if start >= 0 && slices.EqualFunc(lines[start:], banner, func(text string, l data.Line) bool { return kind(text) == kind(l.Text) }) {
		lines = lines[:start]
	}
	r.frame.Text[data.OtherLines] = strings.Join(lines, "\n")
	if dropped := all - len(lines); dropped > 0 {
		sequence := r.frame.Text.Lines(data.Sequence)
		r.frame.Text[data.Sequence] = strings.Join(sequence[:max(len(sequence)-dropped, 0)], "\n")
	}
}
