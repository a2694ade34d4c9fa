package analysis

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/sim/fp"
)

// Kind says what the bits of a difference show. It names no cause.
type Kind string

// The kinds of difference.
const (
	KindValue      Kind = "value"             // two ordinary numbers
	KindSignOfZero Kind = "sign-of-zero"      // +0 against -0
	KindSubnormal  Kind = "subnormal-vs-zero" // a subnormal against zero
	KindInfinity   Kind = "infinity"          // one is infinite
	KindNaN        Kind = "nan"               // NaN against a number
	KindNaNPayload Kind = "nan-payload"       // two NaNs with different bits
	KindSpawn      Kind = "spawn"             // a new entity that only one run has
	KindDespawn    Kind = "despawn"           // an entity that only one run still has
	KindMissing    Kind = "missing"           // one of those two; the tick before has no state
)

// Difference is one value that differs, or one entity that a run lacks.
type Difference struct {
	Entity int64
	Field  string     // "" for an entity that a run lacks
	A, B   data.Value // zero for such an entity
	Kind   Kind
	// OnlyIn is "a" or "b" for an entity that the other run lacks.
	OnlyIn string
}

// ULPs returns the distance between the values. There is none from a NaN, or
// for an entity that a run lacks. Integers are as many apart as they differ by.
// A float32 and a float64 are compared as float64.
func (d Difference) ULPs() (ulps uint64, ok bool) {
	if d.Field == "" {
		return 0, false
	}
	return ulpDistance(d.A, d.B)
}

// MarshalJSON writes the entity and the values as strings, so none is rounded.
func (d Difference) MarshalJSON() ([]byte, error) {
	out := struct {
		Entity int64   `json:"entity,string"`
		Field  *string `json:"field"`
		A      *string `json:"a"`
		B      *string `json:"b"`
		ABits  *string `json:"a_bits"`
		BBits  *string `json:"b_bits"`
		ULPs   *uint64 `json:"ulps"`
		Kind   Kind    `json:"kind"`
	}{Entity: d.Entity, Kind: d.Kind}
	switch d.OnlyIn {
	case "a":
		out.A, out.B = new("present"), new("absent")
	case "b":
		out.A, out.B = new("absent"), new("present")
	default:
		out.Field, out.A, out.B = &d.Field, new(d.A.String()), new(d.B.String())
		out.ABits, out.BBits = new(d.A.Hex()), new(d.B.Hex())
	}
	if ulps, ok := d.ULPs(); ok {
		out.ULPs = &ulps
	}
	return json.Marshal(out)
}

// differences lists the first differences of a tick, and counts them all.
func differences(j *joined, before *roster) (list []Difference, count int) {
	list = []Difference{}
	for row := range j.a.Len() {
		for i, c := range j.a.Columns {
			a, b := c.At(row), j.b.Columns[i].At(row)
			if sameValue(a, b) {
				continue
			}
			if count++; count <= MaxDifferences {
				list = append(list, Difference{Entity: j.a.Entity(row), Field: c.Name, A: a, B: b, Kind: kindOf(a, b)})
			}
		}
	}
	for side, entities := range map[string][]int64{"a": j.onlyA, "b": j.onlyB} {
		count += len(entities)
		for _, e := range entities[:min(len(entities), MaxDifferences)] {
			kind := KindSpawn
			if _, was := before.row(e); !before.known {
				kind = KindMissing
			} else if was {
				kind = KindDespawn
			}
			list = append(list, Difference{Entity: e, Kind: kind, OnlyIn: side})
		}
	}
	slices.SortStableFunc(list, func(a, b Difference) int { return cmp.Compare(a.Entity, b.Entity) })
	return list[:min(len(list), MaxDifferences)], count
}

// sameValue compares bits, or for two widths the numbers that they stand for.
func sameValue(a, b data.Value) bool {
	switch {
	case a.Type == b.Type:
		return a.Bits == b.Bits
	case a.Type.IsFloat():
		return math.Float64bits(a.Float()) == math.Float64bits(b.Float())
	}
	distance, _ := ulpDistance(a, b)
	return distance == 0
}

func ulpDistance(a, b data.Value) (uint64, bool) {
	switch {
	case a.Type == data.Float32 && b.Type == data.Float32:
		return fp.Distance32(math.Float32frombits(uint32(a.Bits)), math.Float32frombits(uint32(b.Bits)))
	case a.Type.IsFloat():
		return fp.Distance64(a.Float(), b.Float())
	}
	sizeA, negativeA := magnitude(a)
	sizeB, negativeB := magnitude(b)
	if negativeA != negativeB {
		return sizeA + min(sizeB, math.MaxUint64-sizeA), true
	}
	return max(sizeA, sizeB) - min(sizeA, sizeB), true
}

func magnitude(v data.Value) (size uint64, negative bool) {
	if v.Type.IsSigned() && v.Int() < 0 {
		return -uint64(v.Int()), true
	}
	return v.Bits, false
}

// absDistance returns |a-b| for values that differ. It is +Inf where only one
// is finite, and 0 between two NaNs.
func absDistance(a, b data.Value) float64 {
	if !a.Type.IsFloat() {
		steps, _ := ulpDistance(a, b)
		return float64(steps)
	}
	x, y := a.Float(), b.Float()
	switch {
	case x != x && y != y:
		return 0
	case x != x || y != y:
		return math.Inf(1)
	}
	return math.Abs(x - y)
}

func kindOf(a, b data.Value) Kind {
	x, y := a.Float(), b.Float()
	switch {
	case x != x && y != y:
		return KindNaNPayload
	case x != x || y != y:
		return KindNaN
	case math.IsInf(x, 0) || math.IsInf(y, 0):
		return KindInfinity
	case x == 0 && y == 0:
		return KindSignOfZero
	case x == 0 && subnormal(b) || y == 0 && subnormal(a):
		return KindSubnormal
	}
	return KindValue
}

func subnormal(v data.Value) bool {
	size := math.Abs(v.Float())
	return size < 0x1p-1022 || v.Type == data.Float32 && size < 0x1p-126
}
