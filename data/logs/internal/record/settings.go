package record

import (
	"regexp"
	"slices"
	"strings"
)

// Settings is what the user has said about a file, as logs.Options describes it. Names are in lower case.
type Settings struct {
	Tick, Checksum, Entity []string
	Values, Ignore         Names
	Radix                  int
	Decimal                string
	Window                 int
	SyncTest               bool
	Pattern                *regexp.Regexp // or nil
	Ticks                  TickStyle      // found out while the files are read
	StepInName             bool           // the file's name gives its tick, unless something in it surely does
}

// The names that --ignore has for what is no column.
const (
	GapsName      = "@gaps"
	AddressesName = "@addresses"
)

// Names is a list of --ignore or --values, in lower case.
type Names []string

// Cover reports whether some name takes in a field, or a kind of line.
func (ns Names) Cover(field string) bool {
	return slices.ContainsFunc(ns, func(name string) bool { return Covers(name, field) })
}

// Covers reports whether a name takes in a field. * stands for any text, pos takes
// in pos.x, and @lines takes in each of its kinds.
func Covers(name, field string) bool {
	field = strings.ToLower(field)
	if part, ok := strings.CutPrefix(field, name); ok && (part == "" || part[0] == '.' || part[0] == ':' && name[0] == '@') {
		return true
	}
	head, tail, hasStar := strings.Cut(name, "*")
	rest, ok := strings.CutPrefix(field, head)
	if !hasStar || !ok {
		return false
	}
	pieces := strings.Split(tail, "*")
	for _, piece := range pieces[:len(pieces)-1] {
		if _, rest, ok = strings.Cut(rest, piece); !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, pieces[len(pieces)-1])
}

// TickKind says how the text of a tick becomes the key by which rows are ordered.
type TickKind uint8

// The kinds of tick.
const (
	WholeTicks TickKind = iota // the key is the number
	HexTicks                   // likewise, but it is hexadecimal without 0x
	TimeTicks                  // the key keeps the order of the times
	TwoParts                   // such as an epoch and an iteration
	ThreeParts
)

// TickStyle is how all files of a comparison give their ticks. The ticks 0, 1 and
// 10 do not show whether 10.5 or 1A will follow, so the files are read as having
// whole numbers until a tick shows otherwise, and are then read again.
type TickStyle struct {
	Kind       TickKind
	ByPosition bool // the frames of a trajectory are counted, since their titles do not number them
}
