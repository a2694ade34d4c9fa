package parquet

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"

	"github.com/apache/arrow/go/v15/parquet/compress"
	"github.com/apache/arrow/go/v15/parquet/metadata"
	"github.com/apache/thrift/lib/go/thrift"
	"github.com/klauspost/compress/zstd"

	"github.com/ulplab/ulplab/data/internal/arrowfile"
)

// Arrow's reader of Parquet allocates whatever a list in the footer or a compressed page claims, and ignores
// checksums. So those are held against the bytes that are there first.

var errParquetSizes = errors.New("a size in it does not fit the bytes that follow")

func thriftReader(from io.Reader) *thrift.TCompactProtocol {
	return thrift.NewTCompactProtocolConf(&thrift.StreamTransport{Reader: from}, &thrift.TConfiguration{MaxMessageSize: arrowfile.MaxHeaderBytes})
}

// checkParquetFooter passes over the footer, which allocates nothing and finds the end of each list.
func checkParquetFooter(file io.ReaderAt, size int64) error {
	var end [8]byte
	if _, err := file.ReadAt(end[:], max(size-8, 0)); err != nil || string(end[4:]) != "PAR1" {
		return errors.New("it has no footer")
	}
	length := int64(binary.LittleEndian.Uint32(end[:]))
	if length > size-8 {
		return errParquetSizes
	}
	footer := bufio.NewReader(io.NewSectionReader(file, size-8-length, length))
	return thriftReader(footer).Skip(context.Background(), thrift.STRUCT)
}

// pageField is a field of a page's header, by its number and that of the struct which it is in, or 0.
type pageField struct{ parent, id int16 }

var (
	unpackedSize, storedSize, pageChecksum = pageField{0, 2}, pageField{0, 3}, pageField{0, 4}
	dictionaryValues                       = pageField{7, 1}
	// In a page of version 2 the levels come first, and are never compressed. The values may not be either.
	definitionBytes, repetitionBytes, isCompressed = pageField{8, 5}, pageField{8, 6}, pageField{8, 7}
)

// readPageHeader adds the numbers of a header, or of a struct in it, to fields.
func readPageHeader(p *thrift.TCompactProtocol, parent int16, fields map[pageField]int64) error {
	ctx := context.Background()
	_, err := p.ReadStructBegin(ctx)
	for err == nil {
		var kind thrift.TType
		var id int16
		_, kind, id, err = p.ReadFieldBegin(ctx)
		switch {
		case err != nil:
		case kind == thrift.STOP:
			return p.ReadStructEnd(ctx)
		case kind == thrift.I32:
			var n int32
			n, err = p.ReadI32(ctx)
			fields[pageField{parent, id}] = int64(n)
		case kind == thrift.BOOL:
			var is bool
			if is, err = p.ReadBool(ctx); !is {
				fields[pageField{parent, id}] = 0
			}
		case kind == thrift.STRUCT && parent == 0:
			err = readPageHeader(p, id, fields)
		default:
			err = p.Skip(ctx, kind)
		}
	}
	return err
}

func checkPages(file io.ReaderAt, size int64, chunk *metadata.ColumnChunkMetaData) error {
	start, length := chunk.DataPageOffset(), chunk.TotalCompressedSize()
	if at := chunk.DictionaryPageOffset(); chunk.HasDictionaryPage() && at > 0 {
		start = min(start, at)
	}
	if start < 0 || length < 0 || length > size-start {
		return errParquetSizes
	}
	pages := bufio.NewReader(io.NewSectionReader(file, start, length))
	var body bytes.Buffer
	for _, err := pages.Peek(1); err != io.EOF; _, err = pages.Peek(1) {
		fields := map[pageField]int64{isCompressed: 1}
		if err := readPageHeader(thriftReader(pages), 0, fields); err != nil {
			return err
		}
		body.Reset()
		levels := fields[definitionBytes] + fields[repetitionBytes]
		if _, err := io.CopyN(&body, pages, fields[storedSize]); err != nil || levels < 0 || levels > int64(body.Len()) {
			return errParquetSizes
		}
		if sum, has := fields[pageChecksum]; has && uint32(sum) != crc32.ChecksumIEEE(body.Bytes()) {
			return errors.New("a page does not have its checksum")
		}
		claimed := claimedSize(chunk.Compression(), body.Bytes()[levels:]) * uint64(fields[isCompressed])
		if unpacked := fields[unpackedSize]; claimed > uint64(unpacked) || fields[dictionaryValues]/8 > unpacked {
			return errParquetSizes
		}
	}
	return nil
}

// claimedSize returns the size that compressed data says it unpacks to, or 0 if it does not say.
func claimedSize(codec compress.Compression, packed []byte) (size uint64) {
	switch codec {
	case compress.Codecs.Snappy:
		size, _ = binary.Uvarint(packed)
	case compress.Codecs.Zstd:
		var h zstd.Header
		if h.Decode(packed) == nil {
			size = h.FrameContentSize
		}
	}
	return size
}
