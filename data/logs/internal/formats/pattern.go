package formats

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/record"
)

// patternFormat takes any text, if the user gave a pattern.
func patternFormat(f *record.File, _ []*lineio.Line) readFunc {
	if f.Options.Pattern == nil {
		return nil
	}
	return func(r *lineio.Lines) error { return readPattern(f, r) }
}

// CompilePattern checks the expression of --pattern.
func CompilePattern(text string) (*regexp.Regexp, error) {
	pattern, err := regexp.Compile(text)
	if err != nil {
		return nil, fmt.Errorf("--pattern: %w", err)
	}
	names := slices.DeleteFunc(slices.Clone(pattern.SubexpNames()), func(n string) bool { return n == "" || strings.EqualFold(n, "entity") })
	if ticks := slices.DeleteFunc(slices.Clone(names), func(n string) bool { return !strings.EqualFold(n, "tick") }); len(ticks) == 0 || len(ticks) == len(names) {
		return nil, errors.New(`--pattern needs a group named tick, and one named checksum or for a field, as in 'T(?P<tick>\d+) (?P<checksum>\w+)'`)
	}
	return pattern, nil
}

// readPattern takes every match of the user's pattern. The tick of one match
// holds for those after it.
func readPattern(f *record.File, r *lineio.Lines) error {
	f.Kind = "log read by --pattern"
	pattern := f.Options.Pattern
	var names []string
	position := make([]int, pattern.NumSubexp()+1) // of each group in names, or -1
	for i, name := range pattern.SubexpNames() {
		name = strings.ToLower(name)
		position[i] = slices.Index(names, name)
		if position[i] < 0 && name != "" {
			position[i], names = len(names), append(names, name)
		}
	}
	// The groups' names are the roles, whatever a name like "step" suggests.
	o := *f.Options
	o.Tick, o.Checksum, o.Entity = []string{"tick"}, []string{"checksum"}, append([]string{"entity"}, o.Entity...)
	o.Values = slices.DeleteFunc(slices.Clone(names), func(n string) bool { return f.Options.MeaningOf(n).Role == record.ChecksumRole })
	f.Options = &o
	b, err := f.Bind(names, record.Given{})
	if err != nil {
		return err
	}
	texts, tick := make([][]byte, len(names)), []byte(nil)
	for l, ok := r.Next(); ok; l, ok = r.Next() {
		matches := pattern.FindAllSubmatchIndex(l.Text, -1)
		if len(matches) == 0 {
			f.Skip(l, record.NoMatch)
			continue
		}
		rest := outsideGroups(f, l.Text, matches, position)
		for _, bounds := range matches {
			clear(texts)
			for group, at := range position {
				start, end := bounds[2*group], bounds[2*group+1]
				switch {
				case at < 0 || start == end:
				case texts[at] != nil: // several groups of one match are the parts of a tick, or of another value
					texts[at] = slices.Concat(texts[at], []byte(":"), l.Text[start:end])
				default:
					texts[at] = l.Text[start:end]
				}
			}
			if texts[b.Tick] != nil {
				tick = append(tick[:0], texts[b.Tick]...)
			}
			if tick == nil {
				f.Skip(l, record.NoTickYet)
				break
			}
			texts[b.Tick] = tick
			if err := b.Take(l, 0, data.World, record.Texts{Cells: texts, Rest: rest}); err != nil {
				return err
			}
			rest = nil
		}
	}
	return nil
}

// outsideGroups returns what a line has beside its logger's preamble and the named groups of its matches.
func outsideGroups(f *record.File, line []byte, matches [][]int, position []int) []byte {
	rest := bytes.Clone(line)
	for _, bounds := range matches {
		for group, at := range position {
			for i := bounds[2*group]; at >= 0 && i < bounds[2*group+1]; i++ {
				rest[i] = ' '
			}
		}
	}
	return rest[len(line)-len(f.Message(line)):]
}
