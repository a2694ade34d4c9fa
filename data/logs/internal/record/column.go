package record

import (
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/numeral"
)

// Column is a field or a checksum of a file.
type Column struct {
	Index   int
	Name    string // as it is compared
	Source  string // as the file has it
	Meaning Meaning
	Hashes  *HashWatch // nil unless it holds checksums
	Ignored bool
	Declared
	Seen
	Reading
}

// Declared is what a column's name or its file's format says of it.
type Declared struct {
	IsBits    bool    // it holds the bits of floats
	IsText    bool    // whatever a value looks like: Na is sodium
	Loose     bool    // as in [data.Format]
	Implied   bool    // it follows from other columns, as the number of atoms does, so a run may lack it
	OfOneRank bool    // it is implied, and in a folder holds only for one file
	Apart     bool    // it may be printed in a format of its own, as the box of a dump is
	Period    float64 // as in [data.Format]
}

// Seen is what a column's values have shown.
type Seen struct {
	Count       int64
	Owner       int64 // its first entity
	ManyOwners  bool
	Owners      []int64 // the first few, of a checksum
	Tags        [numeral.TagDigits + 1]int64
	Classes     uint8 // a bit for the lex.Class of each text, and of each number in hexadecimal
	Precision   DigitWatch
	Marks       numeral.Marks
	Marked      [3]string // the first value with each of the marks
	Negative    bool
	Wide        bool // a whole number needs more than 32 bits
	Unroundable bool // a whole number is not that of any double
	Double      bool // a float given in full does not fit a float32
	Declared64  bool // its file says that it holds float64
	HexDigits   int  // the most
	HexOnly     bool // a value of exactly 8 or 16 digits, with no 0x, is no decimal
}

// Reading is how a column is read, as settled once all files are.
type Reading struct {
	Field     data.Field
	Format    data.Format
	Absent    uint64 // the bits of data.Absent
	Narrow    bool   // the field is a float32
	Decimals  bool   // a float cell needs at most narrowing
	BitsGiven bool   // whole numbers are the bits of floats
	AsHex     bool   // values without 0x are hexadecimal
}

// Compared reports whether the column has values, and is not ignored.
func (c *Column) Compared() bool { return !c.Ignored && c.Count > 0 }
