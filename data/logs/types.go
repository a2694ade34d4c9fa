package logs

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/words"
)

// class is what a column holds, going by its own file.
type class uint8

const (
	integers class = iota
	floats
	patterns // hexadecimal, of a float's width: the bits of floats unless another run has integers
	texts
	hashes
)

var integerNames = wordSet("flags flag mask seed rng random rand state id input inputs buttons colour color raw fixed addr ptr")

func (c *column) class() class {
	hex := c.seen[tagHex] > 0 || c.asHex
	switch {
	case c.hashes != nil:
		return hashes
	case c.seen[tagLabel] > 0:
		return texts
	case c.isBits || c.seen[tagFloat]+c.seen[tagFloat32] > 0 || !hex && c.precision.scientific:
		return floats
	case hex && c.seen[tagInt] == 0 && (c.hexDigits == 8 || c.hexDigits == 16) && !slices.ContainsFunc(splitName(c.source), func(p string) bool { return integerNames[p] }):
		return patterns
	}
	return integers
}

// givesBits reports whether the column's whole numbers are the bits of floats.
func (c *column) givesBits() bool {
	return c.field.Type.IsFloat() && (c.isBits || c.seen[tagHex] > 0 || c.asHex)
}

// single reports whether every value is, or is the print of, a float32.
func (c *column) single() bool {
	if c.isBits || c.seen[tagHex] > 0 || c.asHex {
		return c.hexDigits <= 8 && !c.wide
	}
	return !c.double && !c.precision.notSingle
}

// chooseTypes gives each field the type that it shares with the other runs.
func (f *file) chooseTypes(files []*file, traces []data.Info) {
	for _, c := range f.fields {
		peers := f.counterparts(c, files)
		for _, d := range peers {
			allPadded := d.seen[tagText] > 0 && d.seen[tagText]+d.seen[tagHex] == d.count
			d.asHex = d.hashes == nil && allPadded && (d.isBits || slices.ContainsFunc(peers, func(e *column) bool { return e.hexOnly }))
		}
		var recorded []data.Type
		for _, t := range traces {
			if i := slices.IndexFunc(t.Fields, func(g data.Field) bool { return g.Name == c.field.Name }); i >= 0 {
				recorded = append(recorded, t.Fields[i].Type)
			}
		}
		c.field = data.Field{Name: cmp.Or(c.field.Name, c.name), Type: c.chooseType(peers, recorded)}
		c.bitsGiven, c.absent, c.narrow, c.decimals = c.givesBits(), data.Absent(c.field.Type).Bits, c.field.Type == data.Float32, c.field.Type.IsFloat()
		if c.bitsGiven && !c.isBits {
			f.note("Values in hexadecimal were read as the bits of floats.")
		}
	}
	printed := func(c *column) bool { return c.field.Type.IsFloat() && !c.bitsGiven }
	by := printerOf(slices.DeleteFunc(slices.Clone(f.fields), func(c *column) bool { return !printed(c) }))
	for _, c := range f.fields {
		c.format = data.Format{Text: c.class() == texts, Hash: c.hashes != nil}
		if printed(c) {
			c.format = c.precision.format(c.field.Type, by)
		}
		c.format.Period = c.period
		if c.name == "t" || c.name == "time" || c.name == "dt" {
			c.format.Step = 0 // a clock is printed short, and its rounding hides nothing of the state
		}
	}
}

func (c *column) chooseType(peers []*column, recorded []data.Type) data.Type {
	some := func(k class) bool { return slices.ContainsFunc(peers, func(d *column) bool { return d.class() == k }) }
	anyFloat := some(floats) || slices.ContainsFunc(recorded, data.Type.IsFloat)
	switch k := c.class(); {
	case k == texts || k == hashes:
		return data.Uint64
	case k == floats, k == patterns && (anyFloat || !some(integers) && len(recorded) == 0), k == integers && anyFloat && c.precision.greatest < 1<<53:
	case c.negative || c.seen[tagUint]+c.seen[tagHex] == 0 && !c.asHex:
		return data.Int64
	default:
		return data.Uint64
	}
	if !c.single() {
		return data.Float64
	}
	// Under 7 digits, any decimal is the print of a float32, so they show nothing.
	shown := func(d *column) bool {
		return d.precision.count == 0 && !d.declared64 || d.asHex || d.isBits || d.precision.mostDigits() >= 7
	}
	binary := c.seen[tagFloat32]+c.seen[tagHex] > 0 || c.asHex || c.isBits
	all := !slices.ContainsFunc(peers, func(d *column) bool { return !d.single() }) && !slices.Contains(recorded, data.Float64)
	if binary || all && (slices.ContainsFunc(peers, shown) || len(recorded) > 0) {
		return data.Float32
	}
	return data.Float64
}

// convert returns the bits that a spooled cell has in its field's type.
func (f *file) convert(c *column, t tag, value []byte) uint64 {
	if t != tagFloat || !c.decimals {
		return f.convertRare(c, t, value)
	}
	bits := binary.LittleEndian.Uint64(value)
	if c.narrow {
		return uint64(math.Float32bits(float32(math.Float64frombits(bits))))
	}
	return bits
}

func (f *file) convertRare(c *column, t tag, value []byte) uint64 {
	if c.hashes != nil {
		words := c.digest(t, value).Words()
		if words[1]|words[2]|words[3] == 0 {
			return words[0]
		}
		raw, _ := binary.Append(nil, binary.LittleEndian, words) // an array always encodes
		return xxh3.Hash(raw)
	}
	var bits uint64
	switch {
	case t != tagText:
		bits = binary.LittleEndian.Uint64(value)
	case c.format.Text:
		key, _ := f.label(value) // past the limit it only lacks its text
		return uint64(key)
	case c.asHex:
		bits, _ = scanHex(value)
	default:
		var n number
		n.parseDecimal(value)
		t, bits = n.tag, n.bits
	}
	switch {
	case c.format.Text && t != tagLabel:
		key, _ := f.label([]byte(spell(t, bits)))
		return uint64(key)
	case !c.field.Type.IsFloat():
		return bits
	case c.bitsGiven && t != tagFloat && c.field.Type == data.Float32:
		return uint64(uint32(bits))
	case c.bitsGiven && t != tagFloat, t == tagFloat32 && c.field.Type == data.Float32:
		return bits
	}
	x := math.Float64frombits(bits)
	switch t {
	case tagInt:
		x = float64(int64(bits))
	case tagUint:
		x = float64(bits)
	case tagFloat32:
		x = float64(math.Float32frombits(uint32(bits)))
	}
	if c.field.Type == data.Float32 {
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

func (c *column) digest(t tag, value []byte) data.Digest {
	var w [4]uint64
	if t == tagText {
		w = c.hashes.words(value)
	} else {
		w[0] = binary.LittleEndian.Uint64(value)
	}
	if c.hashes.extended && w[0] == uint64(int32(w[0])) {
		w[0] = uint64(uint32(w[0]))
	}
	return data.WideDigest(w)
}

// describe says in a few words how a column was read.
func (c *column) describe() string {
	switch f := c.format; {
	case c.hashes != nil:
		radix := map[int]string{10: "decimal", 16: "hexadecimal"}[c.hashes.radix]
		return fmt.Sprintf("checksum, %s, %d bits", radix, c.hashes.bits())
	case f.Text:
		return "text"
	case c.bitsGiven:
		return string(c.field.Type) + ", as bits"
	case f.Step > 0 && f.Fixed:
		return "float, rounded to " + words.Count(f.UsualDecimals, "decimal")
	case f.Step > 0:
		return "float, rounded to " + words.Count(f.Digits, "digit")
	}
	return string(c.field.Type)
}
