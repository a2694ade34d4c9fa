package vocab

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/internal/leftover"
)

// Settings is what the user has said about a file, as logs.Options describes it. Names are in lower case.
type Settings struct {
	Tick, Checksum, Entity []string
	Values, Ignore         []string
	Radix                  int
	Decimal                string
	Window                 int
	SyncTest               bool
	Pattern                *regexp.Regexp // or nil
	Ticks                  TickStyle      // found out while the files are read
}

// Covers reports whether a pattern of Ignore or Values takes in a field.
func Covers(pattern, field string) bool {
	field = strings.ToLower(field)
	quoted := strings.NewReplacer(`\`, `\\`, `[`, `\[`, `?`, `\?`, "/", "\x00").Replace(pattern)
	matches, _ := path.Match(quoted, strings.ReplaceAll(field, "/", "\x00")) // it is well-formed once quoted
	return matches || strings.HasPrefix(field, pattern+".")
}

func AnyCovers(patterns []string, field string) bool {
	return slices.ContainsFunc(patterns, func(p string) bool { return Covers(p, field) })
}

// Rules returns what the options say about text.
func (o *Settings) Rules() leftover.Rules {
	return leftover.Rules{
		IgnoreText: slices.Contains(o.Ignore, leftover.TextName), TextIsState: slices.Contains(o.Values, leftover.TextName),
		IgnoreLines: slices.Contains(o.Ignore, leftover.LinesName), LinesAreState: slices.Contains(o.Values, leftover.LinesName),
		RepeatsAreState: slices.Contains(o.Values, leftover.RepeatsName),
	}
}
