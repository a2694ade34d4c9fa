package console

import (
	"cmp"
	"maps"
	"slices"

	"github.com/ulplab/ulplab/data/logs/internal/lex"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
)

// habits is how a console log is laid out, as far as its start shows.
type habits struct {
	leeway     leeway
	ticks      int    // different ones that came with something to compare
	entity     string // the commonest label of an entity
	subjects   subjects
	dialect    dialect
	members    map[string]bool // as in block
	tickLines  int
	namesTicks bool // some two lines give different ticks
	goesBack   bool // a tick is less than the one before
	// For lines without a tick of their own:
	source        uint32          // the shape of the lines that they take it from
	distrusted    map[uint32]bool // shapes that name another tick in between
	checksumFirst bool            // a checksum's tick comes after it
	ticksLast     bool            // the source ends its tick, so all lines take the tick after them
}

// event is a line that has a tick, something to compare, or both.
type event struct {
	line       int64
	hasTick    bool
	tick       int64
	shape      uint32
	endsTick   bool
	payload    bool
	checksum   string // its name, if the payload starts with one
	entity     string
	name, text string   // of its first item
	words      []string // before that
}

func (e event) carried() bool { return e.payload && !e.hasTick }

// survey returns the habits under which the lines yield the most. whole says
// that they are all that the file has.
func survey(o *vocab.Settings, lines []*lineio.Line, whole bool) habits {
	const plenty = 50
	p := &phrases{Tokeniser: lex.Tokeniser{Options: o}}
	p.dialect = p.findDialect(lines)
	chosen := p.habits(lines, 0, whole)
	for _, l := range guesses {
		if chosen.ticks >= plenty || l&leadingTicks != 0 && chosen.namesTicks {
			break
		}
		h := p.habits(lines, l, whole)
		isRankOrID := l&leadingTicks != 0 && h.goesBack
		if h.ticks > max(4*chosen.ticks, 1) && !isRankOrID {
			chosen = h
		}
	}
	return chosen
}

// guesses are tried in order, the safest first.
var guesses = []leeway{
	weakTicks, weakChecksums, weakTicks | weakChecksums,
	bareChecksums, bareTicks, weakTicks | bareChecksums, bareTicks | bareChecksums,
	looseValues, weakTicks | looseValues, leadingTicks | looseValues,
}

func (p *phrases) habits(lines []*lineio.Line, l leeway, whole bool) habits {
	p.leeway = l
	var events []event
	b := block{members: map[string]bool{}}
	labels := map[string]int{}
	for _, text := range lines {
		if b.read(p, text) != nil || !p.hasTick && len(p.items) == 0 {
			continue // the reading proper reports the error
		}
		valuesLead := len(events) > 0 && events[0].carried() && events[0].entity != ""
		e := event{line: text.Number, hasTick: p.hasTick, tick: p.tick, shape: p.shape}
		e.endsTick = p.hasTick && (p.endsTick() || valuesLead && p.saysDone())
		if i := slices.IndexFunc(p.items, func(it item) bool { return it.meaning.Role != vocab.Incidental }); i >= 0 {
			it := p.items[i]
			if len(events) < subjectEvents {
				e.name, e.text, e.words = string(p.items[0].name), string(it.text), p.leadingWords()
			}
			e.payload, e.entity = true, string(it.owner.text)
			if it.isChecksum() {
				e.checksum = string(it.name)
			}
		}
		if n := len(p.items); n > 0 && p.items[n-1].owner.label != nil {
			labels[p.items[n-1].owner.label.Lower]++
		}
		events = append(events, e)
	}
	h := habits{leeway: l, members: b.members, dialect: p.dialect, entity: commonestKey(labels), source: sourceShape(events)}
	h.subjects = findSubjects(events[:min(len(events), subjectEvents)])
	h.distrusted, h.checksumFirst = distrustedShapes(events, h.source), checksumsComeFirst(events, h.source, whole)
	ticks, last := map[int64]bool{}, event{}
	for _, e := range events {
		if e.hasTick {
			h.tickLines++
			h.goesBack = h.goesBack || last.hasTick && e.tick < last.tick
			h.ticksLast = h.ticksLast || e.endsTick && e.shape == h.source
			h.namesTicks = h.namesTicks || last.hasTick && last.tick != e.tick
			last = e
		}
		if e.payload && last.hasTick {
			ticks[last.tick] = true
		}
	}
	h.ticks = len(ticks)
	h.ticksLast = h.ticksLast && slices.ContainsFunc(events, event.carried)
	return h
}

func commonestKey(counts map[string]int) (best string) {
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		if counts[key] > counts[best] {
			best = key
		}
	}
	return best
}

// sourceShape returns the kind of tick line that gives the most lines without a
// tick a new one, and of several such the nearest.
func sourceShape(events []event) uint32 {
	type score struct {
		waiting        *event
		served         int
		last, distance int64
	}
	scores, waiting := map[uint32]*score{}, []*score{}
	for i, e := range events {
		if e.hasTick {
			if scores[e.shape] == nil {
				scores[e.shape] = new(score)
			}
			if s := scores[e.shape]; s.waiting == nil {
				waiting = append(waiting, s)
			}
			scores[e.shape].waiting = &events[i]
		}
		for ; e.carried() && len(waiting) > 0; waiting = waiting[1:] {
			s := waiting[0]
			if s.served == 0 || s.waiting.tick != s.last {
				s.served, s.last, s.distance = s.served+1, s.waiting.tick, s.distance+e.line-s.waiting.line
			}
			s.waiting = nil
		}
	}
	if len(scores) == 0 {
		return 0
	}
	return slices.MaxFunc(slices.Sorted(maps.Keys(scores)), func(a, b uint32) int {
		return cmp.Or(cmp.Compare(scores[a].served, scores[b].served), cmp.Compare(scores[b].distance, scores[a].distance))
	})
}

// distrustedShapes finds lines such as "got input for frame 9" that come between
// a tick and what belongs to it.
func distrustedShapes(events []event, source uint32) map[uint32]bool {
	distrusted := map[uint32]bool{}
	var current, first *event // the source's line, and the first line that it served
	var between []uint32
	for i, e := range events {
		switch {
		case e.hasTick && e.shape == source:
			current, first, between = &events[i], nil, between[:0]
		case current == nil:
		case e.hasTick && e.tick != current.tick:
			between = append(between, e.shape)
		case e.carried() && first != nil && first.entity == e.entity && first.checksum == e.checksum:
			current = nil // it starts over, so the line between did give a new tick
		case e.carried():
			for _, shape := range between {
				distrusted[shape] = true
			}
			first, between = cmp.Or(first, &events[i]), between[:0]
		}
	}
	return distrusted
}

// checksumsComeFirst reports whether checksums on lines of their own belong to
// the tick after them: the first comes before any tick, and they lie no further
// from the next tick than from the last.
func checksumsComeFirst(events []event, source uint32, whole bool) bool {
	names := map[string]int{}
	for _, e := range events {
		if e.carried() && e.checksum != "" {
			names[e.checksum]++
		}
	}
	name := commonestKey(names)
	events = slices.DeleteFunc(slices.Clone(events), func(e event) bool {
		return !(e.carried() && e.checksum == name && name != "") && !(e.hasTick && !e.payload && e.shape == source)
	})
	if len(events) < 2 || events[0].hasTick {
		return false
	}
	var toTick, fromTick int64
	for i := 1; i+1 < len(events); i++ {
		if before, e, after := events[i-1], events[i], events[i+1]; !e.hasTick && before.hasTick && after.hasTick {
			toTick, fromTick = toTick+after.line-e.line, fromTick+e.line-before.line
		}
	}
	return toTick < fromTick || toTick == fromTick && (!whole || events[len(events)-1].hasTick)
}
