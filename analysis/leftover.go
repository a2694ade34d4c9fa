package analysis

import (
	"context"
	"slices"

	"github.com/ulplab/ulplab/analysis/table"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/leftover"
)

// Lines are those of two logs that differ in what was not read as a value.
type Lines struct {
	// A and B have the place that differs between » and «. One is "" if its log has no such line.
	A string `json:"a"`
	B string `json:"b"`
	Places

	ignore     string // as in [leftover.Difference]
	byPosition bool
}

// textWatch is what the text of a pair's logs shows.
type textWatch struct {
	leftover.Findings
	accounts    [2]*leftover.Account
	ahead       []int64              // the ticks to come at which it differs
	now         *leftover.Difference // at this tick, if that is known
	differs     bool                 // at this tick
	repeatDoubt string
}

// readText compares the text of the pair's logs, which have a pass of their own.
func (p *pair) readText(ctx context.Context) error {
	for side, log := range p.logs {
		if log != nil && log.Leftover != nil {
			p.text.accounts[side] = new(*log.Leftover)
			p.text.accounts[side].File = log.File
		}
	}
	if p.apart {
		return nil
	}
	found, err := leftover.Compare(ctx, p.text.accounts[0], p.text.accounts[1], p.tolerance)
	p.text.Findings, p.text.ahead = *found, found.Ticks
	return err
}

// see moves on to a tick. Either frame may be nil.
func (w *textWatch) see(tick int64, a, b *data.Frame) {
	w.now, w.differs = nil, w.differsNext(tick)
	if w.differs {
		w.ahead = w.ahead[1:]
	}
	if w.differs && tick == w.First.Tick {
		w.now = w.First
	}
	if a == nil || b == nil || w.now != nil {
		return
	}
	ofA, ofB := repeatsOf(a), repeatsOf(b)
	if len(ofA)+len(ofB) == 0 {
		return
	}
	var doubt string
	w.now, doubt = leftover.CompareRepeats(tick, w.accounts, ofA, ofB)
	w.differs = w.differs || w.now != nil
	if w.repeatDoubt == "" {
		w.repeatDoubt = doubt
	}
}

func (w *textWatch) differsNext(tick int64) bool { return len(w.ahead) > 0 && w.ahead[0] == tick }

func repeatsOf(f *data.Frame) []leftover.Remark {
	repeater, ok := f.Lines.(leftover.Repeater)
	if !ok {
		return nil
	}
	return repeater.Repeats()
}

// addTextDifference adds the place at which a pair's text differs at the first divergent tick.
func (c *comparer) addTextDifference(p *pair) {
	found := p.text.now
	valuesDiffer := len(c.Differences) > 0
	if found == nil || valuesDiffer && (found.Sides[0].Line == 0 || found.Sides[1].Line == 0) {
		return
	}
	a, b := found.Sides[0], found.Sides[1]
	c.Lines = &Lines{A: a.Marked, B: b.Marked, ignore: found.Ignore, byPosition: p.text.accounts[0] != nil && p.text.accounts[0].ByPosition}
	d := Difference{Entity: found.Entity, Label: entityName(p.logs, found.Entity), Field: found.Field, Kind: KindText, opaque: true, text: [2]string{a.Part, b.Part}}
	if d.Field == "" {
		d.Field = leftover.TextName
	}
	if a.Line > 0 {
		d.AAt = place(p.logs[0], a.Line)
	} else {
		d.text = [2]string{"absent", "present"}
	}
	if b.Line > 0 {
		d.BAt = place(p.logs[1], b.Line)
	} else {
		d.text = [2]string{"present", "absent"}
	}
	c.Lines.Places = d.Places
	if valuesDiffer {
		return
	}
	c.Differences, c.DifferenceCount, c.DifferingEntities = []Difference{d}, new(1), new(0)
	c.DifferingFields = []FieldSummary{{Field: d.Field}}
	if d.Entity != data.World {
		c.DifferingEntities, c.DifferingFields[0].Entities = new(1), 1
	}
}

// onlyText reports whether the runs split in text, and in no value that was read.
func (c *Comparison) onlyText() bool {
	return slices.ContainsFunc(c.Differences, func(d Difference) bool { return d.Kind == KindText })
}

func (l *Lines) table() table.Table {
	t := table.New("run", "at", "line")
	t.Add("A", l.AAt.String(), orNone(l.A))
	t.Add("B", l.BAt.String(), orNone(l.B))
	return t
}

func orNone(line string) string {
	if line == "" {
		return "(no such line)"
	}
	return line
}

// noteText says what the text of a pair's logs left open. say is for what checksums may stand in for.
func (c *comparer) noteText(p *pair, say func(string, ...any)) {
	for _, text := range p.text.Notes {
		c.note("%s", text)
	}
	if p.differed {
		c.noteEarlierText(p)
		return
	}
	for _, text := range p.text.Doubts {
		c.doubt("%s", text)
	}
	if p.text.repeatDoubt != "" {
		c.doubt("%s", p.text.repeatDoubt)
	}
	for _, text := range p.text.Gaps {
		say("%s", text)
	}
}

// noteEarlierText passes on the doubts about a pair that diverged, since one may be the cause.
func (c *comparer) noteEarlierText(p *pair) {
	const most = 2
	for _, text := range p.text.Doubts[:min(len(p.text.Doubts), most)] {
		c.note("%s", text)
	}
}
