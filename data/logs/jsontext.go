package logs

import (
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/leftover"
)

// recordText returns the names and values of a record that gives no columns, without
// its tick and what is incidental. named has the values that the evidence must decide.
func (j *jsonReader) recordText(s *shape, texts [][]byte, withTick bool) (text []byte, named []namedValue) {
	f := j.file
	for _, i := range s.byName {
		v, m := namedValue{name: s.lower[i], nature: s.meanings[i].nature, text: texts[i]}, s.meanings[i]
		isClock := m.role == tickRole && m.rank < weakRank
		aside := ""
		if m.role == incidental || isClock || hasTimeOfDay(v.text) {
			aside = v.asideAs(data.World)
		}
		switch {
		case i == s.tick && withTick:
		case anyCovers(f.options.Ignore, v.name):
			f.remarks.names[v.name] = true
		case aside != "":
			f.remarks.setAside(aside, v.text)
		case isClock || m.role == incidental && v.nature == suspect:
			named = append(named, v)
		default:
			text = append(append(text, s.names[i]...), '=')
			text = append(append(text, f.maskedText(v.text)...), ' ')
		}
	}
	return text, named
}

// remarkEvent accounts for a record with a tick, but neither a checksum nor an entity.
func (j *jsonReader) remarkEvent(l *line, s *shape, tick int64, texts [][]byte) {
	f := j.file
	f.countSkipped(l, noPayload)
	text, named := j.recordText(s, texts, true)
	m := remark{class: leftover.Event, tick: tick, entity: data.World, line: l.number, layout: s.layout, text: text, source: l.text}
	if len(text) == 0 {
		m.flags = onlyNamesTick
	}
	isChatter := slices.ContainsFunc(splitName(view(text)), func(word string) bool { return netcodeWords[word] })
	if isChatter {
		f.remarks.addOther(&m)
		return
	}
	f.remarks.add(&m)
	for _, v := range named {
		f.leaveOut(v, l, tick, data.World)
	}
}

// remarkOther accounts for a record without a tick.
func (j *jsonReader) remarkOther(l *line, s *shape, texts [][]byte) {
	f := j.file
	f.countSkipped(l, noTickKey)
	text, named := j.recordText(s, texts, false)
	for _, v := range named {
		f.remarks.setAside(v.name, v.text)
	}
	m := remark{line: l.number, text: text, source: l.text}
	if s.hasChecksum {
		m.flags = holdsState
	}
	f.remarks.addOther(&m)
}

// remarkEmpty accounts for a record whose lists of entities are all empty.
func (j *jsonReader) remarkEmpty(l *line, tick int64) {
	j.file.remarks.add(&remark{class: leftover.Empty, tick: tick, entity: data.World, line: l.number, source: l.text})
}

// remarkLists accounts for the names of a record's lists, which are not columns.
func (j *jsonReader) remarkLists(l *line, tick, entity int64, names []byte) {
	const longest = 400
	all, layout := &j.file.remarks, xxh3.Hash(names)
	all.layouts[layout]++
	all.add(&remark{class: leftover.Row, tick: tick, entity: entity, line: l.number, layout: layout, text: names, source: l.text[:min(len(l.text), longest)]})
}
