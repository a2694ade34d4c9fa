package trace

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/ipc"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/internal/arrowfile"
)

// batchReader reads one Arrow file of a trace, a batch at a time.
type batchReader struct {
	path   string
	file   *os.File
	ipc    *ipc.Reader
	header header
	fields []data.Field

	batch     []data.Column
	row, rows int // the next row of the batch, and its length
}

// openBatches opens a file and checks it against the manifest, if there is one.
// It returns io.EOF for a file that was cut off within its schema.
func openBatches(ctx context.Context, path string, m *manifest) (_ *batchReader, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, damaged(path, "it is not a plain file")
	}
	r := &batchReader{path: path}
	r.file, err = os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			r.close()
		}
	}()
	if m != nil {
		if err := m.verify(ctx, r.file, info.Size()); err != nil {
			return nil, err
		}
	}
	var hasFooter bool
	r.ipc, hasFooter, err = arrowfile.OpenPlain(r.file, info.Size())
	if errors.Is(err, io.EOF) && m == nil && !hasFooter {
		return nil, io.EOF
	} else if err != nil {
		return nil, r.explain(err)
	}
	r.header, err = parseHeader(path, r.ipc.Schema().Metadata())
	if err != nil {
		return nil, err
	}
	return r, nil
}

// expect checks that the file has the columns that its header promises.
func (r *batchReader) expect(fields []data.Field) error {
	r.fields = fields
	same := func(got arrow.Field, want data.Field) bool {
		return got.Name == want.Name && arrow.TypeEqual(got.Type, arrowfile.Types[want.Type])
	}
	if !slices.EqualFunc(r.ipc.Schema().Fields(), fields, same) {
		return damaged(r.path, "its columns are not %v", fields)
	}
	return nil
}

// more reports whether there is a row left, reading batches as needed.
func (r *batchReader) more() (bool, error) {
	for r.row == r.rows {
		if !r.ipc.Next() {
			return false, r.explain(r.ipc.Err())
		}
		record := r.ipc.Record()
		r.batch, r.row, r.rows = r.batch[:0], 0, 0
		for i, f := range r.fields {
			var raw []byte
			d := record.Column(i).Data()
			if f.Type == data.Text {
				texts, err := textsOf(d, int(record.NumRows()))
				if err != nil {
					return false, damaged(r.path, "in %q, %v", f.Name, err)
				}
				r.batch = append(r.batch, data.NewTextColumn(f.Name, texts))
				continue
			}
			if values := d.Buffers()[1]; values != nil {
				raw = values.Bytes()
			}
			if n := record.NumRows(); d.NullN() != 0 || n < 0 || n > int64(len(raw)/f.Type.Size()) {
				return false, damaged(r.path, "a batch lacks values of %q", f.Name)
			}
			r.batch = append(r.batch, data.RawColumn(f, raw[:int(record.NumRows())*f.Type.Size()]))
		}
		r.rows = int(record.NumRows())
	}
	return true, nil
}

func (r *batchReader) explain(err error) error {
	if err == nil {
		return nil
	}
	if system, ok := errors.AsType[*fs.PathError](err); ok {
		return system
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return damaged(r.path, "%v", err)
}

func (r *batchReader) close() error { return r.file.Close() }
