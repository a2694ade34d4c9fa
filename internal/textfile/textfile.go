// Package textfile reads text as people save it: UTF-8 with or without a byte
// order mark, or UTF-16 with one.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decoder turns text into UTF-8 as its byte order mark says, and drops the mark.
// Text without a mark passes through untouched, whatever its code page.
func Decoder() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// CheckDecoded returns an error if decoded text starts as UTF-16 does, with a
// zero beside each ASCII character. Nothing says that such a file is text, or in
// which byte order, so it is refused instead of guessed at.
func CheckDecoded(text []byte) error {
	const sample = 16
	if len(text) < sample {
		return nil
	}
	zeroFirst := text[0] == 0
	for i, c := range text[:sample] {
		wantZero := zeroFirst == (i%2 == 0)
		isASCII := c >= '\t' && c <= '~'
		if wantZero && c != 0 || !wantZero && !isASCII {
			return nil
		}
	}
	from := "UTF-16LE"
	if zeroFirst {
		from = "UTF-16BE"
	}
	return errors.New("it looks like UTF-16 without a byte order mark; save it as UTF-8, as iconv -f " + from + " -t UTF-8 does")
}

// marked returns the encoding that writes the byte order mark which raw starts with.
func marked(raw []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(raw, []byte("\xEF\xBB\xBF")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(raw, []byte("\xFF\xFE")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(raw, []byte("\xFE\xFF")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return encoding.Nop
}

// Read returns the decoded text of a file of at most limit bytes.
func Read(path string, limit int64) ([]byte, error) {
	text, _, err := ReadEncoded(path, limit)
	return text, err
}

// ReadEncoded is Read, and also returns the encoding to write the text back in.
func ReadEncoded(path string, limit int64) ([]byte, encoding.Encoding, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer f.Close()
	raw, err := io.ReadAll(io.LimitReader(f, limit+1))
	if err != nil {
		return nil, nil, err
	}
	if int64(len(raw)) > limit {
		return nil, nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, limit>>20)
	}
	text, _, err := transform.Bytes(Decoder(), raw)
	if err == nil {
		err = CheckDecoded(text)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return text, marked(raw), nil
}

// SafeCell keeps a spreadsheet from running text as a formula, by putting an
// apostrophe before it. Numbers are left alone.
func SafeCell(s string) string {
	if _, err := strconv.ParseFloat(s, 64); err != nil && s != "" && strings.ContainsRune("=+-@\t\r", rune(s[0])) {
		return "'" + s
	}
	return s
}
