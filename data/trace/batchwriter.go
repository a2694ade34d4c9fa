package trace

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/ipc"
	"github.com/apache/arrow/go/v15/arrow/memory"
	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/data"
)

// createFile is replaced by tests that need a disk to fill up.
var createFile = func(path string) (io.WriteCloser, error) { return os.Create(path) }

// batchWriter writes one Arrow IPC file of plain number columns.
type batchWriter struct {
	path    string
	fields  []data.Field
	schema  *arrow.Schema
	file    io.WriteCloser
	sink    *sink
	ipc     *ipc.FileWriter
	pending [][]byte // by column: the rows of the next batch
}

func createBatches(path string, fields []data.Field, m arrow.Metadata) (*batchWriter, error) {
	w := &batchWriter{path: path, fields: fields, schema: arrowSchema(fields, m), pending: make([][]byte, len(fields))}
	var err error
	if w.file, err = createFile(path); err != nil {
		return nil, w.explain(err)
	}
	w.sink = &sink{buffer: bufio.NewWriterSize(w.file, 16<<10)}
	if w.ipc, err = ipc.NewFileWriter(w.sink, ipc.WithSchema(w.schema)); err != nil {
		w.file.Close()
		return nil, w.explain(err)
	}
	return w, nil
}

func (w *batchWriter) append(column int, raw []byte) {
	w.pending[column] = append(w.pending[column], raw...)
}

func (w *batchWriter) pendingBytes() (n int) {
	for _, raw := range w.pending {
		n += len(raw)
	}
	return n
}

// flush hands the pending rows to the operating system, as one batch.
func (w *batchWriter) flush() error {
	rows := len(w.pending[0]) / w.fields[0].Type.Size()
	if rows == 0 {
		return nil
	}
	columns := make([]arrow.Array, len(w.fields))
	for i, raw := range w.pending {
		buffers := []*memory.Buffer{nil, memory.NewBufferBytes(raw)}
		columns[i] = array.MakeFromData(array.NewData(arrowTypes[w.fields[i].Type], rows, buffers, nil, 0, 0))
		w.pending[i] = raw[:0]
	}
	if err := w.ipc.Write(array.NewRecord(w.schema, columns, int64(rows))); err != nil {
		return w.explain(err)
	}
	return w.explain(w.sink.buffer.Flush())
}

// finish writes the footer and closes the file.
func (w *batchWriter) finish() (fileStamp, error) {
	for _, step := range []func() error{w.ipc.Close, w.sink.buffer.Flush, w.file.Close} {
		if err := step(); err != nil {
			return fileStamp{}, w.explain(err)
		}
	}
	return fileStamp{w.sink.size, data.NewDigest(w.sink.hash.Sum64()).String()}, nil
}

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

// sink hashes and counts what passes through it.
type sink struct {
	buffer *bufio.Writer
	hash   xxh3.Hasher
	size   int64
}

func (s *sink) Write(p []byte) (int, error) {
	s.hash.Write(p)
	s.size += int64(len(p))
	return s.buffer.Write(p)
}

// Seek answers the only question that Arrow's writer asks: where it is.
func (s *sink) Seek(offset int64, whence int) (int64, error) {
	if offset != 0 || whence != io.SeekCurrent {
		return 0, errors.ErrUnsupported
	}
	return s.size, nil
}
