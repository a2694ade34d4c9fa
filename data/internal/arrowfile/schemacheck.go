package arrowfile

import (
	"errors"
	"fmt"

	flatbuffers "github.com/google/flatbuffers/go"
)

// Places in the tables of Arrow's File.fbs, Message.fbs and Schema.fbs.
const (
	footerSchema, footerDictionaries, footerBatches = 6, 8, 10
	messageKind, messageHeader, messageBodyLength   = 6, 8, 10
	kindDictionary, kindBatch                       = 2, 3
	dictionaryData                                  = 6
	batchBuffers, batchViewBuffers                  = 8, 12
	schemaFields, schemaMetadata                    = 6, 8
	fieldName, fieldType                            = 4, 8
	fieldDictionary, fieldChildren, fieldMetadata   = 12, 14, 16
	typeInt, typeFloat, typeText                    = 2, 3, 5
)

// checkBatch bounds the one count in a batch that Arrow allocates for by itself.
func checkBatch(message flatbuffers.Table) error {
	batch := child(message, messageHeader)
	switch message.GetByteSlot(messageKind, 0) {
	case kindDictionary:
		batch = child(batch, dictionaryData)
	case kindBatch:
	default:
		return errors.New("a message is not a batch")
	}
	for i := range listLength(batch, batchViewBuffers) {
		n := batch.GetInt64(start(batch, batchViewBuffers) + 8*flatbuffers.UOffsetT(i))
		if n < 0 || n > min(listLength(batch, batchBuffers), int64(len(batch.Bytes))) {
			return errors.New("a batch claims more buffers than it has")
		}
	}
	return nil
}

// checkSchema bounds every list in a schema, since Arrow allocates for a list
// before it reads it. A stray offset panics, and the caller recovers. Unless
// the schema is foreign, it must be one of plain numbers and text.
func checkSchema(schema flatbuffers.Table, foreign bool) error {
	c := schemaCheck{foreign: foreign, fields: MaxColumns + 2, text: 4 * MaxHeaderBytes}
	return c.list(schema, schemaFields, schemaMetadata, 0)
}

// schemaCheck holds what is left of its budgets. Offsets may point at the same
// table again and again, so the size of the message bounds nothing.
type schemaCheck struct {
	foreign      bool
	fields, text int64
}

// list checks a table that has a list of fields and one of metadata.
func (c *schemaCheck) list(t flatbuffers.Table, fields, metadata flatbuffers.VOffsetT, depth int) error {
	const maxDepth, maxMetadata, key, value = 8, 1024, 4, 6
	c.fields -= listLength(t, fields)
	if c.fields < 0 || depth > maxDepth || listLength(t, metadata) > maxMetadata {
		return fmt.Errorf("its schema is past the limit of %d columns, nested %d deep", MaxColumns, maxDepth)
	}
	for i := range listLength(t, metadata) {
		pair := element(t, metadata, i)
		c.text -= listLength(pair, key) + listLength(pair, value)
	}
	for i := range listLength(t, fields) {
		field := element(t, fields, i)
		kind := field.GetByteSlot(fieldType, 0)
		plain := (kind == typeInt || kind == typeFloat || kind == typeText) && field.Offset(fieldDictionary) == 0 && listLength(field, fieldChildren) == 0
		c.text -= listLength(field, fieldName)
		if !plain && !c.foreign {
			return errors.New("its schema is not one of plain columns of numbers and text")
		}
		if err := c.list(field, fieldChildren, fieldMetadata, depth+1); err != nil {
			return err
		}
	}
	if c.text < 0 {
		return errors.New("its schema's names and metadata are too long")
	}
	return nil
}

func listLength(t flatbuffers.Table, place flatbuffers.VOffsetT) int64 {
	if at := t.Offset(place); at != 0 {
		return int64(uint32(t.VectorLen(flatbuffers.UOffsetT(at))))
	}
	return 0
}

func element(t flatbuffers.Table, place flatbuffers.VOffsetT, i int64) flatbuffers.Table {
	at := start(t, place) + 4*flatbuffers.UOffsetT(i)
	return flatbuffers.Table{Bytes: t.Bytes, Pos: t.Indirect(at)}
}

func start(t flatbuffers.Table, list flatbuffers.VOffsetT) flatbuffers.UOffsetT {
	return t.Vector(flatbuffers.UOffsetT(t.Offset(list)))
}

func rootOf(raw []byte) flatbuffers.Table {
	return flatbuffers.Table{Bytes: raw, Pos: flatbuffers.GetUOffsetT(raw)}
}

func child(t flatbuffers.Table, place flatbuffers.VOffsetT) (c flatbuffers.Table) {
	t.Union(&c, flatbuffers.UOffsetT(t.Offset(place)))
	return c
}
