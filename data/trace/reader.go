package trace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/outdir"
)

// Reader reads a trace as a [data.Stream], holding one batch in memory.
type Reader struct {
	dir              string
	manifest         *manifest // nil if the trace is incomplete
	header           header
	checksums, state *batchReader // nil if nothing of the file was recovered

	frame     data.Frame
	rows      int64
	lastHash  uint64
	stateEnds int64 // the first tick whose state was lost, or -1
	columns   []data.Column
	entities  []int64
	index32   indexes[int32]
	index64   indexes[int64]
	err       error
}

// Open opens the trace in dir. If it is complete, Open first reads it all once
// to check its hashes. If it is not, the reader yields the ticks that were
// written whole, and its Info says so.
func Open(ctx context.Context, dir string) (_ *Reader, err error) {
	if err := checkFolder(dir); err != nil {
		return nil, err
	}
	r := &Reader{dir: dir, frame: data.Frame{Tick: -1}, stateEnds: -1}
	defer func() {
		if err != nil {
			r.Close()
		}
	}()
	r.manifest, err = readManifest(dir)
	if err != nil {
		return nil, err
	}
	r.checksums, err = r.open(ctx, checksumsFile)
	if err != nil {
		return nil, err
	}
	if r.checksums == nil {
		return r, nil
	}
	r.header = r.checksums.header
	if err := r.checksums.expect(r.header.layout.checksumFields()); err != nil {
		return nil, err
	}
	if r.manifest != nil && !sameParams(r.manifest.Params, r.header.params) {
		return nil, damaged(filepath.Join(dir, manifestFile), "its parameters are not those in %s", checksumsFile)
	}
	if log := r.header.layout.Log; log != nil && r.manifest != nil {
		log.Labels, log.Banner = r.manifest.Labels, r.manifest.Banner
	}
	if r.header.layout.StateEvery == 0 {
		return r, nil
	}
	r.state, err = r.open(ctx, stateFile)
	if err != nil {
		return nil, err
	}
	if r.state != nil {
		if r.state.header.hash != r.header.hash {
			return nil, damaged(r.state.path, "it belongs to another run than %s", checksumsFile)
		}
		if err := r.state.expect(r.header.layout.stateFields()); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func checkFolder(dir string) error {
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s: %w", dir, fs.ErrNotExist)
	case err != nil:
		return err
	case !info.IsDir() && IsTrace(filepath.Dir(dir)):
		return fmt.Errorf("%s is a file; give the folder of the trace, %s", dir, filepath.Dir(dir))
	case !info.IsDir():
		return fmt.Errorf("%s is a file, but a trace is a folder that holds %s", dir, checksumsFile)
	case !IsTrace(dir) && outdir.Exists(filepath.Join(dir, "traces")):
		return fmt.Errorf("%s is not a trace, but there are traces in %s", dir, filepath.Join(dir, "traces"))
	case !IsTrace(dir):
		return fmt.Errorf("%s is not a trace: it has no %s", dir, checksumsFile)
	}
	return nil
}

// open returns nil for a file of an incomplete trace that has nothing to read.
func (r *Reader) open(ctx context.Context, name string) (*batchReader, error) {
	f, err := openBatches(ctx, filepath.Join(r.dir, name), r.manifest)
	missing := errors.Is(err, fs.ErrNotExist)
	switch {
	case r.manifest == nil && (missing || err == io.EOF):
		return nil, nil
	case missing:
		return nil, damaged(r.dir, "%s is missing", name)
	}
	return f, err
}

// Info implements [data.Stream].
func (r *Reader) Info() data.Info {
	info := data.Info{
		Name: r.dir, Fields: slices.Clone(r.header.layout.Fields), Params: r.header.params,
		TickSeconds: r.header.layout.TickSeconds, TimeUnit: r.header.layout.TimeUnit, Noun: r.header.noun(),
		Incomplete: r.manifest == nil, Log: r.header.layout.Log,
	}
	for i, f := range info.Fields {
		if slices.Contains(r.header.labelled, f.Name) {
			info.Fields[i].Type = data.Text
		}
	}
	note := func(format string, args ...any) { info.Notes = append(info.Notes, fmt.Sprintf(format, args...)) }
	switch {
	case r.manifest != nil:
		info.Notes, info.Doubts = slices.Clone(r.manifest.Notes), r.manifest.Doubts
		info.LeftOut, info.Ignored = r.manifest.LeftOut, r.manifest.Ignored
	case r.err != io.EOF:
		note("It is incomplete: it has no %s.", manifestFile)
	case r.rows == 0:
		note("It is incomplete: it has no %s, and no whole tick.", manifestFile)
	default:
		note("It is incomplete: it has no %s. Ticks up to %d were recovered and verified.", manifestFile, r.frame.Tick)
	}
	if r.stateEnds >= 0 {
		note("From tick %d on only its hashes were recovered.", r.stateEnds)
	}
	if IsTrace(filepath.Join(r.dir, outdir.Staging)) {
		note("A later recording into it has not finished; that one is in its folder %q.", outdir.Staging)
	}
	return info
}

// Provenance returns where the trace was recorded. An incomplete one does not say.
func (r *Reader) Provenance() (p data.Provenance, ok bool) {
	if r.manifest == nil {
		return p, false
	}
	return r.manifest.Provenance, true
}

// Next implements [data.Stream].
func (r *Reader) Next() (*data.Frame, error) {
	if r.err == nil {
		r.err = r.readRow()
	}
	if r.err == nil && r.frame.Stored.State.IsSet() && r.header.layout.keepsState(r.frame.Tick) {
		r.err = r.readState()
	}
	if r.err != nil {
		return nil, r.err
	}
	return &r.frame, nil
}

func (r *Reader) readRow() error {
	c := r.checksums
	if c == nil {
		return io.EOF
	}
	if more, err := c.more(); err != nil {
		return err
	} else if !more {
		return r.end()
	}
	cells := make([]uint64, 0, maxCells)
	var text data.TickText
	for i, column := range c.batch {
		if column.Type == data.Text {
			text[i-len(cells)] = column.Texts()[c.row]
		} else {
			cells = append(cells, column.At(c.row).Bits)
		}
	}
	if r.header.layout.hasLines() {
		r.lastHash = hashLines(r.lastHash, &text)
	}
	c.row++
	n := len(cells) - 1
	if rowHash(r.lastHash, cells[:n]) != cells[n] || int64(cells[0]) <= r.frame.Tick {
		return damaged(c.path, "row %d does not match its hash, or is out of order", r.rows)
	}
	r.rows, r.lastHash = r.rows+1, cells[n]
	l, has := r.header.layout, uint64(holdsChecksum|holdsState)
	if l.Log != nil {
		has = cells[n-3]
	}
	r.frame = data.Frame{Tick: int64(cells[0]), Text: text, Extent: data.Extent(has / extentUnit)}
	if has&holdsState != 0 {
		r.frame.Stored = data.Hashes{State: data.NewDigest(cells[n-2]), Entities: data.NewDigest(cells[n-1])}
	}
	if l.Checksum && has&holdsChecksum != 0 {
		var words [4]uint64
		copy(words[:l.checksumWords()], cells[1:])
		r.frame.Checksum = data.WideDigest(words)
	}
	return nil
}

func (r *Reader) end() error {
	if r.manifest != nil && r.rows != r.manifest.Rows {
		return damaged(r.checksums.path, "it has %d rows, but %s says %d", r.rows, manifestFile, r.manifest.Rows)
	}
	return io.EOF
}

// readState adds the state to the frame, once it matches the frame's hashes.
func (r *Reader) readState() (err error) {
	more := false
	if r.state != nil {
		more, err = r.state.more()
		if err != nil {
			return err
		}
	}
	found := data.Frame{Columns: r.columns[:0]}
	if !more {
		for _, f := range r.header.layout.Fields {
			found.Columns = append(found.Columns, data.RawColumn(f, nil))
		}
	} else if r.header.layout.IndexType == data.Int32 {
		takeRows(r, &r.index32, &found)
	} else {
		takeRows(r, &r.index64, &found)
	}
	r.columns = found.Columns
	switch {
	case found.Hashes() == r.frame.Stored:
		r.frame.Entities, r.frame.Columns = found.Entities, found.Columns
		for i := 0; len(r.header.labelled) > 0 && i < len(found.Columns); i++ {
			if c := &found.Columns[i]; slices.Contains(r.header.labelled, c.Name) {
				*c = unlabelled(*c, r.header.layout.Log.Labels)
			}
		}
	case more || r.manifest != nil:
		return damaged(filepath.Join(r.dir, stateFile), "tick %d does not match its hashes in %s", r.frame.Tick, checksumsFile)
	case r.stateEnds < 0:
		r.stateEnds = r.frame.Tick
	}
	return nil
}

// takeRows moves the rows of the current tick into f. A batch holds whole ticks.
func takeRows[T int32 | int64](r *Reader, x *indexes[T], f *data.Frame) {
	s := r.state
	ticks, entities := data.Values[T](s.batch[0])[s.row:], data.Values[T](s.batch[1])[s.row:]
	n, counted := x.leading(ticks, entities, r.frame.Tick)
	if !counted {
		r.entities = r.entities[:0]
		for _, e := range entities[:n] {
			r.entities = append(r.entities, int64(e))
		}
		f.Entities = r.entities
	}
	for i := 2; i < len(s.batch); i++ {
		f.Columns = append(f.Columns, s.batch[i].Slice(s.row, n))
	}
	s.row += n
}

// Close closes the trace's files.
func (r *Reader) Close() (err error) {
	for _, f := range []*batchReader{r.checksums, r.state} {
		if f != nil {
			err = errors.Join(err, f.close())
		}
	}
	return err
}
