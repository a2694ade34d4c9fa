package logs

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/leftover"
	"github.com/ulplab/ulplab/internal/words"
)

const untimedKind = "log without ticks"

// hasValue reports whether a line of a log without ticks gives some value.
func hasValue(masked []byte) bool {
	at := bytes.IndexAny(masked, "=: ")
	return at > 0 && bytes.ContainsAny(masked[at:], "0123456789")
}

// goesByPosition reports whether a log has no ticks, but mostly lines with values, of
// kinds that come again. A banner or a usage message alone is no log of a simulation.
func (c *console) goesByPosition(head []*line) bool {
	const leastLines = 4
	with, without, kinds := 0, 0, map[string]bool{}
	for _, l := range head {
		masked := c.file.maskedText(l.text)
		if hasValue(masked) {
			with++
			kinds[string(bytes.TrimRight(masked[:bytes.IndexAny(masked, "=: ")], "0123456789.-+e"))] = true
		} else if len(l.text) > 0 {
			without++
		}
	}
	clear(c.file.remarks.aside)
	given := len(c.file.options.Tick) > 0
	return !given && !c.habits.namesTicks && with >= leastLines && with > without && with >= 2*len(kinds)
}

// checkPositions refuses to line up the lines of a file without ticks with the ticks of another run.
func (f *file) checkPositions(files []*file, traces []data.Info) error {
	othersHaveTicks := len(traces) > 0 || slices.ContainsFunc(files, func(g *file) bool { return !g.byPosition })
	if f.byPosition && othersHaveTicks {
		return fmt.Errorf("no tick was found in it%s, though another run has ticks; --tick and --checksum give the words for them, or else --pattern", f.columnList())
	}
	return nil
}

func (f *file) columnList() string {
	if f.kind == untimedKind {
		return ""
	}
	var names []string
	for _, c := range f.columns {
		names = append(names, c.source)
	}
	return fmt.Sprintf(" (its columns are %.300s)", words.Some(names))
}

// readByPosition takes each line with a value as a tick, and a hash of its text as that tick's checksum.
func (f *file) readByPosition(r *lines) error {
	f.kind = untimedKind
	f.note("It has no ticks, so its lines with values go by position: tick 1 is the first of them. --tick or --pattern finds ticks under other names.")
	f.sources.add(&f.sources.Tick, "the line's position")
	hashes, err := f.column("line hash", vocabulary["checksum"])
	if err != nil {
		return err
	}
	f.byPosition = true
	var tick int64
	for l, ok := r.next(); ok; l, ok = r.next() {
		text := slices.Clone(f.maskedText(l.text))
		if !hasValue(text) {
			f.skip(l, noLabels)
			continue
		}
		tick++
		hash := strconv.AppendUint([]byte("0x"), xxh3.Hash(text)|1<<63, 16)
		left := &remark{class: leftover.Row, tick: tick, entity: data.World, line: l.number, text: text, source: l.text}
		whole := &line{text: l.text, number: l.number}
		err := f.add(whole, &record{tick: tick, entity: data.World, cells: []cell{{column: hashes, text: hash}}, left: left})
		if err != nil {
			return err
		}
	}
	return nil
}
