package formats

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/internal/numeral"
)

// jsonFormat recognises JSON records with ticks.
func jsonFormat(f *record.File, head []*lineio.Line) readFunc {
	j := newJSONReader(f, head)
	if j == nil {
		return nil
	}
	return j.read
}

// jsonReader reads JSON Lines, and also records that are spread over lines or
// gathered in arrays. An object's nested keys become names like pos.x. A list
// of objects, or an object of objects under a name like "entities", holds
// entities.
type jsonReader struct {
	file     *record.File
	scanner  jsonScanner
	counted  bool        // some record has a tick by a sure name, so a time is no tick
	survey   *jsonSurvey // nil once the reading starts
	shapes   map[shapeKey]*shape
	levels   []*level
	pending  []byte
	mainList string // the name of the first list that a record had alone
}

// jsonSurvey counts the records of a file's start.
type jsonSurvey struct{ ticked, strong, records int }

// shape is what is known of the objects that have the same names.
type shape struct {
	names   []string
	tick    int
	ticks   record.TickCells
	strong  bool // it has a checksum or an entity
	binding *record.Binding
}

type shapeKey struct {
	names           string
	isEntity, keyed bool
}

// within is what an object has from the one that holds it.
type within struct {
	tick   *int64 // or nil
	entity int64
	list   string // as in [record.Texts.Prefix]
	keyed  bool   // its key names it
}

// newJSONReader returns nil unless head has JSON records with ticks. Records
// that only wrap a message are a console log.
func newJSONReader(f *record.File, head []*lineio.Line) *jsonReader {
	j := &jsonReader{file: record.NewFile("", f.Options), survey: new(jsonSurvey), shapes: map[shapeKey]*shape{}}
	err := j.read(&lineio.Lines{Pushed: head, Eof: true})
	j.file.Close()
	if s := j.survey; err == nil && (s.ticked == 0 || s.strong == 0 && s.ticked*2 < s.records) {
		return nil
	}
	return &jsonReader{file: f, counted: j.counted, shapes: map[shapeKey]*shape{}}
}

func (j *jsonReader) read(r *lineio.Lines) error {
	j.file.Kind = "JSON Lines file"
	for l, ok := r.Next(); ok; l, ok = r.Next() {
		rest := l.Text
		if len(rest) > 0 && rest[0] != '{' {
			rest = j.file.Message(rest)
		}
		rest = bytes.TrimLeft(rest, " \t,[]")
		if len(rest) > 0 && rest[0] != '{' {
			j.file.Skip(l, record.NotARecord)
			continue
		}
		for len(rest) > 0 && rest[0] == '{' {
			after, err := j.scanner.parse(rest)
			if err == errShort && !l.Open {
				l = l.Clone()
				after, err = j.parseOn(rest, l, r)
				l.Text = j.pending
			}
			if errors.Is(err, errShort) && l.Open {
				j.file.Ending.Drop(l)
			} else if err == errShort || err == errNotJSON {
				j.file.Skip(l, record.NotARecord)
			} else if err != nil {
				return record.LineError(l, err)
			}
			if err != nil {
				break
			}
			whole := &lineio.Line{Text: l.Text, Number: l.Number}
			if err := j.object(whole, 0, 0, within{entity: data.World}); err != nil {
				return err
			}
			rest = bytes.TrimLeft(after, " \t,[]")
			if len(rest) > 0 && rest[0] != '{' {
				j.file.SkipText(l, record.NotARecord, rest)
			}
		}
	}
	return nil
}

// parseOn gathers the lines of a record that is spread over several. A record
// that starts at the margin ends the search, so a broken line costs only itself.
func (j *jsonReader) parseOn(start []byte, l *lineio.Line, r *lineio.Lines) (rest []byte, err error) {
	braces := func(text []byte) int { return bytes.Count(text, []byte("{")) - bytes.Count(text, []byte("}")) }
	j.pending = append(j.pending[:0], start...)
	last := start[len(start)-1]
	for depth := braces(start); depth > 0; {
		more, ok := r.Next()
		if !ok {
			l.Open = true
			break
		}
		if len(more.Text) > 0 && more.Text[0] == '{' && last != '[' && !bytes.HasSuffix(j.pending, []byte("},")) {
			r.PushBack(more)
			break
		}
		if len(j.pending) > lineio.MaxLineBytes {
			return nil, fmt.Errorf("a record is longer than the limit of %d MiB", lineio.MaxLineBytes>>20)
		}
		j.pending, depth = append(append(j.pending, '\n'), more.Text...), depth+braces(more.Text)
		last = j.pending[len(j.pending)-1]
	}
	return j.scanner.parse(j.pending)
}

// object takes node i.
func (j *jsonReader) object(l *lineio.Line, i, depth int, in within) error {
	if depth == len(j.levels) {
		j.levels = append(j.levels, new(level))
	}
	v := j.levels[depth]
	v.reset(in.tick != nil)
	j.flatten(v, i)
	s, err := j.shape(v, in)
	if err != nil {
		return record.LineError(l, err)
	}
	tick := in.tick
	if j.hasTick(s, v.Cells) {
		own, err := j.file.Clock.RowTick(&s.ticks, v.Cells)
		if err != nil && j.survey == nil {
			return record.LineError(l, err)
		}
		tick = &own
	}
	switch {
	case j.survey != nil:
		j.survey.count(tick != nil, s.strong || len(v.lists) > 0)
	case tick == nil:
		j.skip(l, s, v)
	default:
		j.file.Framed = j.file.Framed || len(v.lists) > 0
		err = j.take(l, s, v, *tick, in)
	}
	if err != nil {
		return err
	}
	return j.entities(l, v, depth, tick)
}

// skip takes the values of an object without a tick as a line.
func (j *jsonReader) skip(l *lineio.Line, s *shape, v *level) {
	var text []byte
	for i, name := range s.names {
		if !j.file.IgnoresText(name) {
			text = fmt.Appendf(text, "%s=%s ", name, v.Cells[i])
		}
	}
	why := record.NotARecord
	if s.strong {
		why = record.NoTickYet
	}
	j.file.SkipText(l, why, append(text, v.Rest...))
}

// hasTick reports whether an object gives a tick of its own.
func (j *jsonReader) hasTick(s *shape, texts [][]byte) bool {
	if s.tick < 0 || string(texts[s.tick]) == "null" {
		return false
	}
	isTick := j.file.Clock.IsTick(&s.ticks, texts[s.tick])
	if s.ticks.Sure {
		j.counted = j.counted || isTick
		return isTick || j.survey == nil // reading it then says what is wrong with it
	}
	// The time of a logger's message is the wall clock's.
	if j.counted || s.ticks.Message {
		_, err := numeral.ParseWhole(texts[s.tick], j.file.Options.Decimal)
		return err == nil
	}
	return isTick
}

func (s *jsonSurvey) count(ticked, strong bool) {
	s.records++
	if ticked {
		s.ticked++
		if strong {
			s.strong++
		}
	}
}

func (j *jsonReader) take(l *lineio.Line, s *shape, v *level, tick int64, in within) (err error) {
	if s.binding == nil {
		s.binding, err = j.file.Bind(s.names, record.Given{Tick: s.tick < 0, Entity: in.keyed && in.tick != nil})
		if err != nil {
			return record.LineError(l, err)
		}
	}
	v.Prefix = ""
	if in.tick != nil {
		v.Prefix = in.list
	}
	return s.binding.Take(l, tick, in.entity, v.Texts)
}

// shape returns what is known of objects with the names of a level, in the same place.
func (j *jsonReader) shape(v *level, in within) (*shape, error) {
	const mostShapes = 4096
	key := shapeKey{numeral.View(v.names), in.tick != nil, in.keyed}
	if s := j.shapes[key]; s != nil {
		return s, nil
	}
	if len(j.shapes) == mostShapes {
		clear(j.shapes)
	}
	s := &shape{names: strings.Split(string(v.names), "\x00"), tick: -1}
	s.names = s.names[:len(s.names)-1]
	if len(s.names) != len(v.Cells) {
		return nil, errors.New("a key holds a zero byte")
	}
	meanings := j.file.Options.Meanings(s.names)
	if in.tick == nil { // an entity's own counter is no tick
		s.tick = record.Best(meanings, record.TickRole)
	}
	s.ticks = record.FindTickCells(j.file.Options, s.names, s.tick)
	s.strong = slices.ContainsFunc(meanings, func(m record.Meaning) bool { return m.IsSure(record.ChecksumRole) || m.Role == record.EntityRole })
	key.names = string(v.names)
	j.shapes[key] = s
	return s, nil
}
