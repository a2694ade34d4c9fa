package formats

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/record"
)

// xvgFormat reads the plots that GROMACS writes for Grace: comments after #,
// commands after @, and rows of numbers of which the first is usually a time.
func xvgFormat(f *record.File, head []*lineio.Line) readFunc {
	commanded := false
	for _, l := range head {
		texts := lineio.SplitSpaces(nil, l.Text)
		switch {
		case len(texts) == 0 || texts[0][0] == '#':
		case texts[0][0] == '@':
			commanded = commanded || xvgCommand.Match(l.Text)
		case commanded && isNumber(texts[0]):
			x := &xvgReader{file: f, axis: "x", legends: map[int]string{}, entity: data.World}
			return x.read
		default:
			return nil
		}
	}
	return nil
}

var (
	xvgCommand = regexp.MustCompile(`(?i)^\s*@\s*(type|title|[xy]axis|legend|s\d+)\s`)
	xvgAxis    = regexp.MustCompile(`^\s*@\s*xaxis\s+label\s+"(.+)"`)
	xvgLegend  = regexp.MustCompile(`^\s*@\s*(?:s(\d+)\s+legend|legend\s+string\s+(\d+))\s+"(.+)"`)
)

type xvgReader struct {
	file    *record.File
	axis    string
	legends map[int]string   // by column, from 0 for the one after the axis
	columns []*record.Column // nil for the axis if it is the tick
	entity  int64            // sets after the first are the entities 2, 3, …
	rows    int64            // of this set
	tick    int64
	cells   []record.Cell
}

func (x *xvgReader) read(r *lineio.Lines) error {
	f := x.file
	f.Kind = "GROMACS .xvg file"
	var texts [][]byte
	for l, ok := r.Next(); ok; l, ok = r.Next() {
		texts = lineio.SplitSpaces(texts[:0], l.Text)
		switch {
		case len(texts) == 0:
		case texts[0][0] == '#' || texts[0][0] == '@':
			x.command(l.Text)
			f.Skip(l, record.AboveHeader)
		case string(bytes.TrimSpace(l.Text)) == "&":
			x.entity = max(x.entity, 1) + 1
			x.rows = 0
			f.Skip(l, record.NotARow)
		case l.Open && len(texts) < len(x.columns):
			f.Ending.Drop(l)
		case len(texts) < 2 || !isNumber(texts[0]):
			f.Skip(l, record.NotARow)
		default:
			if err := x.row(l, texts); err != nil {
				return err
			}
		}
	}
	return nil
}

func (x *xvgReader) command(text []byte) {
	if match := xvgAxis.FindSubmatch(text); match != nil && x.columns == nil {
		x.axis = string(match[1])
	}
	if match := xvgLegend.FindSubmatch(text); match != nil {
		i, err := strconv.Atoi(string(match[1]) + string(match[2]))
		if err == nil && i < lineio.MaxColumns {
			x.legends[i] = string(match[3])
		}
	}
}

// timed reports whether the axis is the tick. An angle or a distance is a value
// like the others, since it need not ascend, and the rows are then counted.
func (x *xvgReader) timed() bool {
	o := x.file.Options
	isTime := strings.HasPrefix(record.BareName(x.axis), "time") || o.MeaningOf(x.axis).Role == record.TickRole
	return isTime && !o.Ticks.ByPosition
}

// name makes the columns for rows of n cells.
func (x *xvgReader) name(n int) (err error) {
	names := []string{x.axis}
	for i := range n - 1 {
		name, ok := x.legends[i]
		if !ok {
			name = fmt.Sprint("column", i+2)
		}
		names = append(names, name)
	}
	f := x.file
	if !x.timed() {
		f.NameTick(data.ByRow, "the row's place, from 0", "")
		x.columns, err = plainColumns(f, names...)
		return err
	}
	f.Sources.Add(&f.Sources.Tick, x.axis)
	values, err := plainColumns(f, names[1:]...)
	x.columns = append([]*record.Column{nil}, values...)
	return err
}

func (x *xvgReader) row(l *lineio.Line, texts [][]byte) error {
	f := x.file
	if len(texts) > len(x.columns) {
		if err := x.name(len(texts)); err != nil {
			return record.LineError(l, err)
		}
	}
	text := texts[0]
	if x.columns[0] != nil {
		text = strconv.AppendInt(nil, x.rows, 10)
	}
	tick, err := f.Clock.Tick(text)
	if err != nil {
		return record.LineError(l, err)
	}
	if x.rows == 1 && tick == x.tick { // every row has the same time
		return record.StyleError{Needs: record.TickStyle{ByPosition: true}}
	}
	x.tick = tick
	x.rows++
	x.cells = cellsOf(x.cells, x.columns, texts)
	return f.Add(l, &record.Row{Tick: tick, Entity: x.entity, Cells: x.cells})
}
