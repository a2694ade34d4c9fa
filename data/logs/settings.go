package logs

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/internal/leftover"
)

// settings is what the user has said about a file, as logs.Options describes it. Names are in lower case.
type settings struct {
	Tick, Checksum, Entity []string
	Values, Ignore         []string
	Radix                  int
	Decimal                string
	Window                 int
	SyncTest               bool
	pattern                *regexp.Regexp // or nil
	ticks                  tickStyle      // found out while the files are read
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
func (o *settings) rules() leftover.Rules {
	return leftover.Rules{
		IgnoreText: slices.Contains(o.Ignore, leftover.TextName), TextIsState: slices.Contains(o.Values, leftover.TextName),
		IgnoreLines: slices.Contains(o.Ignore, leftover.LinesName), LinesAreState: slices.Contains(o.Values, leftover.LinesName),
		RepeatsAreState: slices.Contains(o.Values, leftover.RepeatsName),
	}
}
