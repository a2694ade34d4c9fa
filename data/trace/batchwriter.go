package trace

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/ipc"
	"github.com/apache/arrow/go/v15/arrow/memory"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/internal/arrowfile"
)

// createFile is replaced by tests that need a disk to fill up.
var createFile = func(path string) (io.WriteCloser, error) { return os.Create(path) }

// batchWriter writes one Arrow IPC file of plain columns.
type batchWriter struct {
	path    string
	fields  []data.Field
	schema  *arrow.Schema
	file    io.Closer
	sink    *sink
	ipc     *ipc.FileWriter
	pending [][]byte      // by column: the rows of the next batch
	texts   []pendingText // likewise, for the columns of text
}

func createBatches(path string, fields []data.Field, m arrow.Metadata) (*batchWriter, error) {
	w := &batchWriter{path: path, fields: fields, schema: arrowSchema(fields, m), pending: make([][]byte, len(fields))}
	w.texts = make([]pendingText, len(fields))
	file, err := createFile(path)
	if err != nil {
		return nil, w.explain(err)
	}
	w.file, w.sink = file, &sink{file: file}
	w.ipc, err = ipc.NewFileWriter(w.sink, ipc.WithSchema(w.schema))
	if err != nil {
		file.Close()
		return nil, w.explain(err)
	}
	return w, nil
}

func (w *batchWriter) append(column int, raw []byte) {
	w.pending[column] = append(w.pending[column], raw...)
}

func (w *batchWriter) pendingBytes() (n int) {
	for i, raw := range w.pending {
		n += len(raw) + len(w.texts[i].bytes)
	}
	return n
}

// flush hands all rows to the operating system.
func (w *batchWriter) flush() error {
	if err := w.endBatch(); err != nil {
		return err
	}
	return w.explain(w.sink.flush())
}

// endBatch makes the pending rows one batch.
func (w *batchWriter) endBatch() error {
	rows := len(w.pending[0]) / w.fields[0].Type.Size()
	if rows == 0 {
		return nil
	}
	columns := make([]arrow.Array, len(w.fields))
	for i, raw := range w.pending {
		buffers := []*memory.Buffer{nil, memory.NewBufferBytes(raw)}
		if w.fields[i].Type == data.Text {
			buffers = w.texts[i].take()
		}
		columns[i] = array.MakeFromData(array.NewData(arrowfile.Types[w.fields[i].Type], rows, buffers, nil, 0, 0))
		w.pending[i] = raw[:0]
	}
	return w.explain(w.ipc.Write(array.NewRecord(w.schema, columns, int64(rows))))
}

// finish writes the footer and closes the file.
func (w *batchWriter) finish() (fileStamp, error) {
	for _, step := range []func() error{w.ipc.Close, w.close} {
		if err := step(); err != nil {
			return fileStamp{}, w.explain(err)
		}
	}
	return fileStamp{w.sink.size, data.NewDigest(w.sink.hash.Sum64()).String()}, nil
}

func (w *batchWriter) close() error { return cmp.Or(w.sink.close(), w.file.Close()) }

// explain names the file and the system's reason, without Arrow's wrapping.
func (w *batchWriter) explain(err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot write %s: %w", w.path, err)
}
