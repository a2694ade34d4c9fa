package analysis

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis/table"
	"github.com/ulplab/ulplab/data"
)

// Place is a line of a log, or a row of an Arrow file. The zero value is none.
type Place struct {
	File string `json:"file"`
	Line int64  `json:"line"`
}

// String returns "a.log:12", or "-".
func (p Place) String() string {
	if p.Line == 0 {
		return "-"
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

func (p Place) line() string {
	if p.Line == 0 {
		return "-"
	}
	return fmt.Sprint(p.Line)
}

// MarshalJSON writes null for none.
func (p Place) MarshalJSON() ([]byte, error) {
	type plain Place
	if p.Line == 0 {
		return []byte("null"), nil
	}
	return json.Marshal(plain(p))
}

// Places says where two runs' logs give something.
type Places struct {
	AAt Place `json:"a_at"`
	BAt Place `json:"b_at"`
}

func (p Places) known() bool { return p != Places{} }

func checksumPlace(l *data.Log, f *data.Frame) Place {
	if l == nil || f.Lines == nil {
		return Place{}
	}
	return place(l, f.Lines.ChecksumLine())
}

func valuePlace(l *data.Log, f *data.Frame, d *Difference) Place {
	if l == nil || f.Lines == nil {
		return Place{}
	}
	return place(l, f.Lines.Line(d.Entity, d.Field))
}

func place(l *data.Log, line int64) Place {
	if line == 0 {
		return Place{}
	}
	file, line := l.Locate(line)
	return Place{file, line}
}

// Checksums are those of two runs at one tick.
type Checksums struct {
	A data.Digest `json:"a"`
	B data.Digest `json:"b"`
	Places
}

// FieldSummary sums up the differences in one field at one tick.
type FieldSummary struct {
	Field    string  `json:"field"`
	Entities int     `json:"entities"`
	MaxULPs  *uint64 `json:"max_ulps"` // nil if none of them has a distance
}

// summarise counts all the differences at the first divergent tick.
func (c *comparer) summarise(j *joined, p *pair) {
	count, first := len(j.onlyA)+len(j.onlyB), j.firstEntityRow()
	c.inFolders = slices.ContainsFunc(p.logs[:], func(l *data.Log) bool { return l != nil && len(l.Files) > 1 })
	entities, differs := count, make([]bool, j.a.Len())
	for i, column := range j.a.Columns {
		s, format := FieldSummary{Field: column.Name}, p.logs[0].Format(column.Name)
		fieldDiffers := false
		for row := range column.Len() {
			a, b := column.At(row), j.b.Columns[i].At(row)
			if sameValue(a, b) {
				continue
			}
			count, fieldDiffers = count+1, true
			if row >= first {
				s.Entities++
				if !differs[row] {
					differs[row], entities = true, entities+1
				}
			}
			if ulps, ok := ulpDistance(a, b); ok && column.Type != data.Text && !format.Hash && !isNoNumber(a) && !isNoNumber(b) && (s.MaxULPs == nil || ulps > *s.MaxULPs) {
				s.MaxULPs = new(ulps)
			}
		}
		if fieldDiffers {
			c.DifferingFields = append(c.DifferingFields, s)
		}
	}
	c.DifferenceCount, c.DifferingEntities = &count, &entities
}

const mostRows = 10

// DifferenceTables shows the first divergent tick: the checksums that logs give
// for it, its first few differences, and if there are more, their sum by field.
// Last come the differences that are doubtful.
func (c *Comparison) DifferenceTables() (tables []table.Table) {
	if s := c.Checksums; s != nil && s.known() {
		t := table.New("run", "checksum", "at")
		a, b := s.A.String(), s.B.String()
		if zeros := "00000000"; strings.HasPrefix(a, zeros) && strings.HasPrefix(b, zeros) && len(a)+len(b) == 32 {
			a, b = a[8:], b[8:] // as a log has them
		}
		t.Add("A", a, s.AAt.String())
		t.Add("B", b, s.BAt.String())
		tables = append(tables, t)
	}
	if len(c.Differences) > 0 && !c.onlyText() {
		tables = append(tables, c.DifferenceTable())
	}
	if c.Lines != nil {
		tables = append(tables, c.Lines.table())
	}
	if len(c.Differences) > mostRows && len(c.DifferingFields) > 0 {
		t := table.New("field", "differs in", "max ULPs")
		for _, s := range c.DifferingFields[:min(len(c.DifferingFields), mostRows)] {
			ulps := "-"
			if s.MaxULPs != nil {
				ulps = fmt.Sprint(*s.MaxULPs)
			}
			t.Add(s.Field, c.ownersText(s.Entities), ulps)
		}
		tables = append(tables, t)
	}
	if len(c.Doubtful) > 0 {
		tables = append(tables, c.DoubtTable())
	}
	return tables
}

// DifferenceTable lists the first few differences at the first divergent tick.
func (c *Comparison) DifferenceTable() table.Table {
	t := table.New(c.Noun(), "field", "A", "B", "A's bits", "B's bits", "ULPs", "kind")
	shown := c.Differences[:min(len(c.Differences), mostRows)]
	placed := slices.ContainsFunc(shown, func(d Difference) bool { return d.known() })
	if placed {
		t.Columns = append(t.Columns, "A's line", "B's line")
	}
	positioned := slices.ContainsFunc(shown, func(d Difference) bool { return d.Position != "" })
	if positioned {
		t.Columns = append(t.Columns, "at")
	}
	for _, d := range shown {
		sides := d.sides()
		row := []string{cmp.Or(d.Label, "-"), cmp.Or(d.Field, "-"), sides[0], sides[1], "-", "-", "-", string(d.Kind)}
		if d.OnlyIn == "" && !d.opaque {
			row[4], row[5] = d.A.Hex(), d.B.Hex()
		}
		if n, ok := d.ULPs(); ok {
			row[6] = fmt.Sprint(n)
		}
		if placed {
			row = append(row, d.AAt.line(), d.BAt.line())
		}
		if placed && c.inFolders {
			row[len(row)-2], row[len(row)-1] = d.AAt.String(), d.BAt.String()
		}
		if positioned {
			row = append(row, cmp.Or(d.Position, "-"))
		}
		t.Add(row...)
	}
	return t
}

// DifferingNames returns the fields that differ at the first divergent tick.
func (c *Comparison) DifferingNames() (names []string) {
	for _, s := range c.DifferingFields {
		names = append(names, s.Field)
	}
	return names
}
