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
	KindSaturated  Kind = "saturated-integer" // one is the least or greatest integer of its width
	KindSpawn      Kind = "spawn"             // a new entity that only one run has
	KindDespawn    Kind = "despawn"           // an entity that only one run still has
	KindMissing    Kind = "missing"           // one of those two; the tick before has no state
	KindText       Kind = "text"              // a part of a log that was not read as a value
)

// Difference is one value that differs, or one entity that a run lacks.
type Difference struct {
	Entity int64
	Field  string     // "" for an entity that a run lacks
	A, B   data.Value // zero for such an entity
	Kind   Kind
	// OnlyIn is "a" or "b" for an entity that the other run lacks.
	OnlyIn string
	// Label is the entity as the runs call it, or "" for [data.World].
	Label string
	// Position has the coordinates of a cell of an array, such as "y 0.25, x 12.5", or is "".
	Position string
	Places

	text   [2]string // the values as the runs spell them
	opaque bool      // they are text or hashes
}

// ULPs returns the distance between the values. There is none from a NaN, between
// texts or hashes, or for an entity that a run lacks. Integers are as many apart as they differ by.
// A float32 and a float64 are compared as float64.
func (d Difference) ULPs() (ulps uint64, ok bool) {
	if d.Field == "" || d.opaque {
		return 0, false
	}
	return ulpDistance(d.A, d.B)
}

// MarshalJSON writes the entity and the values as strings, so none is rounded.
func (d Difference) MarshalJSON() ([]byte, error) {
	out := struct {
		Entity   *string `json:"entity"`
		Field    *string `json:"field"`
		A        *string `json:"a"`
		B        *string `json:"b"`
		ABits    *string `json:"a_bits"`
		BBits    *string `json:"b_bits"`
		ULPs     *uint64 `json:"ulps"`
		Kind     Kind    `json:"kind"`
		AAt      Place   `json:"a_at"`
		BAt      Place   `json:"b_at"`
		Position string  `json:"position,omitempty"`
	}{Position: d.Position, Kind: d.Kind, AAt: d.AAt, BAt: d.BAt}
	if d.Label != "" {
		out.Entity = &d.Label
	}
	sides := d.sides()
	out.A, out.B = &sides[0], &sides[1]
	if d.OnlyIn == "" {
		out.Field = &d.Field
	}
	if d.OnlyIn == "" && !d.opaque {
		out.ABits, out.BBits = new(d.A.Hex()), new(d.B.Hex())
	}
	if ulps, ok := d.ULPs(); ok {
		out.ULPs = &ulps
	}
	return json.Marshal(out)
}

// sides returns what each run has, as text.
func (d Difference) sides() [2]string {
	switch d.OnlyIn {
	case "a":
		return [2]string{"present", "absent"}
	case "b":
		return [2]string{"absent", "present"}
	}
	return d.text
}

// difference describes a row of a column whose values differ.
func (j *joined) difference(column, row int, logs [2]*data.Log) Difference {
	a, b := j.a.Columns[column], j.b.Columns[column]
	d := Difference{Entity: j.a.Entity(row), Field: a.Name, A: a.At(row), B: b.At(row), Kind: KindValue}
	d.text = [2]string{printable(logs[0].Spell(a, row)), printable(logs[1].Spell(b, row))}
	inA, inB := logs[0].Format(d.Field), logs[1].Format(d.Field)
	d.opaque = a.Type == data.Text || inA.Hash || inB.Hash || logs[0] != nil && isNoNumber(d.A) || logs[1] != nil && isNoNumber(d.B)
	if d.opaque {
		return d
	}
	d.Kind = kindOf(d.A, d.B)
	x, y := math.Abs(d.A.Float()), math.Abs(d.B.Float())
	if d.Kind == KindValue && inA.Single && inB.Single && min(x, y) == 0 && max(x, y) < 0x1p-126 {
		d.Kind = KindSubnormal
	}
	return d
}

// isNoNumber reports whether a log's value stands for none.
func isNoNumber(v data.Value) bool { return v == data.Absent(v.Type) || v == data.Null(v.Type) }

// locate adds what the runs call the entity, and where their logs give the value.
func (d *Difference) locate(logs [2]*data.Log, a, b *data.Frame) {
	d.Label, d.Position = entityName(logs, d.Entity, d.Field), logs[0].Shape(d.Field).Position(d.Entity)
	d.Places = Places{valuePlace(logs[0], a, d), valuePlace(logs[1], b, d)}
}

func entityName(logs [2]*data.Log, entity int64, field string) string {
	for _, l := range logs {
		if l != nil && l.Labels[entity] != "" {
			return l.Labels[entity]
		}
	}
	return cmp.Or(logs[0], logs[1]).EntityName(entity, field)
}

// differences lists the first differences of a tick.
func differences(j *joined, before *roster, logs [2]*data.Log) []Difference {
	list := []Difference{}
	for row, n := 0, j.a.Len(); row < n && len(list) < maxDifferences; row++ {
		for i, c := range j.a.Columns {
			if row < c.Len() && !sameValue(c.At(row), j.b.Columns[i].At(row)) {
				list = append(list, j.difference(i, row, logs))
			}
		}
	}
	for side, entities := range map[string][]int64{"a": j.onlyA, "b": j.onlyB} {
		for _, e := range entities[:min(len(entities), maxDifferences)] {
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
	return list[:min(len(list), maxDifferences)]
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
	case !a.Type.IsFloat() && (saturated(a) || saturated(b)):
		return KindSaturated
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

// saturated allows for a 32-bit integer in a wider column, as a log's is.
func saturated(v data.Value) bool {
	size, negative := magnitude(v)
	for _, bits := range []int{min(8*v.Type.Size(), 32), 8 * v.Type.Size()} {
		half := uint64(1) << (bits - 1)
		if negative && size == half || !negative && (size == half-1 && v.Type.IsSigned() || size == half-1+half) {
			return true
		}
	}
	return false
}

func subnormal(v data.Value) bool {
	size := math.Abs(v.Float())
	return size < 0x1p-1022 || v.Type == data.Float32 && size < 0x1p-126
}
