package record

import (
	"fmt"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/clock"
	"github.com/ulplab/ulplab/data/logs/internal/hashes"
	"github.com/ulplab/ulplab/data/logs/internal/numeral"
	"github.com/ulplab/ulplab/data/logs/internal/precision"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
)

// Column is a field or a checksum of a file, with what has been seen of it.
type Column struct {
	Index    int
	Name     string // as it is compared
	Source   string // as the file has it
	Meaning  vocab.Meaning
	IsBits   bool          // its name says that it holds the bits of floats
	IsText   bool          // its format says so, whatever a value looks like: Na is sodium
	Hashes   *hashes.Watch // nil unless it holds checksums
	Inline   bool          // a console log gives it on a line with a tick
	Loose    bool          // a console log gives it for no entity, and it was not asked for
	Optional bool          // it is compared only if every run has it
	Period   float64       // as in [data.Format]
	LeftOut  string        // why, or "" if it is compared

	Count       int64
	MayBeTiming bool // its format does not say that a time is the simulation's
	Time        clock.TimeWatch
	Owner       int64 // its first entity
	ManyOwners  bool
	Owners      []int64 // the first few, of a checksum
	Seen        [numeral.TagText + 1]int64
	Example     [numeral.TagText + 1]example // the first of each tag
	Precision   precision.Watch
	Marks       numeral.Marks
	Marked      [3]example // the first with each of marks
	Negative    bool
	Wide        bool // a whole number needs more than 32 bits
	Double      bool // a float given in full does not fit a float32
	Declared64  bool // its file says that it holds float64
	HexDigits   int  // the most
	HexOnly     bool // a value of exactly 8 or 16 digits, with no 0x, is no decimal

	Field     data.Field // as settled
	Format    data.Format
	Absent    uint64 // the bits of data.Absent
	Narrow    bool   // the field is a float32
	Decimals  bool   // a float cell needs at most narrowing
	BitsGiven bool   // whole numbers are the bits of floats
	AsHex     bool   // values without 0x are hexadecimal
}

// example is a cell, for a message.
type example struct {
	line int64
	Text string
}

func (e example) String() string { return fmt.Sprintf("%q in line %d", e.Text, e.line) }

// IsWorldText reports whether the column has text, and is of no entity.
func (c *Column) IsWorldText() bool {
	return c.Seen[numeral.TagLabel] > 0 && c.Owner == data.World && !c.ManyOwners
}

// IsRemarked reports whether the column ended up compared as text.
func (c *Column) IsRemarked() bool {
	return c.LeftOut != "" && c.LeftOut != Ignored && c.LeftOut != Timed
}

// Compared reports whether the column has values, and is not left out.
func (c *Column) Compared() bool { return c.LeftOut == "" && c.Seen != [numeral.TagText + 1]int64{} }
