// Package logs reads the files that people already have as [data.Stream]s:
// console logs, CSV and other tables, JSON Lines, LAMMPS dumps and other tools'
// Arrow files. docs/log-formats.md says what it recognises.
//
// A file is parsed once, into rows of numbers that go to a temporary file. Only
// then, with all files seen, are the columns' types settled and the rows
// gathered into ticks. So a value on the last line can still widen a column,
// standard input can hold several runs, and memory does not grow with the file.
//
// Start with [Inspect], to see what is taken from a file, and [Open], to read it. To compare files,
// experiments.Diff is shorter.
package logs

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data/logs/internal/formats"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/internal/numeral"
)

// The limits of a log.
const (
	DefaultWindow = 1024
	MaxWindow     = 1 << 20
)

// Options settles what a file leaves open. The zero value reads most files.
// Names match in any letter case.
type Options struct {
	// Pattern is a regular expression for the lines to take. Its named groups are
	// tick, checksum, entity, field and value; any other is a field of that name.
	// A line without a tick takes that of an earlier line.
	Pattern string
	// These name columns, keys or the labels in a console log. A file may lack
	// some, since two files need not agree on names. In a table without a header
	// they are numbers from 1. The entity "row" numbers the rows of each tick.
	Tick, Checksum, Entity []string
	// Values names fields that are state, whatever their names or shapes suggest, so that no
	// difference in them is doubtful. "@text", "@lines" and "@repeats" do so for such parts.
	Values []string
	// Ignore names fields to leave out, also of traces. * stands for any text,
	// pos takes in pos.x, and "checksum" is the checksum whatever its name.
	// "@text" is what is left of lines with a tick or an entity, "@lines" all other
	// lines, "@lines:saved game" those of one kind, and "@repeats" all but the last
	// of a value that a tick gives twice. docs/logs.md has the others.
	Ignore []string
	// MayIgnore is Ignore for names that the runs need not have, such as those of [Options.AddIgnoreFile].
	// IgnoreFiles says which files they came from.
	MayIgnore   []string `json:"may_ignore"`
	IgnoreFiles []string `json:"ignore_files"`
	// Radix is 10 or 16, for checksums that are all digits. 0 works it out.
	Radix int
	// Decimal is "point" or "comma". The other mark then groups thousands.
	Decimal string
	// Window is how many logged ticks a rollback may go back. 0 means [DefaultWindow].
	Window int
	// SyncTest compares each tick's repeats with its first values, as a run of
	// their own. Otherwise the last values count.
	SyncTest bool
	// Offset is added to the ticks of every run but the first.
	Offset int64
	// Names says what to call each path in messages. By default it is the path.
	Names []string
	// Stdin is read for the path "-".
	Stdin io.Reader `json:"-"`
}

// Validate returns the error that [Open] would give for the options alone.
func (o Options) Validate() error {
	_, err := o.settings()
	return err
}

// settings checks the options, and returns them as the stages of reading use them.
func (o Options) settings() (s *record.Settings, err error) {
	o.Window = cmp.Or(o.Window, DefaultWindow)
	switch {
	case o.Radix != 0 && o.Radix != 10 && o.Radix != 16:
		return nil, fmt.Errorf("--radix takes 10 or 16, not %d", o.Radix)
	case o.Decimal != "" && o.Decimal != "point" && o.Decimal != "comma":
		return nil, fmt.Errorf("--decimal takes point or comma, not %q", o.Decimal)
	case o.Window < 0 || o.Window > MaxWindow:
		return nil, fmt.Errorf("--window takes 1 to %d ticks, not %d", MaxWindow, o.Window)
	case o.Offset < -numeral.MaxTick || o.Offset > numeral.MaxTick:
		return nil, errors.New("--offset is too large")
	}
	s = &record.Settings{
		Tick: lowered(o.Tick), Checksum: lowered(o.Checksum), Entity: lowered(o.Entity),
		Values: lowered(o.Values), Ignore: lowered(slices.Concat(o.Ignore, o.MayIgnore)),
		Radix: o.Radix, Decimal: o.Decimal, Window: o.Window, SyncTest: o.SyncTest,
	}
	if o.Pattern != "" {
		s.Pattern, err = formats.CompilePattern(o.Pattern)
	}
	return s, err
}

// lowered returns the names that are not empty, in lower case.
func lowered(given []string) (names []string) {
	for _, name := range given {
		if name = strings.ToLower(strings.TrimSpace(name)); name != "" {
			names = append(names, name)
		}
	}
	return names
}
