package align

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/internal/lex"
	"github.com/ulplab/ulplab/internal/numeral"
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

var integerNames = lex.WordSet("flags flag mask seed rng random rand state id input inputs buttons colour color raw fixed addr ptr")

func classOf(c *record.Column) class {
	hex := c.Tags[numeral.TagHex] > 0 || c.AsHex
	switch {
	case c.Hashes != nil:
		return checksums
	case c.Tags[numeral.TagText] > 0, (c.Tags[numeral.TagHex] > 0 || c.Unroundable) && c.Tags[numeral.TagFloat] > 0, c.HexOnly && !isAllHex(c):
		return texts
	case c.IsBits || c.Tags[numeral.TagFloat]+c.Tags[numeral.TagFloat32] > 0 || !hex && c.Precision.Scientific:
		return floats
	case hex && c.Tags[numeral.TagInt] == 0 && (c.HexDigits == 8 || c.HexDigits == 16) && !slices.ContainsFunc(lex.SplitName(c.Source), func(p string) bool { return integerNames[p] }):
		return patterns
	}
	return integers
}

// isAllHex reports whether each of a column's numbers may be one in hexadecimal, of a float's width.
func isAllHex(c *record.Column) bool {
	return c.Tags[numeral.TagDigits] > 0 && c.Tags[numeral.TagDigits]+c.Tags[numeral.TagHex]+c.Tags[numeral.TagNull] == c.Count
}

// givesBits reports whether the column's whole numbers are the bits of floats.
func givesBits(c *record.Column) bool {
	return c.Field.Type.IsFloat() && (c.IsBits || c.Tags[numeral.TagHex] > 0 || c.AsHex)
}

// single reports whether every value is, or is the print of, a float32.
func single(c *record.Column) bool {
	if c.IsBits || c.Tags[numeral.TagHex] > 0 || c.AsHex {
		return c.HexDigits <= 8 && !c.Wide
	}
	return !c.Double && !c.Precision.NotSingle
}

// chooseTypes gives each field the type that it shares with the other runs.
func (s *settlement) chooseTypes(f *record.File) error {
	var printed []record.PrintedColumn
	for _, c := range f.Fields {
		peers := s.byName[c.Name]
		for _, d := range peers {
			d.AsHex = d.Hashes == nil && isAllHex(d) && (d.IsBits || slices.ContainsFunc(peers, func(e *record.Column) bool { return e.HexOnly }))
		}
		c.Field.Name = c.Name
		var recorded []data.Type
		for _, field := range s.byRecordedName[c.Name] {
			c.Field.Name, recorded = field.Name, append(recorded, field.Type)
		}
		c.Field.Type = chooseType(c, peers, recorded)
		c.BitsGiven, c.Absent, c.Narrow, c.Decimals = givesBits(c), data.Absent(c.Field.Type).Bits, c.Field.Type == data.Float32, c.Field.Type.IsFloat()
		if c.BitsGiven && !c.IsBits {
			f.Note("Values in hexadecimal were read as the bits of floats.")
		}
		if isPrinted(c) {
			printed = append(printed, record.PrintedColumn{DigitWatch: &c.Precision, Type: printedType(c), Apart: c.Apart})
		}
	}
	by := record.PrinterOf(printed)
	for _, c := range f.Fields {
		if isPrinted(c) {
			c.Format = c.Precision.Format(printedType(c), by)
		}
		c.Format.Hash, c.Format.Looks, c.Format.Loose, c.Format.Period = c.Hashes != nil, lookOf(c), c.Loose, c.Period
	}
	return nil
}

// isPrinted reports whether a column has floats in decimal, be it as a part of its text.
func isPrinted(c *record.Column) bool {
	return c.Field.Type.IsFloat() && !c.BitsGiven || c.Field.Type == data.Text && c.Precision.Count > 0
}

func printedType(c *record.Column) data.Type { return floatType(&c.Precision, c.Field.Type) }

// floatType returns a type if it is that of a float, and else the one that some digits suggest.
func floatType(digits *record.DigitWatch, t data.Type) data.Type {
	switch {
	case t.IsFloat():
		return t
	case digits.NotSingle:
		return data.Float64
	}
	return data.Float32
}

// lineFormats returns the formats of a file's columns of lines. Their floats
// are held to have enough digits only where there is no other evidence.
func lineFormats(f *record.File) map[string]data.Format {
	formats := map[string]data.Format{}
	if f.Checksum != nil || slices.ContainsFunc(f.Fields, func(c *record.Column) bool { return c.Field.Type.IsFloat() && c.Format.Looks == "" }) {
		return formats
	}
	for _, c := range data.LineColumns {
		if digits := &f.Floats[c]; digits.Count > 0 {
			t := floatType(digits, data.Text)
			formats[c.String()] = digits.Format(t, record.PrinterOf([]record.PrintedColumn{{DigitWatch: digits, Type: t}}))
		}
	}
	return formats
}

func lookOf(c *record.Column) data.Look {
	switch {
	case c.Hashes != nil:
		return ""
	case c.Classes == 1<<lex.Date && c.Tags[numeral.TagText]+c.Tags[numeral.TagNull] == c.Count:
		return data.Dates
	case c.Classes&^(1<<lex.Date|1<<lex.Duration) == 0 && c.Classes != 0: // 0:59 goes on as 1:00:00
		return data.Durations
	case c.Classes == 1<<lex.Address:
		return data.Addresses
	case lex.NamesClock(c.Source):
		return data.ClockName
	}
	return ""
}

func chooseType(c *record.Column, peers []*record.Column, recorded []data.Type) data.Type {
	some := func(k class) bool {
		return slices.ContainsFunc(peers, func(d *record.Column) bool { return classOf(d) == k })
	}
	anyFloat := some(floats) || slices.ContainsFunc(recorded, data.Type.IsFloat)
	switch k := classOf(c); {
	case some(texts), slices.Contains(recorded, data.Text):
		return data.Text
	case k == checksums:
		return data.Uint64
	case k == floats, k == patterns && (anyFloat || !some(integers) && len(recorded) == 0), k == integers && anyFloat && c.Precision.Greatest < 1<<53:
	case c.Negative || c.Tags[numeral.TagUint]+c.Tags[numeral.TagHex] == 0 && !c.AsHex:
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
	binary := c.Tags[numeral.TagFloat32]+c.Tags[numeral.TagHex] > 0 || c.AsHex || c.IsBits
	all := !slices.ContainsFunc(peers, func(d *record.Column) bool { return !single(d) }) && !slices.Contains(recorded, data.Float64)
	if binary || all && (slices.ContainsFunc(peers, shown) || len(recorded) > 0) {
		return data.Float32
	}
	return data.Float64
}

// convert returns the bits that a spooled cell has in its field's type, which is not text.
func convert(c *record.Column, t numeral.Tag, value []byte) uint64 {
	if t != numeral.TagFloat || !c.Decimals {
		return convertRare(c, t, value)
	}
	bits := binary.LittleEndian.Uint64(value)
	if c.Narrow {
		return uint64(math.Float32bits(float32(math.Float64frombits(bits))))
	}
	return bits
}

func convertRare(c *record.Column, t numeral.Tag, value []byte) uint64 {
	if c.Hashes != nil {
		words := digest(c, t, value).Words()
		if words[1]|words[2]|words[3] == 0 {
			return words[0]
		}
		raw, _ := binary.Append(nil, binary.LittleEndian, words) // an array always encodes
		return xxh3.Hash(raw)
	}
	var bits uint64
	switch {
	case t == numeral.TagNull:
		return data.Null(c.Field.Type).Bits
	case t != numeral.TagDigits:
		bits = binary.LittleEndian.Uint64(value)
	case c.AsHex:
		bits, _ = numeral.ScanHex(value)
	default:
		var n numeral.Number
		n.ParseDecimal(value)
		t, bits = n.Tag, n.Bits
	}
	switch {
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

func digest(c *record.Column, t numeral.Tag, value []byte) data.Digest {
	narrowed := func(word uint64) uint64 {
		if c.Hashes.Extended && word == uint64(int32(word)) {
			return uint64(uint32(word))
		}
		return word
	}
	if t != numeral.TagDigits {
		return data.NewDigest(narrowed(binary.LittleEndian.Uint64(value)))
	}
	w := c.Hashes.Words(value)
	w[0] = narrowed(w[0])
	return data.WideDigest(w)
}

// textOf returns a spooled cell as text, which may be valid only as long as the cell is.
func textOf(t numeral.Tag, value []byte) string {
	if t >= numeral.TagNull {
		return numeral.View(value)
	}
	switch bits := binary.LittleEndian.Uint64(value); t {
	case numeral.TagInt:
		return strconv.FormatInt(int64(bits), 10)
	case numeral.TagHex:
		return "0x" + strconv.FormatUint(bits, 16)
	case numeral.TagFloat:
		return strconv.FormatFloat(math.Float64frombits(bits), 'g', -1, 64)
	case numeral.TagFloat32:
		return strconv.FormatFloat(float64(math.Float32frombits(uint32(bits))), 'g', -1, 32)
	default:
		return strconv.FormatUint(bits, 10)
	}
}

// Describe says in a few words how a column was read.
func Describe(c *record.Column) string {
	text := string(c.Field.Type)
	switch f := c.Format; {
	case c.Hashes != nil:
		radix := map[int]string{10: "decimal", 16: "hexadecimal"}[c.Hashes.Radix]
		text = fmt.Sprintf("checksum, %s, %d bits", radix, c.Hashes.Bits())
	case c.Field.Type == data.Text:
	case c.BitsGiven:
		text += ", as bits"
	case f.Step > 0 && f.Fixed:
		text = "float, rounded to " + words.Count(f.UsualDecimals, "decimal")
	case f.Step > 0:
		text = "float, rounded to " + words.Count(f.Digits, "digit")
	}
	if c.Format.Looks != "" && c.Meaning.Rank < record.GivenRank {
		text += fmt.Sprintf("; a difference in it is doubtful (%s)", c.Format.Looks)
	}
	return text
}
