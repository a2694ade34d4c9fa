package arrowfile

import (
	"encoding/hex"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/internal/float16"
)

// readerOf returns a reader of the values of a that are not null. Different
// values give different cells. Arrow's own ValueStr does not promise that.
func readerOf(a arrow.Array) cellReader {
	for ours, theirs := range Types {
		buffers := a.Data().Buffers()
		if ours != data.Text && theirs.ID() == a.DataType().ID() && buffers[1] != nil {
			column, first := data.RawColumn(data.Field{Type: ours}, buffers[1].Bytes()), a.Data().Offset()
			return func(i int) Cell { return Cell{Number: column.At(first + i)} }
		}
	}
	if read := timeReader(a); read != nil {
		return read
	}
	if spell := nestedSpeller(a); spell != nil {
		return func(i int) Cell { return VerbatimCell(spell(i)) }
	}
	switch a := a.(type) {
	case *array.Null:
		return func(int) Cell { return Cell{} }
	case *array.Float16:
		return func(i int) Cell {
			return Cell{Number: data.Value{Type: data.Float32, Bits: uint64(float16.Widen(a.Value(i).Uint16()))}}
		}
	case *array.Boolean:
		return func(i int) Cell { return Cell{Text: strconv.FormatBool(a.Value(i))} }
	case *array.Decimal128:
		return func(i int) Cell { return DecimalCell(a.Value(i).BigInt(), a.DataType().(arrow.DecimalType)) }
	case *array.Decimal256:
		return func(i int) Cell { return DecimalCell(a.Value(i).BigInt(), a.DataType().(arrow.DecimalType)) }
	case *array.FixedSizeBinary:
		return func(i int) Cell { return Cell{Text: "0x" + hex.EncodeToString(a.Value(i))} }
	case interface{ Value(int) []byte }: // read as numbers, 0x01 and 0x0001 would be equal
		return func(i int) Cell { return VerbatimCell("0x" + hex.EncodeToString(a.Value(i))) }
	case interface{ Value(int) string }:
		return func(i int) Cell { return Cell{Text: a.Value(i)} }
	}
	// What is left is the intervals, which Arrow spells in full.
	return func(i int) Cell { return VerbatimCell(a.ValueStr(i)) }
}

// IntegerCell returns the cell of a whole number.
func IntegerCell(n int64) Cell { return Cell{Number: data.Value{Type: data.Int64, Bits: uint64(n)}} }

// VerbatimCell returns a cell whose text is not to be read as a number.
func VerbatimCell(text string) Cell { return Cell{Text: text, Verbatim: true} }

// DecimalCell returns unscaled × 10^-scale: as a float64 if that tells all values
// of the type apart, which it does up to 15 digits, and otherwise as text.
func DecimalCell(unscaled *big.Int, t arrow.DecimalType) Cell {
	const float64Digits, uint64Digits, largestScale = 15, 20, 76
	scale := int(t.GetScale())
	if scale == 0 {
		isInteger := t.GetPrecision() <= uint64Digits && (unscaled.IsInt64() || unscaled.IsUint64())
		return Cell{Text: unscaled.String(), Verbatim: !isInteger}
	}
	scientific := fmt.Sprintf("%ve%d", unscaled, -scale)
	if scale < -largestScale || scale > largestScale {
		return VerbatimCell(scientific)
	}
	exact, _ := new(big.Rat).SetString(scientific) // the text is well-formed
	if t.GetPrecision() <= float64Digits {
		nearest, _ := exact.Float64()
		return Cell{Number: data.Value{Type: data.Float64, Bits: math.Float64bits(nearest)}}
	}
	// Without its trailing zeros, a value reads the same at every scale.
	decimals, _ := exact.FloatPrec()
	return VerbatimCell(exact.FloatString(decimals))
}

// timeReader reads dates and times as ISO 8601 text, and durations as
// nanoseconds, so that the unit of a file does not matter. For any other array
// it returns nil.
func timeReader(a arrow.Array) cellReader {
	const timeOfDay = "15:04:05.999999999"
	const localTime = time.DateOnly + "T" + timeOfDay
	switch a := a.(type) {
	case *array.Timestamp:
		t, layout := a.DataType().(*arrow.TimestampType), time.RFC3339Nano
		if t.TimeZone == "" {
			layout = localTime
		}
		return func(i int) Cell { return VerbatimCell(Instant(int64(a.Value(i)), t.Unit).Format(layout)) }
	case *array.Date32:
		const secondsPerDay = 24 * 60 * 60
		return func(i int) Cell {
			return VerbatimCell(Instant(int64(a.Value(i))*secondsPerDay, arrow.Second).Format(time.DateOnly))
		}
	case *array.Date64: // it should hold whole days, but nothing enforces that
		return func(i int) Cell {
			text := Instant(int64(a.Value(i)), arrow.Millisecond).Format(localTime)
			return VerbatimCell(strings.TrimSuffix(text, "T00:00:00"))
		}
	case *array.Time32:
		unit := a.DataType().(*arrow.Time32Type).Unit
		return func(i int) Cell { return VerbatimCell(Instant(int64(a.Value(i)), unit).Format(timeOfDay)) }
	case *array.Time64:
		unit := a.DataType().(*arrow.Time64Type).Unit
		return func(i int) Cell { return VerbatimCell(Instant(int64(a.Value(i)), unit).Format(timeOfDay)) }
	case *array.Duration:
		unit := a.DataType().(*arrow.DurationType).Unit
		return func(i int) Cell {
			count, each := int64(a.Value(i)), int64(unit.Multiplier())
			if count*each/each != count { // more than 292 years
				return VerbatimCell(fmt.Sprint(count, unit))
			}
			return IntegerCell(count * each)
		}
	}
	return nil
}

// Instant returns the time that is count units after the start of 1970, in UTC.
func Instant(count int64, unit arrow.TimeUnit) time.Time {
	each := int64(unit.Multiplier())
	perSecond := int64(time.Second) / each
	return time.Unix(count/perSecond, count%perSecond*each).UTC()
}

// speller returns value i of an array as text.
type speller func(i int) string

// spellerOf spells any value, as a part of a nested one.
func spellerOf(a arrow.Array) speller {
	spell := nestedSpeller(a)
	if spell == nil {
		read := readerOf(a)
		spell = func(i int) string { return spellCell(read(i)) }
	}
	return func(i int) string {
		if a.IsNull(i) || a.DataType().ID() == arrow.NULL {
			return "null"
		}
		return spell(i)
	}
}

func spellCell(c Cell) string {
	switch {
	case c.Number.Type == "":
		return strconv.Quote(c.Text)
	case math.IsNaN(c.Number.Float()):
		return "NaN(" + c.Number.Hex() + ")"
	case c.Number.Type.IsFloat(): // in one width, so that equal numbers read the same
		return strconv.FormatFloat(c.Number.Float(), 'g', -1, 64)
	}
	return c.Number.String()
}

// nestedSpeller spells values that are made of others. For any other array it
// returns nil.
func nestedSpeller(a arrow.Array) speller {
	if values, place := decoded(a); values != nil {
		spell := spellerOf(values)
		return func(i int) string { return spell(place(i)) }
	}
	switch a := a.(type) {
	case *array.Struct:
		fields := namedSpellers(a.DataType().(*arrow.StructType), a.Field)
		return func(i int) string {
			parts := spellRange(0, int64(len(fields)), func(k int) string { return fields[k](i) })
			return "{" + strings.Join(parts, ", ") + "}"
		}
	case *array.Map:
		key, item := spellerOf(a.Keys()), spellerOf(a.Items())
		return func(i int) string {
			from, to := a.ValueOffsets(i)
			entries := spellRange(from, to, func(k int) string { return key(k) + ": " + item(k) })
			slices.Sort(entries) // their order is often that of a hash table
			return "{" + strings.Join(entries, ", ") + "}"
		}
	case array.ListLike:
		element := spellerOf(a.ListValues())
		return func(i int) string {
			from, to := a.ValueOffsets(i)
			return "[" + strings.Join(spellRange(from, to, element), ", ") + "]"
		}
	case *array.SparseUnion:
		choices := namedSpellers(a.UnionType(), a.Field)
		return func(i int) string { return choices[a.ChildID(i)](i) }
	case *array.DenseUnion:
		choices := namedSpellers(a.UnionType(), a.Field)
		return func(i int) string { return choices[a.ChildID(i)](int(a.ValueOffset(i))) }
	}
	return nil
}

// namedSpellers spells each field of a struct or a union after its name.
func namedSpellers(t arrow.NestedType, field func(int) arrow.Array) (spellers []speller) {
	for k, f := range t.Fields() {
		spell := spellerOf(field(k))
		spellers = append(spellers, func(i int) string { return f.Name + ": " + spell(i) })
	}
	return spellers
}

// spellRange spells the values from one place up to another. A few bytes of a
// file can claim a list of any length, so past a limit it panics, as Arrow does
// on bad input. eachBatch turns that into an error.
func spellRange(from, to int64, spell speller) (parts []string) {
	const maxTextBytes = 32 << 20
	size := 0
	for i := from; i < to; i++ {
		part := spell(int(i))
		size += len(part) + len(", ")
		if size > maxTextBytes {
			panic(fmt.Sprintf("a value is longer, as text, than the limit of %d MiB", maxTextBytes>>20))
		}
		parts = append(parts, part)
	}
	return parts
}
