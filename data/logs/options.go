// Package logs reads the files that people already have as [data.Stream]s:
// console logs, CSV and other tables, JSON Lines, LAMMPS dumps and other tools'
// Arrow files. docs/logs.md says what it recognises.
//
// A file is parsed once, into rows of numbers that go to a temporary file. Only
// then, with all files seen, are the columns' types settled and the rows
// gathered into ticks. So a value on the last line can still widen a column,
// standard input can hold several runs, and memory does not grow with the file.
package logs

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/internal/leftover"
)

// The limits of a log.
const (
	DefaultWindow = 1024
	MaxWindow     = 1 << 20

	maxLineBytes  = 32 << 20
	maxColumns    = 1024
	maxNameBytes  = 256
	maxTickRows   = 1 << 24 // rows of one tick
	maxTickCells  = 1 << 27 // its entities times the file's columns
	maxHeldBytes  = 1 << 30 // of rows in memory, for a window or a sort
	maxSortedRows = 10_000_000
	maxLabels     = 1 << 20   // different names of entities and text values
	maxRuns       = 256       // in one file
	maxInflation  = 500       // of a gzipped file, once past freeInflation
	freeInflation = 128 << 20 // bytes
	maxInputBytes = 256 << 30 // after decompression
	radixPrefix   = 100_000   // checksums
	surveyBytes   = 2 << 20   // of a file's start, from which its layout is worked out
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
	// Values names fields to take that would be left out as incidental. "@text",
	// "@lines" and "@repeats" count every difference in such parts as one of state.
	Values []string
	// Ignore names fields to leave out, also of traces. * stands for any text,
	// pos takes in pos.x, and "checksum" is the checksum whatever its name.
	// "@text" is what is left of lines with a tick or an entity, "@lines" all other
	// lines, and "@repeats" all but the last of a value that a tick gives twice.
	Ignore []string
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
	// Stdin is read for the path "-".
	Stdin io.Reader

	ticks   tickStyle // found out while the files are read
	pattern *regexp.Regexp
}

// Validate returns the error that [Open] would give for the options alone.
func (o Options) Validate() error { return o.prepare() }

func (o *Options) prepare() (err error) {
	o.Window = cmp.Or(o.Window, DefaultWindow)
	switch {
	case o.Radix != 0 && o.Radix != 10 && o.Radix != 16:
		return fmt.Errorf("--radix takes 10 or 16, not %d", o.Radix)
	case o.Decimal != "" && o.Decimal != "point" && o.Decimal != "comma":
		return fmt.Errorf("--decimal takes point or comma, not %q", o.Decimal)
	case o.Window < 0 || o.Window > MaxWindow:
		return fmt.Errorf("--window takes 1 to %d ticks, not %d", MaxWindow, o.Window)
	case o.Offset < -maxTick || o.Offset > maxTick:
		return errors.New("--offset is too large")
	}
	for _, list := range []*[]string{&o.Tick, &o.Checksum, &o.Entity, &o.Values, &o.Ignore} {
		*list = slices.Clone(*list)
		for i, name := range *list {
			(*list)[i] = strings.ToLower(strings.TrimSpace(name))
		}
	}
	if o.Pattern != "" {
		o.pattern, err = compilePattern(o.Pattern)
	}
	return err
}

// covers reports whether a pattern of Ignore or Values takes in a field.
func covers(pattern, field string) bool {
	field = strings.ToLower(field)
	quoted := strings.NewReplacer(`\`, `\\`, `[`, `\[`, `?`, `\?`, "/", "\x00").Replace(pattern)
	matches, _ := path.Match(quoted, strings.ReplaceAll(field, "/", "\x00")) // it is well-formed once quoted
	return matches || strings.HasPrefix(field, pattern+".")
}

func anyCovers(patterns []string, field string) bool {
	return slices.ContainsFunc(patterns, func(p string) bool { return covers(p, field) })
}

// rules returns what the options say about text.
func (o *Options) rules() leftover.Rules {
	return leftover.Rules{
		IgnoreText: slices.Contains(o.Ignore, leftover.TextName), TextIsState: slices.Contains(o.Values, leftover.TextName),
		IgnoreLines: slices.Contains(o.Ignore, leftover.LinesName), LinesAreState: slices.Contains(o.Values, leftover.LinesName),
		RepeatsAreState: slices.Contains(o.Values, leftover.RepeatsName),
	}
}
