package arrowfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/ipc"
	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/ulplab/ulplab/data"
)

// Cell is a value of another tool's table: a number, some text, or if both are
// empty, null.
type Cell struct {
	Number data.Value
	Text   string
	// Verbatim means that Text is to be compared as it stands: reading it as a
	// number could lose a part of it.
	Verbatim bool
}

// ReadTable calls row with each row of an Arrow IPC file or stream, also known
// as Feather 2, that any tool wrote. Every column is given.
//
//   - The parts of a struct or a list are columns of their own, named like pos.x
//     and pos.0. A list whose type leaves its length open also gives pos.length.
//   - Maps, unions, ragged lists of more than 16 values and columns with too many
//     parts come as text.
//   - Dates and times come as ISO 8601 text, and durations as nanoseconds.
//   - Decimals with a fraction come as float64 up to 15 digits, and others as text.
//   - Binary values come as hexadecimal text.
//
// The format has no integrity check, so damage that leaves it well-formed reads
// as other values.
func ReadTable(file io.ReaderAt, size int64, row func(names []string, cells []Cell) error) error {
	var t flatTable
	var rowErr error
	err := eachBatch(file, size, func(batch arrow.Record) (err error) {
		if t.lists == nil {
			t.lists, err = surveyLists(file, size, batch.Schema())
			if err != nil {
				return err
			}
		}
		t.bind(batch)
		for i := 0; i < int(batch.NumRows()) && len(t.names) > 0 && rowErr == nil; i++ {
			for c, read := range t.readers {
				t.cells[c] = read(i)
			}
			rowErr = row(t.names, t.cells)
		}
		return rowErr
	})
	if err != nil && rowErr == nil {
		err = fmt.Errorf("it is not a readable Arrow file, and may be %w: %v", ErrDamaged, err)
	}
	return err
}

// surveyLists reads a file through for the lengths of its lists, if it has any.
func surveyLists(file io.ReaderAt, size int64, schema *arrow.Schema) (listSurvey, error) {
	survey := listSurvey{}
	if !slices.ContainsFunc(schema.Fields(), func(f arrow.Field) bool { return hasLists(f.Type) }) {
		return survey, nil
	}
	err := eachBatch(file, size, func(batch arrow.Record) error {
		for i, column := range batch.Columns() {
			survey.see(pathOf("", i), column)
		}
		return nil
	})
	return survey, err
}

// eachBatch turns Arrow's panics into errors, and caps what it may allocate.
func eachBatch(file io.ReaderAt, size int64, use func(arrow.Record) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	const mostCompression = 2000
	memory := ipc.WithAllocator(&allocator{limit: min(size*mostCompression+1<<20, 2*MaxTickBytes-1)})
	source := &messages{file: file, end: size}
	var first [1]byte
	if _, err := file.ReadAt(first[:], 0); err != nil {
		return err
	}
	var next func() (arrow.Record, error)
	if first[0] != arrowMagic[0] {
		source.foreign = true
		stream, err := ipc.NewReaderFromMessageReader(source, memory)
		if err != nil {
			return err
		}
		next = stream.Read
	} else {
		if err := checkFooter(file, size); err != nil {
			return err
		}
		whole, err := ipc.NewFileReader(io.NewSectionReader(file, 0, size), memory)
		if err != nil {
			return err
		}
		next = whole.Read
	}
	for {
		batch, err := next()
		if err == io.EOF && source.foreign && source.at != size && !source.marked {
			return errors.New("it was cut off")
		} else if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		if err := use(batch); err != nil {
			return err
		}
	}
}

func checkFooter(file io.ReaderAt, size int64) error {
	const maxFooterBytes = 64 << 20
	m, err := newMessages(file, size)
	switch {
	case err != nil:
		return err
	case !m.footer:
		return errors.New("it has no footer, so it was cut off")
	case m.end < m.start || size-m.end > maxFooterBytes:
		return errors.New("the length of its footer is impossible")
	}
	raw := make([]byte, size-m.end)
	if _, err := file.ReadAt(raw, m.end); err != nil {
		return err
	}
	footer, total := rootOf(raw), int64(0)
	for _, list := range []flatbuffers.VOffsetT{footerDictionaries, footerBatches} {
		for i := range listLength(footer, list) {
			block := start(footer, list) + 24*flatbuffers.UOffsetT(i)
			length, body := int64(footer.GetInt32(block+8)), footer.GetInt64(block+16)
			total += length + body
			if body < 0 || body > size || total > size {
				return errors.New("its footer lists more than the file holds")
			}
			m.at = footer.GetInt64(block)
			m.meta, err = m.read(m.meta, length, MaxHeaderBytes)
			if err != nil {
				return err
			}
			if binary.LittleEndian.Uint32(m.meta) != messageStart {
				return errors.New("a batch does not start where the footer says, or is from before Arrow 0.15")
			}
			if err := checkBatch(rootOf(m.meta[8:])); err != nil {
				return err
			}
		}
	}
	return checkSchema(child(footer, footerSchema), true)
}
