package console

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/lex"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/numeral"
	"github.com/ulplab/ulplab/data/logs/internal/precision"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
	"github.com/ulplab/ulplab/internal/leftover"
)

// hasValue reports whether a line of a log without ticks gives some value.
func hasValue(masked []byte) bool {
	at := bytes.IndexAny(masked, "=: ")
	return at > 0 && bytes.ContainsAny(masked[at:], "0123456789")
}

// goesByPosition reports whether a log has no ticks, but mostly lines with values, of
// kinds that come again. A banner or a usage message alone is no log of a simulation.
func (c *console) goesByPosition(head []*lineio.Line) bool {
	const leastLines = 4
	with, without, kinds := 0, 0, map[string]bool{}
	for _, l := range head {
		masked := c.file.MaskedText(l.Text)
		if hasValue(masked) {
			with++
			kinds[string(bytes.TrimRight(masked[:bytes.IndexAny(masked, "=: ")], "0123456789.-+e"))] = true
		} else if len(l.Text) > 0 {
			without++
		}
	}
	clear(c.file.Remarks.Aside)
	given := len(c.file.Options.Tick) > 0
	return !given && !c.habits.namesTicks && with >= leastLines && with > without && with >= 2*len(kinds)
}

// readByPosition takes each line with a value as a tick, and a hash of its text as that tick's checksum.
func readByPosition(f *record.File, r *lineio.Lines) error {
	f.Kind = record.UntimedKind
	f.Note("It has no ticks, so its lines with values go by position: tick 1 is the first of them. --tick or --pattern finds ticks under other names.")
	f.Sources.Add(&f.Sources.Tick, "the line's position")
	hashes, err := f.Column("line hash", vocab.Vocabulary["checksum"])
	if err != nil {
		return err
	}
	f.ByPosition = true
	var tick int64
	var floats precision.Watch
	for l, ok := r.Next(); ok; l, ok = r.Next() {
		text := slices.Clone(f.MaskedText(l.Text))
		if !hasValue(text) {
			f.Skip(l, record.NoLabels)
			continue
		}
		tick++
		seeFloats(&floats, text)
		hash := strconv.AppendUint([]byte("0x"), xxh3.Hash(text)|1<<63, 16)
		left := &record.Remark{Class: leftover.Row, Tick: tick, Entity: data.World, Line: l.Number, Text: text, Source: l.Text}
		whole := &lineio.Line{Text: l.Text, Number: l.Number}
		err := f.Add(whole, &record.Row{Tick: tick, Entity: data.World, Cells: []record.Cell{{Column: hashes, Text: hash}}, Left: left})
		if err != nil {
			return err
		}
	}
	if floats.Format(data.Float32, precision.Printer{}).Step > 0 {
		f.Doubts = append(f.Doubts, "Its numbers have too few digits to tell one float from the next, so equal lines may hide a difference.")
	}
	return nil
}

// seeFloats takes the numbers of a text that have a decimal point.
func seeFloats(floats *precision.Watch, text []byte) {
	separates := func(r rune) bool { return r < 0x80 && lex.ByteClass[r]&(lex.IsWordByte|lex.IsSign) == 0 }
	for word := range bytes.FieldsFuncSeq(text, separates) {
		var n numeral.Number
		if bytes.IndexByte(word, '.') >= 0 && n.ParseDecimal(word) {
			floats.See(&n)
		}
	}
}
