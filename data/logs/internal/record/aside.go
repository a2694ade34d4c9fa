package record

import (
	"math"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/lex"
	"github.com/ulplab/ulplab/data/logs/internal/limits"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/numeral"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
	"github.com/ulplab/ulplab/internal/leftover"
)

// NamedValue is a value that is not a column.
type NamedValue struct {
	Name       string
	Nature     vocab.Nature
	Text       []byte
	At         int32   // where it starts on a console line
	column     *Column // or nil
	isAssigned bool    // a duration follows =
	hasUnit    bool    // of time
}

// alsoState are names of the machine's that a simulation has too: a learning rate, a wall, a particle's id.
var alsoState = vocab.WordSet("eta wall pid")

// IsAmbiguous reports whether a value is a bare number under such a name.
func (v *NamedValue) IsAmbiguous() bool {
	var n numeral.Number
	return alsoState[v.Name] && !v.hasUnit && n.ParseDecimal(v.Text)
}

// AsideAs returns the name under which a value is set aside whatever it is in the other log, or "".
func (v *NamedValue) AsideAs(entity int64) string {
	ofWorld := entity == data.World
	switch {
	case v.Nature == vocab.Unsure, v.Nature == vocab.Duration, lex.HasDate(v.Text) && !lex.HasTimeOfDay(v.Text): // a game has dates too
	case v.IsAmbiguous():
	case v.Nature == vocab.RowNumber && isWhole(v.Text):
		return lex.AsideRowNumbers
	case v.Nature == vocab.Timing && isPrecise(v.Text): // two timings never agree in so many digits
	case v.Nature == vocab.Timestamp && (ofWorld || !isShortNumber(v.Text)), v.Nature != vocab.Message && lex.HasDate(v.Text):
		return lex.AsideTimestamps
	case v.Nature == vocab.Performance, v.Nature == vocab.Timing && ofWorld:
		return lex.AsideTimings
	case v.Nature == vocab.ProcessID && ofWorld && !isFraction(v.Text):
		return lex.AsideIDs
	case v.Nature == vocab.Severity && vocab.IsLogLevel(v.Text):
		return lex.AsideLevels
	case v.Nature == vocab.Suspect && lex.IsAddress(v.Text):
		return lex.AsideAddresses
	case v.Nature == vocab.Suspect && ofWorld && v.Name != "clock" && lex.HasTimeOfDay(v.Text):
		return lex.AsideTimestamps
	}
	return ""
}

func isPrecise(text []byte) bool {
	const leastDigits = 9
	var n numeral.Number
	return n.ParseDecimal(text) && n.Digits >= leastDigits
}

func isFraction(text []byte) bool {
	var n numeral.Number
	return n.ParseDecimal(text) && !n.Scientific && n.Float() != math.Trunc(n.Float())
}

func isWhole(text []byte) bool {
	_, ok := numeral.Small(text)
	return ok
}

func isShortNumber(text []byte) bool { return isWhole(text) && len(text) < 4 }

// LeaveOut accounts for a value that is no column: it is set aside, or compared as text.
func (f *File) LeaveOut(v NamedValue, l *lineio.Line, tick, entity int64) {
	aside := v.AsideAs(entity)
	if aside != "" {
		f.Remarks.SetAside(aside, v.Text)
		return
	}
	class := leftover.Suspect
	isController := v.Nature == vocab.ProcessID && isFraction(v.Text) // the output of a PID controller
	isOwnCounter := v.Nature == vocab.Counter && entity != data.World
	if v.Nature == vocab.Severity || v.Nature == vocab.Message || v.Nature == vocab.RowNumber || isController || isOwnCounter {
		class = leftover.Value
	}
	if v.Nature == vocab.Message {
		v.Text = f.MaskedText(v.Text)
	}
	f.remarkValue(class, v, l, tick, entity)
}

func (f *File) remarkValue(class leftover.Class, v NamedValue, l *lineio.Line, tick, entity int64) {
	if !f.Remarks.Names[v.Name] && len(f.Remarks.Names) < 4*limits.MaxColumns {
		f.Remarks.Names[v.Name] = true
	}
	m := Remark{Class: class, Tick: tick, Entity: entity, Line: l.Number, column: v.column, name: v.Name, Text: v.Text}
	if f.Ending.Line != nil && f.Ending.Line.Number == l.Number || l.Open {
		m.Flags = MayBeCut
	}
	if entity != data.World && v.looksLikeState() {
		m.Flags |= HoldsState
	}
	if v.Nature == vocab.Duration {
		m.Flags |= isDuration
	}
	if entity == data.World && v.IsAmbiguous() {
		m.Flags |= isAmbiguous
	}
	if v.isAssigned {
		m.Flags |= HoldsState
	}
	f.Remarks.Add(&m)
}

// oftenState are suspect names that an entity most likely owns.
var oftenState = vocab.WordSet("source duration clock")

// looksLikeState reports whether an entity's value may be its own, even if it differs from the first row on.
// The machine's share of a tick is a fraction of a second, and its clock a large number.
func (v *NamedValue) looksLikeState() bool {
	const least, greatest = 0.1, 1e6
	if v.Nature == vocab.Timing {
		return isShortNumber(v.Text)
	}
	var n numeral.Number
	return oftenState[v.Name] && n.ParseDecimal(v.Text) && (n.Tag == numeral.TagInt || n.Float() >= least) && n.Float() < greatest
}

// remarkCell accounts for a cell of a column that is left out, or may be once all files are read.
func (f *File) remarkCell(v *Cell, r *Row, l *lineio.Line) {
	c := v.Column
	mayBeLeftOut := c.Loose || c.IsWorldText() && !c.Optional || c.Hashes != nil && !c.Inline && f.IsConsole()
	if c.LeftOut == Ignored || c.LeftOut == "" && !mayBeLeftOut || len(v.Text) == 0 && v.binary == nil {
		return
	}
	value := NamedValue{Name: c.Name, Nature: c.Meaning.Nature, Text: v.Text}
	if v.binary != nil {
		value.Text = []byte(v.binary.String())
	}
	if c.LeftOut != "" {
		f.LeaveOut(value, l, r.Tick, r.Entity)
		return
	}
	value.column = c
	f.remarkValue(leftover.Value, value, l, r.Tick, r.Entity)
}

// reconsider leaves a column out if its first value is the wall clock's time or an address.
func (c *Column) reconsider(text []byte) {
	isNew := c.Count == 0 && c.LeftOut == "" && c.Hashes == nil && c.Meaning.Rank < vocab.GivenRank
	switch {
	case isNew && lex.HasTimeOfDay(text) && strings.Contains(c.Name, "time"):
		c.LeftOut, c.Meaning = "a timestamp", vocab.Meaning{Role: vocab.Incidental}
	case isNew && lex.HasTimeOfDay(text) && lex.HasDate(text):
		c.LeftOut, c.Meaning = "it looks like a timestamp", vocab.Meaning{Role: vocab.Incidental, Nature: vocab.Unsure}
	case isNew && lex.IsAddress(text) && !vocab.IsRandomName(c.Source):
		c.LeftOut, c.Meaning = "it looks like an address", vocab.Meaning{Role: vocab.Incidental, Nature: vocab.Unsure}
	}
}
