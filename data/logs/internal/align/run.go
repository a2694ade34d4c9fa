// Package align turns a settled file into runs: it puts the ticks in order, and lets the last values of a rollback count.
package align

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/limits"
	"github.com/ulplab/ulplab/data/logs/internal/numeral"
	"github.com/ulplab/ulplab/data/logs/internal/order"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/data/logs/internal/settle"
	"github.com/ulplab/ulplab/data/logs/internal/spool"
	"github.com/ulplab/ulplab/internal/leftover"
	"github.com/ulplab/ulplab/internal/words"
)

// Run is one run of a file, as a [data.Stream].
type Run struct {
	gatherer
	Name   string
	Span   order.Span
	Peer   *int64 // the only entity whose rows count, or nil
	Others int64  // the last tick of any other run
	Late   bool   // another run starts earlier
	log    data.Log

	cursor           spool.Cursor
	pending          []*draft // ascending
	spare            []*draft
	current          *draft // that the last row went to
	held             int    // bytes in pending
	ended, concluded bool
	stale            bool // the ticks that are left were rolled back, and not logged again

	before                   []int64 // the order of the last tick with state
	ticks, stateTicks        int64
	Repeats, Changes, crowds int64
	conflicted               int64
	Notes, doubts            []string
}

func NewRun(f *record.File, name string, s order.Span, c choice) *Run {
	r := &Run{Name: name, Span: s, Others: s.Last, cursor: spool.Cursor{Spool: &f.Spool, Next: s.Start, End: s.End}}
	r.gatherer = gatherer{
		File: f, choice: c, checksum: f.Checksum, fields: f.Fields, places: slices.Repeat([]int{-1}, len(f.Columns)),
		values: make([][]uint64, len(f.Fields)), narrow: make([][]uint32, len(f.Fields)),
	}
	r.frame.Lines = &r.gatherer
	r.lastCounts = c != lastValues || slices.Contains(f.Options.Ignore, leftover.RepeatsName)
	r.log = data.Log{File: f.Path, Formats: map[string]data.Format{}, Labels: f.Labels, LeftOut: f.Doubtful}
	r.log.Leftover = r.account()
	for i, c := range f.Fields {
		r.places[c.Index], r.log.Formats[c.Field.Name] = i, c.Format
	}
	if f.Checksum != nil {
		r.log.ChecksumBits = f.Checksum.Hashes.Bits()
	}
	return r
}

// Info implements [data.Stream].
func (r *Run) Info() data.Info {
	info := data.Info{Name: r.Name, Log: &r.log, Doubts: slices.Concat(r.File.Doubts, r.doubts)}
	for _, c := range r.fields {
		info.Fields = append(info.Fields, c.Field)
	}
	if r.choice != Repeats {
		info.Notes = slices.Concat(r.File.Notes, r.Notes)
	}
	return info
}

// Next implements [data.Stream].
func (r *Run) Next() (*data.Frame, error) {
	if len(r.fields) == 0 && !r.Span.Unsorted && !r.Span.Repeats && r.choice != Repeats && r.Peer == nil {
		return r.nextChecksum()
	}
	for {
		if r.draft != nil {
			r.spare, r.draft = append(r.spare, r.draft), nil
		}
		if err := r.fill(); err != nil {
			return nil, fmt.Errorf("%s: %w", r.Name, err)
		}
		if len(r.pending) == 0 {
			return nil, cmp.Or(r.conclude(), io.EOF)
		}
		d := r.pending[0]
		r.held -= d.size()
		if len(r.pending) > 8 {
			r.pending = r.pending[1:]
		} else {
			r.pending = r.pending[:copy(r.pending, r.pending[1:])]
		}
		if err := r.gather(d); err != nil {
			return nil, fmt.Errorf("%s: %w", r.Name, err)
		}
		if f := &r.frame; (f.HasState() || f.Checksum.IsSet()) && (r.choice != Repeats || r.repeated) && !r.stale {
			r.stale = r.choice == lastValues && r.changed && f.Tick == r.Span.LastTick && !r.Span.Unsorted && r.Peer == nil
			r.tally()
			return f, nil
		}
	}
}

// nextChecksum is Next for a run that is just one checksum a tick, in order.
func (r *Run) nextChecksum() (*data.Frame, error) {
	for {
		var next spool.Row
		if err := r.cursor.Read(&next); err != nil {
			return nil, err
		}
		for rest := next.Cells; len(rest) > 0; {
			i, t, value, after := spool.NextCell(rest)
			rest = after
			if r.File.Columns[i] == r.checksum {
				r.frame.Tick, r.checksumLine = next.Tick, next.Line
				if t == numeral.TagHex && !r.checksum.Hashes.Extended {
					r.frame.Checksum = data.NewDigest(binary.LittleEndian.Uint64(value))
				} else {
					r.frame.Checksum = settle.Digest(r.checksum, t, value)
				}
				return &r.frame, nil
			}
		}
	}
}

// fill reads rows until no later one can belong to the first pending tick.
func (r *Run) fill() error {
	var unsorted map[int64]*draft
	if r.Span.Unsorted && !r.ended {
		unsorted = map[int64]*draft{}
	}
	var next spool.Row
	for !r.ended && len(r.pending) <= max(r.Span.Depth, 1) {
		err := r.cursor.Read(&next)
		r.ended = err == io.EOF
		if r.ended {
			break
		} else if err != nil {
			return err
		}
		next.Entity = r.File.Alias(next.Entity)
		if r.Peer != nil && next.Entity != *r.Peer {
			continue
		}
		if r.current == nil || r.current.tick != next.Tick {
			r.current = r.draftOf(next.Tick, unsorted)
		}
		r.current.add(&next)
		r.held += len(next.Cells) + draftRowBytes
		if r.held > limits.MaxHeldBytes {
			return fmt.Errorf("putting its ticks in order takes more than the limit of %d MiB; sort it by tick first", limits.MaxHeldBytes>>20)
		}
	}
	if unsorted != nil {
		r.pending = slices.SortedFunc(maps.Values(unsorted), func(a, b *draft) int { return cmp.Compare(a.tick, b.tick) })
	}
	return nil
}

func (r *Run) draftOf(tick int64, unsorted map[int64]*draft) *draft {
	if unsorted != nil {
		if unsorted[tick] == nil {
			unsorted[tick] = &draft{tick: tick}
		}
		return unsorted[tick]
	}
	i := len(r.pending)
	if i > 0 && tick <= r.pending[i-1].tick {
		var known bool
		i, known = slices.BinarySearchFunc(r.pending, tick, func(d *draft, t int64) int { return cmp.Compare(d.tick, t) })
		if known {
			d := r.pending[i]
			d.visit++
			return d
		}
	}
	if len(r.spare) == 0 {
		r.spare = append(r.spare, new(draft))
	}
	d := r.spare[len(r.spare)-1]
	*d, r.spare = draft{tick, d.cells[:0], d.rows[:0], 0}, r.spare[:len(r.spare)-1]
	r.pending = slices.Insert(r.pending, i, d)
	return d
}

// tally counts what the frame showed, and marks it if the file stops within it.
func (r *Run) tally() {
	count := func(n *int64, yes bool) {
		if yes {
			*n++
		}
	}
	r.ticks++
	count(&r.stateTicks, r.frame.HasState())
	count(&r.Repeats, r.repeated)
	count(&r.Changes, r.changed)
	count(&r.crowds, r.crowded)
	count(&r.conflicted, len(r.conflicts) > 0)
	if !r.frame.HasState() {
		return
	}
	if r.ticks == 1 && r.Late && len(r.pending) > 0 && !slices.Contains(r.order, r.pending[0].rows[0].entity) && r.pending[0].rows[0].entity != data.World {
		r.frame.Extent = data.Cut
		r.Notes = append(r.Notes, fmt.Sprintf("It seems to start within tick %d, so nothing that this tick lacks counts as a difference.", r.frame.Tick))
	}
	if f := r.File; r.frame.Tick == r.Span.LastTick && r.Span.End == f.Spool.Position() {
		stopsEarly := len(r.order) < len(r.before) && slices.Equal(r.order, r.before[:len(r.order)])
		switch {
		case f.Ending.Cut:
			r.frame.Extent = data.Cut
			r.Notes = append(r.Notes, fmt.Sprintf("It stops within or just after tick %d, so nothing that this tick lacks counts as a difference.", r.frame.Tick))
		case stopsEarly && (r.Others > r.frame.Tick || f.Ending.Open || len(r.before)-len(r.order) > 1):
			r.frame.Extent = data.MaybeCut
		}
		if stopsEarly && !f.Ending.Cut {
			r.Notes = append(r.Notes, fmt.Sprintf("Its last tick, %d, ends before the last entity of the tick before. Whether that is a despawn or the file was cut off there is unknown.", r.frame.Tick))
		}
	}
	r.before, r.order = r.order, r.before
}

func (r *Run) conclude() error {
	if r.concluded {
		return nil
	}
	r.concluded = true
	note := func(format string, args ...any) { r.Notes = append(r.Notes, fmt.Sprintf(format, args...)) }
	if r.Span.Unsorted {
		note("Its rows were not in the order of their ticks, and were sorted.")
	}
	switch crowded := r.crowds*2 > r.stateTicks; {
	case r.choice != lastValues:
	case crowded && len(r.File.Sources.Entity) == 0 && !r.File.IsConsole():
		return fmt.Errorf("%s has several different rows for a tick, but no column called entity, id or the like; --entity names the one that tells them apart, or is \"row\" to go by their order", r.Name)
	case r.conflicted > 0:
		note("At %s it gives a value several times without stepping back. Those rows were compared as text; if they are of different things, --entity takes several names.", words.Count(r.conflicted, "tick"))
	case r.Repeats > 0:
		note("It gives %s more than once, %d with other values, as after a rollback. The last values count; with --synctest repeats must match.", words.Count(r.Repeats, "tick"), r.Changes)
		if r.Span.LastTick < r.Span.Last && r.stale {
			note("It ends within a rollback that changed tick %d, so the predictions for later ticks were left out.", r.Span.LastTick)
		} else if r.Span.LastTick < r.Span.Last && r.Changes > 0 && !r.Span.Unsorted {
			note("It ends within a rollback, so its ticks after %d may be predictions that were never corrected.", r.Span.LastTick)
		}
	}
	return nil
}
