// Package jsonl reads JSON Lines, other JSON records and Python dicts.
package jsonl

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/clock"
	"github.com/ulplab/ulplab/data/logs/internal/limits"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/numeral"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
)

// Format recognises JSON records with ticks.
func Format(f *record.File, head []*lineio.Line) record.ReadFunc {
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
	file    *record.File
	scanner jsonScanner
	// strict leaves out records with neither a checksum nor an entity, such as
	// events, since the file has better ones.
	strict     bool
	counted    bool        // some record has a tick by a sure name, so a time is no tick
	survey     *jsonSurvey // nil once the reading starts
	shapes     map[string]*shape
	levels     []*level
	listNames  map[string]bool // under which entities have stood
	pending    []byte
	firstEmpty *record.Remark // the first record without entities
}

type jsonSurvey struct{ ticked, strong, records int }

// level is an object, flattened.
type level struct {
	names     []byte // each ends in a 0
	path      []byte
	texts     [][]byte
	lists     []int  // nodes that hold entities
	listKeys  []byte // the names of those, and of empty lists
	emptyList bool   // a list or object that may hold entities has none
}

// shape is what is known of the objects that have the same names.
type shape struct {
	names   []string
	tick    int
	ticks   clock.Cells
	strong  bool
	binding *record.Binding

	hasChecksum bool
	meanings    []vocab.Meaning
	lower       []string
	byName      []int // the positions of the names, sorted
	layout      uint64
}

// newJSONReader returns nil unless head has JSON records with ticks. Records
// that only wrap a message are a console log.
func newJSONReader(f *record.File, head []*lineio.Line) *jsonReader {
	j := &jsonReader{file: record.NewFile("", f.Options), survey: new(jsonSurvey), shapes: map[string]*shape{}, listNames: map[string]bool{}}
	err := j.read(&lineio.Lines{Pushed: head, Eof: true})
	j.file.Close()
	if s := j.survey; err == nil && (s.ticked == 0 || s.strong == 0 && s.ticked*2 < s.records) {
		return nil
	}
	return &jsonReader{file: f, strict: j.survey.strong > 0, counted: j.counted, shapes: map[string]*shape{}, listNames: map[string]bool{}}
}

func (j *jsonReader) read(r *lineio.Lines) error {
	j.file.Kind = "JSON Lines file"
	for l, ok := r.Next(); ok; l, ok = r.Next() {
		rest := bytes.TrimLeft(l.Text, " \t,[]")
		if len(rest) > 0 && rest[0] != '{' {
			j.file.Skip(l, record.NotARecord)
			continue
		}
		for len(rest) > 0 && rest[0] == '{' {
			after, err := j.scanner.parse(rest)
			if err == errShort && !l.Open {
				l = l.Clone()
				after, err = j.parseOn(rest, l, r)
			}
			if errors.Is(err, errShort) && l.Open {
				j.file.Ending.Drop(l)
			} else if err == errShort || err == errNotJSON {
				j.file.Skip(l, record.BrokenRecord)
			} else if err != nil {
				return record.LineError(l, err)
			}
			if err != nil {
				break
			}
			if err := j.object(&lineio.Line{Text: l.Text, Number: l.Number}, 0, 0, nil, data.World); err != nil {
				return err
			}
			rest = bytes.TrimLeft(after, " \t,[]")
		}
	}
	if j.file.Rows == 0 && j.firstEmpty != nil { // an empty world is a world
		j.file.Doubts = append(j.file.Doubts, "It has no entities at any tick, so agreement with it shows nothing.")
		return j.file.AddTick(&lineio.Line{Number: j.firstEmpty.Line}, j.firstEmpty.Tick)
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
		if len(j.pending) > limits.MaxLineBytes {
			return nil, fmt.Errorf("a record is longer than the limit of %d MiB", limits.MaxLineBytes>>20)
		}
		j.pending, depth = append(append(j.pending, '\n'), more.Text...), depth+braces(more.Text)
		last = j.pending[len(j.pending)-1]
	}
	return j.scanner.parse(j.pending)
}

// object takes node i. tick is that of an object around it, or nil.
func (j *jsonReader) object(l *lineio.Line, i, depth int, tick *int64, entity int64) error {
	if depth == len(j.levels) {
		j.levels = append(j.levels, new(level))
	}
	v := j.levels[depth]
	v.names, v.path, v.texts, v.lists = append(v.names[:0], byte(min(depth, 1))), v.path[:0], v.texts[:0], v.lists[:0]
	if tick == nil {
		v.names[0] = 0
	}
	v.emptyList, v.listKeys = false, v.listKeys[:0]
	j.flatten(v, i)
	s, err := j.shape(v)
	if err != nil {
		return record.LineError(l, err)
	}
	if j.hasTick(s, v.texts) {
		own, err := j.file.Clock.RowTick(&s.ticks, v.texts)
		if err != nil && j.survey == nil {
			return record.LineError(l, err)
		}
		tick = &own
	}
	strong := s.strong || len(v.lists) > 0 || entity != data.World
	switch {
	case j.survey != nil:
		j.survey.count(tick != nil, strong)
	case tick == nil && len(v.lists) == 0:
		j.remarkOther(l, s, v.texts)
	case tick != nil && j.strict && !strong:
		j.remarkEvent(l, s, *tick, v.texts)
	case tick != nil:
		if err := j.take(l, s, *tick, entity, v.texts); err != nil {
			return err
		}
	}
	if j.survey == nil && tick != nil && depth == 0 && v.emptyList && len(v.lists) == 0 {
		j.remarkEmpty(l, *tick)
	}
	if j.survey == nil && tick != nil && len(v.listKeys) > 0 {
		defer j.remarkLists(l, *tick, entity, v.listKeys) // after its rows, so that it is of their visit
	}
	if j.survey == nil && tick == nil && len(v.lists) > 0 && len(v.texts) > 0 {
		j.remarkOther(l, s, v.texts)
	}
	for _, list := range v.lists {
		if err := j.entities(l, list, depth+1, tick, len(v.lists) > 1); err != nil {
			return err
		}
	}
	return nil
}

// hasTick reports whether an object gives a tick of its own.
func (j *jsonReader) hasTick(s *shape, texts [][]byte) bool {
	if s.tick < 0 || len(texts[s.tick]) == 0 {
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

func (j *jsonReader) take(l *lineio.Line, s *shape, tick, entity int64, texts [][]byte) (err error) {
	if s.binding == nil {
		s.binding, err = j.file.Bind(s.names, s.tick < 0)
		if err != nil {
			return record.LineError(l, err)
		}
		s.binding.Nulls = true
	}
	return s.binding.Take(l, tick, entity, texts)
}

// entities takes the objects in a list. Those without an id are known by their
// key or place, and by the list's name if there are several lists.
func (j *jsonReader) entities(l *lineio.Line, list, depth int, tick *int64, several bool) (err error) {
	place := int64(-1)
	for c := range j.scanner.children(list) {
		n := &j.scanner.nodes[c]
		place++
		if n.kind != '{' {
			continue
		}
		entity, name := place, n.key
		if several {
			name = fmt.Appendf(nil, "%s/%s", j.scanner.nodes[list].key, cmp.Or(numeral.View(name), strconv.FormatInt(place, 10)))
		}
		if tick == nil {
			entity = data.World // these are the records
		} else if name != nil && j.survey == nil {
			entity, err = j.file.Entity(name)
		}
		err = cmp.Or(record.LineError(l, err), j.object(l, c, depth, tick, entity))
		if err != nil {
			return err
		}
	}
	return nil
}

func (j *jsonReader) flatten(v *level, i int) {
	nodes, stem, place, size := j.scanner.nodes, len(v.path), 0, 0
	if nodes[i].kind == '[' {
		for range j.scanner.children(i) {
			size++
		}
	}
	for c := i + 1; c < nodes[i].end && len(v.texts) <= 2*limits.MaxColumns; c, place = nodes[c].end, place+1 {
		n := &nodes[c]
		v.path = append(v.path[:stem], n.key[:min(len(n.key), limits.MaxNameBytes+1)]...)
		if size > 0 {
			v.path = append(v.path, vocab.Component(place, size)...)
		}
		switch holdsObjects := n.end > c+1 && nodes[c+1].kind == '{'; {
		case n.kind == 0:
			v.names, v.texts = append(append(v.names, v.path...), 0), append(v.texts, n.text)
		case n.end == c+1:
			v.listKeys = append(append(v.listKeys, v.path...), ' ')
			v.emptyList = v.emptyList || isPluralEntity(n.key) || j.listNames[numeral.View(n.key)]
		case holdsObjects && (n.kind == '[' || j.namesEntities(c)):
			v.lists, v.listKeys = append(v.lists, c), append(append(v.listKeys, v.path...), ' ')
			if !j.listNames[numeral.View(n.key)] && len(j.listNames) < limits.MaxColumns {
				j.listNames[string(n.key)] = true
			}
		default:
			v.path = append(v.path, '.')
			j.flatten(v, c)
		}
	}
	v.path = v.path[:stem]
}

// namesEntities reports whether an object's keys are the names of entities.
func (j *jsonReader) namesEntities(i int) bool {
	if _, numbered := numeral.Small(j.scanner.nodes[i+1].key); numbered {
		return true
	}
	return isPluralEntity(j.scanner.nodes[i].key)
}

func isPluralEntity(name []byte) bool {
	key := strings.ToLower(numeral.View(name))
	singular := strings.TrimSuffix(strings.Replace(key, "ies", "y", 1), "s")
	return singular != key && vocab.Vocabulary[singular].Role == vocab.EntityRole
}

func (j *jsonReader) shape(v *level) (*shape, error) {
	if s := j.shapes[string(v.names)]; s != nil {
		return s, nil
	}
	const mostShapes = 4096
	if len(j.shapes) == mostShapes {
		clear(j.shapes)
	}
	s := &shape{names: strings.Split(string(v.names[1:]), "\x00")}
	s.names = s.names[:len(s.names)-1]
	if len(s.names) != len(v.texts) {
		return nil, errors.New("a key holds a zero byte")
	}
	meanings := j.file.Options.Meanings(s.names)
	s.tick = vocab.Best(meanings, vocab.TickRole)
	if v.names[0] == 1 {
		s.tick = -1 // an entity's own counter
	}
	s.ticks = clock.FindCells(j.file.Options, s.names, s.tick)
	checksum := vocab.Best(meanings, vocab.ChecksumRole)
	s.hasChecksum = checksum >= 0 && meanings[checksum].Rank >= vocab.WeakRank
	s.strong = s.hasChecksum || vocab.Best(meanings, vocab.EntityRole) >= 0
	s.meanings, s.layout = meanings, record.LayoutOf(j.file.Kind, s.names)
	for i, name := range s.names {
		s.lower, s.byName = append(s.lower, strings.ToLower(name)), append(s.byName, i)
	}
	slices.SortFunc(s.byName, func(a, b int) int { return strings.Compare(s.lower[a], s.lower[b]) })
	j.shapes[string(v.names)] = s
	return s, nil
}
