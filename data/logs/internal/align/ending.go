package align

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/internal/numeral"
)

// settleEnding adds the last line, unless there is evidence that it is cut off.
func (s *settlement) settleEnding(f *record.File) error {
	e := &f.Ending
	if len(e.Held) > 0 && (e.Cut || looksCut(f, s.files)) {
		e.Cut = true
	} else {
		e.Open = e.Open || len(e.Held) > 0
		for _, r := range e.Held {
			e.Line.Open = false
			if err := f.Add(e.Line, r); err != nil {
				return err
			}
		}
	}
	if e.Cut && e.Line != nil {
		f.Count(e.Line, record.CutOff)
		f.Note("Its last line, %d, is cut off, and was not read.", e.Line.Number)
	}
	return nil
}

func looksCut(f *record.File, others []*record.File) bool {
	e := &f.Ending
	r := e.Held[len(e.Held)-1]
	if f.Rows == 0 {
		return false
	}
	if len(r.Cells) < f.LastCells && r.Entity != data.World && f.Order.Entity != data.World {
		return true
	}
	if e.Tail == nil { // it may end within its tick or entity
		return r.Tick < f.Order.Tick || r.Tick == f.Order.Tick && r.Entity < f.Order.Entity && !f.Order.Jumbled
	}
	c, text := e.Tail.Column, e.Tail.Text
	var n numeral.Number
	h, isHash := numeral.ParseHash(text)
	_, isLocal := n.ParseLocal(text, f.Options.Decimal)
	switch isNumber := isLocal || n.ParseDecimal(text) || n.ParseSpecial(text); {
	case c.Ignored:
		return false
	case c.Hashes != nil && (!isHash || c.Hashes.FixedWidth()):
		return !isHash || len(h.Digits) < c.Hashes.Longest
	case c.Hashes == nil && c.HexDigits > 0 && isHash:
		return len(h.Digits) < c.HexDigits && c.HexDigits%8 == 0
	case c.Hashes == nil && n.Decimal && (c.Precision.FallsShort(&n) || n.Scientific && hasShortExponent(text)):
		return true
	case c.Hashes == nil && !isNumber:
		return c.Count > 0 && c.Tags[numeral.TagText]+c.Tags[numeral.TagNull] == 0 || slices.ContainsFunc(others, func(other *record.File) bool {
			theirs := spelling(other, r, c)
			return len(theirs) > len(text) && strings.HasPrefix(theirs, string(text))
		})
	}
	for _, other := range others {
		theirs := spelling(other, r, c)
		if other == f || theirs == "" {
			continue
		}
		if c.Hashes != nil {
			if mine := strings.ToLower(string(record.TrimZeros(h.Digits))); strings.HasPrefix(theirs, mine) {
				return len(theirs) > len(mine)
			}
		} else if x, err := strconv.ParseFloat(theirs, 64); err == nil {
			// The digits that were lost can only have made it larger, by under a unit.
			more := math.Abs(x) - math.Abs(n.Float())
			isStart := strings.HasPrefix(theirs, string(text)) || more > 0 && more < math.Pow10(n.Exponent) && n.Exponent < 0
			return more != 0 && isStart && n.Digits < c.Precision.MostDigits()
		}
	}
	const shorterBy = 3
	if c.Hashes != nil {
		return c.Hashes.Count > 4 && len(h.Digits) <= c.Hashes.Shortest-shorterBy
	}
	return c.Precision.Inexact && n.Digits <= record.Commonest(&c.Precision.Digits)-shorterBy
}

// spelling returns the value that f has where another file has the last cell of
// r, or "". A checksum comes without sign and leading zeros.
func spelling(f *record.File, r *record.Row, like *record.Column) (text string) {
	matches := func(c *record.Column) bool {
		return c.Name == like.Name || c.Hashes != nil && like.Hashes != nil && onlyChecksum(f, c)
	}
	clean := func(raw []byte) string {
		if h, ok := numeral.ParseHash(raw); ok && like.Hashes != nil {
			return strings.ToLower(string(record.TrimZeros(h.Digits)))
		}
		return strings.Replace(string(raw), ",", ".", 1)
	}
	for _, held := range f.Ending.Held {
		if i := slices.IndexFunc(held.Cells, func(c record.Cell) bool { return matches(c.Column) }); i >= 0 && held.Tick == r.Tick && held.Entity == r.Entity {
			return clean(held.Cells[i].Text)
		}
	}
	rows := record.Cursor{Spool: &f.Spool, End: f.Spool.Position()}
	var at record.StoredRow
	for rows.Read(&at) == nil {
		for rest := at.Cells; at.Tick == r.Tick && at.Entity == r.Entity && len(rest) > 0; {
			i, t, value, after := record.NextCell(rest)
			rest = after
			if i >= len(f.Columns) || !matches(f.Columns[i]) {
				continue
			}
			text = clean([]byte(textOf(t, value)))
		}
	}
	return text
}

func onlyChecksum(f *record.File, c *record.Column) bool {
	return !slices.ContainsFunc(f.Columns, func(d *record.Column) bool { return d != c && d.Hashes != nil })
}

// hasShortExponent reports whether a number ends in e+0, where printf would write e+00.
func hasShortExponent(text []byte) bool {
	return bytes.HasSuffix(text, []byte("+0")) || bytes.HasSuffix(text, []byte("-0"))
}
