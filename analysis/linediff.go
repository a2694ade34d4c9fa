package analysis

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis/table"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/lex"
	"github.com/ulplab/ulplab/internal/numeral"
	"github.com/ulplab/ulplab/internal/words"
)

// Lines are those of two logs that differ in what was not read as a value.
type Lines struct {
	// A and B have the place that differs between » and «. One is "" if its log has no such line.
	A string `json:"a"`
	B string `json:"b"`
	Places

	of *lineDifference
}

// lineDifference is how a line of one run differs from its partner in the other.
type lineDifference struct {
	column  data.LineColumn
	lines   [2]*line // one is nil if its run has no such line
	differs bool
	at      [2]lex.Token // the weightiest place that differs; empty for the whole line
	// reason is why the difference is doubtful. It is "" if some part that differs gives no cause for that.
	reason    Reason
	far       bool // such a part is far apart
	tolerated bool
}

// contrast compares two lines token by token.
func contrast(column data.LineColumn, x, y *line, tolerance tolerance) *lineDifference {
	d := &lineDifference{column: column, lines: [2]*line{x, y}}
	if bytes.Equal(x.text, y.text) {
		return d
	}
	if len(x.tokens) != len(y.tokens) {
		d.differs, d.far = true, true
		return d
	}
	for i := range x.tokens {
		d.contrastToken(i, tolerance)
	}
	if !bytes.Equal(x.marks(), y.marks()) && (!d.differs || d.reason == OfDates) {
		d.differs, d.reason, d.far, d.at = true, "", true, [2]lex.Token{}
	}
	return d
}

func (d *lineDifference) contrastToken(i int, tolerance tolerance) {
	x, y := d.lines[0], d.lines[1]
	s, t := x.tokens[i], y.tokens[i]
	if bytes.Equal(s.Text(x.text), t.Text(y.text)) {
		return
	}
	var m, n numeral.Number
	areNumbers := m.ParseDecimal(s.Text(x.text)) && n.ParseDecimal(t.Text(y.text))
	var reason Reason
	switch {
	case areNumbers && tolerance.covers(math.Abs(m.Float()-n.Float()), m.Float(), n.Float()):
		d.tolerated = true
		return
	case s.Class == lex.Date && t.Class == lex.Date:
		reason = OfDates
	case lex.IsDoubtful(x.text, x.tokens, i) && lex.IsDoubtful(y.text, y.tokens, i):
		reason = cmp.Or(reasonOfClass[s.Class], ClockName)
	default:
		d.far = d.far || !areNumbers || m.Tag != numeral.TagFloat && n.Tag != numeral.TagFloat || farApart(m.Float(), n.Float())
	}
	isWeightier := reason == "" && d.reason != "" || d.reason == OfDates && reason != OfDates
	if !d.differs || isWeightier {
		d.differs, d.reason, d.at = true, reason, [2]lex.Token{s, t}
	}
}

// marks returns what stands between a line's tokens, without spaces.
func (l *line) marks() (marks []byte) {
	from := int32(0)
	for _, t := range l.tokens {
		marks, from = append(append(marks, l.text[from:t.Start]...), 0), t.End
	}
	return bytes.ReplaceAll(append(marks, l.text[from:]...), []byte(" "), nil)
}

// names returns what --ignore calls the kinds of the two lines.
func (d *lineDifference) names() (names []string) {
	if d.column == data.Repeats || d.column == data.Sequence {
		return []string{d.column.String()}
	}
	for _, l := range d.lines {
		if l != nil {
			names = append(names, d.column.String()+":"+lex.KindName(l.text, l.tokens))
		}
	}
	return slices.Compact(names)
}

// part returns what differs on one side.
func (d *lineDifference) part(side int) string {
	switch l, at := d.lines[side], d.at[side]; {
	case l == nil:
		return "absent"
	case at.End == 0:
		return printable(string(l.text))
	default:
		return printable(string(at.Text(l.text)))
	}
}

// printable returns the start of a user's text, as valid UTF-8.
func printable(text string) string {
	const longest = 400
	if len(text) > longest {
		text = text[:longest] + "…"
	}
	return strings.ToValidUTF8(text, "?")
}

// marked returns one side's line with the place that differs between » and «. source
// is the line as it stands in its file, or "" if that is not known.
func (d *lineDifference) marked(side int, source string) string {
	const mostBefore = 160
	l, at := d.lines[side], d.at[side]
	if l == nil {
		return ""
	}
	text := l.text
	if at.End == 0 {
		return printable(cmp.Or(strings.TrimSpace(source), string(text)))
	}
	// Values have been taken out of the line. The token is as far from the end among its like in both.
	part := at.Text(text)
	isOther := func(of []byte) func(lex.Token) bool {
		return func(t lex.Token) bool { return !bytes.Equal(t.Text(of), part) }
	}
	own, inSource := slices.DeleteFunc(slices.Clone(l.tokens), isOther(text)), slices.DeleteFunc(lex.Scan(nil, view(source)), isOther(view(source)))
	if fromEnd := len(own) - slices.Index(own, at); fromEnd <= len(inSource) {
		text, at = view(source), inSource[len(inSource)-fromEnd]
	}
	before := text[:at.Start]
	if len(before) > mostBefore {
		before = append([]byte("…"), before[len(before)-mostBefore:]...)
	}
	return printable(strings.TrimSpace(fmt.Sprintf("%s»%s«%s", before, part, text[at.End:])))
}

// difference returns it as one of values would be given.
func (d *lineDifference) difference() Difference {
	found := Difference{Entity: data.World, Field: d.column.String(), Kind: KindText, opaque: true, text: [2]string{d.part(0), d.part(1)}}
	for side, at := range []*Place{&found.AAt, &found.BAt} {
		if d.lines[side] != nil {
			*at = d.lines[side].place
		}
	}
	return found
}

// quoted is difference with the whole lines as the values.
func (d *lineDifference) quoted() Difference {
	found := d.difference()
	for side := range found.text {
		found.text[side] = cmp.Or(d.marked(side, ""), "absent")
	}
	return found
}

// addLineDifference adds the place at which a pair's lines differ at the first divergent tick.
func (c *comparer) addLineDifference(p *pair) {
	d := p.line[certain]
	if d == nil && p.strict {
		d = p.line[suspect]
	}
	valuesDiffer := len(c.Differences) > 0
	if d == nil || valuesDiffer && (d.lines[0] == nil || d.lines[1] == nil) {
		return
	}
	found := d.difference()
	c.Lines = &Lines{Places: found.Places, of: d}
	if !valuesDiffer {
		c.Differences, c.DifferenceCount, c.DifferingEntities = []Difference{found}, new(1), new(0)
		c.DifferingFields = []FieldSummary{{Field: found.Field}}
	}
}

// onlyText reports whether the runs split in their lines, and in no value that was read.
func (c *Comparison) onlyText() bool {
	return slices.ContainsFunc(c.Differences, func(d Difference) bool { return d.Kind == KindText })
}

func (l *Lines) table() table.Table {
	const none = "(no such line)"
	t := table.New("run", "at", "line")
	t.Add("A", l.AAt.String(), cmp.Or(l.A, none))
	t.Add("B", l.BAt.String(), cmp.Or(l.B, none))
	return t
}

// bannerNote lists how the lines before two logs' first ticks differ, or returns "". Dates are passed over.
func bannerNote(name string, a, b []data.Line) string {
	const mostListed = 5
	var banners [2][]*line
	for side, banner := range [2][]data.Line{a, b} {
		for i, l := range banner {
			banners[side] = append(banners[side], newLine(l.Text, i))
		}
	}
	pairLines(banners[0], banners[1])
	var changed, lone []string
	for side, banner := range banners {
		for _, l := range banner {
			if l.partner == nil {
				lone = append(lone, fmt.Sprintf("%q in only one", printable(string(l.text))))
			} else if d := contrast(data.OtherLines, l, l.partner, exactly); side == 0 && d.differs && d.reason != OfDates {
				changed = append(changed, fmt.Sprintf("%q against %q", d.marked(0, ""), d.marked(1, "")))
			}
		}
	}
	listed := append(changed, lone...)
	if len(listed) == 0 {
		return ""
	}
	if more := len(listed) - mostListed; more > 0 {
		listed = append(listed[:mostListed], words.Count(more, "more line"))
	}
	return fmt.Sprintf("The runs were set up differently, by %s: %s.", name, strings.Join(listed, "; "))
}
