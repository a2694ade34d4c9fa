package trace

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/memory"
	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/data"
)

// pendingText is the texts of a column of the next batch, as Arrow lays them out.
type pendingText struct {
	ends  []int32 // after a first 0
	bytes []byte
}

func (p *pendingText) append(texts ...string) {
	if len(p.ends) == 0 {
		p.ends = append(p.ends, 0)
	}
	for _, text := range texts {
		p.bytes = append(p.bytes, text...)
		p.ends = append(p.ends, int32(len(p.bytes)))
	}
}

// take returns Arrow's buffers, which are valid until the next append.
func (p *pendingText) take() []*memory.Buffer {
	buffers := []*memory.Buffer{nil, memory.NewBufferBytes(data.BytesOf(p.ends)), memory.NewBufferBytes(p.bytes)}
	p.ends, p.bytes = p.ends[:0], p.bytes[:0]
	return buffers
}

var errBadText = errors.New("the bounds of a text are impossible")

// textsOf copies the texts of a batch's column, whose offsets may be damaged.
func textsOf(column arrow.ArrayData, rows int) ([]string, error) {
	var ends []int32
	var all string
	if buffer := column.Buffers()[1]; buffer != nil {
		ends = data.Values[int32](data.RawColumn(data.Field{Type: data.Int32}, buffer.Bytes()))
	}
	if buffer := column.Buffers()[2]; buffer != nil {
		all = string(buffer.Bytes())
	}
	if rows == 0 {
		return nil, nil
	}
	if rows < 0 || len(ends) <= rows || ends[0] < 0 || int(ends[rows]) > len(all) || !slices.IsSorted(ends[:rows+1]) {
		return nil, errBadText
	}
	texts := make([]string, rows)
	for i := range texts {
		texts[i] = all[ends[i]:ends[i+1]]
	}
	return texts, nil
}

// hashLines adds the lines of a tick to the seed of its row's hash.
func hashLines(seed uint64, text *data.TickText) uint64 {
	for _, lines := range text {
		seed = xxh3.HashStringSeed(lines, seed)
	}
	return seed
}

// textBytes returns how much a frame's texts add to a trace.
func textBytes(f *data.Frame) (n int64) {
	for _, c := range f.Columns {
		for _, text := range c.Texts() {
			n += int64(len(text))
		}
	}
	for _, lines := range f.Text {
		n += int64(len(lines))
	}
	return n
}

// labelledFields returns the fields of a layout of format 1 that hold text. There, such a
// column is one of keys, and run.json has the texts.
func labelledFields(layout []byte) (names []string) {
	var old struct {
		Log struct {
			Formats map[string]struct{ Text bool }
		}
	}
	json.Unmarshal(layout, &old) // the caller has parsed it once already
	for name, format := range old.Log.Formats {
		if format.Text {
			names = append(names, name)
		}
	}
	return names
}

// unlabelled returns a column of keys of format 1 as one of text.
func unlabelled(c data.Column, labels map[int64]string) data.Column {
	texts := make([]string, c.Len())
	for i := range texts {
		texts[i] = labels[int64(c.At(i).Bits)]
	}
	return data.KeyedText(c.Name, c.Bytes(), texts)
}
