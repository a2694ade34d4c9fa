package settle

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/clock"
	"github.com/ulplab/ulplab/data/logs/internal/numeral"
	"github.com/ulplab/ulplab/data/logs/internal/precision"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
	"github.com/ulplab/ulplab/internal/words"
)

// class is what a column holds, going by its own file.
type class uint8

const (
	integers class = iota
	floats
	patterns // hexadecimal, of a float's width: the bits of floats unless another run has integers
	texts
	checksums
)

var integerNames = vocab.WordSet("flags flag mask seed rng random rand state id input inputs buttons colour color raw fixed addr ptr")

func classOf(c *record.Column) class {
	hex := c.Seen[numeral.TagHex] > 0 || c.AsHex
	switch {
	case c.Hashes != nil:
		return checksums
	case c.Seen[numeral.TagLabel] > 0:
		return texts
	case c.IsBits || c.Seen[numeral.TagFloat]+c.Seen[numeral.TagFloat32] > 0 || !hex && c.Precision.Scientific:
		return floats
	case hex && c.Seen[numeral.TagInt] == 0 && (c.HexDigits == 8 || c.HexDigits == 16) && !slices.ContainsFunc(vocab.SplitName(c.Source), func(p string) bool { return integerNames[p] }):
		return patterns
	}
	return integers
}

// givesBits reports whether the column's whole numbers are the bits of floats.
func givesBits(c *record.Column) bool {
	return c.Field.Type.IsFloat() && (c.IsBits || c.Seen[numeral.TagHex] > 0 || c.AsHex)
}

// single reports whether every value is, or is the print of, a float32.
func single(c *record.Column) bool {
	if c.IsBits || c.Seen[numeral.TagHex] > 0 || c.AsHex {
		return c.HexDigits <= 8 && !c.Wide
	}
	return !c.Double && !c.Precision.NotSingle
}

// chooseTypes gives each field the type that it shares with the other runs.
func chooseTypes(f *record.File, files []*record.File, traces []data.Info) {
	for _, c := range f.Fields {
		peers := counterparts(f, c, files)
		for _, d := range peers {
			allPadded := d.Seen[numeral.TagText] > 0 && d.Seen[numeral.TagText]+d.Seen[numeral.TagHex] == d.Count
			d.AsHex = d.Hashes == nil && allPadded && (d.IsBits || slices.ContainsFunc(peers, func(e *record.Column) bool { return e.HexOnly }))
		}
		var recorded []data.Type
		for _, t := range traces {
			if i := slices.IndexFunc(t.Fields, func(g data.Field) bool { return g.Name == c.Field.Name }); i >= 0 {
				recorded = append(recorded, t.Fields[i].Type)
			}
		}
		c.Field = data.Field{Name: cmp.Or(c.Field.Name, c.Name), Type: chooseType(c, peers, recorded)}
		c.BitsGiven, c.Absent, c.Narrow, c.Decimals = givesBits(c), data.Absent(c.Field.Type).Bits, c.Field.Type == data.Float32, c.Field.Type.IsFloat()
		if c.BitsGiven && !c.IsBits {
			f.Note("Values in hexadecimal were read as the bits of floats.")
		}
	}
	printed := func(c *record.Column) bool { return c.Field.Type.IsFloat() && !c.BitsGiven }
	var columns []precision.Column
	for _, c := range f.Fields {
		if printed(c) {
			columns = append(columns, precision.Column{Watch: &c.Precision, Type: c.Field.Type, Apart: c.Optional})
		}
	}
	by := precision.PrinterOf(columns)
	for _, c := range f.Fields {
		c.Format = data.Format{Text: classOf(c) == texts, Hash: c.Hashes != nil}
		if printed(c) {
			c.Format = c.Precision.Format(c.Field.Type, by)
		}
		c.Format.Period = c.Period
		if slices.Contains([]string{"t", "time", "dt"}, clock.BareName(c.Name)) {
			c.Format.Step = 0 // a clock is printed short, and its rounding hides nothing of the state
		}
	}
}

func chooseType(c *record.Column, peers []*record.Column, recorded []data.Type) data.Type {
	some := func(k class) bool {
		return slices.ContainsFunc(peers, func(d *record.Column) bool { return classOf(d) == k })
	}
	anyFloat := some(floats) || slices.ContainsFunc(recorded, data.Type.IsFloat)
	switch k := classOf(c); {
	case k == texts || k == checksums:
		return data.Uint64
	case k == floats, k == patterns && (anyFloat || !some(integers) && len(recorded) == 0), k == integers && anyFloat && c.Precision.Greatest < 1<<53:
	case c.Negative || c.Seen[numeral.TagUint]+c.Seen[numeral.TagHex] == 0 && !c.AsHex:
		return data.Int64
	default:
		return data.Uint64
	}
	if !single(c) {
		return data.Float64
	}
	// Under 7 digits, any decimal is the print of a float32, so they show nothing.
	shown := func(d *record.Column) bool {
		return d.Precision.Count == 0 && !d.Declared64 || d.AsHex || d.IsBits || d.Precision.MostDigits() >= 7
	}
	binary := c.Seen[numeral.TagFloat32]+c.Seen[numeral.TagHex] > 0 || c.AsHex || c.IsBits
	all := !slices.ContainsFunc(peers, func(d *record.Column) bool { return !single(d) }) && !slices.Contains(recorded, data.Float64)
	if binary || all && (slices.ContainsFunc(peers, shown) || len(recorded) > 0) {
		return data.Float32
	}
	return data.Float64
}

// Convert returns the bits that a spooled cell has in its field's type.
func Convert(f *record.File, c *record.Column, t numeral.Tag, value []byte) uint64 {
	if t != numeral.TagFloat || !c.Decimals {
		return convertRare(f, c, t, value)
	}
	bits := binary.LittleEndian.Uint64(value)
	if c.Narrow {
		return uint64(math.Float32bits(float32(math.Float64frombits(bits))))
	}
	return bits
}

func convertRare(f *record.File, c *record.Column, t numeral.Tag, value []byte) uint64 {
	if c.Hashes != nil {
		words := Digest(c, t, value).Words()
		if words[1]|words[2]|words[3] == 0 {
			return words[0]
		}
		raw, _ := binary.Append(nil, binary.LittleEndian, words) // an array always encodes
		return xxh3.Hash(raw)
	}
	var bits uint64
	switch {
	case t != numeral.TagText:
		bits = binary.LittleEndian.Uint64(value)
	case c.Format.Text:
		key, _ := f.Label(value) // past the limit it only lacks its text
		return uint64(key)
	case c.AsHex:
		bits, _ = numeral.ScanHex(value)
	default:
		var n numeral.Number
		n.ParseDecimal(value)
		t, bits = n.Tag, n.Bits
	}
	switch {
	case c.Format.Text && t != numeral.TagLabel:
		key, _ := f.Label([]byte(spell(t, bits)))
		return uint64(key)
	case !c.Field.Type.IsFloat():
		return bits
	case c.BitsGiven && t != numeral.TagFloat && c.Field.Type == data.Float32:
		return uint64(uint32(bits))
	case c.BitsGiven && t != numeral.TagFloat, t == numeral.TagFloat32 && c.Field.Type == data.Float32:
		return bits
	}
	x := math.Float64frombits(bits)
	switch t {
	case numeral.TagInt:
		x = float64(int64(bits))
	case numeral.TagUint:
		x = float64(bits)
	case numeral.TagFloat32:
		x = float64(math.Float32frombits(uint32(bits)))
	}
	if c.Field.Type == data.Float32 {
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

func Digest(c *record.Column, t numeral.Tag, value []byte) data.Digest {
	var w [4]uint64
	if t == numeral.TagText {
		w = c.Hashes.Words(value)
	} else {
		w[0] = binary.LittleEndian.Uint64(value)
	}
	if c.Hashes.Extended && w[0] == uint64(int32(w[0])) {
		w[0] = uint64(uint32(w[0]))
	}
	return data.WideDigest(w)
}

// Describe says in a few words how a column was read.
func Describe(c *record.Column) string {
	switch f := c.Format; {
	case c.Hashes != nil:
		radix := map[int]string{10: "decimal", 16: "hexadecimal"}[c.Hashes.Radix]
		return fmt.Sprintf("checksum, %s, %d bits", radix, c.Hashes.Bits())
	case f.Text:
		return "text"
	case c.BitsGiven:
		return string(c.Field.Type) + ", as bits"
	case f.Step > 0 && f.Fixed:
		return "float, rounded to " + words.Count(f.UsualDecimals, "decimal")
	case f.Step > 0:
		return "float, rounded to " + words.Count(f.Digits, "digit")
	}
	return string(c.Field.Type)
}
