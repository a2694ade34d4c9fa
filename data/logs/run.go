package logs

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/leftover"
	"github.com/ulplab/ulplab/internal/words"
)

// run is one run of a file, as a [data.Stream].
type run struct {
	gatherer
	name   string
	span   span
	peer   *int64 // the only entity whose rows count, or nil
	others int64  // the last tick of any other run
	late   bool   // another run starts earlier
	log    data.Log

	cursor           cursor
	pending          []*draft // ascending
	spare            []*draft
	current          *draft // that the last row went to
	held             int    // bytes in pending
	ended, concluded bool
	stale            bool // the ticks that are left were rolled back, and not logged again

	before                   []int64 // the order of the last tick with state
	ticks, stateTicks        int64
	repeats, changes, crowds int64
	conflicted               int64
	notes, doubts            []string
}

func (f *file) newRun(name string, s span, c choice) *run {
	r := &run{name: name, span: s, others: s.last, cursor: cursor{spool: &f.spool, next: s.start, end: s.end}}
	r.gatherer = gatherer{
		file: f, choice: c, checksum: f.checksum, fields: f.fields, places: slices.Repeat([]int{-1}, len(f.columns)),
		values: make([][]uint64, len(f.fields)), narrow: make([][]uint32, len(f.fields)),
	}
	r.frame.Lines = &r.gatherer
	r.lastCounts = c != lastValues || slices.Contains(f.options.Ignore, leftover.RepeatsName)
	r.log = data.Log{File: f.path, Formats: map[string]data.Format{}, Labels: f.labels, LeftOut: f.doubtful}
	r.log.Leftover = r.account()
	for i, c := range f.fields {
		r.places[c.index], r.log.Formats[c.field.Name] = i, c.format
	}
	if f.checksum != nil {
		r.log.ChecksumBits = f.checksum.hashes.bits()
	}
	return r
}

// Info implements [data.Stream].
func (r *run) Info() data.Info {
	info := data.Info{Name: r.name, Log: &r.log, Doubts: slices.Concat(r.file.doubts, r.doubts)}
	for _, c := range r.fields {
		info.Fields = append(info.Fields, c.field)
	}
	if r.choice != repeats {
		info.Notes = slices.Concat(r.file.notes, r.notes)
	}
	return info
}

// Next implements [data.Stream].
func (r *run) Next() (*data.Frame, error) {
	if len(r.fields) == 0 && !r.span.unsorted && !r.span.repeats && r.choice != repeats && r.peer == nil {
		return r.nextChecksum()
	}
	for {
		if r.draft != nil {
			r.spare, r.draft = append(r.spare, r.draft), nil
		}
		if err := r.fill(); err != nil {
			return nil, fmt.Errorf("%s: %w", r.name, err)
		}
		if len(r.pending) == 0 {
			return nil, cmp.Or(r.conclude(), io.EOF)
		}
		d := r.pending[0]
		if r.held -= d.size(); len(r.pending) > 8 {
			r.pending = r.pending[1:]
		} else {
			r.pending = r.pending[:copy(r.pending, r.pending[1:])]
		}
		if err := r.gather(d); err != nil {
			return nil, fmt.Errorf("%s: %w", r.name, err)
		}
		if f := &r.frame; (f.HasState() || f.Checksum.IsSet()) && (r.choice != repeats || r.repeated) && !r.stale {
			r.stale = r.choice == lastValues && r.changed && f.Tick == r.span.lastTick && !r.span.unsorted && r.peer == nil
			r.tally()
			return f, nil
		}
	}
}

// nextChecksum is Next for a run that is just one checksum a tick, in order.
func (r *run) nextChecksum() (*data.Frame, error) {
	for {
		var next row
		if err := r.cursor.read(&next); err != nil {
			return nil, err
		}
		for rest := next.cells; len(rest) > 0; {
			i, t, value, after := nextCell(rest)
			if rest = after; r.file.columns[i] == r.checksum {
				if r.frame.Tick, r.checksumLine = next.tick, next.line; t == tagHex && !r.checksum.hashes.extended {
					r.frame.Checksum = data.NewDigest(binary.LittleEndian.Uint64(value))
				} else {
					r.frame.Checksum = r.checksum.digest(t, value)
				}
				return &r.frame, nil
			}
		}
	}
}

// fill reads rows until no later one can belong to the first pending tick.
func (r *run) fill() error {
	var unsorted map[int64]*draft
	if r.span.unsorted && !r.ended {
		unsorted = map[int64]*draft{}
	}
	var next row
	for !r.ended && len(r.pending) <= max(r.span.depth, 1) {
		err := r.cursor.read(&next)
		if r.ended = err == io.EOF; r.ended {
			break
		} else if err != nil {
			return err
		}
		if r.peer != nil && next.entity != *r.peer {
			continue
		}
		if r.current == nil || r.current.tick != next.tick {
			r.current = r.draftOf(next.tick, unsorted)
		}
		r.current.add(&next)
		if r.held += len(next.cells) + draftRowBytes; r.held > maxHeldBytes {
			return fmt.Errorf("putting its ticks in order takes more than the limit of %d MiB; sort it by tick first", maxHeldBytes>>20)
		}
	}
	if unsorted != nil {
		r.pending = slices.SortedFunc(maps.Values(unsorted), func(a, b *draft) int { return cmp.Compare(a.tick, b.tick) })
	}
	return nil
}

func (r *run) draftOf(tick int64, unsorted map[int64]*draft) *draft {
	if unsorted != nil {
		if unsorted[tick] == nil {
			unsorted[tick] = &draft{tick: tick}
		}
		return unsorted[tick]
	}
	i := len(r.pending)
	if i > 0 && tick <= r.pending[i-1].tick {
		var known bool
		if i, known = slices.BinarySearchFunc(r.pending, tick, func(d *draft, t int64) int { return cmp.Compare(d.tick, t) }); known {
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
func (r *run) tally() {
	count := func(n *int64, yes bool) {
		if yes {
			*n++
		}
	}
	r.ticks++
	count(&r.stateTicks, r.frame.HasState())
	count(&r.repeats, r.repeated)
	count(&r.changes, r.changed)
	count(&r.crowds, r.crowded)
	count(&r.conflicted, len(r.conflicts) > 0)
	if !r.frame.HasState() {
		return
	}
	if r.ticks == 1 && r.late && len(r.pending) > 0 && !slices.Contains(r.order, r.pending[0].rows[0].entity) && r.pending[0].rows[0].entity != data.World {
		r.frame.Extent = data.Cut
		r.notes = append(r.notes, fmt.Sprintf("It seems to start within tick %d, so nothing that this tick lacks counts as a difference.", r.frame.Tick))
	}
	if f := r.file; r.frame.Tick == r.span.lastTick && r.span.end == f.spool.position() {
		stopsEarly := len(r.order) < len(r.before) && slices.Equal(r.order, r.before[:len(r.order)])
		switch {
		case f.ending.cut:
			r.frame.Extent = data.Cut
			r.notes = append(r.notes, fmt.Sprintf("It stops within or just after tick %d, so nothing that this tick lacks counts as a difference.", r.frame.Tick))
		case stopsEarly && (r.others > r.frame.Tick || f.ending.open || len(r.before)-len(r.order) > 1):
			r.frame.Extent = data.MaybeCut
		}
		if stopsEarly && !f.ending.cut {
			r.notes = append(r.notes, fmt.Sprintf("Its last tick, %d, ends before the last entity of the tick before. Whether that is a despawn or the file was cut off there is unknown.", r.frame.Tick))
		}
	}
	r.before, r.order = r.order, r.before
}

func (r *run) conclude() error {
	if r.concluded {
		return nil
	}
	r.concluded = true
	note := func(format string, args ...any) { r.notes = append(r.notes, fmt.Sprintf(format, args...)) }
	if r.span.unsorted {
		note("Its rows were not in the order of their ticks, and were sorted.")
	}
	switch crowded := r.crowds*2 > r.stateTicks; {
	case r.choice != lastValues:
	case crowded && len(r.file.sources.Entity) == 0 && !r.file.isConsole():
		return fmt.Errorf("%s has several different rows for a tick, but no column called entity, id or the like; --entity names the one that tells them apart, or is \"row\" to go by their order", r.name)
	case r.conflicted > 0:
		note("At %s it gives a value several times without stepping back. Those rows were compared as text; if they are of different things, --entity takes several names.", words.Count(r.conflicted, "tick"))
	case r.repeats > 0:
		note("It gives %s more than once, %d with other values, as after a rollback. The last values count; with --synctest repeats must match.", words.Count(r.repeats, "tick"), r.changes)
		if r.span.lastTick < r.span.last && r.stale {
			note("It ends within a rollback that changed tick %d, so the predictions for later ticks were left out.", r.span.lastTick)
		} else if r.span.lastTick < r.span.last && r.changes > 0 && !r.span.unsorted {
			note("It ends within a rollback, so its ticks after %d may be predictions that were never corrected.", r.span.lastTick)
		}
	}
	return nil
}
