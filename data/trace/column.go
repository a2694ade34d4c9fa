package trace

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/words"
)

// Slice is one column of a trace at one tick, with a row for each entity that has a value. It owns its memory.
type Slice struct {
	data.Column
	Tick     int64
	Entities []int64 // of each row; [data.World] for a value of no entity

	log *data.Log // or nil
}

// ReadColumn returns the column with a given name, in any letter case, at one tick of the trace in dir.
func ReadColumn(ctx context.Context, dir, name string, tick int64) (*Slice, error) {
	r, err := Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	at, err := fieldIndex(r.Info().Fields, name)
	if err != nil {
		return nil, fmt.Errorf("%s %w", dir, err)
	}
	var before, after []string // the nearest tick with state, if there is one
	for f, err := range data.Frames(r) {
		err = cmp.Or(err, ctx.Err())
		switch {
		case err != nil:
			return nil, err
		case !f.HasState():
			continue
		case f.Tick == tick:
			return newSlice(f, at, r.Info().Log), nil
		case f.Tick < tick:
			before = []string{strconv.FormatInt(f.Tick, 10)}
			continue
		}
		after = []string{strconv.FormatInt(f.Tick, 10)}
		break
	}
	if len(before)+len(after) == 0 {
		return nil, fmt.Errorf("%s keeps only hashes, and no values", dir)
	}
	return nil, fmt.Errorf("%s has no values at tick %d; the nearest that it has are at %s", dir, tick, words.List(append(before, after...)))
}

func fieldIndex(fields []data.Field, name string) (int, error) {
	var names []string
	for _, f := range fields {
		names = append(names, f.Name)
	}
	at := slices.Index(names, name)
	if at < 0 {
		at = slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
	}
	if at < 0 {
		return at, fmt.Errorf("has no column %q; it has %s", name, cmp.Or(words.List(names), "none"))
	}
	return at, nil
}

// newSlice leaves out the entities for which a log gives no such value.
func newSlice(f *data.Frame, column int, log *data.Log) *Slice {
	all, s := f.Columns[column], &Slice{Tick: f.Tick, log: log}
	var rows []int
	for row := range f.Len() {
		if log == nil || all.At(row) != data.Absent(all.Type) {
			rows, s.Entities = append(rows, row), append(s.Entities, f.Entity(row))
		}
	}
	s.Column = all.Pick(rows)
	return s
}

// String lists the first entities with their values.
func (s *Slice) String() string {
	const mostRows = 20
	text := fmt.Sprintf("%s at tick %d, in %s\n", s.Name, s.Tick, words.Count(s.Len(), "row"))
	for i := range min(s.Len(), mostRows) {
		text += fmt.Sprintf("%8s  %s\n", s.log.EntityName(s.Entities[i], s.Name), s.log.Spell(s.Column, i))
	}
	return text
}

// Floats returns the values as float64, whatever their type.
func (s *Slice) Floats() []float64 {
	floats := make([]float64, s.Len())
	for i := range floats {
		floats[i] = s.At(i).Float()
	}
	return floats
}
