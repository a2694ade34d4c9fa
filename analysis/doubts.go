package analysis

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis/table"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/lex"
	"github.com/ulplab/ulplab/internal/words"
)

// gapsName is what --ignore calls the ticks and values that only one run has.
const gapsName = "@gaps"

// Reason is why a difference may tell of the machine or of the logging, and not of the simulation.
type Reason string

// The reasons.
const (
	ClockName   Reason = "name"
	OfDurations Reason = "duration"
	OfAddresses Reason = "address"
	OfDates     Reason = "date"
	FarApart    Reason = "far-apart"
	OnlyOne     Reason = "only-one"
	Reordered   Reason = "order"
	AtTheEnd    Reason = "cut"
)

var (
	reasonOfLook  = map[data.Look]Reason{data.ClockName: ClockName, data.Durations: OfDurations, data.Addresses: OfAddresses, data.Dates: OfDates, data.Order: Reordered}
	reasonOfClass = map[lex.Class]Reason{lex.Duration: OfDurations, lex.Address: OfAddresses, lex.Date: OfDurations}
	reasonTexts   = map[Reason]string{
		ClockName: "its name suggests a clock or a resource", OfDurations: "a duration", OfAddresses: "an address", OfDates: "a date or a time of day",
		FarApart: "far apart from its first row on", OnlyOne: "only one log has it", Reordered: "the same lines in another order",
		AtTheEnd: "a log may be cut off there",
	}
)

// Doubt is a part of two logs that differs, but may not be state.
type Doubt struct {
	Name   string // as --ignore takes it
	Reason Reason
	Tick   int64 // the first at which it differs
	Count  int64 // of the ticks at which it does
	First  Difference

	lastTick int64
	stamped  bool     // it is in a date with a time of day
	history  *history // of what it is about, or nil
	column   *column  // likewise
}

// MarshalJSON implements [json.Marshaler].
func (d Doubt) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Name   string     `json:"name"`
		Reason Reason     `json:"reason"`
		Tick   int64      `json:"first_tick"`
		Count  int64      `json:"ticks"`
		First  Difference `json:"first"`
	}{d.Name, d.Reason, d.Tick, d.Count, d.First})
}

// isLeftOut reports whether it is a field of dates that differs in every row. One day or
// one time alone may as well be a result, such as that of a race.
func (d *Doubt) isLeftOut() bool {
	switch {
	case d.Reason != OfDates, d.Count == 1 && !d.stamped:
		return false
	case d.column != nil:
		return !d.column.everAgreed
	}
	return d.history != nil && d.history.differing == d.history.rows
}

// doubtList has a pair's doubts, as they first arose.
type doubtList struct {
	all     []*Doubt
	byCause map[cause]*Doubt
}

type cause struct {
	name   string
	reason Reason
}

// add counts a doubtful difference. first describes it, and is called only for a new one.
func (l *doubtList) add(tick int64, name string, reason Reason, first func() Difference) *Doubt {
	const mostKinds = 256
	d := l.byCause[cause{name, reason}]
	if whole, _, isKind := strings.Cut(name, ":"); d == nil && isKind && name[0] == '@' && len(l.all) >= mostKinds {
		name, reason = whole, OnlyOne
		d = l.byCause[cause{name, reason}]
	}
	if d == nil {
		d = &Doubt{Name: name, Reason: reason, Tick: tick, Count: 1, First: first(), lastTick: tick}
		if l.byCause == nil {
			l.byCause = map[cause]*Doubt{}
		}
		l.all, l.byCause[cause{name, reason}] = append(l.all, d), d
	}
	if tick != d.lastTick {
		d.Count, d.lastTick = d.Count+1, tick
	}
	return d
}

// hasWitness reports whether the runs agree to the end on a checksum or a column that changes.
// It passes over the columns of the given names.
func (e *evidence) hasWitness(besides []string) bool {
	if e.checksums.changed && !e.checksums.differed {
		return true
	}
	for i := range e.columns {
		if c := &e.columns[i]; c.isWitness() && c.look() == "" && !slices.Contains(besides, c.name) {
			return true
		}
	}
	return false
}

// hasWitness reports whether the runs agree to the end on a kind of line that changes.
func (w *lineWatch) hasWitness() bool {
	for _, h := range w.kinds {
		if h.isWitness() {
			return true
		}
	}
	return false
}

// suspicionFails reports whether a difference that was suspect at a tick has turned out to be certain.
func (c *comparer) suspicionFails(tick Tick) bool {
	for _, p := range c.pairs {
		witnessed := p.hasWitness(nil)
		for i := range p.lines {
			witnessed = witnessed || p.lines[i].hasWitness()
		}
		for _, d := range p.doubts.all {
			h := d.history
			if h == nil || h.suspected != tick {
				continue
			}
			// A clock may give both runs the same reading now and then.
			stayed := 2*h.differing > h.rows
			if h.lone {
				stayed = h.differing > max(h.rows, 1)
			}
			if !stayed || !h.lone && !witnessed {
				return true
			}
		}
	}
	return false
}

// listDoubts fills in Doubtful and what is left out as dates, and suggests the names that leave the doubts out.
func (c *comparer) listDoubts() {
	for _, p := range c.pairs {
		for i := range p.lines {
			p.lines[i].finish(p.evidence)
		}
		for _, d := range p.doubts.all {
			isListed := func(listed Doubt) bool { return listed.Name == d.Name }
			switch isSuspect := d.history != nil && d.history.suspected.OK && (d.Reason == FarApart || d.Reason == OnlyOne); {
			case isSuspect && p.strict:
			case d.isLeftOut():
				c.leaveOut("the dates or times of day in " + d.Name)
			case c.FirstDivergentTick.OK && d.Tick > c.FirstDivergentTick.N: // after the split, anything may follow from it
			case !slices.ContainsFunc(c.Doubtful, isListed):
				c.Doubtful = append(c.Doubtful, *d)
				c.suggest(d.Name)
			}
		}
	}
	slices.SortStableFunc(c.Doubtful, func(a, b Doubt) int { return cmp.Compare(a.Tick, b.Tick) })
	if len(c.Doubtful) == 0 {
		return
	}
	var names []string
	for _, d := range c.Doubtful {
		names = append(names, d.Name)
	}
	also := ""
	if c.growth != nil {
		also = " also"
	}
	c.doubt("The runs%s differ in what may not be state: %s.", also, words.Some(names))
}

func (c *comparer) leaveOut(parts ...string) {
	for _, part := range parts {
		if !slices.Contains(c.LeftOut, part) {
			c.LeftOut = append(c.LeftOut, part)
		}
	}
}

// A list of names has commas between them, and is read as CSV. So * stands in for these.
var listSafe = strings.NewReplacer(",", "*", `"`, "*", "\n", "*")

// suggest adds names to SuggestedIgnore. Very many kinds of line give way to their column.
func (c *comparer) suggest(names ...string) {
	const mostKinds = 32
	for _, name := range names {
		name = listSafe.Replace(name)
		whole, _, _ := strings.Cut(name, ":")
		isKind := func(other string) bool { return name[0] == '@' && strings.HasPrefix(other, whole+":") }
		if slices.Contains(c.SuggestedIgnore, name) || isKind(name) && slices.Contains(c.SuggestedIgnore, whole) {
			continue
		}
		others := slices.DeleteFunc(slices.Clone(c.SuggestedIgnore), isKind)
		if name == whole || len(c.SuggestedIgnore)-len(others) == mostKinds {
			c.SuggestedIgnore, name = others, whole
		}
		c.SuggestedIgnore = append(c.SuggestedIgnore, name)
	}
}

// IgnoreAdvice returns a sentence that ends in the flag for some suggested names, ready to paste into a shell.
func IgnoreAdvice(names []string) string {
	return "If none of that is state, add --ignore " + words.Shell(strings.Join(names, ","))
}

// DoubtTable lists the first few doubtful differences.
func (c *Comparison) DoubtTable() table.Table {
	const longest = 48
	t := table.New("doubtful", "why", "first at", "A", "B", "A's line", "B's line")
	for _, d := range c.Doubtful[:min(len(c.Doubtful), mostRows)] {
		values := d.First.sides()
		for side, text := range values {
			if d.First.Label != "" || d.Name == gapsName {
				text = fmt.Sprintf("%s: %s", cmp.Or(c.valueName(d.First.Label, d.First.Field), "values"), text)
			}
			values[side] = around(text, longest)
		}
		t.Add(d.Name, reasonTexts[d.Reason], c.Clock.Name(d.Tick), values[0], values[1], d.First.AAt.line(), d.First.BAt.line())
	}
	return t
}

// around shortens a text to about so many characters, and keeps its marked place.
func around(text string, longest int) string {
	runes := []rune(text)
	if len(runes) <= longest {
		return text
	}
	from := min(max(slices.Index(runes, '»')-longest/2, 0), len(runes)-longest)
	short := string(runes[from : from+longest])
	if from > 0 {
		short = "…" + short
	}
	if from+longest < len(runes) {
		short += "…"
	}
	return short
}
