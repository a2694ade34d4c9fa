package logs

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"github.com/ulplab/ulplab/internal/textfile"
)

// unreadable lists the starts of files that are not for us, and what to do.
var unreadable = []struct{ magic, advice string }{
	{"PK\x03\x04", "a zip archive or an Excel workbook; unpack it, or save it as CSV"},
	{"\xD0\xCF\x11\xE0", "an Excel workbook; save it as CSV"},
	{"PAR1\x15", "a Parquet file; save it as Feather or CSV"},
	{"FEA1\x00", "in the old Feather 1 format; save it as Feather 2"},
	{"\x89HDF", "an HDF5 file; save the table as Feather or CSV"},
	{"\x28\xB5\x2F\xFD", "compressed with zstd; unpack it, or pipe it to standard input"},
	{"\xFD7zXZ", "compressed with xz; unpack it, or pipe it to standard input"},
	{"BZh91AY", "compressed with bzip2; unpack it, or pipe it to standard input"},
	{"\x1F\x8B", "gzipped twice; unpack it once"},
	{"\xFF\xFE\x00\x00", "UTF-32; save it as UTF-8"},
}

// input is a file's content, unpacked and in UTF-8.
type input struct {
	io.Reader
	arrow    bool
	wrapping []string // what was taken off, such as "gzip"
	meter    *meter
}

func openInput(ctx context.Context, raw io.Reader) (*input, error) {
	in := &input{meter: &meter{ctx: ctx, from: raw}}
	r := bufio.NewReaderSize(in.meter, 64<<10)
	head, err := peek(r)
	if bytes.HasPrefix(head, []byte("\x1F\x8B")) {
		var unpacked *gzip.Reader
		if unpacked, err = gzip.NewReader(r); err != nil {
			return nil, fmt.Errorf("it starts as a gzip file does, but is damaged: %w", err)
		}
		in.wrapping, in.meter = append(in.wrapping, "gzip"), &meter{ctx: ctx, from: unpacked, packed: in.meter}
		r = bufio.NewReaderSize(in.meter, 64<<10)
		head, err = peek(r)
	}
	if err != nil {
		return nil, err
	}
	for _, kind := range unreadable {
		if strings.HasPrefix(string(head), kind.magic) {
			return nil, errors.New("it is " + kind.advice)
		}
	}
	in.Reader = r
	in.arrow = bytes.HasPrefix(head, []byte("ARROW1\x00\x00")) || bytes.HasPrefix(head, []byte("\xFF\xFF\xFF\xFF"))
	// A UTF-8 mark needs no decoder: lines drops it.
	if e := textfile.Detect(head); !in.arrow && e != encoding.Nop && !bytes.HasPrefix(head, []byte(utf8Mark)) {
		in.wrapping, in.Reader = append(in.wrapping, "UTF-16"), transform.NewReader(r, e.NewDecoder())
	}
	return in, nil
}

func peek(r *bufio.Reader) ([]byte, error) {
	head, err := r.Peek(8)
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
	cut    bool // the gzip stream ended early
}

func (m *meter) Read(p []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.from.Read(p)
	switch m.count += int64(n); {
	case m.count > maxInputBytes:
		return 0, fmt.Errorf("it is larger than the limit of %d GiB", maxInputBytes>>30)
	case m.packed == nil || err == io.EOF:
	case m.count > freeInflation && m.count/maxInflation > m.packed.count:
		return 0, fmt.Errorf("it unpacks to more than the limit of %d times its size; if that is right, unpack it first", maxInflation)
	case errors.Is(err, io.ErrUnexpectedEOF):
		m.cut, err = true, io.EOF
	case err != nil && m.ctx.Err() == nil:
		err = fmt.Errorf("its gzip data is damaged: %w", err)
	}
	return n, err
}
