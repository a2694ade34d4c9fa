// Package leftover compares the parts of two logs that were not read as values.
// A reader accounts for each such part as a [Remark], or sets it aside under a
// name. So recognising less makes an answer less exact, but never "same".
package leftover

import (
	"context"
	"iter"
)

// The names for --ignore and --values that stand for parts of a log other than fields.
const (
	TextName    = "@text"    // rows and events
	LinesName   = "@lines"   // other lines
	RepeatsName = "@repeats" // all but the last of a value given twice
)

// Blank stands in a remark's text for what was taken as a value, or set aside.
const Blank = "\x00"

// Openers are the marks between a common prefix and what it stands before.
const Openers = ` [{("`

// Class says what kind of thing a remark is, and so what a difference in it shows.
type Class uint8

// The classes of remark.
const (
	Row     Class = iota // what is left of a line that gave values
	Event                // a line or record with a tick or an entity, that gave none
	Value                // a named value that is not a column
	Suspect              // such a value, whose name suggests that it is incidental
	Other                // any other line
	Null                 // says that an entity has no value of a name
	Empty                // says that the tick has no entities
	Repeat               // one of several rows that give one value
)

// Remark is a part of a log that is compared as text.
type Remark struct {
	Class     Class
	Entity    int64
	HasEntity bool
	Open      bool   // it ends the file, and may be cut short
	Bare      bool   // an event that only names its tick
	Stateful  bool   // it looks like state, as a checksum in the banner does
	Duration  bool   // a suspect that has a unit of time
	Ambiguous bool   // a suspect that agrees for a while even where it is the machine's, as a countdown does
	Layout    uint64 // stands for the names of the values that a row gave
	Name      string // of a value
	Text      string // what is compared
	Line      int64
	Source    string // the line or the named value as it stands in the file, or ""
}

// Tick is the remarks of one tick.
type Tick struct {
	N           int64
	HasRows     bool // it has values or a checksum
	HasEntities bool
	Remarks     []Remark
}

// Rules is what the user has said about text.
type Rules struct {
	IgnoreText, IgnoreLines    bool
	TextIsState, LinesAreState bool
	RepeatsAreState            bool
}

// Account is what a run's log holds beside its values.
type Account struct {
	File        string
	Rules       Rules
	Ticks       iter.Seq2[*Tick, error] // ascending
	HasRemarks  bool
	ByPosition  bool              // its ticks are the places of its lines, and its checksums their hashes
	Cut         bool              // the file may stop within its last tick
	Final       int64             // the last tick that it names
	First, Last int64             // of the ticks with rows
	Digest      uint64            // equal for accounts with equal ticks
	Banner      []Remark          // the lines before the first tick
	Aside       map[string]uint64 // for each thing that was set aside, a digest of it
	// Lines returns the lines with these numbers, as far as the file can be read again.
	Lines     func(ctx context.Context, numbers []int64) map[int64]string
	Layouts   map[uint64]int64 // counts the rows of each layout
	Unmatched []string         // its fields of text that some other run lacks
	Names     map[string]bool  // of its values
	Prefix    string           // the words that all its lines of state begin with
}

// Renumbered returns the account with other ticks. a may be nil.
func (a *Account) Renumbered(tick func(int64) int64) *Account {
	if a == nil {
		return nil
	}
	moved := *a
	moved.First, moved.Last, moved.Final = tick(a.First), tick(a.Last), tick(a.Final)
	moved.Digest += uint64(moved.First)
	moved.Ticks = func(yield func(*Tick, error) bool) {
		for t, err := range a.Ticks {
			if t != nil {
				t.N = tick(t.N)
			}
			if !yield(t, err) {
				return
			}
		}
	}
	return &moved
}

// Repeater is a frame's locator that knows the tick's remarks of the class [Repeat].
type Repeater interface{ Repeats() []Remark }

// Difference is a place at which the text shows that two runs diverged.
type Difference struct {
	Tick   int64
	Entity int64
	Field  string // "" if the place has no name
	Ignore string // the name with which --ignore leaves it out, or ""
	Sides  [2]Quote
}

// Quote is a line with the place that differs. It is zero where a log has no such line.
type Quote struct {
	Line   int64
	Part   string
	Marked string // the line, with the part between » and «
}

// Findings is what the text of two logs shows.
type Findings struct {
	Related bool        // one program seems to have written both
	First   *Difference // or nil
	Ticks   []int64     // that differ, ascending
	Doubts  []string
	// Gaps are doubts only where no checksums stand in for what was not compared.
	Gaps  []string
	Notes []string

	changing string // cites the first text that changes and has no counterpart
}
