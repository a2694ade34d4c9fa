package data

import (
	"context"
	"fmt"
	"math"
	"strconv"
)

// World is the entity of the values that a log gives for no entity in
// particular, such as a total energy.
const World int64 = math.MinInt64

// Log says how a run was read from somebody's log, and so what its values can
// prove. A log may have a checksum or state at only some of its ticks, and may
// lack single values: see [Absent].
type Log struct {
	Files        []string          `json:"-"`             // that a [Locator]'s lines are in
	ChecksumBits int               `json:"checksum_bits"` // 0 if it has no checksum
	Formats      map[string]Format `json:"formats"`       // by field, or by the name of a [LineColumn]
	Clock        Clock             `json:"clock,omitzero"`
	HasLines     bool              `json:"lines,omitempty"`       // its frames may have Text
	Cut          bool              `json:"cut,omitempty"`         // the file stops within its last tick
	ShortTimes   bool              `json:"short_times,omitempty"` // its ticks are times with too few digits to tell one float from the next
	// AllTicks means that a tick which it lacks was lost, and not left out by design. So it is for arrays and folders.
	AllTicks bool `json:"all_ticks,omitempty"`
	// Shapes is nil unless the run is one of arrays. Its columns then end with their own last cell.
	Shapes map[string]Shape `json:"shapes,omitzero"`
	// Hashed means that each column of a frame is one hash, over the ticks since the frame before.
	Hashed bool `json:"-"`
	// ValuesOnly means that it was imported as a trace of format 1, which has no lines, and may lack entities that they gave.
	ValuesOnly bool `json:"-"`
	// Excerpt means that it has only some ticks by design, as the repeats of a sync test do.
	Excerpt bool `json:"-"`
	// Round is the run's place in its file, from 1, where several files each hold several
	// runs. Only runs of one round are compared with each other. 0 goes with any.
	Round int `json:"-"`
	// Banner has the lines before the first tick.
	Banner []Line `json:"-"`
	// Labels gives the name of each entity that is not known by a number.
	Labels map[int64]string `json:"-"`
	// Quote returns lines of one of the Files by their numbers, as far as it can be read again. It may be nil.
	Quote func(ctx context.Context, file string, numbers []int64) map[int64]string `json:"-"`
}

// Line is a line of a file.
type Line struct {
	Number int64  `json:"line"`
	Text   string `json:"text"`
}

// Format says how the values of a field were written down. The zero value
// means as they are, bit for bit.
type Format struct {
	Hash  bool `json:"hash,omitempty"` // the values are checksums, so have no distance
	Looks Look `json:"looks,omitempty"`
	State bool `json:"state,omitempty"` // the user has said that it is state, so no difference in it is doubtful
	Loose bool `json:"loose,omitempty"` // it stands on lines that have neither a tick nor an entity
	// Array means that it is from a file of arrays, and not a value that a program happened to print. Its [Null] is the fill value.
	Array bool `json:"array,omitempty"`

	// Digits is the most significant digits that a float was printed with, or 0
	// if the floats were not printed in decimal.
	Digits int `json:"digits,omitempty"`
	// UsualDigits and UsualDecimals are the commonest lengths. Fixed means that
	// every value has those decimals.
	UsualDigits   int  `json:"usual_digits,omitempty"`
	UsualDecimals int  `json:"usual_decimals,omitempty"`
	Fixed         bool `json:"fixed,omitempty"`
	Single        bool `json:"single,omitempty"` // every value is the print of a float32
	// Step is 0 if the digits tell every float from its neighbours. Otherwise it
	// is the largest gap between two values that they can show.
	Step float64 `json:"step,omitempty"`

	// Period is the length of the periodic box that the field is a position in, or
	// 0. For x, y and z, a tick may update it through values of [World]: LAMMPS's
	// bounds such as box.xlo, extended XYZ's lattice.0 to lattice.8, or GROMACS's box.x.
	Period float64 `json:"period,omitempty"`
}

// Look is what makes a field look as if it told of the machine, and not of the simulation.
type Look string

// The looks. Most fields have none.
const (
	ClockName Look = "clock"    // its name suggests a clock or a resource
	Durations Look = "duration" // its values are such
	Addresses Look = "address"
	Dates     Look = "date"  // or times of day
	Order     Look = "order" // it is the order of some lines
)

// Rounding returns how far a value printed as x may have been from x.
func (f Format) Rounding(x float64) float64 {
	switch {
	case f.Step == 0:
		return 0
	case f.Fixed:
		return math.Pow10(-f.UsualDecimals) / 2
	case x == 0 || x-x != 0:
		return 0
	}
	return math.Pow10(int(math.Floor(math.Log10(math.Abs(x))+1e-14))+1-f.Digits) / 2
}

// Absent returns what stands in a log's column for a value that the log does
// not give. As a float it is a signalling NaN, which no arithmetic produces.
func Absent(t Type) Value {
	if t.Size() == 4 {
		return Value{t, 0x7FA5A85E}
	}
	return Value{t, 0x7FF4A85EA85EA85E}
}

// Null returns what stands in a log's column of numbers where the log says that there is
// no value, as with null or n/a. It is the NaN after [Absent].
func Null(t Type) Value { return Value{t, Absent(t).Bits + 1} }

// Locator tells where a frame's values were read. [Log.Locate] makes a file and a line of its answers.
type Locator interface {
	// Line returns the line of a value, from 1, or 0 if there is none. With the
	// field "" it returns the entity's first line.
	Line(entity int64, field string) int64
	// ChecksumLine returns the line of the checksum, or 0.
	ChecksumLine() int64
	// TextLine returns where line i of a column of the frame's Text stands, or 0.
	TextLine(c LineColumn, i int) int64
}

const lineBits = 40

// LineIn returns a line of one of a log's Files as a [Locator] gives it.
func LineIn(file int, line int64) int64 { return int64(file)<<lineBits | line }

// Locate undoes [LineIn].
func (l *Log) Locate(located int64) (file string, line int64) {
	return l.Files[located>>lineBits], located & (1<<lineBits - 1)
}

// EntityName returns an entity as the log calls it, or "" for [World]. A cell of an array
// is named with its field, as in dens[y=1, x=2], and a single value is "". l may be nil.
func (l *Log) EntityName(entity int64, field string) string {
	switch {
	case l == nil:
		return strconv.FormatInt(entity, 10)
	case len(l.Shape(field)) > 0:
		return field + l.Shape(field).Subscript(entity)
	case l.Shapes != nil && field != "":
		return ""
	}
	if label, ok := l.Labels[entity]; ok || entity == World {
		return label
	}
	return strconv.FormatInt(entity, 10)
}

// Format returns the format of a field. l may be nil.
func (l *Log) Format(field string) Format {
	if l == nil {
		return Format{}
	}
	return l.Formats[field]
}

// Spell returns value i of a column as text. l may be nil.
func (l *Log) Spell(c Column, i int) string {
	switch v := c.At(i); {
	case l != nil && v == Absent(v.Type):
		return "absent"
	case c.Type == Text:
		return c.texts[i]
	case l != nil && v == Null(v.Type):
		return "null"
	case l.Format(c.Name).Hash:
		return fmt.Sprintf("%016X", v.Bits)
	default:
		return v.String()
	}
}
