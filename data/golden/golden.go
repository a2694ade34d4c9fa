// Package golden keeps the hashes of a simulation in a small text file, to be checked in.
// docs/files.md gives the format.
//
// A golden file is compared as any run is. Each of its lines is a frame, whose values are
// hashes over a span of ticks, and [File.Condense] makes the same frames of another run.
package golden

import (
	"fmt"
	"io"
	"math"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/words"
)

// File is what a golden file holds.
type File struct {
	Made    string   // by which version, on what machine
	Ignored []string // as --ignore takes them
	Runs    []run

	format int
	// textRuns follow the runs in a file of format 1, where they hold the hashes of text.
	textRuns []run
}

type run struct {
	clock   data.Clock
	columns []column
	spans   []span
}

// column is a field, the checksum, or a part of one kind of line.
type column struct {
	name    string
	typ     data.Type // of the field in its run
	looks   data.Look
	loose   bool
	rounded bool // it was printed short, and no checksum stood in for the rest
}

// span is a line of the file: a hash of each column, over some ticks.
type span struct {
	first, last, count int64
	hashes             []uint64 // [absent] for a column that those ticks lack
}

var absent = data.Absent(data.Uint64).Bits

// Source describes the run that the file was made from, so that another can be read in the same way.
func (f *File) Source() data.Info {
	info := data.Info{Log: &data.Log{Clock: f.Runs[0].clock, Hashed: true}, Ignored: f.Ignored}
	for _, c := range f.Runs[0].columns {
		if c.typ != "" {
			info.Fields = append(info.Fields, data.Field{Name: c.name, Type: c.typ})
		}
	}
	return info
}

// hashedInfo returns the fields and the log of a stream of some columns' hashes.
func hashedInfo(columns []column, clock data.Clock) (fields []data.Field, log *data.Log) {
	log = &data.Log{Hashed: true, Clock: clock, Formats: map[string]data.Format{}}
	for _, c := range columns {
		format := data.Format{Hash: true, Looks: c.looks, Loose: c.loose}
		if c.rounded {
			format.Step = math.MaxFloat64
		}
		fields, log.Formats[c.name] = append(fields, data.Field{Name: c.name, Type: data.Uint64}), format
	}
	return fields, log
}

// frame returns a span as a frame of some fields.
func (s span) frame(fields []data.Field) *data.Frame {
	f := &data.Frame{Tick: s.last, Span: data.Span{First: s.first, Count: s.count}, Entities: []int64{data.World}}
	for i, field := range fields {
		f.Columns = append(f.Columns, data.RawColumn(field, data.BytesOf(s.hashes[i:i+1])))
	}
	return f
}

// Stream returns one of the file's runs.
func (f *File) Stream(i int, name string) data.Stream {
	s := &stored{info: data.Info{Name: name}, spans: f.Runs[i].spans}
	s.info.Fields, s.info.Log = hashedInfo(f.Runs[i].columns, f.Runs[i].clock)
	s.info.Sparse = f.format == 1 // a span that cannot be compared has a doubt of its own
	if len(f.Runs) > 1 {
		s.info.Name, s.info.Log.Round = fmt.Sprint(name, "#", i+1), i+1
	}
	if f.Made != "" {
		s.info.Notes = []string{"It was made by " + f.Made + "."}
	}
	return s
}

type stored struct {
	info  data.Info
	spans []span // that are left
}

func (s *stored) Info() data.Info { return s.info }

func (s *stored) Next() (*data.Frame, error) {
	if len(s.spans) == 0 {
		return nil, io.EOF
	}
	f := s.spans[0].frame(s.info.Fields)
	s.spans = s.spans[1:]
	return f, nil
}

// Where returns "in x, first at tick 5" or "in x and y, first within ticks 4 to 7".
func Where(columns []string, clock data.Clock, ticks [2]int64) string {
	if ticks[0] == ticks[1] {
		return fmt.Sprintf("in %s, first at %s", words.Some(columns), clock.Name(ticks[1]))
	}
	return fmt.Sprintf("in %s, first within %s %s to %s", words.Some(columns), words.Plural(clock.Noun()), clock.Number(ticks[0]), clock.Number(ticks[1]))
}
