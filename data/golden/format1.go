package golden

import (
	"cmp"
	"context"
	"encoding/binary"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/lex"
	"github.com/ulplab/ulplab/internal/numeral"
	"github.com/ulplab/ulplab/internal/words"
)

// format1Column is the one column of a file of format 1.
var format1Column = column{name: "state"}

// format1 sums up a run as format 1 did, with one hash for a tick's checksum and all its values.
// The file does not say which columns those were, so each choice that its writer may have made is tried.
type format1 struct {
	info    data.Info
	choices []choice // that have matched every span so far, the fullest first
	text    *run     // the file's hashes of text, or nil
	// Some span has matched, and some did not but was passed over as ambiguous.
	matched, passedOver bool

	hasOtherLines bool
	firstRest     string
	restChanges   bool
	textLines     map[int64][]int64 // by tick: the lines that have it and no entity
}

// choice is a way of hashing a tick.
type choice struct {
	keeps func(f data.Field, format data.Format, ofWorld bool) bool // nil for the bare checksum, as package simtest has it
	raw   []byte                                                    // of the span so far
	lost  []string                                                  // the fields that it has left out
}

func newFormat1(f *File, i int, info data.Info) *format1 {
	d := &format1{info: info, textLines: map[int64][]int64{}}
	if len(f.textRuns) == len(f.Runs) {
		d.text = &f.textRuns[i]
	}
	for _, keeps := range []func(data.Field, data.Format, bool) bool{
		func(data.Field, data.Format, bool) bool { return true },
		func(_ data.Field, format data.Format, _ bool) bool { return format.Looks == "" },
		func(f data.Field, _ data.Format, _ bool) bool {
			return !slices.Contains([]string{"box.boundary", "time", "units"}, f.Name)
		},
		func(_ data.Field, format data.Format, ofWorld bool) bool { return format.Looks == "" && !ofWorld },
		func(_ data.Field, format data.Format, ofWorld bool) bool {
			return format.Looks == "" && (!ofWorld || format.Hash)
		},
		nil,
	} {
		d.choices = append(d.choices, choice{keeps: keeps})
	}
	const mostFields = 32
	for _, dropped := range info.Fields[:min(len(info.Fields), mostFields)] {
		keeps := func(f data.Field, format data.Format, _ bool) bool { return f != dropped && format.Looks == "" }
		d.choices = append(d.choices, choice{keeps: keeps})
	}
	return d
}

func (d *format1) add(f *data.Frame) bool {
	d.seeLines(f)
	if !f.Checksum.IsSet() && !f.HasState() && !f.Stored.State.IsSet() {
		return false
	}
	for i := range d.choices {
		c := &d.choices[i]
		c.raw = appendPoint(c.raw, f.Tick, c.hash(f, d.info.Log))
	}
	return true
}

func appendPoint(raw []byte, tick int64, hash uint64) []byte {
	return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(raw, uint64(tick)), hash)
}

// hash returns that of the checksum's four words, and of the hashes of the state and of the entities.
func (c *choice) hash(f *data.Frame, log *data.Log) uint64 {
	kept, hasWorld := data.Frame{Stored: f.Stored, Entities: f.Entities}, false
	for _, column := range f.Columns {
		isGiven := func(row int) bool { return column.At(row) != data.Absent(column.Type) }
		ofWorld := f.Len() > 0 && f.Entity(0) == data.World && isGiven(0)
		switch {
		case c.keeps != nil && !slices.Contains(c.lost, column.Name) && c.keeps(column.Field, log.Format(column.Name), ofWorld):
			kept.Columns, hasWorld = append(kept.Columns, column), hasWorld || ofWorld
		case !slices.Contains(c.lost, column.Name):
			c.lost = append(c.lost, column.Name)
		}
	}
	if c.keeps == nil {
		return f.Checksum.Uint64()
	}
	if f.Len() > 0 && f.Entity(0) == data.World && !hasWorld {
		kept.Entities = f.Entities[1:]
		for i, column := range kept.Columns {
			kept.Columns[i] = column.Slice(1, f.Len()-1)
		}
		if len(kept.Entities) == 0 {
			kept.Columns = nil
		}
	}
	sum, hashes := f.Checksum.Words(), kept.Hashes()
	raw, _ := binary.Append(nil, binary.LittleEndian, append(sum[:], hashes.State.Uint64(), hashes.Entities.Uint64())) // numbers always encode
	return xxh3.Hash(raw)
}

func (d *format1) take(want []uint64) []uint64 {
	isWrong := func(c choice) bool { return want != nil && xxh3.Hash(c.raw) != want[0] }
	if slices.ContainsFunc(d.choices, func(c choice) bool { return !isWrong(c) }) {
		d.choices, d.matched = slices.DeleteFunc(d.choices, isWrong), true
	}
	hash := xxh3.Hash(d.choices[0].raw)
	if d.isAmbiguous() {
		hash, d.passedOver = absent, true
	}
	for i := range d.choices {
		d.choices[i].raw = d.choices[i].raw[:0]
	}
	return []uint64{hash}
}

// isAmbiguous reports whether a mismatch may only mean that the file's writer took other
// values from the output. That is ruled out by one match, or by an output of plain numbers.
func (d *format1) isAmbiguous() bool {
	log := d.info.Log
	if d.matched || log == nil || len(d.info.Fields) == 0 {
		return false
	}
	isNotPlain := func(f data.Field) bool { return f.Type == data.Text || log.Format(f.Name).Loose }
	return log.Clock.Counting != data.Ticks || d.firstRest != "" || d.hasOtherLines || slices.ContainsFunc(d.info.Fields, isNotPlain)
}

func (d *format1) seeLines(f *data.Frame) {
	rest := f.Text[data.RestOfLines]
	d.firstRest = cmp.Or(d.firstRest, rest)
	d.restChanges = d.restChanges || rest != d.firstRest && rest != ""
	d.hasOtherLines = d.hasOtherLines || f.Text[data.OtherLines]+f.Text[data.Repeats] != ""
	if d.text == nil || f.Lines == nil {
		return
	}
	numbers := []int64{f.Lines.ChecksumLine()}
	for i := range f.Text.Lines(data.RestOfLines) {
		numbers = append(numbers, f.Lines.TextLine(data.RestOfLines, i))
	}
	for _, column := range f.Columns {
		numbers = append(numbers, f.Lines.Line(data.World, column.Name))
	}
	d.textLines[f.Tick] = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(numbers))), func(n int64) bool { return n == 0 })
}

func (d *format1) doubts(ctx context.Context) []string {
	if d.passedOver {
		return []string{"It does not match the golden file, but that has format 1, and may hold other values of the same output. " +
			"Check the output with the ulplab that wrote the file, and then write it again with --update."}
	}
	var uncovered []string
	if d.text == nil || !d.textMatches(ctx) {
		uncovered = d.choices[0].lost
		if d.restChanges || d.text != nil {
			uncovered = append(uncovered, data.RestOfLines.String())
		}
	}
	if d.hasOtherLines {
		uncovered = append(uncovered, data.OtherLines.String())
	}
	if len(uncovered) == 0 {
		return nil
	}
	return []string{"The golden file has format 1, and cannot vouch for " + words.Some(uncovered) + ". Write it again with --update."}
}

// textMatches reports whether the lines of no entity have the hashes that the file gives for text.
func (d *format1) textMatches(ctx context.Context) bool {
	if d.info.Log == nil || d.info.Log.Quote == nil || len(d.info.Log.Files) != 1 {
		return false
	}
	lines := d.info.Log.Quote(ctx, d.info.Log.Files[0], slices.Concat(slices.Collect(maps.Values(d.textLines))...))
	ticks := slices.Sorted(maps.Keys(d.textLines))
	for _, s := range d.text.spans {
		var raw []byte
		for ; len(ticks) > 0 && ticks[0] <= s.last; ticks = ticks[1:] {
			var sum uint64
			for _, number := range d.textLines[ticks[0]] {
				sum += xxh3.Hash(binary.LittleEndian.AppendUint64(blanked(lines[number], ticks[0]), 1<<63))
			}
			raw = appendPoint(raw, ticks[0], sum)
		}
		if xxh3.Hash(raw) != s.hashes[0] {
			return false
		}
	}
	return true
}

// blanked returns a line as format 1 hashed it: a zero, and the line from its tick's label on, with a zero
// for the tick and for the checksum after it, and with a space only between two words.
func blanked(text string, tick int64) []byte {
	line := []byte(text)
	tokens := lex.Scan(nil, line)
	at := slices.IndexFunc(tokens, func(t lex.Token) bool { return numeral.View(t.Text(line)) == strconv.FormatInt(tick, 10) })
	if at < 1 {
		return nil
	}
	clear(tokens[at].Text(line))
	for i := at + 1; i+1 < len(tokens); i++ {
		if label := strings.ToLower(string(tokens[i].Text(line))); strings.HasSuffix(label, "hash") || label == "checksum" || label == "crc" {
			clear(tokens[i+1].Text(line))
		}
	}
	inWord := func(c byte) bool { return lex.InWord(c) || c == '+' || c == '-' || c == '.' }
	out, spaced := []byte{0}, false
	for _, c := range line[tokens[at-1].Start:] {
		switch last := out[len(out)-1]; {
		case c == ' ' || c == '\t':
			spaced = true
			continue
		case c == 0 && last == 0:
		case spaced && inWord(last) && inWord(c):
			out = append(out, ' ', c)
		default:
			out = append(out, c)
		}
		spaced = false
	}
	return out
}

// SplitText takes the runs after the first n as hashes of text, in a file of format 1 that has more runs than the output.
func (f *File) SplitText(n int) {
	if f.format == 1 && n < len(f.Runs) && len(f.Runs) <= 2*n {
		f.Runs, f.textRuns = f.Runs[:n], f.Runs[n:]
	}
}
