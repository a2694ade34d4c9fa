// Package formats reads the kinds of file that have a form of their own: tables, JSON, the
// files of molecular dynamics, Arrow, Parquet, and text through the user's pattern.
package formats

import (
	"bytes"
	"cmp"
	"context"
	"io"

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

// binaries are the formats that are not text, by their first bytes.
var binaries = []struct {
	magic string
	read  func(ctx context.Context, f *record.File, in *lineio.Input, raw io.Reader) error
}{
	{"ARROW1\x00\x00", arrowTable.read},
	{"\xFF\xFF\xFF\xFF", arrowTable.read},
	{"PAR1\x15", parquetTable.read},
	{trrMagic, readTRR},
}

// Read reads a file in the format that its content has. raw is the file before it was unpacked.
func Read(ctx context.Context, f *record.File, in *lineio.Input, raw io.Reader) error {
	for _, b := range binaries {
		if bytes.HasPrefix(in.Head, []byte(b.magic)) {
			return b.read(ctx, f, in, raw)
		}
	}
	lines, err := in.Lines()
	if err != nil {
		return err
	}
	err = readText(f, lines)
	f.Lines += lines.Count
	return cmp.Or(lines.Err, err)
}

// readText reads a text in the first format that fits it, or else as a console log.
func readText(f *record.File, r *lineio.Lines) error {
	const headLines = 5000
	head := r.Head(headLines, lineio.SurveyBytes)
	for _, recognise := range all {
		if read := recognise(f, head); read != nil {
			return read(r)
		}
	}
	return console.Read(f, r)
}
