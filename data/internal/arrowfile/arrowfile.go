// Package arrowfile reads Arrow IPC files that may be damaged or cut off: the files of a trace, and tables that
// other tools wrote. Arrow's own reader trusts every length in a file, so each is bounded here first.
package arrowfile

import (
	"errors"
	"io"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/ipc"

	"github.com/ulplab/ulplab/data"
)

// The limits of what is read.
const (
	MaxColumns     = 1024
	MaxTickBytes   = 1 << 30 // the state of one tick
	MaxHeaderBytes = 1 << 20
)

// StateBatchBytes is the size at which a trace ends a batch of state. It is large enough to hide the
// cost of a batch, and small enough to stay in the processor's cache.
const StateBatchBytes = 512 << 10

// ErrDamaged is wrapped by every error that reports a file changed or cut short.
var ErrDamaged = errors.New("damaged")

// Types has Arrow's type for each of ours.
var Types = map[data.Type]arrow.DataType{
	data.Float32: arrow.PrimitiveTypes.Float32, data.Float64: arrow.PrimitiveTypes.Float64,
	data.Int8: arrow.PrimitiveTypes.Int8, data.Uint8: arrow.PrimitiveTypes.Uint8,
	data.Int16: arrow.PrimitiveTypes.Int16, data.Uint16: arrow.PrimitiveTypes.Uint16,
	data.Int32: arrow.PrimitiveTypes.Int32, data.Uint32: arrow.PrimitiveTypes.Uint32,
	data.Int64: arrow.PrimitiveTypes.Int64, data.Uint64: arrow.PrimitiveTypes.Uint64,
	data.Text: arrow.BinaryTypes.String,
}

// OpenPlain reads a file of plain columns of numbers and text from the front, so that it needs no footer.
// The error wraps io.EOF for a file that ends within its schema.
func OpenPlain(file io.ReaderAt, size int64) (r *ipc.Reader, hasFooter bool, err error) {
	source, err := newMessages(file, size)
	if err != nil {
		return nil, false, err
	}
	r, err = ipc.NewReaderFromMessageReader(source, ipc.WithAllocator(&allocator{limit: min(2*size, maxBodyBytes) + 1<<20}))
	return r, source.footer, err
}
