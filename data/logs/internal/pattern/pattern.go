// Package pattern reads any text through the user's regular expression.
package pattern

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/lex"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
)

// Format takes any text, if the user gave a pattern.
func Format(f *record.File, _ []*lineio.Line) record.ReadFunc {
	if f.Options.Pattern == nil {
		return nil
	}
	return func(r *lineio.Lines) error { return readPattern(f, r) }
}

func Compile(text string) (*regexp.Regexp, error) {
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
	o.Values = slices.DeleteFunc(slices.Clone(names), func(n string) bool { return f.Options.MeaningOf(n).Role == vocab.ChecksumRole })
	f.Options = &o
	b, err := f.Bind(names, false)
	if err != nil {
		return err
	}
	texts, tick := make([][]byte, len(names)), []byte(nil)
	for l, ok := r.Next(); ok; l, ok = r.Next() {
		matches := pattern.FindAllSubmatch(l.Text, -1)
		if len(matches) == 0 {
			f.Skip(l, record.NoMatch)
		}
		if len(matches) > 0 && !coversAll(matches, l.Text) {
			f.Remarks.SetAside(lex.AsidePattern, l.Text)
		}
		for _, groups := range matches {
			clear(texts)
			for i, text := range groups {
				at := position[i]
				switch {
				case at < 0 || len(text) == 0:
				case at == b.Tick && texts[at] != nil: // several groups of one match are the tick's parts
					texts[at] = slices.Concat(texts[at], []byte(":"), text)
				default:
					texts[at] = text
				}
			}
			if texts[b.Tick] != nil {
				tick = append(tick[:0], texts[b.Tick]...)
			}
			if tick == nil {
				f.Skip(l, record.NoTickYet)
				continue
			}
			texts[b.Tick] = tick
			if err := b.Take(l, 0, data.World, texts); err != nil {
				return err
			}
		}
	}
	return nil
}

// coversAll reports whether the groups of the matches hold every letter and digit of a line.
func coversAll(matches [][][]byte, text []byte) bool {
	count := func(text []byte) (n int) {
		for _, c := range text {
			n += int(lex.ByteClass[c] & lex.IsWordByte)
		}
		return n
	}
	taken := 0
	for _, groups := range matches {
		for _, group := range groups[1:] {
			taken += count(group)
		}
	}
	return taken == count(text)
}
