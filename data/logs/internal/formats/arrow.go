package formats

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data/internal/arrowfile"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/record"
)

// binaryTable is a format of tables with typed columns. Its lines are its rows, from 1.
type binaryTable struct {
	kind string
	rows TableReader
}

// TableReader calls a function for each row of a file.
type TableReader func(file io.ReaderAt, size int64, row func(names []string, cells []arrowfile.Cell) error) error

var (
	arrowTable   = &binaryTable{"Arrow file", arrowfile.ReadTable}
	parquetTable = &binaryTable{"Parquet file", func(io.ReaderAt, int64, func([]string, []arrowfile.Cell) error) error {
		return errors.New(`to read Parquet, a Go program or a notebook needs this line: import _ "github.com/ulplab/ulplab/data/logs/parquet"`)
	}}
)

// RegisterParquet supplies the reader of that format, which is linked only into the programs that ask for it.
func RegisterParquet(rows TableReader) { parquetTable.rows = rows }

func (t *binaryTable) read(ctx context.Context, f *record.File, in *lineio.Input, raw io.Reader) error {
	f.Kind, f.Framed = t.kind, true
	source, size := Seekable(raw)
	if source == nil || len(in.Wrapping) > 0 {
		copied, err := record.TempFile()
		if err != nil {
			return record.TempError(err)
		}
		defer record.CloseTemp(copied)
		size, err = io.Copy(copied, in)
		if err != nil {
			return err
		}
		source = copied
	}
	var b *record.Binding
	var bound []string
	var texts [][]byte
	var rows int64
	return t.rows(source, size, func(names []string, row []arrowfile.Cell) (err error) {
		f.Lines, rows = f.Lines+1, rows+1
		if rows%4096 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if !slices.Equal(names, bound) {
			b, err = f.Bind(nameComponents(names), record.Given{})
			if err == nil && b.Tick < 0 {
				err = f.CountRows(names)
			}
			if err != nil {
				return err
			}
			bound, texts = slices.Clone(names), make([][]byte, len(names))
			markLengths(b, names)
		}
		return b.TakeBinary(&lineio.Line{Number: rows}, row, texts)
	})
}

// markLengths marks the length of a list as implied where the list's parts are
// columns too, since a vector in another format has the parts but no length.
func markLengths(b *record.Binding, names []string) {
	for i, name := range names {
		stem, isLength := strings.CutSuffix(name, ".length")
		if isLength && b.Columns[i] != nil && slices.Contains(names, stem+".0") {
			b.Columns[i].Implied = true
		}
	}
}

// nameComponents turns pos.0, pos.1 and pos.2 into the names that a log's vector has.
func nameComponents(names []string) []string {
	named := slices.Clone(names)
	for i, name := range names {
		stem, ok := strings.CutSuffix(name, ".0")
		size := 0
		for ok && i+size < len(names) && names[i+size] == fmt.Sprint(stem, ".", size) {
			size++
		}
		for k := range size {
			named[i+k] = stem + "." + record.Component(k, size)
		}
	}
	return named
}

// Seekable returns r and its size if it is a plain file.
func Seekable(r io.Reader) (io.ReaderAt, int64) {
	if file, ok := r.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return file, info.Size()
		}
	}
	return nil, 0
}
