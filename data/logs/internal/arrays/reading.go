package arrays

import (
	"context"
	"io"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/arrayfile"
	"github.com/ulplab/ulplab/data/logs/internal/record"
)

// reading goes through the pieces of a source, tick by tick.
type reading struct {
	*Source
	ctx     context.Context
	waiting []*piece
	open    []*cursor
	given   []xxh3.Uint128 // by field: the hash of a static one, as it was last given
	parts   [][]part       // by field; scratch
}

// cursor is a piece that is being read.
type cursor struct {
	*piece
	arrayfile.Reader
	index int64
}

// tick is the values of each field at one tick.
type tick struct {
	tick   int64
	values []value
	bytes  int
	err    error
}

type value struct {
	part
	from   *variable // nil if the tick lacks the field
	memory []byte    // to read into again
}

// read replaces t by the next tick.
func (r *reading) read(t *tick) {
	t.tick, t.bytes, t.err = math.MaxInt64, 0, nil
	for _, c := range r.open {
		t.tick = min(t.tick, c.tick(c.index))
	}
	for ; len(r.waiting) > 0 && r.waiting[0].tick(0) <= t.tick; r.waiting = r.waiting[1:] {
		r.open, t.tick = append(r.open, &cursor{piece: r.waiting[0]}), r.waiting[0].tick(0)
	}
	if len(r.open) == 0 {
		t.err = io.EOF
		return
	}
	for i := range t.values {
		t.values[i].from, r.parts[i] = nil, r.parts[i][:0]
	}
	for _, c := range r.open {
		if c.tick(c.index) == t.tick && t.err == nil {
			t.err = r.take(c, t)
		}
	}
	r.open = slices.DeleteFunc(r.open, func(c *cursor) bool { return c.index == c.count })
	for i, f := range r.fields {
		r.settle(f, &t.values[i])
		t.bytes += len(t.values[i].Bytes())
	}
}

// take adds the parts that a piece has at its next tick.
func (r *reading) take(c *cursor, t *tick) error {
	for _, v := range c.variables {
		isGiven := v.axis == arrayfile.Whole && c.index == 0 || v.axis != arrayfile.Whole && c.index < v.Dims[v.axis].Len
		if v.field == nil || !isGiven {
			continue
		}
		i := v.field.index
		var spare []byte
		if t.values[i].from == nil {
			t.values[i].from, spare = v, t.values[i].memory
		}
		if v.field.isTicks {
			continue
		}
		p, err := r.readPart(c, v, spare)
		if err != nil {
			return c.locate(err)
		}
		r.parts[i] = append(r.parts[i], p)
	}
	c.index++
	if c.index == c.count {
		c.Close()
	}
	return nil
}

func (r *reading) readPart(c *cursor, v *variable, spare []byte) (p part, err error) {
	s := v.slice(c.index)
	p.Column, err = c.Read(r.ctx, s, v.field.Name, spare)
	p.dims = s.Shape()
	if err == nil && v.fill != nil {
		markFills(p.Column, *v.fill)
	}
	for d := 0; r.isFolder && d < len(p.dims) && err == nil; d++ {
		var keys data.Column
		if key := c.keyOf(r.File.Options, p.dims, d); key != nil {
			keys, err = c.Read(r.ctx, key.slice(c.index), key.name, nil)
		}
		p.keys = append(p.keys, floatsOf(keys))
	}
	return p, err
}

// keyOf returns the coordinate of dimension d, or else the ids along it, or nil.
func (c *cursor) keyOf(o *record.Settings, dims []arrayfile.Dim, d int) (ids *variable) {
	for _, v := range c.variables {
		along := v.slice(0).Shape()
		switch {
		case len(along) != 1 || along[0] != dims[d] || v.Element.Type() == data.Text:
		case v.axis != arrayfile.Whole && c.index >= v.Dims[v.axis].Len:
		case v.Name != "" && v.Name == dims[d].Name:
			return v
		case ids == nil && (d == 0 || dims[d].Name != "") && !v.Element.Type().IsFloat() && o.NamesIDs(baseName(v.name)):
			ids = v
		}
	}
	return ids
}

func floatsOf(c data.Column) []float64 {
	floats := make([]float64, c.Len())
	for i := range floats {
		floats[i] = c.At(i).Float()
	}
	return floats
}

// settle makes one value of a field's parts. A static one is given again only if it has changed, so that
// a run in several files equals the same run in one.
func (r *reading) settle(f *field, v *value) {
	parts := r.parts[f.index]
	v.part = part{}
	switch {
	case len(parts) == 0:
		return
	case len(parts) > 1 || parts[0].isShuffled():
		v.part = join(parts)
	default:
		v.part, v.memory = parts[0], parts[0].Bytes()
	}
	if f.isStatic {
		hash := xxh3.Hash128Seed(v.Bytes(), xxh3.HashString(v.from.layout(shapeOf(v.dims))+v.from.units()))
		if hash == r.given[f.index] {
			v.part, v.from = part{}, nil
		}
		r.given[f.index] = hash
	}
}

func (r *reading) close() {
	for _, c := range r.open {
		c.Close()
	}
}
