package analysis

import (
	"cmp"
	"strings"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/lex"
)

// lineWatch compares one column of lines. Each kind of line is followed as if it were a column of its own.
type lineWatch struct {
	column  data.LineColumn
	isState bool // as in [data.Format]

	kinds     map[lineKey]*lineHistory
	lastEqual string         // the latest text on which the runs agreed
	ofLast    []*lineHistory // its lines
	tokens    []lex.Token    // scratch
	round     int64          // counts the texts whose lines have been numbered

	waiting waitingLines
}

// lineKey is a kind of line, and its place among the lines of that kind in a tick.
type lineKey struct {
	kind lex.Kind
	nth  int
}

type lineHistory struct {
	history
	// For the first of its kind: how many the latest text has had.
	round int64
	count int
}

// line is one of a frame's lines, cut into tokens.
type line struct {
	text    []byte
	tokens  []lex.Token
	kind    lex.Kind
	index   int // among the lines of its column
	place   Place
	history *lineHistory
	partner *line // in the other run, or nil
}

// view returns a text as bytes that must not be changed.
func view(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }

func newLine(text string, index int) *line {
	l := &line{text: view(text), index: index}
	l.tokens = lex.Scan(nil, l.text)
	l.kind = lex.KindOf(l.text, l.tokens)
	return l
}

// historyOf returns the history of the next line of a kind in the current round.
func (w *lineWatch) historyOf(kind lex.Kind) *lineHistory {
	const mostKinds, mostPlaces = 1 << 16, 8
	find := func(key lineKey) *lineHistory {
		h := w.kinds[key]
		if h == nil {
			h = new(lineHistory)
			if w.kinds == nil {
				w.kinds = map[lineKey]*lineHistory{}
			}
			if len(w.kinds) < mostKinds {
				w.kinds[key] = h
			}
		}
		return h
	}
	first := find(lineKey{kind, 0})
	if first.round != w.round {
		first.round, first.count = w.round, 1
		return first
	}
	first.count++
	later := find(lineKey{kind, min(first.count, mostPlaces) - 1})
	if later.rows == 0 && w.column != data.OtherLines {
		later.suspected = first.suspected
	}
	return later
}

// examineLines weighs the lines of two frames.
func (e *evidence) examineLines(a, b *data.Frame) {
	for i := range e.lines {
		w := &e.lines[i]
		compared := true
		switch ofA, ofB := a.Text[i], b.Text[i]; {
		case ofA == "" && ofB == "":
			continue
		case w.column == data.Sequence:
			w.compareSequences(e, a, b)
			continue
		case !e.bothLogs, e.logs[0].ValuesOnly, e.logs[1].ValuesOnly:
			e.doubts.add(e.tick, w.column.String(), OnlyOne, func() Difference { return w.firstAgainstNone(e, a, b) })
			continue
		case ofA == ofB && w.waiting.count == 0:
			w.seeEqual(ofA)
		case e.byLine:
			compared = w.queue(e, a, b)
		default:
			w.compare(e, a, b)
		}
		// Other lines only stand near a tick, so they do not make it one that was compared.
		if e.found == absent && compared && (w.column != data.OtherLines || e.byLine || e.worst >= suspect) {
			e.found = equal
		}
	}
}

// seeEqual takes lines on which the runs agree.
func (w *lineWatch) seeEqual(text string) {
	if text == w.lastEqual {
		for _, h := range w.ofLast {
			h.rows++
		}
		return
	}
	w.lastEqual, w.ofLast = text, w.ofLast[:0]
	w.round++
	for text := range strings.SplitSeq(text, "\n") {
		w.tokens = lex.Scan(w.tokens[:0], view(text))
		h := w.historyOf(lex.KindOf(view(text), w.tokens))
		h.agreeOn(view(text), w.tokens)
		w.ofLast = append(w.ofLast, h)
	}
}

// agreeOn takes a line on which the runs agree. Only its numbers count as a change.
func (h *lineHistory) agreeOn(text []byte, tokens []lex.Token) {
	var hash uint64
	for i := 0; i < len(tokens) && !h.changed; i++ {
		if t := tokens[i]; t.Class == lex.Number || t.Class == lex.Mixed {
			hash = xxh3.HashSeed(t.Text(text), hash)
		}
	}
	h.agree(hash)
}

func (w *lineWatch) linesOf(log *data.Log, f *data.Frame) (lines []*line) {
	w.round++
	for i, text := range f.Text.Lines(w.column) {
		l := newLine(text, i)
		l.history = w.historyOf(l.kind)
		if f.Lines != nil {
			l.place = place(log, f.Lines.TextLine(w.column, i))
		}
		lines = append(lines, l)
	}
	return lines
}

func (w *lineWatch) firstAgainstNone(e *evidence, a, b *data.Frame) Difference {
	var d lineDifference
	for side, f := range [2]*data.Frame{a, b} {
		if lines := w.linesOf(e.logs[side], f); len(lines) > 0 {
			d.lines[side] = lines[0]
		}
	}
	d.column = w.column
	return d.quoted()
}

// compare weighs the lines of a tick that are not all equal.
func (w *lineWatch) compare(e *evidence, a, b *data.Frame) {
	ofA, ofB := w.linesOf(e.logs[0], a), w.linesOf(e.logs[1], b)
	pairLines(ofA, ofB)
	var latest *line // of those with a partner, the one whose partner stands last
	for _, l := range ofA {
		if l.partner == nil {
			w.weighLone(e, 0, l, a, b)
			continue
		}
		w.weighPair(e, l, l.partner, a, b)
		if latest != nil && latest.partner.index > l.partner.index {
			w.weighOrder(e, latest, l.partner)
		} else {
			latest = l
		}
	}
	for _, l := range ofB {
		if l.partner == nil {
			w.weighLone(e, 1, l, a, b)
		}
	}
}

// pairLines gives partners to the lines of two runs: first to equal lines,
// then to lines of one kind, and last to lines that differ in a word or two.
func pairLines(a, b []*line) {
	join := func(x, y *line) { x.partner, y.partner = y, x }
	for i := 0; i < min(len(a), len(b)) && string(a[i].text) == string(b[i].text); i++ {
		join(a[i], b[i])
	}
	for i, j := len(a)-1, len(b)-1; min(i, j) >= 0 && a[i].partner == nil && b[j].partner == nil && string(a[i].text) == string(b[j].text); i, j = i-1, j-1 {
		join(a[i], b[j])
	}
	for _, key := range []func(*line) uint64{
		func(l *line) uint64 { return xxh3.Hash(l.text) },
		func(l *line) uint64 { return uint64(l.kind) },
		(*line).outline,
	} {
		free := map[uint64][]*line{}
		for _, l := range b {
			if l.partner == nil {
				free[key(l)] = append(free[key(l)], l)
			}
		}
		for _, l := range a {
			if l.partner != nil {
				continue
			}
			if k := key(l); len(free[k]) > 0 {
				join(l, free[k][0])
				free[k] = free[k][1:]
			}
		}
	}
}

// outline stands for a line's first token and the number of its tokens.
func (l *line) outline() uint64 {
	if len(l.tokens) < 2 {
		return xxh3.Hash(l.text)
	}
	return xxh3.HashSeed(l.tokens[0].Text(l.text), uint64(len(l.tokens)))
}

// weighPair weighs two lines that stand for each other.
func (w *lineWatch) weighPair(e *evidence, x, y *line, a, b *data.Frame) {
	h := x.history
	if y.history.rows > h.rows {
		h = y.history
	}
	d := contrast(w.column, x, y, e.tolerance)
	e.tolerated = e.tolerated || d.tolerated
	if !d.differs {
		h.agreeOn(x.text, x.tokens)
		return
	}
	isFirst := h.rows == 0 && (w.column == data.OtherLines || e.firstMet.N == e.tick)
	h.rows, h.differing = h.rows+1, h.differing+1
	switch {
	case w.isState:
		w.record(e, d, certain, "", nil)
	case d.reason != "":
		w.record(e, d, doubtful, d.reason, &h.history)
	case mayBeCutFrom(x, y, a), mayBeCutFrom(y, x, b):
		w.record(e, d, doubtful, AtTheEnd, nil)
	case h.suspected.OK || isFirst && d.far:
		h.suspected = cmp.Or(h.suspected, At(e.tick))
		w.record(e, d, suspect, FarApart, &h.history)
	default:
		w.record(e, d, e.unlessPredicted(a, b, certain), "", nil)
	}
}

// mayBeCutFrom reports whether a line is the start of another, at a tick where its log may be cut off.
func mayBeCutFrom(short, long *line, f *data.Frame) bool {
	return f.Extent == data.MaybeCut && strings.HasPrefix(string(long.text), string(short.text))
}

// weighLone weighs a line that only one side has.
func (w *lineWatch) weighLone(e *evidence, side int, l *line, a, b *data.Frame) {
	d := &lineDifference{column: w.column}
	d.lines[side] = l
	frames := [2]*data.Frame{a, b}
	h, lacking := l.history, frames[1-side]
	isOfLoneState := hasEntities(frames[side]) && !hasEntities(lacking) && e.lone[side] < certain
	switch {
	case lacking.Extent == data.Cut:
	case w.isState:
		w.record(e, d, certain, "", nil)
	case frames[side].Extent == data.MaybeCut:
		w.record(e, d, doubtful, AtTheEnd, nil)
	case w.column != data.RestOfLines, lacking.Extent != data.Whole, isOfLoneState:
		w.record(e, d, doubtful, OnlyOne, nil)
	case h.suspected.OK || e.firstMet.N == e.tick:
		// If it stays so, the logs only word their lines differently.
		h.suspected, h.lone, h.differing = cmp.Or(h.suspected, At(e.tick)), true, h.differing+1
		w.record(e, d, suspect, OnlyOne, &h.history)
	case lex.TellsOfMachine(l.text, l.tokens), e.worst < certain && e.clockValues(side, frames[side]) > e.clockValues(1-side, lacking):
		w.record(e, d, doubtful, OnlyOne, nil) // such as "tick 5 took too long", or the rest of a line with a timing
	default:
		w.record(e, d, certain, "", nil)
	}
}

// weighOrder weighs a line of A that stands before one that B has before it.
func (w *lineWatch) weighOrder(e *evidence, x, y *line) {
	d := &lineDifference{column: w.column, lines: [2]*line{x, y}}
	if w.isState || e.lines[data.Sequence].isState {
		w.record(e, d, certain, "", nil)
	} else if !e.anyOrder {
		e.doubts.add(e.tick, data.Sequence.String(), Reordered, d.quoted)
	}
}

// record takes a difference in the lines. reason is why it is doubtful, if it may be.
func (w *lineWatch) record(e *evidence, d *lineDifference, weight weight, reason Reason, h *history) {
	e.weigh(weight)
	if weight >= suspect && e.line[weight] == nil {
		e.line[weight] = d
	}
	if reason == "" {
		return
	}
	names := d.names()
	if field := e.repeatedField(d); field != "" {
		names = []string{field}
	}
	for _, name := range names {
		if doubt := e.doubts.add(e.tick, name, reason, d.quoted); doubt.history == nil || reason != OfDates {
			doubt.history, doubt.stamped = h, reason == OfDates && lex.IsTimestamp(d.at[0].Text(d.lines[0].text))
		}
	}
}

// repeatedField returns the field that looks like a clock in which two repeats differ, or "".
func (e *evidence) repeatedField(d *lineDifference) (field string) {
	if d.column != data.Repeats || d.reason == "" {
		return ""
	}
	before := " " + string(d.lines[0].text[:d.at[0].Start])
	for i := range e.columns {
		if c := &e.columns[i]; c.look() != "" && strings.HasSuffix(before, " "+c.name+"=") && len(c.name) > len(field) {
			field = c.name
		}
	}
	return field
}
