package align

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/internal/numeral"
	"github.com/ulplab/ulplab/internal/words"
)

// settlement is all that a comparison reads.
type settlement struct {
	files    []*record.File
	recorded []data.Info // the other runs, whose types are fixed
	// byName has the columns of all files, and byRecordedName the fields of the other runs.
	byName         map[string][]*record.Column
	byRecordedName map[string][]data.Field
}

// Settle decides, with every file read, what each column is. recorded are the other runs of the comparison.
func Settle(files []*record.File, recorded []data.Info) error {
	s := &settlement{files, recorded, map[string][]*record.Column{}, map[string][]data.Field{}}
	for _, info := range recorded {
		for _, field := range info.Fields {
			name := strings.ToLower(field.Name)
			s.byRecordedName[name] = append(s.byRecordedName[name], field)
		}
	}
	steps := []func(*record.File) error{
		s.settleEnding, settleOrder, s.mergeRestart, s.chooseChecksum, s.matchHandles,
		s.nameColumns, checkDecimalMarks, s.chooseRadices, s.chooseFields, s.chooseTypes,
	}
	for _, step := range steps {
		for _, f := range files {
			if err := step(f); err != nil {
				return &record.FileError{Name: f.Path, Err: err}
			}
		}
	}
	return nil
}

func settleOrder(f *record.File) error {
	isIgnored := func(c *record.Column) bool { return c.Ignored }
	switch {
	case f.Spool.Err != nil:
		return f.Spool.Err
	case f.Rows == 0 && f.Options.Pattern != nil:
		return fmt.Errorf("--pattern finds no tick in its %s", words.Count(f.Lines, "line"))
	case f.Rows == 0 && f.Counting == data.ByLine:
		return errors.New("it is empty")
	case f.Rows == 0:
		return fmt.Errorf("it is a %s, but has no whole row", f.Kind)
	case slices.ContainsFunc(f.Columns, isIgnored) && !slices.ContainsFunc(f.Columns, (*record.Column).Compared) && !f.HasLines:
		return errors.New("--ignore leaves nothing of it to compare")
	}
	if err := f.Order.Finish(f.Spool.Position(), f.Framed); err != nil {
		return err
	}
	if slices.ContainsFunc(f.Order.Runs, func(s record.Span) bool { return s.Unsorted }) && f.Rows > lineio.MaxSortedRows {
		return fmt.Errorf("its %d rows are not in the order of their ticks, and the limit for sorting is %d; sort it by tick first", f.Rows, lineio.MaxSortedRows)
	}
	return nil
}

// mergeRestart takes an early return to the first tick as a rollback, if another file has one run.
func (s *settlement) mergeRestart(f *record.File) error {
	const deepest = 16
	runs := f.Order.Runs
	single := len(s.recorded) > 0 || slices.ContainsFunc(s.files, func(g *record.File) bool { return len(g.Order.Runs) == 1 })
	if len(runs) != 2 || !single || f.Picked || runs[0].First != runs[1].First || runs[0].Last-runs[0].First >= deepest || runs[1].Last <= runs[0].Last {
		return nil
	}
	f.Doubts = append(f.Doubts, fmt.Sprintf("It returns to its first tick in line %d. That was taken as a rollback, but may begin a second run; a name such as %s picks one.",
		runs[1].Line, words.ShellPath(f.Path+"#2")))
	whole := runs[1]
	whole.Start, whole.Line, whole.Repeats, whole.Depth = runs[0].Start, runs[0].Line, true, max(whole.Depth, deepest)
	f.Order.Runs = []record.Span{whole}
	return nil
}

// wholeState lists the columns that could be the checksum of a tick.
func wholeState(f *record.File) []*record.Column {
	return slices.DeleteFunc(slices.Clone(f.Columns), func(c *record.Column) bool { return !c.Compared() || c.Hashes == nil || c.ManyOwners })
}

// chooseChecksum picks the checksum that stands for the tick. Any others are compared as fields, by name.
func (s *settlement) chooseChecksum(f *record.File) error {
	candidates := slices.DeleteFunc(wholeState(f), func(c *record.Column) bool {
		return slices.ContainsFunc(s.files, func(g *record.File) bool { return g.ByName[c.Source] != nil && g.ByName[c.Source].ManyOwners })
	})
	if len(candidates) == 0 {
		return nil
	}
	most := slices.MaxFunc(candidates, func(a, b *record.Column) int { return cmp.Compare(a.Count, b.Count) }).Count
	score := func(c *record.Column) (n int) {
		everywhere := !slices.ContainsFunc(s.files, func(g *record.File) bool { return g.ByName[c.Source] == nil })
		for _, good := range []bool{c.Meaning.Rank >= record.GivenRank, c.Count*4 >= most, everywhere} {
			n *= 2
			if good {
				n++
			}
		}
		return n*4*record.GivenRank + c.Meaning.Rank
	}
	f.Checksum = slices.MaxFunc(candidates, func(a, b *record.Column) int { return cmp.Or(score(a)-score(b), strings.Compare(b.Name, a.Name)) })
	if slices.Contains(f.Options.Ignore, "checksum") {
		f.Checksum.Ignored, f.Checksum = true, nil
	}
	return nil
}

// matchHandles pairs the entities of a file that are known by their addresses with
// those of the first file, in the order in which they appear. Where the files share
// one, the addresses are stable, and serve as ids.
func (s *settlement) matchHandles(f *record.File) error {
	first, theirs := s.files[0], map[int64]bool{}
	for _, handle := range first.Handles {
		theirs[handle] = true
	}
	isStable := slices.ContainsFunc(f.Handles, func(handle int64) bool { return theirs[handle] })
	if isStable || len(f.Handles) == 0 || len(theirs) == 0 {
		return nil
	}
	f.Aliases = map[int64]int64{}
	for i, handle := range first.Handles[:min(len(f.Handles), len(first.Handles))] {
		f.Aliases[f.Handles[i]], f.Labels[handle] = handle, first.Labels[handle]
	}
	text := fmt.Sprintf("Its entities are known by other addresses than those of %s, and were paired with them in the order in which they first appear.", first.Path)
	if f.Options.Ignore.Cover(record.AddressesName) {
		f.Note("%s", text)
	} else {
		f.Doubts, f.Settling = append(f.Doubts, text), append(f.Settling, record.AddressesName)
	}
	return nil
}

// nameColumns lists a file's fields under their names. Of a value that comes with its bits, those keep the name.
func (s *settlement) nameColumns(f *record.File) error {
	hasBits := map[string]bool{}
	for _, c := range f.Columns {
		hasBits[c.Name] = hasBits[c.Name] || c.IsBits && c.Compared()
	}
	for _, c := range f.Columns {
		if hasBits[c.Name] && !c.IsBits {
			c.Name, c.Implied, c.Precision = c.Name+".printed", true, record.DigitWatch{NotSingle: true}
		}
		if c.Name == "tick" || c.Name == "entity" || strings.HasPrefix(c.Name, "@") { // a trace and --ignore have a use for these
			c.Name = "column " + c.Name
		}
		if c.Compared() && c != f.Checksum {
			s.byName[c.Name] = append(s.byName[c.Name], c)
		}
	}
	return nil
}

// checkDecimalMarks refuses numbers that can be read in two ways.
func checkDecimalMarks(f *record.File) error {
	const settles = "give --decimal point or --decimal comma"
	var all numeral.Marks
	for _, c := range f.Columns {
		all |= c.Marks
	}
	for _, c := range f.Columns {
		point, comma, either := c.Marked[0], c.Marked[1], c.Marked[2]
		_, fraction, _ := strings.Cut(point, ".")
		switch {
		case f.Options.Decimal != "" || c.Tags[numeral.TagText] > 0:
		case c.Marks&numeral.DecimalPoint != 0 && c.Marks != numeral.DecimalPoint:
			return fmt.Errorf("%s has both %q and %q; %s", c.Source, point, cmp.Or(comma, either), settles)
		case c.Marks == numeral.DecimalPoint && all&numeral.DecimalComma != 0 && len(fraction) == 3:
			return fmt.Errorf("the point in %q of %s may group thousands, since other columns have decimal commas; %s", point, c.Source, settles)
		case c.Marks == numeral.CommaOrThousands && all&numeral.DecimalComma == 0 && (!f.Semicolons || all&numeral.DecimalPoint != 0):
			return fmt.Errorf("the comma in %q of %s may be decimal or group thousands; %s", either, c.Source, settles)
		case c.Marks&^numeral.DecimalPoint != 0:
			f.Note("Its commas in numbers were read as decimal commas.")
		}
	}
	return nil
}

// hashesLike returns the checksums of all files that a column is compared with, and its own.
func (s *settlement) hashesLike(f *record.File, c *record.Column) (list []*record.HashWatch) {
	for _, g := range s.files {
		if c == f.Checksum && g.Checksum != nil {
			list = append(list, g.Checksum.Hashes)
		}
	}
	for _, d := range s.byName[c.Name] {
		if c != f.Checksum && d.Hashes != nil {
			list = append(list, d.Hashes)
		}
	}
	return list
}

func (s *settlement) chooseRadices(f *record.File) error {
	for _, c := range f.Columns {
		if !c.Compared() || c.Hashes == nil {
			continue
		}
		others := slices.DeleteFunc(s.hashesLike(f, c), func(h *record.HashWatch) bool { return h == c.Hashes })
		if err := c.Hashes.ChooseRadix(f.Options.Radix, others); err != nil {
			return fmt.Errorf("%s: %w", c.Source, err)
		}
		if c.Hashes.Radix == 10 && slices.ContainsFunc(others, func(h *record.HashWatch) bool { return h.Hex }) {
			f.Note("Its checksums are all digits, and were read as decimal; --radix says otherwise.")
		}
	}
	return nil
}

// hasFolder reports whether some run is one.
func (s *settlement) hasFolder() bool { return slices.ContainsFunc(s.files, (*record.File).IsFolder) }

// chooseFields lists the columns that are compared as fields.
func (s *settlement) chooseFields(f *record.File) error {
	for _, c := range f.Columns {
		if !c.Compared() {
			continue
		}
		if h := c.Hashes; h != nil && h.Negative {
			h.ChooseWidth(s.hashesLike(f, c))
			f.Note("Its negative checksums were read as signed %d-bit integers.", h.SignedWidth)
		}
		if c == f.Checksum {
			c.Hashes.ChooseExtended(s.hashesLike(f, c))
			if c.Hashes.Extended {
				f.Note("Its checksums were read as 32-bit integers whose sign was extended to 64.")
			}
			continue
		}
		if runs := len(s.byName[c.Name]) + len(s.byRecordedName[c.Name]); !c.Implied || runs >= len(s.files)+len(s.recorded) && !(c.OfOneRank && s.hasFolder()) {
			f.Fields = append(f.Fields, c)
		}
	}
	// A frame has entities only beside some field.
	if len(f.Fields) == 0 && f.HasEntities && (f.Checksum == nil || f.Checksum.Owner == data.World) {
		c, err := f.Column("present", record.Meaning{})
		f.Fields = append(f.Fields, c)
		return err
	}
	return nil
}
