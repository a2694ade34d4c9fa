// Package formats reads the kinds of file that have a form of their own: tables, JSON, the
// files of molecular dynamics, Arrow, and text through the user's pattern.
package formats

import (
	"github.com/ulplab/ulplab/data/logs/internal/console"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/record"
)

// A format looks at the first lines of a file. If they are of its kind it returns
// the function that reads the file from its start, and otherwise nil.
type format func(f *record.File, head []*lineio.Line) readFunc

type readFunc func(*lineio.Lines) error

// all are tried in order, the most distinctive first.
var all = []format{patternFormat, lammpsFormat, xyzFormat, groFormat, xvgFormat, namdFormat, jsonFormat, tableFormat}

// ReadText reads a text in the first format that fits it, or else as a console log.
func ReadText(f *record.File, r *lineio.Lines) error {
	const headLines = 5000
	head := r.Head(headLines, lineio.SurveyBytes)
	for _, recognise := range all {
		if read := recognise(f, head); read != nil {
			return read(r)
		}
	}
	return console.Read(f, r)
}
