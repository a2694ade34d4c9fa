package formats

import (
	"bytes"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/record"
)

const namdTitle, namdRow = "ETITLE:", "ENERGY:"

// namdFormat reads the energies in the output of NAMD. An ETITLE line names the
// columns of the ENERGY lines, and the first column, TS, is the step.
func namdFormat(f *record.File, head []*lineio.Line) readFunc {
	i := slices.IndexFunc(head, func(l *lineio.Line) bool { return namdNames(l) != nil })
	if i < 0 {
		return nil
	}
	// A run that restarts may print rows before its first title.
	return func(r *lineio.Lines) error { return readNAMD(f, r, head[i]) }
}

// namdNames returns the names after TS, or nil if l is no title.
func namdNames(l *lineio.Line) []string {
	rest, isTitle := bytes.CutPrefix(l.Text, []byte(namdTitle))
	if !isTitle || l.Open {
		return nil
	}
	names := strings.Fields(string(rest))
	if len(names) < 2 || names[0] != "TS" {
		return nil
	}
	return names[1:]
}

func readNAMD(f *record.File, r *lineio.Lines, title *lineio.Line) error {
	f.Kind = "NAMD log"
	f.Sources.Add(&f.Sources.Tick, "TS")
	columns, err := plainColumns(f, namdNames(title)...)
	if err != nil {
		return record.LineError(title, err)
	}
	var texts [][]byte
	var cells []record.Cell
	for l, ok := r.Next(); ok; l, ok = r.Next() {
		names := namdNames(l)
		row, isRow := bytes.CutPrefix(l.Text, []byte(namdRow))
		texts = lineio.SplitSpaces(texts[:0], row)
		fits := len(texts) == 1+len(columns)
		switch {
		case names != nil:
			f.Skip(l, record.AboveHeader)
			columns, err = plainColumns(f, names...)
			if err != nil {
				return record.LineError(l, err)
			}
		case !isRow:
			f.Skip(l, record.NoLabels)
		case !fits && l.Open:
			f.Ending.Drop(l)
		case !fits:
			f.Skip(l, record.NotARow)
		default:
			tick, err := f.Clock.Tick(texts[0])
			if err != nil {
				return record.LineError(l, err)
			}
			cells = cellsOf(cells, columns, texts[1:])
			if err := f.Add(l, &record.Row{Tick: tick, Entity: data.World, Cells: cells}); err != nil {
				return err
			}
		}
	}
	return nil
}
