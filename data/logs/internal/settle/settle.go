// Package settle decides, once every file is read, what each column is: its role, its type, and whether it is compared.
package settle

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/hashes"
	"github.com/ulplab/ulplab/data/logs/internal/limits"
	"github.com/ulplab/ulplab/data/logs/internal/numeral"
	"github.com/ulplab/ulplab/data/logs/internal/order"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
	"github.com/ulplab/ulplab/internal/words"
)

// Files decides, with every file read, what each column is. traces are the
// other runs of the comparison.
func Files(files []*record.File, traces []data.Info) error {
	steps := []func(*record.File) error{
		func(f *record.File) error { return settleEnding(f, files) },
		settleOrder,
		func(f *record.File) error { return checkPositions(f, files, traces) },
		func(f *record.File) error { return settleTimings(f, files) },
		func(f *record.File) error { return mergeRestart(f, files) },
		func(f *record.File) error { return chooseChecksum(f, files) },
		func(f *record.File) error { return matchHandles(f, files[0]) },
		checkColumns,
		func(f *record.File) error { return chooseRadices(f, files) },
		func(f *record.File) error { return chooseFields(f, files, traces) },
	}
	for _, step := range steps {
		for _, f := range files {
			if err := step(f); err != nil {
				return fmt.Errorf("%s: %w", f.Path, err)
			}
		}
	}
	for _, f := range files {
		chooseTypes(f, files, traces)
		noteLeftOut(f)
	}
	return nil
}

func settleOrder(f *record.File) error {
	if !slices.ContainsFunc(f.Columns, (*record.Column).Compared) {
		return nothingFound(f)
	}
	if err := cmp.Or(f.Remarks.Finish(), f.Order.Finish(f.Spool.Position())); err != nil {
		return err
	}
	if slices.ContainsFunc(f.Order.Runs, func(s order.Span) bool { return s.Unsorted }) && f.Rows > limits.MaxSortedRows {
		return fmt.Errorf("its %d rows are not in the order of their ticks, and the limit for sorting is %d; sort it by tick first", f.Rows, limits.MaxSortedRows)
	}
	return nil
}

// mergeRestart takes an early return to the first tick as a rollback, if another file has one run.
func mergeRestart(f *record.File, files []*record.File) error {
	const deepest = 16
	runs := f.Order.Runs
	single := slices.ContainsFunc(files, func(g *record.File) bool { return len(g.Order.Runs) == 1 })
	if len(runs) != 2 || !single || f.Picked || runs[0].First != runs[1].First || runs[0].Last-runs[0].First >= deepest || runs[1].Last <= runs[0].Last {
		return nil
	}
	f.Doubts = append(f.Doubts, fmt.Sprintf("It returns to its first tick in line %d. That was taken as a rollback, but may begin a second run; a name such as %s picks one.",
		runs[1].Line, words.ShellPath(f.Path+"#2")))
	whole := runs[1]
	whole.Start, whole.Line, whole.FirstRow, whole.Repeats = runs[0].Start, runs[0].Line, 0, true
	whole.Depth = max(whole.Depth, deepest)
	f.Order.Runs = []order.Span{whole}
	return nil
}

func nothingFound(f *record.File) error {
	switch {
	case f.Lines == 0:
		return errors.New("it is empty")
	case slices.ContainsFunc(f.Columns, func(c *record.Column) bool { return c.LeftOut == record.Ignored }):
		return errors.New("--ignore leaves nothing of it to compare")
	case f.Options.Pattern != nil:
		return fmt.Errorf("--pattern finds no tick with a checksum or value in its %s", words.Count(f.Lines, "line"))
	case !f.IsConsole():
		return fmt.Errorf("it is a %s, but has no row with a tick and a checksum or value; --values names columns that were left out", f.Kind)
	}
	hint := ""
	if len(f.Passed) > 0 {
		hint = fmt.Sprintf(" --values takes values such as %s.", words.Some(f.Passed))
	}
	return fmt.Errorf("no tick with a checksum or values was found in its %s. Looked for: a tick (tick, frame, step, turn…) with a checksum (checksum, hash, crc…) "+
		"or an entity's values (entity 3 x=1.5); a table with such a header; JSON Lines; a LAMMPS dump.%s For other words give --tick and --checksum, or --pattern",
		words.Count(f.Lines, "line"), hint)
}

// wholeState lists the columns that could be the checksum of a tick.
func wholeState(f *record.File) []*record.Column {
	return slices.DeleteFunc(slices.Clone(f.Columns), func(c *record.Column) bool { return !c.Compared() || c.Hashes == nil || c.ManyOwners })
}

// chooseChecksum picks the checksum that stands for the tick. Any others are
// compared as fields, by name.
func chooseChecksum(f *record.File, files []*record.File) error {
	candidates := wholeState(f)
	if len(candidates) == 0 {
		return nil
	}
	most := slices.MaxFunc(candidates, func(a, b *record.Column) int { return cmp.Compare(a.Count, b.Count) }).Count
	score := func(c *record.Column) (n int) {
		everywhere := !slices.ContainsFunc(files, func(g *record.File) bool {
			return !slices.ContainsFunc(wholeState(g), func(d *record.Column) bool { return d.Name == c.Name })
		})
		for _, good := range []bool{c.Meaning.Rank >= vocab.GivenRank, c.Count*4 >= most, everywhere} {
			n *= 2
			if good {
				n++
			}
		}
		return n*4*vocab.GivenRank + c.Meaning.Rank
	}
	f.Checksum = slices.MaxFunc(candidates, func(a, b *record.Column) int { return cmp.Or(score(a)-score(b), strings.Compare(b.Name, a.Name)) })
	for _, c := range f.Columns {
		switch rare := c.Count*8 < f.Checksum.Count; {
		case c == f.Checksum || !c.Compared() || c.Meaning.Rank >= vocab.GivenRank || vocab.AnyCovers(f.Options.Values, c.Name):
		case c.Hashes != nil && !c.Inline && rare && f.IsConsole():
			c.LeftOut = "a rare hash on lines without a tick"
		case c.Loose:
			c.LeftOut = "a value of no entity, in a log with checksums"
		case c.IsWorldText() && !c.Optional:
			c.LeftOut = "text of no entity, in a file with checksums"
		}
	}
	return nil
}

// checkColumns refuses what can be read in two ways.
func checkColumns(f *record.File) error {
	var all numeral.Marks
	for _, c := range f.Columns {
		if c.Compared() {
			all |= c.Marks
		}
	}
	for _, c := range f.Columns {
		if !c.Compared() || c.Hashes != nil {
			continue
		}
		if twin := slices.IndexFunc(f.Columns, func(d *record.Column) bool { return d.Name == c.Name && d.IsBits && d.Compared() }); twin >= 0 && !c.IsBits {
			c.LeftOut = "its bits are given too"
			f.Remarks.Aside[c.Name+", whose bits are given too"] += xxh3.HashString(f.Path)
			continue
		}
		point, comma, either := c.Marked[0], c.Marked[1], c.Marked[2]
		_, fraction, _ := strings.Cut(point.Text, ".")
		numbers, texts := c.Seen[numeral.TagInt]+c.Seen[numeral.TagUint]+c.Seen[numeral.TagFloat]+c.Seen[numeral.TagHex], c.Seen[numeral.TagLabel]
		stray := c.Example[numeral.TagLabel]
		if c.HexOnly && texts == 0 && numbers > c.Seen[numeral.TagHex] {
			texts, stray = 1, c.Example[numeral.TagText]
		}
		const settles = "give --decimal point or --decimal comma"
		switch {
		case texts > 0 && texts <= numbers+c.Seen[numeral.TagText] && (numbers > 0 || !c.HexOnly):
			return fmt.Errorf("%v is not a number, as the other values of %s are; fix it, or give --ignore %s", stray, c.Source, words.Shell(c.Name))
		case c.Seen[numeral.TagHex] > 0 && c.Seen[numeral.TagFloat] > 0:
			return fmt.Errorf("%s has both bits, such as %v, and floats, such as %v", c.Source, c.Example[numeral.TagHex], c.Example[numeral.TagFloat])
		case f.Options.Decimal != "" || texts > 0:
		case c.Marks&numeral.DecimalPoint != 0 && c.Marks != numeral.DecimalPoint:
			return fmt.Errorf("%s has both %v and %v; %s", c.Source, point, cmp.Or(comma, either), settles)
		case c.Marks == numeral.DecimalPoint && all&numeral.DecimalComma != 0 && len(fraction) == 3:
			return fmt.Errorf("the point in %v may group thousands, since other columns have decimal commas; %s", point, settles)
		case c.Marks == numeral.CommaOrThousands && all&numeral.DecimalComma == 0 && (!f.Semicolons || all&numeral.DecimalPoint != 0):
			return fmt.Errorf("the comma in %v may be decimal or group thousands; %s", either, settles)
		case c.Marks&^numeral.DecimalPoint != 0:
			f.Note("Its commas in numbers were read as decimal commas.")
		}
	}
	return nil
}

// counterparts returns the columns of all files that c is compared with, and c.
func counterparts(f *record.File, c *record.Column, files []*record.File) (list []*record.Column) {
	for _, g := range files {
		for _, d := range g.Columns {
			isChecksum := c == f.Checksum
			if d.Compared() && isChecksum == (d == g.Checksum) && (isChecksum || d.Name == c.Name) {
				list = append(list, d)
			}
		}
	}
	return list
}

func checksumsOf(columns []*record.Column) (list []*hashes.Watch) {
	for _, c := range columns {
		if c.Hashes != nil {
			list = append(list, c.Hashes)
		}
	}
	return list
}

func chooseRadices(f *record.File, files []*record.File) error {
	for _, c := range f.Columns {
		if !c.Compared() || c.Hashes == nil {
			continue
		}
		others := slices.DeleteFunc(checksumsOf(counterparts(f, c, files)), func(h *hashes.Watch) bool { return h == c.Hashes })
		if err := c.Hashes.ChooseRadix(f.Options.Radix, others); err != nil {
			return fmt.Errorf("%s: %w", c.Source, err)
		}
		if c.Hashes.Radix == 10 && slices.ContainsFunc(others, func(h *hashes.Watch) bool { return h.Hex }) {
			f.Note("Its checksums are all digits, and were read as decimal; --radix says otherwise.")
		}
	}
	return nil
}

// chooseFields lists the columns that are compared as fields.
func chooseFields(f *record.File, files []*record.File, traces []data.Info) error {
	for _, c := range f.Columns {
		if !c.Compared() {
			continue
		}
		peers := counterparts(f, c, files)
		if h := c.Hashes; h != nil && h.Negative {
			h.ChooseWidth(checksumsOf(peers))
			f.Note("Its negative checksums were read as signed %d-bit integers.", h.SignedWidth)
		}
		if c == f.Checksum {
			c.Hashes.ChooseExtended(checksumsOf(peers))
			if c.Hashes.Extended {
				f.Note("Its checksums were read as 32-bit integers whose sign was extended to 64.")
			}
		}
		runs := len(peers)
		for _, t := range traces {
			if i := slices.IndexFunc(t.Fields, func(g data.Field) bool { return strings.EqualFold(g.Name, c.Name) }); i >= 0 {
				runs, c.Field.Name = runs+1, t.Fields[i].Name
			}
		}
		switch {
		case c == f.Checksum:
		case c.Seen[numeral.TagLabel] > 0 && !c.Optional && !c.IsWorldText() && runs < len(files)+len(traces):
			c.LeftOut = "text that not every run has"
			f.Lacking = append(f.Lacking, c.Name)
		case c.Optional && runs < len(files)+len(traces):
			c.LeftOut = "not in every run, and not a number of an entity"
			f.Remarks.SetAside(c.Name, nil)
		case c.Seen[numeral.TagLabel] > 0 && runs < len(files)+len(traces):
			c.LeftOut = "not in every run, and not a number of an entity"
		default:
			f.Fields = append(f.Fields, c)
		}
	}
	return nil
}

func noteLeftOut(f *record.File) {
	if f.Checksum != nil && slices.Contains(f.Options.Ignore, "checksum") {
		f.Checksum.LeftOut, f.Checksum = record.Ignored, nil
	}
	for _, c := range f.Columns {
		if c.IsRemarked() && c.Meaning.Role != vocab.Incidental {
			f.Doubtful = append(f.Doubtful, c.Name)
		}
	}
	for _, name := range f.Passed {
		if f.ByName[name] == nil && f.Options.MeaningOf(name).Role != vocab.Incidental && !vocab.AnyCovers(f.Options.Ignore, name) {
			f.Doubtful = append(f.Doubtful, name)
		}
	}
	if f.Checksum == nil && len(f.Fields) == 1 && f.Fields[0].Name == "time" {
		f.Doubts = append(f.Doubts, "Only its time was read, which is not the state of a simulation.")
	}
	for _, s := range f.Skipped {
		if s.Worrying {
			f.Note("%s gave no values, the first being line %d: %s. Such lines are compared as text.", words.Count(s.Lines, "line"), s.Examples[0].Number, s.Reason)
		}
	}
}
