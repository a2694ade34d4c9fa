package arrays

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/arrayfile"
	"github.com/ulplab/ulplab/internal/lex"
)

// field is a variable, by its name in all pieces. Beside its values it gives two texts, which
// are compared as any field is: name.layout, and name.units if it has any.
type field struct {
	data.Field
	index    int // among the fields
	format   data.Format
	first    *variable
	isStatic bool // it has no dimension of ticks, though its file has
	isTicks  bool // its values are the ticks, so that only its texts are left
	hasUnits bool
}

func (f *field) hasValues() bool { return !f.isTicks }

// The attributes that change what the stored numbers stand for.
var (
	layoutAttributes = []string{"scale_factor", "add_offset", "_Unsigned", "_FillValue", "missing_value", "valid_min", "valid_max", "valid_range"}
	unitAttributes   = []string{"units", "calendar"}
)

func (s *Source) addFields(p *piece) error {
	var bytes int64
	for _, v := range p.variables {
		if s.File.IgnoresText(v.name) {
			continue
		}
		f := s.byName[v.name]
		if f == nil {
			f = newField(p, v)
			f.index, s.byName[v.name], s.fields = len(s.fields), f, append(s.fields, f)
		}
		bytes += min(v.slice(0).Bytes(), arrayfile.MaxSliceBytes+1)
		switch {
		case f.Type != v.Element.Type():
			return fmt.Errorf("%s is of the type %s in %s, and of %s in an earlier file", v.name, v.Element.Type(), p.Name, f.Type)
		case len(s.fields) > arrayfile.MaxVariables:
			return fmt.Errorf("it has more than the limit of %d variables", arrayfile.MaxVariables)
		case bytes > arrayfile.MaxSliceBytes:
			return fmt.Errorf("with %s, one tick takes more than the limit of %d MiB; --ignore leaves variables out, and --tick names a dimension to go along", v.name, arrayfile.MaxSliceBytes>>20)
		}
		v.field, v.fill, f.hasUnits = f, fillOf(v), f.hasUnits || v.units() != ""
	}
	return nil
}

func newField(p *piece, v *variable) *field {
	f := &field{Field: data.Field{Name: v.name, Type: v.Element.Type()}, format: data.Format{Array: true}, first: v}
	f.isStatic, f.isTicks = v.axis == arrayfile.Whole && p.hasDim, v == p.coordinate && p.ticks != nil && !p.byName
	if f.Name == "tick" || f.Name == "entity" || strings.HasPrefix(f.Name, "@") { // a trace and --ignore have a use for these
		f.Name = "variable " + f.Name
	}
	switch {
	case v == p.coordinate: // that it changes does not show the run to be alive
		f.format.Looks, f.format.State = data.ClockName, true
	case lex.NamesClock(baseName(v.name)) && len(v.slice(0).Shape()) < 2:
		f.format.Looks = data.ClockName
	}
	return f
}

// layout returns the shape of a variable at a tick, and how its numbers are packed.
func (v *variable) layout(shape data.Shape) string {
	text := shape.String()
	for _, name := range layoutAttributes {
		// xarray gives every float the fill value NaN, which changes nothing.
		if value := v.Attribute(name); value != "" && value != "NaN" {
			text += fmt.Sprintf(", %s %s", name, value)
		}
	}
	return text
}

func (v *variable) units() string {
	var given []string
	for _, name := range unitAttributes {
		if value := v.Attribute(name); value != "" {
			given = append(given, value)
		}
	}
	return strings.Join(given, ", ")
}

// defaultFill is what NetCDF writes for a float that the program has not.
const defaultFill = "9.969209968386869e36"

// fillOf returns the value that stands for none, or nil. NaN is never one, since a run that breaks down gives it too.
func fillOf(v *variable) *data.Value {
	text, t := cmp.Or(v.Attribute("_FillValue"), v.Attribute("missing_value")), v.Element.Type()
	if text == "" && len(v.Dims) > 0 && v.Dims[0].Name != "" { // only NetCDF and its like name their dimensions
		text = defaultFill
	}
	x, err := strconv.ParseFloat(text, 64)
	whole, wholeErr := strconv.ParseInt(text, 10, 8*t.Size())
	unsigned, unsignedErr := strconv.ParseUint(text, 10, 8*t.Size())
	switch {
	case err != nil || math.IsNaN(x) || t == data.Text:
	case t == data.Float32:
		return &data.Value{Type: t, Bits: uint64(math.Float32bits(float32(x)))}
	case t == data.Float64:
		return &data.Value{Type: t, Bits: math.Float64bits(x)}
	case t == data.Int32 && wholeErr == nil:
		return &data.Value{Type: t, Bits: uint64(uint32(whole))}
	case t == data.Int64 && wholeErr == nil:
		return &data.Value{Type: t, Bits: uint64(whole)}
	case !t.IsSigned() && unsignedErr == nil:
		return &data.Value{Type: t, Bits: unsigned}
	}
	return nil
}

// markFills exchanges the fill value and [data.Null] in a column, so that no two values become one.
func markFills(c data.Column, fill data.Value) {
	null := data.Null(c.Type)
	if c.Type.Size() == 4 {
		exchange(data.Values[uint32](data.RawColumn(data.Field{Type: data.Uint32}, c.Bytes())), uint32(fill.Bits), uint32(null.Bits))
	} else {
		exchange(data.Values[uint64](data.RawColumn(data.Field{Type: data.Uint64}, c.Bytes())), fill.Bits, null.Bits)
	}
}

func exchange[T uint32 | uint64](values []T, a, b T) {
	for i, v := range values {
		if v == a || v == b {
			values[i] = v ^ a ^ b
		}
	}
}
