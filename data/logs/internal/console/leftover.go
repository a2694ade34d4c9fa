package console

import (
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/lex"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
	"github.com/ulplab/ulplab/internal/leftover"
)

// leftOf returns what is left of the line that was just parsed. The remark is
// valid until the next call, and has no class or tick yet.
func (c *console) leftOf(l *lineio.Line) *record.Remark {
	p, m := &c.phrases, &c.masker
	m.Begin(&p.Tokeniser)
	r := &c.remark
	*r = record.Remark{Line: l.Number, Source: l.Text, Entity: data.World}
	if l.Open {
		r.Flags = record.MayBeCut
	}
	if p.hasTick {
		m.Head = p.tickLabelAt
		m.Blank(p.tickSpan.Start, p.tickSpan.End)
		r.Layout = c.labelHash(p.tickSpan)
	}
	if p.owner.label != nil {
		m.Head = min(m.Head, p.firstOwnerAt)
	}
	for i := range p.items {
		it := &p.items[i]
		m.Blank(it.at.Start, it.at.End)
		m.Head = min(m.Head, it.labelAt)
		m.OfEntity = m.OfEntity || it.owner.label != nil
		if !p.continues && it.owner.label != nil {
			m.Blank(it.owner.at.Start, it.owner.at.End)
		}
		if it.owner.is(&p.items[0].owner) && it.meaning.Role != vocab.Incidental {
			r.Layout = record.Mix(r.Layout, c.labelHash(it.at))
		}
	}
	if p.within {
		m.Head = min(m.Head, p.Preamble.End)
	}
	m.OfEntity = m.OfEntity || c.subject() != nil
	r.Text, r.HeadSize = m.Finish()
	return r
}

// subject returns the entity that a line is about, or nil. A player or a peer is one only where the log gives its values.
func (c *console) subject() *owner {
	p := &c.phrases
	switch label := p.owner.label; {
	case p.within && c.block.owner.label != nil:
		return &c.block.owner
	case label != nil && (label.Rank >= vocab.WeakRank || label.Lower == c.habits.entity):
		return &p.owner
	}
	return nil
}

// onlyNames reports whether a line names its tick or its entity, and gives nothing.
func (c *console) onlyNames(isHeader bool) bool {
	p := &c.phrases
	last := len(p.Tokens) - 1
	if !p.hasTick {
		return p.endsWithOwner() && p.firstOwnerAt == p.Preamble.End && last <= p.firstOwnerAt+1
	}
	return isHeader && p.tickAt == last && !c.masker.HasNumberLeft()
}

// labelHash stands for the way that a value is introduced: the word and the marks before it.
func (c *console) labelHash(value lex.Extent) (hash uint64) {
	text, inWord := c.phrases.Text[:value.Start], false
	for i := len(text) - 1; i >= 0; i-- {
		class := lex.ByteClass[text[i]]
		if inWord && class&lex.IsWordByte == 0 || !inWord && class&lex.IsDigit != 0 || c.masker.Masked[i] == 0 {
			break
		}
		inWord = inWord || class&lex.IsWordByte != 0
		if text[i] > ' ' {
			hash = hash*31 + uint64(text[i])
		}
	}
	return hash
}

// remarkRow returns the remark of a line that gives values.
func (c *console) remarkRow(l *lineio.Line, tick, entity int64) *record.Remark {
	r, all := c.leftOf(l), &c.file.Remarks
	r.Class, r.Tick, r.Entity = leftover.Row, tick, entity
	if entity != data.World {
		r.Flags |= record.OfEntity
	}
	if c.phrases.hasTick {
		all.Prefix.See(r.Text[:r.HeadSize])
	}
	return r
}

// leaveOutNamed accounts for the values with incidental names that the masker took from a
// line. Each is of the entity that is named last before it, or else of the line's first.
func (c *console) leaveOutNamed(l *lineio.Line, tick, entity int64) error {
	items := c.phrases.items
	for _, v := range c.masker.Named {
		for ; len(items) > 0 && items[0].owner.at.End <= v.At; items = items[1:] {
			if items[0].owner.label == nil {
				continue
			}
			var err error
			entity, err = entityID(c.file, &items[0].owner, c.habits.entity)
			if err != nil {
				return record.LineError(l, err)
			}
		}
		c.file.LeaveOut(v, l, tick, entity)
	}
	return nil
}

// remarkLine accounts for a line that gives no values.
func (c *console) remarkLine(l *lineio.Line, why record.Reason) error {
	f, p := c.file, &c.phrases
	if len(l.Text) == 0 {
		return nil
	}
	f.CountSkipped(l, why)
	r := c.leftOf(l)
	isHeader := p.hasTick && p.shape == c.habits.source && c.habits.source != 0
	if isHeader {
		f.Remarks.Prefix.See(r.Text[:r.HeadSize])
	}
	r.Class, r.Tick = leftover.Other, c.tick
	switch {
	case p.hasTick && l.Open: // its number may be cut short
		return nil
	case p.hasTick && (isHeader || c.masker.OfEntity || !c.isChatter()):
		r.Class, r.Tick = leftover.Event, p.tick
	case p.hasTick:
		r.Tick = p.tick
	case !c.hasTick:
		if slices.ContainsFunc(p.items, func(it item) bool { return it.meaning.Role != vocab.Incidental }) {
			r.Flags, r.Text = r.Flags|record.HoldsState, f.MaskedText(l.Text)
		}
		f.Remarks.AddOther(r)
		return nil
	case c.masker.OfEntity, c.standsUnderTick():
		r.Class = leftover.Event
	}
	if c.looksLikeState() {
		r.Flags |= record.HoldsState
	}
	if c.textOnly && r.Class == leftover.Event && p.hasTick {
		err := c.addTick(l)
		if err != nil {
			return err
		}
	}
	if subject := c.subject(); r.Class == leftover.Event && subject != nil {
		entity, err := entityID(f, subject, c.habits.entity)
		if err != nil {
			return record.LineError(l, err)
		}
		r.Entity, r.Flags = entity, r.Flags|record.OfEntity
	}
	if c.onlyNames(isHeader) {
		r.Flags |= record.OnlyNamesTick
	}
	if p.hasTick {
		r.Layout = uint64(p.shape)
	} else if p.Preamble.End < len(p.Tokens) {
		r.Layout = uint64(p.Tokens[p.Preamble.End].Word.Hash)
	}
	f.Remarks.Add(r)
	return c.leaveOutNamed(l, r.Tick, r.Entity)
}

// looksLikeState reports whether a line starts with a value or tells of an entity, so that it is no chatter.
func (c *console) looksLikeState() bool {
	p := &c.phrases
	first := p.Preamble.End
	isValue := first+1 < len(p.Tokens) && p.Tokens[first].Word.Role == vocab.Plain && strings.TrimSpace(p.Gap(first+1).Text) == "="
	isSession := slices.ContainsFunc(p.Tokens, func(t lex.Token) bool { return vocab.SessionWords[t.Word.Lower] })
	isAbout := p.owner.label != nil && (p.owner.label.Rank >= vocab.WeakRank || p.owner.label.Lower == "player") && !isSession
	return !c.masker.HadTiming && (isValue || isAbout)
}

// addTick gives a row to a tick of a log that has only text, so that its text is lined up by tick.
func (c *console) addTick(l *lineio.Line) error {
	f, p := c.file, &c.phrases
	f.Remarks.Layouts[uint64(p.Tokens[p.tickLabelAt].Word.Hash)]++
	f.Sources.Add(&f.Sources.Tick, p.tickLabel)
	return f.AddTick(l, p.tick)
}

// standsUnderTick reports whether a line is a value, indented under the line of its tick.
func (c *console) standsUnderTick() bool {
	p := &c.phrases
	first := p.Preamble.End
	return p.leading != "" && p.Preamble.Indent > p.leadingIndent && !c.masker.HadTiming && p.isNameAt(first) && p.Gap(first+1).Joins
}

// isChatter reports whether a line with a tick and no entity tells of the machine
// or the network, and not of the simulation.
func (c *console) isChatter() bool {
	p := &c.phrases
	if c.habits.distrusted[p.shape] || c.masker.HadTiming && !c.masker.HasNumberLeft() {
		return true
	}
	hasValue := slices.Contains(p.Text[p.tickSpan.End:], '=')
	return slices.ContainsFunc(p.Tokens, func(t lex.Token) bool {
		return vocab.NetcodeWords[t.Word.Lower] || !hasValue && (t.Word.Foreign || t.Word.Lower == "confirmed")
	})
}
