package jsonl

import (
	"cmp"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/lex"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/numeral"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
	"github.com/ulplab/ulplab/internal/leftover"
)

// recordText returns the names and values of a record that gives no columns, without
// its tick and what is incidental. named has the values that the evidence must decide.
func (j *jsonReader) recordText(s *shape, texts [][]byte, withTick bool) (text []byte, named []record.NamedValue) {
	f := j.file
	for _, i := range s.byName {
		v, m := record.NamedValue{Name: s.lower[i], Nature: s.meanings[i].Nature, Text: texts[i]}, s.meanings[i]
		isClock := m.Role == vocab.TickRole && m.Rank < vocab.WeakRank
		aside := ""
		if m.Role == vocab.Incidental || isClock || lex.HasTimeOfDay(v.Text) {
			aside = v.AsideAs(data.World)
		}
		switch {
		case i == s.tick && withTick:
		case vocab.AnyCovers(f.Options.Ignore, v.Name):
			f.Remarks.Names[v.Name] = true
		case aside != "":
			f.Remarks.SetAside(aside, v.Text)
		case isClock || m.Role == vocab.Incidental && (v.Nature == vocab.Suspect || v.IsAmbiguous()):
			named = append(named, v)
		default:
			text = append(append(text, s.names[i]...), '=')
			text = append(append(text, f.MaskedText(v.Text)...), ' ')
		}
	}
	return text, named
}

// remarkEvent accounts for a record with a tick, but neither a checksum nor an entity.
func (j *jsonReader) remarkEvent(l *lineio.Line, s *shape, tick int64, texts [][]byte) {
	f := j.file
	f.CountSkipped(l, record.NoPayload)
	text, named := j.recordText(s, texts, true)
	m := record.Remark{Class: leftover.Event, Tick: tick, Entity: data.World, Line: l.Number, Layout: s.layout, Text: text, Source: l.Text}
	if len(text) == 0 {
		m.Flags = record.OnlyNamesTick
	}
	isChatter := slices.ContainsFunc(vocab.SplitName(numeral.View(text)), func(word string) bool { return vocab.NetcodeWords[word] })
	if isChatter {
		f.Remarks.AddOther(&m)
		return
	}
	f.Remarks.Add(&m)
	for _, v := range named {
		f.LeaveOut(v, l, tick, data.World)
	}
}

// remarkOther accounts for a record without a tick.
func (j *jsonReader) remarkOther(l *lineio.Line, s *shape, texts [][]byte) {
	f := j.file
	f.CountSkipped(l, record.NoTickKey)
	text, named := j.recordText(s, texts, false)
	for _, v := range named {
		f.Remarks.SetAside(v.Name, v.Text)
	}
	m := record.Remark{Line: l.Number, Text: text, Source: l.Text}
	if s.hasChecksum {
		m.Flags = record.HoldsState
	}
	f.Remarks.AddOther(&m)
}

// remarkEmpty accounts for a record whose lists of entities are all empty.
func (j *jsonReader) remarkEmpty(l *lineio.Line, tick int64) {
	m := &record.Remark{Class: leftover.Empty, Tick: tick, Entity: data.World, Line: l.Number, Source: l.Text}
	j.firstEmpty = cmp.Or(j.firstEmpty, m)
	j.file.Remarks.Add(m)
}

// remarkLists accounts for the names of a record's lists, which are not columns.
func (j *jsonReader) remarkLists(l *lineio.Line, tick, entity int64, names []byte) {
	const longest = 400
	all, layout := &j.file.Remarks, xxh3.Hash(names)
	all.Layouts[layout]++
	all.Add(&record.Remark{Class: leftover.Row, Tick: tick, Entity: entity, Line: l.Number, Layout: layout, Text: names, Source: l.Text[:min(len(l.Text), longest)]})
}
