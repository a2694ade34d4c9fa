// Package lineio turns the bytes of a file into lines: it unpacks gzip, decodes the text and drops colour codes.
package lineio

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/transform"

	"github.com/ulplab/ulplab/internal/textfile"
)

// unreadable lists the starts of files that are not for us, and what to do.
var unreadable = []struct{ magic, advice string }{
	{"PK\x03\x04", "a zip archive or an Excel workbook; unpack it, or save it as CSV"},
	{"\xD0\xCF\x11\xE0", "an Excel workbook; save it as CSV"},
	{"FEA1\x00", "in the old Feather 1 format; save it as Feather 2"},
	{"\x28\xB5\x2F\xFD", "compressed with zstd; unpack it, or pipe it to standard input"},
	{"\xFD7zXZ", "compressed with xz; unpack it, or pipe it to standard input"},
	{"BZh91AY", "compressed with bzip2; unpack it, or pipe it to standard input"},
	{"\x1F\x8B", "gzipped twice; unpack it once"},
	{"\xFF\xFE\x00\x00", "UTF-32; save it as UTF-8"},
	{"\x00\x00\xFE\xFF", "UTF-32; save it as UTF-8"},
}

// Input is a file's content, unpacked.
type Input struct {
	io.Reader
	Head     []byte   // its first bytes
	Wrapping []string // what was taken off, such as "gzip"
	Meter    *meter
}

func OpenInput(ctx context.Context, raw io.Reader) (*Input, error) {
	in := &Input{Meter: &meter{ctx: ctx, from: raw}}
	r := bufio.NewReaderSize(in.Meter, 64<<10)
	head, err := peek(r)
	if bytes.HasPrefix(head, []byte("\x1F\x8B")) {
		var unpacked *gzip.Reader
		unpacked, err = gzip.NewReader(r)
		if err != nil {
			return nil, fmt.Errorf("it starts as a gzip file does, but is damaged: %w", err)
		}
		in.Wrapping, in.Meter = append(in.Wrapping, "gzip"), &meter{ctx: ctx, from: unpacked, packed: in.Meter}
		r = bufio.NewReaderSize(in.Meter, 64<<10)
		head, err = peek(r)
	}
	if err != nil {
		return nil, err
	}
	in.Reader, in.Head = r, bytes.Clone(head)
	return in, nil
}

// Lines takes the content as text, or says why it is none.
func (in *Input) Lines() (*Lines, error) {
	for _, kind := range unreadable {
		if strings.HasPrefix(string(in.Head), kind.magic) {
			return nil, errors.New("it is " + kind.advice)
		}
	}
	if bytes.HasPrefix(in.Head, []byte("\xFF\xFE")) || bytes.HasPrefix(in.Head, []byte("\xFE\xFF")) {
		in.Wrapping = append(in.Wrapping, "UTF-16")
	}
	text := bufio.NewReaderSize(transform.NewReader(in.Reader, textfile.Decoder()), sampleBytes)
	head, err := peek(text)
	if err != nil {
		return nil, err
	}
	if err := textfile.CheckDecoded(head); err != nil {
		return nil, err
	}
	if isBinary(head) {
		return nil, errors.New("it is a binary file of a kind that is not known; have the program write text, NumPy, NetCDF, HDF5, Arrow or Parquet")
	}
	return NewLines(text), nil
}

// sampleBytes is how much of a file's start shows whether it is text.
const sampleBytes = 8 << 10

// isBinary reports whether head is the start of something other than text. A log
// may hold a few stray bytes, and a crash or a log rotation leaves long holes of
// zeros in one, so neither counts.
func isBinary(head []byte) bool {
	const holeBytes = 128
	size, zeros, controls := 0, 0, 0
	for rest := bytes.Trim(head, "\x00"); len(rest) > 0; {
		run := len(rest) - len(bytes.TrimLeft(rest, "\x00"))
		if run < holeBytes {
			size += run
			zeros += run
		}
		c := rest[run]
		forTerminals := c >= '\a' && c <= '\r' || c == 0x1A || c == 0x1B
		if c < ' ' && !forTerminals {
			controls++
		}
		size++
		rest = rest[run+1:]
	}
	// Random bytes have 9% of such controls, and arrays of small numbers are mostly zeros.
	manyControls := controls > 1 && controls*50 > size
	manyZeros := zeros*4 > size
	return manyZeros || manyControls && (zeros > 0 || !utf8.Valid(head))
}

func peek(r *bufio.Reader) ([]byte, error) {
	head, err := r.Peek(sampleBytes)
	if err == io.EOF {
		err = nil
	}
	return head, err
}

// meter bounds what is read, and stops when the context ends.
type meter struct {
	ctx    context.Context
	from   io.Reader
	packed *meter // of the gzipped bytes, or nil
	count  int64
	Cut    bool // the gzip stream ended early
}

func (m *meter) Read(p []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.from.Read(p)
	m.count += int64(n)
	switch {
	case m.count > MaxInputBytes:
		return 0, fmt.Errorf("it is larger than the limit of %d GiB", MaxInputBytes>>30)
	case m.packed == nil || err == io.EOF:
	case m.count > FreeInflation && m.count/MaxInflation > m.packed.count:
		return 0, fmt.Errorf("it unpacks to more than the limit of %d times its size; if that is right, unpack it first", MaxInflation)
	case errors.Is(err, io.ErrUnexpectedEOF):
		m.Cut, err = true, io.EOF
	case err != nil && m.ctx.Err() == nil:
		err = fmt.Errorf("its gzip data is damaged: %w", err)
	}
	return n, err
}
