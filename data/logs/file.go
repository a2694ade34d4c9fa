package logs

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/words"
)

// file is a log that has been read into a spool. The parsers give it records.
type file struct {
	path       string
	options    *settings
	kind       string // such as "console log"
	lines      int64
	notes      []string
	doubts     []string
	semicolons bool // separate its cells
	sources    Sources
	clock      clock

	columns    []*column
	byName     map[string]*column
	labels     map[int64]string
	spool      spool
	order      order
	ending     ending
	skipped    [reasons]Skipped
	passed     []string // names of values in a console log that were not taken
	doubtful   []string // those, and columns that were left out, if they may be state
	remarks    remarks
	plain      tokeniser // for text that is not a console log's
	masker     masker
	lacking    []string // fields of text that some other run lacks
	picked     bool     // one of its runs is asked for by number
	byPosition bool     // it has no ticks
	lastCells  int      // of the last record
	lastLine   int64    // that gave a record
	rows       int64
	// numbered gives entities to the rows of each tick, for the entity "row".
	numbered struct{ tick, next int64 }

	checksum *column   // nil if it has none
	fields   []*column // the others that are compared
}

// record is what a line gives for one entity.
type record struct {
	tick, entity int64
	cells        []cell
	left         *remark // of its line, or nil
}

func newFile(path string, o *settings) *file {
	f := &file{path: path, options: o, byName: map[string]*column{}, labels: map[int64]string{}, remarks: newRemarks()}
	f.order.window, f.order.syncTest = o.Window, o.SyncTest
	f.plain.options, f.masker.file = o, f
	return f
}

func (f *file) close() {
	f.spool.close()
	f.remarks.spool.close()
}

// readFile reads a log. Close it, also after an error.
func readFile(ctx context.Context, path string, raw io.Reader, o *settings) (*file, error) {
	f := newFile(path, o)
	in, err := openInput(ctx, raw)
	if err != nil {
		return f, err
	}
	if in.arrow {
		err = f.readArrow(ctx, in, raw)
	} else {
		err = f.readText(newLines(in))
	}
	if len(in.wrapping) > 0 {
		f.kind += " (" + strings.Join(in.wrapping, ", ") + ")"
	}
	if in.meter.cut {
		f.ending.cut = true
		f.note("Its gzip data is cut off; what comes before that was read.")
	}
	return f, err
}

func (f *file) readText(r *lines) error {
	const headLines = 5000
	head := r.head(headLines)
	var err error
	for _, recognise := range formats {
		read := recognise(f, head)
		if read != nil {
			err = read(r)
			break
		}
	}
	f.lines = r.count
	if r.err != nil {
		return r.err
	}
	return err
}

func (f *file) isConsole() bool { return strings.HasPrefix(f.kind, consoleKind) }

func (f *file) note(format string, args ...any) {
	text := format
	if len(args) > 0 {
		text = fmt.Sprintf(format, args...)
	}
	if !slices.Contains(f.notes, text) {
		f.notes = append(f.notes, text)
	}
}

func lineError(l *line, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("line %d: %w", l.number, err)
}

// column returns the column of a name in the file, making it if it is new.
func (f *file) column(source string, m meaning) (*column, error) {
	if c := f.byName[source]; c != nil {
		return c, nil
	}
	if len(source) > maxNameBytes {
		return nil, fmt.Errorf("the name %.40q… is longer than the limit of %d bytes", source, maxNameBytes)
	}
	source = strings.Clone(source)
	name, isBits := fieldName(source)
	i := slices.IndexFunc(f.columns, func(c *column) bool { return c.name == name && c.isBits == isBits })
	if i < 0 && len(f.columns) == maxColumns || len(f.byName) > 4*maxColumns {
		return nil, fmt.Errorf("it has more than the limit of %d columns", maxColumns)
	} else if i >= 0 {
		f.byName[source] = f.columns[i]
		return f.columns[i], nil
	}
	c := &column{index: len(f.columns), name: name, source: source, meaning: m, isBits: isBits}
	switch {
	case anyCovers(f.options.Ignore, name) || anyCovers(f.options.Ignore, source):
		c.leftOut = ignored
	case m.role == incidental:
		c.leftOut = "incidental by its name or unit"
	case m.role == checksumRole:
		c.hashes = new(checksums)
	}
	f.columns, f.byName[source] = append(f.columns, c), c
	return c, nil
}

// Two reasons for leaving a column out, after which it is not compared as text either.
const (
	ignored = "--ignore"
	timed   = "a timing, by how it changes"
)

// labelKey lies far below any entity's number.
func labelKey(text []byte) int64 { return int64(xxh3.Hash(text)>>2|1) + data.World }

// label returns the key of a text, and remembers the text.
func (f *file) label(text []byte) (int64, error) {
	key := labelKey(text)
	if _, known := f.labels[key]; !known {
		if len(f.labels) == maxLabels {
			return 0, fmt.Errorf("it has more than the limit of %d different names and texts; --ignore leaves a column out", maxLabels)
		}
		f.labels[key] = strings.ToValidUTF8(string(text[:min(len(text), maxNameBytes)]), "?")
	}
	return key, nil
}

// entity returns the entity that a cell names.
func (f *file) entity(text []byte) (int64, error) {
	if n, ok := small(text); ok {
		return n, nil
	}
	if len(text) == 0 {
		return data.World, nil
	}
	var n number
	if n.parseDecimal(text) && (n.tag == tagInt || strings.HasSuffix(view(text), ".0") || n.scientific && bytes.ContainsAny(text, "+")) {
		if whole, err := parseWhole(text, ""); err == nil && whole > -maxTick {
			return whole, nil
		}
	}
	return f.label(text)
}

// nextRow numbers a row within its tick.
func (f *file) nextRow(tick int64) int64 {
	if f.numbered.tick != tick {
		f.numbered.tick, f.numbered.next = tick, 0
	}
	f.numbered.next++
	return f.numbered.next - 1
}

// add takes a record of a line. The records of a last line that may be cut off
// wait until that is settled.
func (f *file) add(l *line, r *record) error {
	if l.open {
		f.ending.hold(l, r)
		return nil
	}
	first := -1
	for i := range r.cells {
		v := &r.cells[i]
		if v.column.count == 0 {
			v.column.reconsider(v.text)
		}
		if first < 0 && v.counts() {
			first = i
		}
	}
	if first < 0 && (r.entity == data.World || len(r.cells) == 0) {
		f.remarkRecord(l, r)
		return nil
	}
	if err := f.order.see(r.tick, r.entity, r.cells[max(first, 0)].column.index, l.number, f.spool.position()); err != nil {
		return lineError(l, err)
	}
	f.remarks.seeRow(f.rows, r.tick, r.entity, r.cells[max(first, 0)].column.index)
	if f.rows++; f.lastLine != l.number {
		f.lastLine = l.number
		if f.sources.Lines++; len(f.sources.Examples) < mostExamples && len(l.text) > 0 {
			f.sources.Examples = append(f.sources.Examples, exampleLine(l))
		}
	}
	f.lastCells = len(r.cells)
	start := f.spool.begin(r.tick, r.entity, l.number)
	for i := range r.cells {
		if err := f.addCell(&r.cells[i], r, l.number); err != nil {
			return lineError(l, err)
		}
	}
	f.remarkRecord(l, r)
	return f.spool.end(start)
}

// remarkRecord accounts for what a record has beside the values of columns.
func (f *file) remarkRecord(l *line, r *record) {
	if r.left != nil {
		f.remarks.layouts[r.left.layout]++
		f.remarks.add(r.left)
	}
	for i := range r.cells {
		f.remarkCell(&r.cells[i], r, l)
	}
}

func (f *file) addCell(v *cell, r *record, line int64) error {
	c := v.column
	if !v.counts() {
		return nil
	}
	if c.count++; c.count == 1 {
		c.owner = r.entity
	}
	if c.name == "time" && v.binary == nil {
		c.time.see(v.text, r.tick)
	}
	c.manyOwners = c.manyOwners || r.entity != c.owner
	if c.hashes != nil && r.entity != data.World && len(c.owners) <= mostPeers && !slices.Contains(c.owners, r.entity) {
		c.owners = append(c.owners, r.entity)
	}
	switch {
	case v.binary == nil && c.hashes == nil:
		if f.addFloat(c, v.text) {
			return nil
		}
		return f.addValue(c, v.text, line)
	case v.binary == nil:
		return f.addChecksum(c, v.text, r.tick, line)
	case c.hashes != nil && v.binary.Type.IsFloat():
		return fmt.Errorf("the checksums in %s are floats, and may have lost bits; if they are meant to be floats give --values %s", c.source, words.Shell(c.source))
	case c.hashes != nil:
		bits := v.binary.Bits // of a signed one, in its own width
		return f.addChecksum(c, strconv.AppendUint([]byte("0x"), bits, 16), r.tick, line)
	}
	f.addBinary(c, *v.binary)
	return nil
}
