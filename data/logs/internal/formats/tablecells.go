package formats

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/internal/numeral"
)

// split appends the cells of a line, trimmed and unquoted. It leaves a doubled
// quotation mark doubled, as it is on both sides of a comparison. encoding/csv
// would allocate for each row, and knows no runs of spaces.
func (t *table) split(cells [][]byte, text []byte) (_ [][]byte, unclosed bool) {
	if t.separator == ' ' {
		return lineio.SplitSpaces(cells, text), false
	}
	for len(cells) <= 2*lineio.MaxColumns {
		for len(text) > 0 && text[0] == ' ' {
			text = text[1:]
		}
		if len(text) > 1 && text[0] == '=' && text[1] == '"' { // how a spreadsheet keeps digits as text
			text = text[1:]
		}
		var cell []byte
		quoted := len(text) > 0 && text[0] == '"'
		if quoted {
			end := closingQuote(text)
			if end < 0 {
				return append(cells, text[1:]), true
			}
			cell, text = bytes.TrimSpace(text[1:end]), text[end+1:]
		}
		end := indexShort(text, t.separator)
		if !quoted {
			for cell = text[:end]; len(cell) > 0 && cell[len(cell)-1] <= ' '; {
				cell = cell[:len(cell)-1]
			}
		}
		cells = append(cells, cell)
		if end == len(text) {
			break
		}
		text = text[end+1:]
	}
	return cells, false
}

func closingQuote(text []byte) int {
	for i := 1; i < len(text); i++ {
		if text[i] != '"' {
			continue
		}
		if i+1 == len(text) || text[i+1] != '"' {
			return i
		}
		i++
	}
	return -1
}

// indexShort returns the index of c, or the length of text. Over a few bytes it
// is faster than bytes.IndexByte.
func indexShort(text []byte, c byte) (i int) {
	for ; i+8 <= len(text); i += 8 {
		b := binary.LittleEndian.Uint64(text[i:]) ^ uint64(c)*numeral.Ones
		if zeros := (b - numeral.Ones) &^ b & numeral.HighBits; zeros != 0 {
			return i + bits.TrailingZeros64(zeros)/8
		}
	}
	for i < len(text) && text[i] != c {
		i++
	}
	return i
}
