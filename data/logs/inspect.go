package logs

import (
	"cmp"
	"context"
	"slices"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/align"
	"github.com/ulplab/ulplab/data/logs/internal/record"
)

// Inspection says what was taken from a file, and what was skipped.
type Inspection struct {
	File    string     `json:"file"`
	Kind    string     `json:"kind"`  // such as "console log (gzip)"
	Lines   int64      `json:"lines"` // rows, for an Arrow file; for a trace or arrays, the ticks
	Sources Sources    `json:"taken"`
	Columns []Column   `json:"columns"`
	Runs    []Extent   `json:"runs"`
	Skipped []Skipped  `json:"skipped"`
	Notes   []string   `json:"notes"`
	LeftOut []string   `json:"left_out"`
	Clock   data.Clock `json:"clock"` // of the runs' ticks
}

// Sources says where the ticks and entities came from.
type Sources struct {
	Lines    int64    `json:"lines"` // that gave something
	Examples []Line   `json:"examples"`
	Tick     []string `json:"tick"` // the names or labels
	Entity   []string `json:"entity"`
}

// Column is a checksum or a field of a file.
type Column struct {
	Name     string `json:"name"`
	Values   *int64 `json:"values"` // nil where they were not counted
	Compared bool   `json:"compared"`
	Reading  string `json:"reading"` // how it was read, or why it is left out
}

// Extent is how much a run holds.
type Extent struct {
	Name         string `json:"name"`
	Ticks        int64  `json:"ticks"`
	FirstTick    int64  `json:"first_tick"`
	LastTick     int64  `json:"last_tick"`
	WithChecksum int64  `json:"ticks_with_checksum"`
	WithValues   int64  `json:"ticks_with_values"`
	MostEntities int    `json:"most_entities"`
}

// Skipped is the lines that gave no values, for one reason. They are compared as text.
type Skipped struct {
	Reason   string `json:"reason"`
	Lines    int64  `json:"lines"`
	Examples []Line `json:"examples"`
}

// Line is the start of a line of a file.
type Line = data.Line

// Inspect reads a file as [Open] would, and says what it found. If there is
// nothing to compare in it, it returns what it skipped along with the error.
func Inspect(ctx context.Context, o Options, path string) (*Inspection, error) {
	s := &Set{options: o}
	defer s.Close()
	err := s.open(ctx, []string{path})
	if len(s.files)+len(s.arrays)+len(s.recorded) == 0 {
		return nil, err
	}
	in := &Inspection{File: path, Kind: "trace", Columns: []Column{}, Runs: []Extent{}, Skipped: []Skipped{}, Notes: []string{}, LeftOut: []string{}}
	for _, f := range s.clocked() {
		in.describe(f, err == nil)
	}
	for _, source := range s.arrays {
		for _, c := range source.Columns() {
			in.Columns = append(in.Columns, Column{Name: c.Name, Compared: true, Reading: c.Reading})
		}
		for _, name := range source.File.IgnoredText {
			in.Columns = append(in.Columns, Column{Name: name, Reading: "--ignore"})
		}
	}
	if len(s.recorded) > len(s.traces) {
		in.Kind = "golden file"
	}
	if len(s.recorded) > 0 && err == nil {
		for _, f := range s.Runs[0].Info().Fields {
			in.Columns = append(in.Columns, Column{Name: f.Name, Compared: true, Reading: string(f.Type)})
		}
	}
	for i := 0; err == nil && i < len(s.Runs); i++ {
		err = in.measure(ctx, s.Runs[i])
	}
	if len(s.recorded) > 0 && err == nil {
		in.Lines, in.Sources = in.Runs[0].Ticks, Sources{Lines: in.Runs[0].Ticks, Tick: []string{"tick"}, Entity: []string{"entity"}}
	}
	if len(s.arrays) > 0 && err == nil {
		in.Lines, in.Sources.Lines = in.Runs[0].Ticks, in.Runs[0].Ticks
	}
	taken := &in.Sources
	taken.Examples, taken.Tick, taken.Entity = append([]Line{}, taken.Examples...), append([]string{}, taken.Tick...), append([]string{}, taken.Entity...)
	return in, err
}

func (in *Inspection) describe(f *record.File, settled bool) {
	in.Kind, in.Lines, in.Sources = f.Kind, f.Lines, Sources{f.Sources.Lines, f.Sources.Examples, f.Sources.Tick, f.Sources.Entity}
	for _, c := range f.Columns {
		column := Column{Name: c.Source, Compared: c.Compared()}
		switch {
		case c.Ignored:
			column.Reading = "--ignore"
		case !c.Compared():
			column.Reading = "it has no values"
		case settled:
			column.Values, column.Reading = &c.Count, align.Describe(c)
		default:
			column.Values, column.Reading = &c.Count, "not settled"
		}
		in.Columns = append(in.Columns, column)
	}
	for _, s := range f.Skipped {
		if s.Lines > 0 {
			in.Skipped = append(in.Skipped, Skipped{s.Reason, s.Lines, s.Examples})
		}
	}
}

func (in *Inspection) measure(ctx context.Context, s data.Stream) error {
	e := Extent{Name: s.Info().Name}
	for f, err := range data.Frames(s) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		e.Ticks++
		if e.Ticks == 1 {
			e.FirstTick = f.Tick
		}
		if f.Checksum.IsSet() {
			e.WithChecksum++
		}
		entities := f.Len()
		if f.HasState() {
			e.WithValues++
			if entities > 0 && f.Entity(0) == data.World {
				entities--
			}
		}
		e.LastTick, e.MostEntities = f.Tick, max(e.MostEntities, entities)
	}
	info := s.Info()
	in.Runs, in.LeftOut = append(in.Runs, e), append(append(in.LeftOut[:0], info.LeftOut...), info.Ignored...)
	if info.Log != nil {
		in.Clock = info.Log.Clock
	}
	for _, note := range slices.Concat(info.Notes, info.Doubts) {
		if !slices.Contains(in.Notes, note) {
			in.Notes = append(in.Notes, note)
		}
	}
	return nil
}
