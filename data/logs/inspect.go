package logs

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
)

// Inspection says what was taken from a file, and what was skipped.
type Inspection struct {
	File    string    `json:"file"`
	Kind    string    `json:"kind"`  // such as "console log (gzip)"
	Lines   int64     `json:"lines"` // rows, for an Arrow file; for a trace, its ticks
	Sources Sources   `json:"taken"`
	Columns []Column  `json:"columns"`
	Runs    []Extent  `json:"runs"`
	Skipped []Skipped `json:"skipped"`
	Notes   []string  `json:"notes"`
}

// Sources says where the ticks and entities came from.
type Sources struct {
	Lines    int64    `json:"lines"` // that gave something
	Examples []Line   `json:"examples"`
	Tick     []string `json:"tick"` // the names or labels
	Entity   []string `json:"entity"`
}

func (s *Sources) add(list *[]string, name string) {
	const most = 16
	if !slices.Contains(*list, name) && len(*list) < most {
		*list = append(*list, name)
	}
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

// Skipped is the lines that were left out for one reason.
type Skipped struct {
	Reason   string `json:"reason"`
	Lines    int64  `json:"lines"`
	Examples []Line `json:"examples"`

	worrying bool
}

// Line is the start of a line of a file.
type Line struct {
	Number int64  `json:"line"`
	Text   string `json:"text"`
}

const mostExamples = 3

func exampleLine(l *line) Line {
	const longest = 160
	return Line{l.number, strings.ToValidUTF8(string(l.text[:min(len(l.text), longest)]), "?")}
}

// reason is why a line is skipped.
type reason uint8

const (
	noLabels reason = iota
	onlyTick
	noMatch
	aboveHeader
	notARecord
	noTickKey
	noPayload
	cutOff
	// The user hears of these without asking.
	noTickYet
	garbled
	notARow
	brokenRecord
	reasons
)

var reasonTexts = [reasons]string{
	"no tick, checksum or entity's values", "a tick, but nothing to compare on the line", "no match for --pattern", "above the header",
	"not a JSON object", "an object without a tick", "an object with neither checksum nor entity", "cut off",
	"no tick is known for it", "its checksum is neither hexadecimal nor decimal", "not a row of the table", "broken JSON",
}

// skip accounts for a line that gives no values.
func (f *file) skip(l *line, why reason) {
	f.countSkipped(l, why)
	switch {
	case len(l.text) == 0 || why == cutOff:
	case why == noMatch:
		f.remarks.setAside(asidePattern, l.text)
	default:
		f.remarkOther(l)
	}
}

func (f *file) countSkipped(l *line, why reason) {
	if len(l.text) == 0 {
		return
	}
	s := &f.skipped[why]
	if s.Lines++; len(s.Examples) < mostExamples {
		s.Reason, s.worrying, s.Examples = reasonTexts[why], why >= noTickYet, append(s.Examples, exampleLine(l))
	}
}

// Inspect reads a file as [Open] would, and says what it found. If there is
// nothing to compare in it, it returns what it skipped along with the error.
func Inspect(ctx context.Context, o Options, path string) (*Inspection, error) {
	s := &Set{options: o}
	defer s.Close()
	err := s.open(ctx, []string{path})
	if len(s.files) == 0 && len(s.traces) == 0 {
		return nil, err
	}
	in := &Inspection{File: path, Kind: "trace", Columns: []Column{}, Runs: []Extent{}, Skipped: []Skipped{}, Notes: []string{}}
	for _, f := range s.files {
		in.describe(f, err == nil)
	}
	if len(s.traces) > 0 && err == nil {
		for _, f := range s.Runs[0].Info().Fields {
			in.Columns = append(in.Columns, Column{Name: f.Name, Compared: true, Reading: string(f.Type)})
		}
	}
	for i := 0; err == nil && i < len(s.Runs); i++ {
		err = in.measure(ctx, s.Runs[i])
	}
	if len(s.traces) > 0 && err == nil {
		in.Lines, in.Sources = in.Runs[0].Ticks, Sources{Lines: in.Runs[0].Ticks, Tick: []string{"tick"}, Entity: []string{"entity"}}
	}
	taken := &in.Sources
	taken.Examples, taken.Tick, taken.Entity = append([]Line{}, taken.Examples...), append([]string{}, taken.Tick...), append([]string{}, taken.Entity...)
	return in, err
}

func (in *Inspection) describe(f *file, settled bool) {
	in.Kind, in.Lines, in.Sources = f.kind, f.lines, f.sources
	for _, c := range f.columns {
		column := Column{c.source, nil, c.compared(), cmp.Or(c.leftOut, "it has no values")}
		if f.remarks.names[c.name] && c.isRemarked() {
			column.Reading = "compared as text: " + c.leftOut
		}
		if c.compared() {
			column.Values = &c.count
		}
		if c.compared() && settled {
			column.Reading = c.describe()
		} else if c.compared() {
			column.Reading = "not settled"
		}
		in.Columns = append(in.Columns, column)
	}
	for _, name := range f.passed {
		if !slices.ContainsFunc(f.columns, func(c *column) bool { return c.name == name }) {
			in.Columns = append(in.Columns, Column{Name: name, Reading: "compared as text; --values takes it as a number"})
		}
	}
	for _, s := range f.skipped {
		if s.Lines > 0 {
			in.Skipped = append(in.Skipped, s)
		}
	}
}

func (in *Inspection) measure(ctx context.Context, s data.Stream) error {
	e := Extent{Name: s.Info().Name}
	for f, err := range data.Frames(s) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if e.Ticks++; e.Ticks == 1 {
			e.FirstTick = f.Tick
		}
		if f.Checksum.IsSet() {
			e.WithChecksum++
		}
		entities := f.Len()
		if f.HasState() {
			if e.WithValues++; entities > 0 && f.Entity(0) == data.World {
				entities--
			}
		}
		e.LastTick, e.MostEntities = f.Tick, max(e.MostEntities, entities)
	}
	in.Runs = append(in.Runs, e)
	for _, note := range slices.Concat(s.Info().Notes, s.Info().Doubts) {
		if !slices.Contains(in.Notes, note) {
			in.Notes = append(in.Notes, note)
		}
	}
	return nil
}
