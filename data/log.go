package data

import (
	"fmt"
	"math"
	"strconv"

	"github.com/ulplab/ulplab/internal/leftover"
)

// World is the entity of the values that a log gives for no entity in
// particular, such as a total energy.
const World int64 = math.MinInt64

// Log says how a run was read from somebody's log, and so what its values can
// prove. A log may have a checksum or state at only some of its ticks, and may
// lack single values: see [Absent].
type Log struct {
	File         string            `json:"-"`             // that a [Locator]'s lines are in
	ChecksumBits int               `json:"checksum_bits"` // 0 if it has no checksum
	Formats      map[string]Format `json:"formats"`       // by field
	// LeftOut names the values that are compared as text and not as columns, though
	// their names do not show them to be incidental.
	LeftOut []string `json:"-"`
	// Round is the run's place in its file, from 1, where several files each hold several
	// runs. Only runs of one round are compared with each other. 0 goes with any.
	Round int `json:"-"`
	// Leftover is the rest of the log, which package analysis compares as text. It may be nil.
	Leftover *leftover.Account `json:"-"`
	// Labels gives the text that an entity, or a value of a text field, stands for.
	Labels map[int64]string `json:"-"`
}

// Format says how the values of a field were written down. The zero value
// means as they are, bit for bit.
type Format struct {
	Text bool `json:"text,omitempty"` // the values are keys of Labels
	Hash bool `json:"hash,omitempty"` // the values are checksums, so have no distance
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
	// 0. For x, y and z, a tick may update it through values of [World] such as
	// box.xlo, box.xhi and box.xtilt, which are the bounds as LAMMPS dumps them.
	Period float64 `json:"period,omitempty"`
}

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

// Locator tells where in a file a frame's values were read.
type Locator interface {
	// Line returns the line of a value, from 1, or 0 if there is none. With the
	// field "" it returns the entity's first line.
	Line(entity int64, field string) int64
	// ChecksumLine returns the line of the checksum, or 0.
	ChecksumLine() int64
}

// EntityName returns an entity as the log calls it, or "" for [World]. l may be nil.
func (l *Log) EntityName(entity int64) string {
	if l == nil {
		return strconv.FormatInt(entity, 10)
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

// Spell returns a value of a field as text. l may be nil.
func (l *Log) Spell(field string, v Value) string {
	switch f := l.Format(field); {
	case f.Text:
		return l.Labels[int64(v.Bits)]
	case f.Hash:
		return fmt.Sprintf("%016X", v.Bits)
	}
	return v.String()
}
