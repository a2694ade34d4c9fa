package logs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/words"
)

// settle decides, with every file read, what each column is. traces are the
// other runs of the comparison.
func settle(files []*file, traces []data.Info) error {
	steps := []func(*file) error{
		func(f *file) error { return f.settleEnding(files) },
		(*file).settleOrder,
		func(f *file) error { return f.checkPositions(files, traces) },
		func(f *file) error { return f.settleTimings(files) },
		func(f *file) error { return f.mergeRestart(files) },
		func(f *file) error { return f.chooseChecksum(files) },
		(*file).checkColumns,
		func(f *file) error { return f.chooseRadices(files) },
		func(f *file) error { return f.chooseFields(files, traces) },
	}
	for _, step := range steps {
		for _, f := range files {
			if err := step(f); err != nil {
				return fmt.Errorf("%s: %w", f.path, err)
			}
		}
	}
	for _, f := range files {
		f.chooseTypes(files, traces)
		f.noteLeftOut()
	}
	return nil
}

func (f *file) settleOrder() error {
	if !slices.ContainsFunc(f.columns, (*column).compared) {
		return f.nothingFound()
	}
	if err := cmp.Or(f.remarks.finish(), f.order.finish(f.spool.position())); err != nil {
		return err
	}
	if slices.ContainsFunc(f.order.runs, func(s span) bool { return s.unsorted }) && f.rows > maxSortedRows {
		return fmt.Errorf("its %d rows are not in the order of their ticks, and the limit for sorting is %d; sort it by tick first", f.rows, maxSortedRows)
	}
	return nil
}

// mergeRestart takes an early return to the first tick as a rollback, if another file has one run.
func (f *file) mergeRestart(files []*file) error {
	const deepest = 16
	runs := f.order.runs
	single := slices.ContainsFunc(files, func(g *file) bool { return len(g.order.runs) == 1 })
	if len(runs) != 2 || !single || f.picked || runs[0].first != runs[1].first || runs[0].last-runs[0].first >= deepest || runs[1].last <= runs[0].last {
		return nil
	}
	f.doubts = append(f.doubts, fmt.Sprintf("It returns to its first tick in line %d. That was taken as a rollback, but may begin a second run; a name such as %s picks one.",
		runs[1].line, words.ShellPath(f.path+"#2")))
	whole := runs[1]
	whole.start, whole.line, whole.firstRow, whole.repeats = runs[0].start, runs[0].line, 0, true
	whole.depth = max(whole.depth, deepest)
	f.order.runs = []span{whole}
	return nil
}

func (c *column) compared() bool { return c.leftOut == "" && c.seen != [tagText + 1]int64{} }

func (f *file) nothingFound() error {
	switch {
	case f.lines == 0:
		return errors.New("it is empty")
	case slices.ContainsFunc(f.columns, func(c *column) bool { return c.leftOut == ignored }):
		return errors.New("--ignore leaves nothing of it to compare")
	case f.options.pattern != nil:
		return fmt.Errorf("--pattern finds no tick with a checksum or value in its %s", words.Count(f.lines, "line"))
	case !f.isConsole():
		return fmt.Errorf("it is a %s, but has no row with a tick and a checksum or value; --values names columns that were left out", f.kind)
	}
	hint := ""
	if len(f.passed) > 0 {
		hint = fmt.Sprintf(" --values takes values such as %s.", words.Some(f.passed))
	}
	return fmt.Errorf("no tick with a checksum or values was found in its %s. Looked for: a tick (tick, frame, step, turn…) with a checksum (checksum, hash, crc…) "+
		"or an entity's values (entity 3 x=1.5); a table with such a header; JSON Lines; a LAMMPS dump.%s For other words give --tick and --checksum, or --pattern",
		words.Count(f.lines, "line"), hint)
}

// wholeState lists the columns that could be the checksum of a tick.
func (f *file) wholeState() []*column {
	return slices.DeleteFunc(slices.Clone(f.columns), func(c *column) bool { return !c.compared() || c.hashes == nil || c.manyOwners })
}

// chooseChecksum picks the checksum that stands for the tick. Any others are
// compared as fields, by name.
func (f *file) chooseChecksum(files []*file) error {
	candidates := f.wholeState()
	if len(candidates) == 0 {
		return nil
	}
	most := slices.MaxFunc(candidates, func(a, b *column) int { return cmp.Compare(a.count, b.count) }).count
	score := func(c *column) (n int) {
		everywhere := !slices.ContainsFunc(files, func(g *file) bool {
			return !slices.ContainsFunc(g.wholeState(), func(d *column) bool { return d.name == c.name })
		})
		for _, good := range []bool{c.meaning.rank >= givenRank, c.count*4 >= most, everywhere} {
			if n *= 2; good {
				n++
			}
		}
		return n*4*givenRank + c.meaning.rank
	}
	f.checksum = slices.MaxFunc(candidates, func(a, b *column) int { return cmp.Or(score(a)-score(b), strings.Compare(b.name, a.name)) })
	for _, c := range f.columns {
		switch rare := c.count*8 < f.checksum.count; {
		case c == f.checksum || !c.compared() || c.meaning.rank >= givenRank || anyCovers(f.options.Values, c.name):
		case c.hashes != nil && !c.inline && rare && f.isConsole():
			c.leftOut = "a rare hash on lines without a tick"
		case c.loose:
			c.leftOut = "a value of no entity, in a log with checksums"
		case c.isWorldText() && !c.optional:
			c.leftOut = "text of no entity, in a file with checksums"
		}
	}
	return nil
}

// checkColumns refuses what can be read in two ways.
func (f *file) checkColumns() error {
	var all marks
	for _, c := range f.columns {
		if c.compared() {
			all |= c.marks
		}
	}
	for _, c := range f.columns {
		if !c.compared() || c.hashes != nil {
			continue
		}
		if twin := slices.IndexFunc(f.columns, func(d *column) bool { return d.name == c.name && d.isBits && d.compared() }); twin >= 0 && !c.isBits {
			c.leftOut = "its bits are given too"
			f.remarks.aside[c.name+", whose bits are given too"] += xxh3.HashString(f.path)
			continue
		}
		point, comma, either := c.marked[0], c.marked[1], c.marked[2]
		_, fraction, _ := strings.Cut(point.text, ".")
		numbers, texts := c.seen[tagInt]+c.seen[tagUint]+c.seen[tagFloat]+c.seen[tagHex], c.seen[tagLabel]
		stray := c.example[tagLabel]
		if c.hexOnly && texts == 0 && numbers > c.seen[tagHex] {
			texts, stray = 1, c.example[tagText]
		}
		const settles = "give --decimal point or --decimal comma"
		switch {
		case texts > 0 && texts <= numbers+c.seen[tagText] && (numbers > 0 || !c.hexOnly):
			return fmt.Errorf("%v is not a number, as the other values of %s are; mend it, or give --ignore %s", stray, c.source, words.Shell(c.name))
		case c.seen[tagHex] > 0 && c.seen[tagFloat] > 0:
			return fmt.Errorf("%s has both bits, such as %v, and floats, such as %v", c.source, c.example[tagHex], c.example[tagFloat])
		case f.options.Decimal != "" || texts > 0:
		case c.marks&decimalPoint != 0 && c.marks != decimalPoint:
			return fmt.Errorf("%s has both %v and %v; %s", c.source, point, cmp.Or(comma, either), settles)
		case c.marks == decimalPoint && all&decimalComma != 0 && len(fraction) == 3:
			return fmt.Errorf("the point in %v may group thousands, since other columns have decimal commas; %s", point, settles)
		case c.marks == commaOrThousands && all&decimalComma == 0 && (!f.semicolons || all&decimalPoint != 0):
			return fmt.Errorf("the comma in %v may be decimal or group thousands; %s", either, settles)
		case c.marks&^decimalPoint != 0:
			f.note("Its commas in numbers were read as decimal commas.")
		}
	}
	return nil
}

// counterparts returns the columns of all files that c is compared with, and c.
func (f *file) counterparts(c *column, files []*file) (list []*column) {
	for _, g := range files {
		for _, d := range g.columns {
			isChecksum := c == f.checksum
			if d.compared() && isChecksum == (d == g.checksum) && (isChecksum || d.name == c.name) {
				list = append(list, d)
			}
		}
	}
	return list
}

func (f *file) chooseRadices(files []*file) error {
	for _, c := range f.columns {
		if !c.compared() || c.hashes == nil {
			continue
		}
		var others []*checksums
		for _, d := range f.counterparts(c, files) {
			if d.hashes != nil && d != c {
				others = append(others, d.hashes)
			}
		}
		if err := c.hashes.chooseRadix(f.options.Radix, others); err != nil {
			return fmt.Errorf("%s: %w", c.source, err)
		}
		if c.hashes.radix == 10 && slices.ContainsFunc(others, func(h *checksums) bool { return h.hex }) {
			f.note("Its checksums are all digits, and were read as decimal; --radix says otherwise.")
		}
	}
	return nil
}

// chooseFields lists the columns that are compared as fields.
func (f *file) chooseFields(files []*file, traces []data.Info) error {
	for _, c := range f.columns {
		if !c.compared() {
			continue
		}
		peers := f.counterparts(c, files)
		if h := c.hashes; h != nil && h.negative {
			h.chooseWidth(peers)
			f.note("Its negative checksums were read as signed %d-bit integers.", h.signedWidth)
		}
		if c == f.checksum {
			if c.hashes.chooseExtended(peers); c.hashes.extended {
				f.note("Its checksums were read as 32-bit integers whose sign was extended to 64.")
			}
		}
		runs := len(peers)
		for _, t := range traces {
			if i := slices.IndexFunc(t.Fields, func(g data.Field) bool { return strings.EqualFold(g.Name, c.name) }); i >= 0 {
				runs, c.field.Name = runs+1, t.Fields[i].Name
			}
		}
		switch {
		case c == f.checksum:
		case c.seen[tagLabel] > 0 && !c.optional && !c.isWorldText() && runs < len(files)+len(traces):
			c.leftOut = "text that not every run has"
			f.lacking = append(f.lacking, c.name)
		case c.optional && runs < len(files)+len(traces):
			c.leftOut = "not in every run, and not a number of an entity"
			f.remarks.setAside(c.name, nil)
		case c.seen[tagLabel] > 0 && runs < len(files)+len(traces):
			c.leftOut = "not in every run, and not a number of an entity"
		default:
			f.fields = append(f.fields, c)
		}
	}
	return nil
}

func (f *file) noteLeftOut() {
	if f.checksum != nil && slices.Contains(f.options.Ignore, "checksum") {
		f.checksum.leftOut, f.checksum = ignored, nil
	}
	for _, c := range f.columns {
		if c.isRemarked() && c.meaning.role != incidental {
			f.doubtful = append(f.doubtful, c.name)
		}
	}
	for _, name := range f.passed {
		if f.byName[name] == nil && f.options.meaningOf(name).role != incidental && !anyCovers(f.options.Ignore, name) {
			f.doubtful = append(f.doubtful, name)
		}
	}
	if f.checksum == nil && len(f.fields) == 1 && f.fields[0].name == "time" {
		f.doubts = append(f.doubts, "Only its time was read, which is not the state of a simulation.")
	}
	for _, s := range f.skipped {
		if s.worrying {
			f.note("%s gave no values, the first being line %d: %s. Such lines are compared as text.", words.Count(s.Lines, "line"), s.Examples[0].Number, s.Reason)
		}
	}
}
