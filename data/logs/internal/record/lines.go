package record

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/internal/lex"
	"github.com/ulplab/ulplab/internal/numeral"
)

// Text is what a file has beside its values.
type Text struct {
	Banner      []data.Line
	Heading     string // the header of a table, which ends its banner
	HasLines    bool
	IgnoredText []string // the names of values that were ignored, and would have been text
	// Floats follows the first floats in each column of lines, for a log that has no better evidence.
	Floats [len(data.LineColumns)]DigitWatch

	early          []data.Line // that come before the first tick, but are no banner
	squeezed       []byte
	hasSpeedReport bool
	watched        int // bytes of lines, for Floats
}

// Sources says where the ticks and entities came from.
type Sources struct {
	Lines    int64 // that gave something
	Examples []data.Line
	Tick     []string // the names or labels
	Entity   []string
	lastLine int64
}

// Add puts a name in one of the lists.
func (s *Sources) Add(list *[]string, name string) {
	const most = 16
	if len(*list) < most {
		addOnce(list, name)
	}
}

func (s *Sources) see(l *lineio.Line) {
	if s.lastLine == l.Number {
		return
	}
	s.lastLine, s.Lines = l.Number, s.Lines+1
	if len(s.Examples) < mostExamples && len(l.Text) > 0 {
		s.Examples = append(s.Examples, exampleLine(l))
	}
}

// Skipped is the lines that gave no values, for one reason.
type Skipped struct {
	Reason   string
	Lines    int64
	Examples []data.Line
}

const mostExamples = 3

func exampleLine(l *lineio.Line) data.Line {
	const longest = 160
	return data.Line{Number: l.Number, Text: strings.ToValidUTF8(string(l.Text[:min(len(l.Text), longest)]), "?")}
}

// Reason is why a line gives no values.
type Reason uint8

// The reasons.
const (
	NoLabels Reason = iota
	OtherTick
	NoMatch
	AboveHeader
	NotARow
	NotARecord
	CutOff
	// NoTickYet is for a line of state that comes before the first tick, and so is no part of the banner.
	NoTickYet
	reasons
)

var reasonTexts = [reasons]string{
	"no tick, checksum or value", "it only speaks of another tick", "no match for --pattern", "above the header",
	"not a row of the table", "not a JSON object with a tick", "cut off", "no tick is known for it",
}

// Count notes a line that gives no values, for logs.Inspect.
func (f *File) Count(l *lineio.Line, why Reason) {
	s := &f.Skipped[why]
	s.Lines++
	if len(s.Examples) < mostExamples {
		s.Reason, s.Examples = reasonTexts[why], append(s.Examples, exampleLine(l))
	}
}

// Message returns a line's text after its logger's preamble.
func (f *File) Message(text []byte) []byte {
	size := lex.Preamble(text)
	if size > 0 {
		f.LeaveOut(Preambles)
	}
	return text[size:]
}

// Preambles is what an answer calls those.
const Preambles = "the logger's preamble on each line"

// Skip takes a line that gives no values. It goes with the tick of the last row, or else into the banner.
func (f *File) Skip(l *lineio.Line, why Reason) { f.SkipText(l, why, f.Message(l.Text)) }

// SkipText is Skip for the part of the line that is to be compared.
func (f *File) SkipText(l *lineio.Line, why Reason, text []byte) {
	const mostInBanner = 10_000
	if len(text) == 0 {
		return
	}
	f.Count(l, why)
	f.Ending.InText = f.Ending.InText || l.Open
	switch {
	case f.HasRows():
		f.AddOther(l.Number, text)
	case why == NoTickYet || f.IsFolder(): // what heads the file of a step may well be state
		f.early = append(f.early, data.Line{Number: l.Number, Text: string(text)})
	case len(f.Banner) < mostInBanner:
		if squeezed := Squeezed(text); squeezed != "" {
			f.Banner = append(f.Banner, data.Line{Number: l.Number, Text: squeezed})
		}
	}
}

// endBanner takes the first line that has a tick. The banner ends before any line that
// is like it, since that may be a row with a damaged tick.
func (f *File) endBanner(first []byte) {
	end := slices.IndexFunc(f.Banner, func(l data.Line) bool { return lex.AreAlike([]byte(l.Text), first) })
	if end >= 0 {
		f.Banner, f.early = f.Banner[:end], slices.Concat(f.Banner[end:], f.early)
	}
}

// Squeezed returns a text as it is compared.
func Squeezed(text []byte) string { return validText(string(lex.Squeeze(nil, text))) }

// AddOther gives a line without a tick that of the last row.
func (f *File) AddOther(number int64, text []byte) {
	start := f.Spool.Begin(f.Order.Tick, data.World, f.lineNumber(number))
	f.addLine(data.OtherLines, text)
	f.Spool.End(start)
}

// addEarly gives the lines that have waited for a tick that of the last row.
func (f *File) addEarly() {
	for ; len(f.early) > 0; f.early = f.early[1:] {
		f.AddOther(f.early[0].Number, []byte(f.early[0].Text))
	}
}

// AddAsTick takes a line as a tick of its own, for a file that is compared line by line.
func (f *File) AddAsTick(l *lineio.Line) error {
	text := l.Text
	if lex.ClassOf(bytes.TrimSpace(text[:lex.Preamble(text)])) != lex.Date { // a date alone may be what the lines go by
		text = f.Message(text)
	}
	if len(bytes.TrimLeft(text, " \t\x00")) == 0 {
		return nil
	}
	f.Ending.InText = l.Open
	err := f.Add(&lineio.Line{Text: l.Text, Number: l.Number}, &Row{Tick: l.Number, Entity: data.World})
	f.AddOther(l.Number, text)
	return err
}

// addLine spools a line as a cell of the row that was begun.
func (f *File) addLine(c data.LineColumn, text []byte) {
	const mostWatched = 64 << 10
	f.squeezed = lex.Squeeze(f.squeezed[:0], text)
	text = f.squeezed
	if len(text) == 0 {
		return
	}
	if !utf8.Valid(text) {
		text = []byte(validText(string(text)))
	}
	f.HasLines = true
	f.Spool.AddText(LineCell(c), numeral.TagText, text)
	if f.watched < mostWatched {
		f.watched += len(text)
		f.Floats[c].seeText(text)
	}
}

// seeText takes the numbers of a line that have a decimal point, and no sign of being a timing.
func (p *DigitWatch) seeText(text []byte) {
	tokens := lex.Scan(nil, text)
	for i, t := range tokens {
		var n numeral.Number
		if n.ParseDecimal(text[t.Start:t.Unit]) && n.Tag == numeral.TagFloat && n.Exponent < 0 && !lex.IsDoubtful(text, tokens, i) {
			p.See(&n)
		}
	}
}

// LineCell returns the index under which a column of lines is spooled. It lies past those of the other columns.
func LineCell(c data.LineColumn) int { return lineio.MaxColumns + int(c) }

// validText returns a text as UTF-8. Any other byte is written as \xE9, so that no two texts become one.
func validText(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	var out []byte
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], string(utf8.RuneError)) {
			out = fmt.Appendf(out, `\x%02X`, text[i])
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
	return string(out)
}

// IgnoresFile reports whether a file of a folder is to be left out. That takes its whole name, since dens is a field, and not dens.npy.
func (f *File) IgnoresFile(name string) bool {
	takesIt := func(given string) bool {
		return given == strings.ToLower(name) || strings.Contains(given, "*") && strings.Contains(given, ".") && Covers(given, name)
	}
	return slices.ContainsFunc(f.Options.Ignore, takesIt) && f.IgnoresText(name)
}

// IgnoresText reports whether a named value that is no column is to be left out.
func (f *File) IgnoresText(name string) bool {
	ignores := f.Options.Ignore.Cover(name)
	if ignores && !slices.Contains(f.IgnoredText, name) && len(f.IgnoredText) < lineio.MaxColumns {
		f.IgnoredText = append(f.IgnoredText, strings.Clone(name))
	}
	return ignores
}
