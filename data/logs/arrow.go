package logs

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data/trace"
)

// readArrow reads another tool's Arrow file. Its lines are its rows, from 1.
func (f *file) readArrow(ctx context.Context, in *input, raw io.Reader) error {
	f.kind = "Arrow file"
	source, size := seekable(raw)
	if source == nil || len(in.wrapping) > 0 {
		copied, err := tempFile()
		if err != nil {
			return tempError(err)
		}
		defer closeTemp(copied)
		if size, err = io.Copy(copied, in); err != nil {
			return err
		}
		source = copied
	}
	var b *binding
	var bound []string
	var texts [][]byte
	_, err := trace.ReadTable(source, size, func(names []string, row []trace.Cell) (err error) {
		if f.lines++; f.lines%4096 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if !slices.Equal(names, bound) {
			if b, err = f.bind(nameComponents(names), false); err != nil {
				return err
			} else if b.tick < 0 {
				return noTickColumn(names)
			}
			bound, texts = slices.Clone(names), make([][]byte, len(names))
			markLengths(b, names)
		}
		for i, c := range b.columns {
			if c != nil && row[i].Verbatim {
				c.isText = true
			}
		}
		return b.takeBinary(&line{number: f.lines}, row, texts)
	})
	return err
}

// markLengths makes the length of a list optional where the list's parts are
// columns too, since a vector in another format has the parts but no length.
func markLengths(b *binding, names []string) {
	for i, name := range names {
		stem, isLength := strings.CutSuffix(name, ".length")
		if isLength && b.columns[i] != nil && slices.Contains(names, stem+".0") {
			b.columns[i].optional = true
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
			named[i+k] = stem + "." + component(k, size)
		}
	}
	return named
}

// seekable returns r and its size if it is a plain file.
func seekable(r io.Reader) (io.ReaderAt, int64) {
	if file, ok := r.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return file, info.Size()
		}
	}
	return nil, 0
}
