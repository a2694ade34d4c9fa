package analysis

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
)

// Threshold is the distance beyond which a field differs visibly.
type Threshold struct {
	Size float64 `json:"size"`
	// Relative makes Size a share of the field's largest magnitude in the first run, at the same tick.
	Relative bool `json:"relative"`
}

// String returns "0.01", or "rel:0.01" if it is relative.
func (t Threshold) String() string {
	if t.Relative {
		return fmt.Sprint("rel:", t.Size)
	}
	return fmt.Sprint(t.Size)
}

// Thresholds gives fields thresholds of their own, by name. That of [OtherFields] is for all that are not named.
type Thresholds map[string]Threshold

// OtherFields is a key of [Thresholds].
const OtherFields = "*"

// named returns the fields that have a threshold, sorted.
func (ts Thresholds) named() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(ts)), func(name string) bool { return name == OtherFields })
}

// ThresholdOf returns the threshold of a field.
func (c *Course) ThresholdOf(field string) Threshold {
	for _, name := range []string{field, OtherFields} {
		if t, ok := c.Thresholds[name]; ok {
			return t
		}
	}
	return Threshold{Size: c.Threshold}
}

// SharedThreshold returns the threshold of the measured fields, if they all have the same.
func (c *Course) SharedThreshold() (t Threshold, ok bool) {
	t = c.ThresholdOf(OtherFields)
	if len(c.MeasuredFields) > 0 {
		t = c.ThresholdOf(c.MeasuredFields[0])
	}
	return t, !slices.ContainsFunc(c.MeasuredFields, func(field string) bool { return c.ThresholdOf(field) != t })
}

// ThresholdText returns the threshold as it stands after "more than".
func (c *Course) ThresholdText() string {
	switch t, isShared := c.SharedThreshold(); {
	case !isShared:
		return "the field's threshold"
	case t.Relative:
		return fmt.Sprintf("%g of the field's largest value", t.Size)
	default:
		return fmt.Sprint(t.Size)
	}
}

// largestMagnitude returns that of a column's finite numbers.
func largestMagnitude(c data.Column) (most float64) {
	if floats := data.Values[uint32](data.RawColumn(data.Field{Type: data.Uint32}, c.Bytes())); c.Type == data.Float32 {
		return float64(math.Float32frombits(largestBelow(floats, math.MaxInt32, 0xFF<<23)))
	}
	if floats := data.Values[uint64](data.RawColumn(data.Field{Type: data.Uint64}, c.Bytes())); c.Type == data.Float64 {
		return math.Float64frombits(largestBelow(floats, math.MaxInt64, 0x7FF<<52))
	}
	for row := range c.Len() {
		if v := c.At(row); !isNoNumber(v) {
			most = max(most, math.Abs(v.Float()))
		}
	}
	return most
}

// largestBelow works on the bits of floats, whose magnitudes ascend as those do.
func largestBelow[T uint32 | uint64](floats []T, magnitude, infinity T) (most T) {
	for _, bits := range floats {
		if size := bits & magnitude; size < infinity && size > most {
			most = size
		}
	}
	return most
}

// tolerance is how far apart two numbers may be and still count as equal. Either part is enough.
type tolerance struct{ absolute, relative float64 }

var exactly tolerance

// covers reports whether it allows a distance between two numbers.
func (t tolerance) covers(distance, x, y float64) bool {
	return t != exactly && distance <= math.MaxFloat64 && (distance <= t.absolute || distance <= t.relative*max(math.Abs(x), math.Abs(y)))
}

// hides reports whether it is wider than all that a format has rounded away.
func (t tolerance) hides(f data.Format) bool {
	return f.Step <= t.absolute || !f.Fixed && f.Digits > 0 && math.Pow10(1-f.Digits) <= t.relative
}

// isTooCoarse reports whether either of two formats has rounded away more than the tolerance allows.
func (t tolerance) isTooCoarse(a, b data.Format) bool { return !t.hides(a) || !t.hides(b) }

// HasTolerance reports whether one was given.
func (t *Tolerated) HasTolerance() bool { return t.Tolerance != nil || t.RelativeTolerance != nil }

// ToleranceText returns the tolerance as it stands after "the tolerance of".
func (t *Tolerated) ToleranceText() string {
	var parts []string
	if t.Tolerance != nil {
		parts = append(parts, fmt.Sprint(*t.Tolerance))
	}
	if t.RelativeTolerance != nil {
		parts = append(parts, fmt.Sprintf("%g of each value", *t.RelativeTolerance))
	}
	return strings.Join(parts, ", or ")
}

// withThresholds returns the fields to measure where some have a threshold of their own: those, and all the usual ones.
func withThresholds(o Options, fields []data.Field, logs []*data.Log) (first, instead []string, err error) {
	first, instead, err = measuredFields(o.Fields, fields, logs)
	named := o.Thresholds.named()
	if err != nil || len(named) == 0 {
		return first, instead, err
	}
	if len(o.Fields) == 0 {
		named = slices.Concat(named, instead)
	}
	first, _, err = measuredFields(slices.Concat(named, first), fields, logs)
	return first, nil, err
}

// ThresholdFlag returns the thresholds as --threshold takes them, or "" for the default.
func (o Options) ThresholdFlag() string {
	var list []string
	if o.Threshold != 0 && o.Threshold != DefaultThreshold {
		list = append(list, fmt.Sprint(o.Threshold))
	}
	for _, field := range slices.Sorted(maps.Keys(o.Thresholds)) {
		list = append(list, strings.TrimPrefix(fmt.Sprint(field, "=", o.Thresholds[field]), OtherFields+"="))
	}
	return strings.Join(list, ",")
}

// ToleranceFlag returns the tolerances as --tolerance takes them, or "" if there is none.
func (o Options) ToleranceFlag() string {
	var list []string
	for _, t := range []Threshold{{o.Tolerance, false}, {o.RelativeTolerance, true}} {
		if t.Size > 0 {
			list = append(list, t.String())
		}
	}
	return strings.Join(list, ",")
}

// ToleranceIsFiner reports whether no visible difference can lie within the tolerance.
func (c *Comparison) ToleranceIsFiner() bool {
	return !slices.ContainsFunc(c.MeasuredFields, func(field string) bool {
		t := c.ThresholdOf(field)
		sameKind, otherKind := c.Tolerance, c.RelativeTolerance
		if t.Relative {
			sameKind, otherKind = otherKind, sameKind
		}
		return otherKind != nil || sameKind != nil && *sameKind > t.Size
	})
}
