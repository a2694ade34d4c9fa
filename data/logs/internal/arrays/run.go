package arrays

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/arrayfile"
)

// Run is a source as a [data.Stream]. Close it when done.
type Run struct {
	reading reading
	info    data.Info
	// described means that the fields have their texts. Those are left out beside a run that cannot have any.
	described bool

	current, next *tick
	ahead         chan struct{} // closed once next has been read on another goroutine, or nil
	frame         data.Frame
	descriptions  []description // by field
	coordinates   map[string][]float64
}

// description is the texts of a field, which seldom change.
type description struct {
	from    *variable
	dims    []arrayfile.Dim
	columns []data.Column
}

// Open returns the source's run under a name. With described, it also compares the shapes and the attributes that count.
func (s *Source) Open(ctx context.Context, name string, described bool) *Run {
	f, n := s.File, len(s.fields)
	r := &Run{described: described, descriptions: make([]description, n), coordinates: map[string][]float64{}}
	r.reading = reading{Source: s, ctx: ctx, waiting: s.pieces, given: make([]xxh3.Uint128, n), parts: make([][]part, n)}
	r.current, r.next = &tick{values: make([]value, n)}, &tick{values: make([]value, n)}
	log := &data.Log{Formats: map[string]data.Format{}, Shapes: map[string]data.Shape{}, Clock: data.Clock{Counting: f.Counting}, Cut: s.isCut, AllTicks: true, Banner: f.Banner}
	r.info = data.Info{Name: name, Noun: "cell", Log: log, Notes: f.Notes, Doubts: f.Doubts, Settling: f.Settling, LeftOut: f.LeftOut}
	add := func(field data.Field, format data.Format) {
		r.info.Fields, log.Formats[field.Name] = append(r.info.Fields, field), format
	}
	hasCells := false
	for _, field := range s.fields {
		for _, text := range r.textsOf(field) {
			add(text, data.Format{Array: true})
		}
		r.descriptions[field.index].columns = make([]data.Column, len(r.textsOf(field)))
		if field.hasValues() {
			add(field.Field, field.format)
			log.Shapes[field.Name] = shapeOf(field.first.slice(0).Shape())
			hasCells = hasCells || len(log.Shapes[field.Name]) > 0
		}
	}
	if !hasCells && !s.isFolder { // like a table of totals, and so comparable with one
		r.frame.Entities = []int64{data.World}
	}
	return r
}

func (r *Run) textsOf(f *field) []data.Field {
	texts := []data.Field{{Name: f.Name + ".layout", Type: data.Text}, {Name: f.Name + ".units", Type: data.Text}}
	switch {
	case !r.described:
		return nil
	case f.hasUnits:
		return texts
	}
	return texts[:1]
}

// Info implements [data.Stream].
func (r *Run) Info() data.Info { return r.info }

// Next implements [data.Stream].
func (r *Run) Next() (*data.Frame, error) {
	const worthACore = 64 << 10 // bytes
	if err := r.current.err; err != nil {
		return nil, err
	}
	if r.ahead == nil {
		r.reading.read(r.next)
	}
	r.wait()
	r.current, r.next = r.next, r.current
	if err := r.current.err; err != nil {
		if err != io.EOF {
			r.current.err = fmt.Errorf("%s: %w", r.info.Name, err)
		}
		return nil, r.current.err
	}
	if r.current.bytes >= worthACore {
		r.ahead = make(chan struct{})
		go func(next *tick, done chan<- struct{}) {
			defer close(done)
			r.reading.read(next)
		}(r.next, r.ahead)
	}
	r.makeFrame()
	return &r.frame, nil
}

func (r *Run) wait() {
	if r.ahead != nil {
		<-r.ahead
		r.ahead = nil
	}
}

func (r *Run) makeFrame() {
	const mostCoordinates = 1 << 20
	fields, values := r.reading.fields, r.current.values
	for _, v := range values {
		if v.from != nil && len(v.dims) == 1 && v.from.Name == v.dims[0].Name && v.Type != data.Text && v.Len() <= mostCoordinates {
			r.coordinates[v.dims[0].Name] = floatsOf(v.Column)
		}
	}
	r.frame.Tick, r.frame.Columns = r.current.tick, r.frame.Columns[:0]
	for i, f := range fields {
		v := &values[i]
		if v.from != nil {
			r.describe(f, v)
		}
		for _, text := range r.descriptions[i].columns {
			r.addColumn(text, v.from != nil)
		}
		if f.hasValues() {
			r.addColumn(v.Column, v.from != nil)
		}
	}
}

func (r *Run) addColumn(c data.Column, isGiven bool) {
	if !isGiven {
		c = data.RawColumn(r.info.Fields[len(r.frame.Columns)], nil).Padded(len(r.frame.Entities))
	}
	r.frame.Columns = append(r.frame.Columns, c)
}

// describe brings a field's shape and texts up to date.
func (r *Run) describe(f *field, v *value) {
	known := &r.descriptions[f.index]
	if known.from == v.from && slices.Equal(known.dims, v.dims) {
		return
	}
	shape := shapeOf(v.dims)
	for i, d := range v.dims {
		if d.Name != "" && d.Name != v.from.Name {
			shape[i].Coordinates = r.coordinates[d.Name]
		}
	}
	if f.hasValues() {
		r.info.Log.Shapes[f.Name] = shape
	}
	texts := []string{v.from.layout(shape), cmp.Or(v.from.units(), "none")}
	for k, field := range r.textsOf(f) {
		known.columns[k] = data.NewTextColumn(field.Name, texts[k:k+1])
	}
	known.from, known.dims = v.from, v.dims
}

// Close frees the run's files.
func (r *Run) Close() {
	r.wait()
	r.reading.close()
}
