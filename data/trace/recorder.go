package trace

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/internal/arrowfile"
	"github.com/ulplab/ulplab/internal/outdir"
)

// Options says what a trace keeps. The zero value keeps all state, and writes
// each tick out before Record returns.
type Options struct {
	Params      data.Params
	TickSeconds float64 // the length of a tick, for charts; 0 if unknown
	TimeUnit    string  // as in [data.Info]
	Noun        string  // as in [data.Info]
	NoState     bool    // keep only hashes
	StateEvery  int64   // keep state only at multiples of this tick
	// BatchTicks lets the recorder hold back this many ticks, which is faster
	// for short ticks. If the process is killed, they are lost.
	BatchTicks int
	// Narrow stores tick and entity in the state file as int32, not int64.
	Narrow bool
}

// For returns o with what info says of its run: the parameters, the length of a
// tick and the noun.
func (o Options) For(info data.Info) Options {
	o.Params, o.TickSeconds, o.TimeUnit, o.Noun = info.Params, info.TickSeconds, info.TimeUnit, info.Noun
	return o
}

// Recorder writes a trace. It is not safe for concurrent use.
type Recorder struct {
	// These go into run.json. Change them at any time before Close.
	Provenance data.Provenance
	Notes      []string
	Doubts     []string // as in [data.Info]

	options          Options
	imported         data.Info   // its Log is nil unless a log is being imported
	dir              *outdir.Dir // nil once ended
	layout           layout
	checksums, state *batchWriter
	rows, lastTick   int64
	lastHash         uint64
	index32          indexes[int32]
	index64          indexes[int64]
	err              error // the failure that ended the recording
}

// Create starts a trace in dir, which must be new, empty or a trace. An old
// trace stays whole until Close replaces it.
func Create(dir string, o Options) (*Recorder, error) {
	if o.StateEvery < 0 || o.BatchTicks < 0 || !(o.TickSeconds >= 0) {
		return nil, errors.New("StateEvery, BatchTicks and TickSeconds cannot be negative")
	}
	d, err := outdir.Claim(dir, folder)
	if err != nil {
		return nil, err
	}
	return &Recorder{Provenance: data.Host(), options: o, dir: d, lastTick: -1}, nil
}

// Record adds a tick, copying what it needs. Ticks must ascend, from 0 or
// later; entities may come in any order. The first frame fixes the columns, and
// whether there is a checksum.
//
// Any error ends the recording as Abort does, and Close returns it again: a
// trace that missed a tick is never marked complete.
func (r *Recorder) Record(f data.Frame) error {
	if r.dir == nil {
		return cmp.Or(r.err, errors.New("the trace is closed"))
	}
	return r.fail(r.record(&f))
}

func (r *Recorder) record(f *data.Frame) error {
	if r.checksums == nil {
		if err := r.begin(f.Fields(), f.Checksum.IsSet()); err != nil {
			return err
		}
	}
	if err := r.check(f); err != nil {
		return err
	}
	f.Stored = data.Hashes{}
	if log := r.layout.Log; log != nil && log.Shapes != nil { // a table has no short columns
		n := f.Len()
		f.Columns = slices.Clone(f.Columns)
		for i, c := range f.Columns {
			f.Columns[i] = c.Padded(n)
		}
	}
	return r.write(f)
}

func (r *Recorder) write(f *data.Frame) error {
	hashes := f.Hashes()
	checksum := f.Checksum.Words()
	cells := append(append(make([]uint64, 0, maxCells), uint64(f.Tick)), checksum[:r.layout.checksumWords()]...)
	if r.layout.Log != nil {
		cells = append(cells, holds(f))
	}
	cells = append(cells, hashes.State.Uint64(), hashes.Entities.Uint64())
	if r.layout.hasLines() {
		r.lastHash = hashLines(r.lastHash, &f.Text)
		for i, lines := range f.Text {
			r.checksums.texts[len(cells)+1+i].append(lines)
		}
	}
	r.lastHash = rowHash(r.lastHash, cells)
	cells = append(cells, r.lastHash)
	for i := range cells {
		r.checksums.append(i, data.NewColumn("", cells[i:i+1]).Bytes())
	}
	r.rows, r.lastTick = r.rows+1, f.Tick
	if r.layout.keepsState(f.Tick) && f.HasState() {
		if r.options.Narrow {
			r.index32.appendState(r.state, f)
		} else {
			r.index64.appendState(r.state, f)
		}
	}
	switch {
	case r.rows == 1, r.rows%int64(max(r.options.BatchTicks, 1)) == 0, r.checksums.pendingBytes() >= arrowfile.StateBatchBytes:
		return r.flush()
	case r.state != nil && r.state.pendingBytes() >= arrowfile.StateBatchBytes:
		return r.state.endBatch()
	}
	return nil
}

func (r *Recorder) begin(fields []data.Field, checksum bool) error {
	o := r.options
	r.layout = layout{Fields: fields, Checksum: checksum, IndexType: data.Int64, TickSeconds: o.TickSeconds, TimeUnit: o.TimeUnit, Noun: o.Noun}
	if log := r.imported.Log; log != nil {
		r.layout.Fields, r.layout.Checksum, r.layout.Log = r.imported.Fields, log.ChecksumBits > 0, log
	}
	if o.Narrow {
		r.layout.IndexType = data.Int32
	}
	if !o.NoState {
		r.layout.StateEvery = max(o.StateEvery, 1)
	}
	if err := r.layout.validate(); err != nil {
		return err
	}
	m, err := header{params: o.Params, layout: r.layout}.metadata()
	if err != nil {
		return err
	}
	r.checksums, err = createBatches(filepath.Join(r.dir.Work(), checksumsFile), r.layout.checksumFields(), m)
	if err == nil && !o.NoState {
		r.state, err = createBatches(filepath.Join(r.dir.Work(), stateFile), r.layout.stateFields(), m)
	}
	return err
}

func (r *Recorder) check(f *data.Frame) error {
	switch {
	case f.Tick < 0:
		return fmt.Errorf("tick %d is negative", f.Tick)
	case f.Tick <= r.lastTick:
		return fmt.Errorf("tick %d cannot follow tick %d: ticks must ascend", f.Tick, r.lastTick)
	case !f.Text.IsEmpty() && !r.layout.hasLines():
		return fmt.Errorf("tick %d has lines of text, which only the trace of an imported log keeps", f.Tick)
	case textBytes(f) > MaxTickBytes/2:
		return fmt.Errorf("tick %d has %d bytes of text; the limit is %d", f.Tick, textBytes(f), MaxTickBytes/2)
	case r.layout.Log != nil && !f.HasState():
		return nil
	case r.layout.Log == nil && f.Checksum.IsSet() != r.layout.Checksum:
		return fmt.Errorf("tick %d: either every tick has a checksum or none has", f.Tick)
	case r.layout.Log == nil && f.Checksum.IsSet() && f.Checksum != data.NewDigest(f.Checksum.Uint64()):
		return fmt.Errorf("tick %d: a recorded checksum has at most 64 bits", f.Tick)
	}
	if err := f.Conform(r.layout.Fields, r.layout.Log); err != nil {
		return err
	}
	n := f.Len()
	size := int64(2*r.layout.IndexType.Size()*n) + textBytes(f)
	for _, c := range f.Columns {
		size += int64(n) * int64(c.Type.Size())
	}
	if size > MaxTickBytes {
		return fmt.Errorf("tick %d has %d bytes of state; the limit is %d", f.Tick, size, MaxTickBytes)
	}
	if r.options.Narrow && (f.Tick > math.MaxInt32 || n > 0 && (f.Entity(0) < math.MinInt32 || f.Entity(n-1) > math.MaxInt32)) {
		return fmt.Errorf("tick %d, or an entity in it, does not fit the 32 bits of Options.Narrow", f.Tick)
	}
	return nil
}

// flush writes state first, so a row of checksums never lacks its state.
func (r *Recorder) flush() error {
	if r.state != nil {
		if err := r.state.flush(); err != nil {
			return err
		}
	}
	return r.checksums.flush()
}

// Close completes the trace. Calling it again does nothing.
func (r *Recorder) Close() error {
	if r.dir == nil {
		return r.err
	}
	if err := r.fail(r.finish()); err != nil {
		return err
	}
	r.err, r.dir = r.dir.Commit(), nil
	return r.err
}

func (r *Recorder) finish() (err error) {
	if r.rows == 0 {
		return errors.New("no tick was recorded")
	}
	if err := r.flush(); err != nil {
		return err
	}
	m := manifest{
		Format: r.layout.format(), Params: r.options.Params, Provenance: r.Provenance, Rows: r.rows, Files: map[string]fileStamp{},
		Notes: r.Notes, Doubts: r.Doubts, LeftOut: r.imported.LeftOut, Ignored: r.imported.Ignored,
	}
	if r.layout.Log != nil {
		m.Labels, m.Banner = r.layout.Log.Labels, r.layout.Log.Banner
	}
	for _, w := range r.writers() {
		m.Files[filepath.Base(w.path)], err = w.finish()
		if err != nil {
			return err
		}
	}
	return m.write(r.dir.Work())
}

// Abort ends a recording that did not reach its end. In a new folder the ticks
// so far stay, as an incomplete trace. Over an old trace they are dropped, and
// the old one stays. After Close it does nothing, so it can be deferred.
func (r *Recorder) Abort() {
	if r.dir == nil {
		return
	}
	if r.checksums != nil && r.flush() == nil {
		for _, w := range r.writers() {
			w.finish() // a footer lets other tools read it; without one ulplab still can
		}
	}
	for _, w := range r.writers() {
		w.close()
	}
	r.dir.Abandon()
	r.dir, r.err = nil, errors.New("the recording was aborted")
}

func (r *Recorder) fail(err error) error {
	if err != nil {
		r.Abort()
		r.err = err
	}
	return err
}

func (r *Recorder) writers() []*batchWriter {
	return slices.DeleteFunc([]*batchWriter{r.state, r.checksums}, func(w *batchWriter) bool { return w == nil })
}
