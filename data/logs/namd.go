package logs

import (
	"bytes"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
)

const namdTitle, namdRow = "ETITLE:", "ENERGY:"

// namdFormat reads the energies in the output of NAMD. An ETITLE line names the
// columns of the ENERGY lines, and the first column, TS, is the step.
func namdFormat(f *file, head []*line) readFunc {
	i := slices.IndexFunc(head, func(l *line) bool { return namdNames(l) != nil })
	if i < 0 {
		return nil
	}
	// A run that restarts may print rows before its first title.
	return func(r *lines) error { return f.readNAMD(r, head[i]) }
}

// namdNames returns the names after TS, or nil if l is no title.
func namdNames(l *line) []string {
	rest, isTitle := bytes.CutPrefix(l.text, []byte(namdTitle))
	if !isTitle || l.open {
		return nil
	}
	names := strings.Fields(string(rest))
	if len(names) < 2 || names[0] != "TS" {
		return nil
	}
	return names[1:]
}

func (f *file) readNAMD(r *lines, title *line) error {
	f.kind = "NAMD log"
	f.sources.add(&f.sources.Tick, "TS")
	columns, err := f.plainColumns(namdNames(title)...)
	if err != nil {
		return lineError(title, err)
	}
	var texts [][]byte
	var cells []cell
	for l, ok := r.next(); ok; l, ok = r.next() {
		names := namdNames(l)
		row, isRow := bytes.CutPrefix(l.text, []byte(namdRow))
		texts = splitSpaces(texts[:0], row)
		fits := len(texts) == 1+len(columns)
		switch {
		case names != nil:
			columns, err = f.plainColumns(names...)
			if err != nil {
				return lineError(l, err)
			}
		case !isRow:
			f.skip(l, noLabels)
		case !fits && l.open:
			f.ending.drop(l)
		case !fits:
			f.skip(l, notARow)
		default:
			tick, err := f.tick(texts[0])
			if err != nil {
				return lineError(l, err)
			}
			cells = cellsOf(cells, columns, texts[1:])
			if err := f.add(l, &record{tick: tick, entity: data.World, cells: cells}); err != nil {
				return err
			}
		}
	}
	return nil
}
