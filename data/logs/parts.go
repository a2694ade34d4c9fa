package logs

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

const maxParts = 3

// tickParts is a tick such as epoch 3, iteration 120, the slowest part first.
type tickParts [maxParts]int64

// partsBase starts the keys of ticks in parts, so that every key has 19 digits
// and can be told from the other numbers in a message.
const partsBase int64 = 1e18

func partsKind(count int) tickKind {
	if count == 3 {
		return threeParts
	}
	return twoParts
}

// partsLayout returns how many parts a kind of tick has, and the bound on each.
func partsLayout(kind tickKind) (count int, bound int64) {
	switch kind {
	case twoParts:
		return 2, 1e9
	case threeParts:
		return 3, 1e6
	}
	return 0, 0
}

// parseParts reads whole numbers with a mark between them: 3:120, 3/120 or 3-120.
// count is 0 for any other text.
func parseParts(text []byte) (parts tickParts, count int) {
	for ; count < maxParts; count++ {
		end := bytes.IndexAny(text, ":/-_;")
		if end < 0 {
			end = len(text)
		}
		n, ok := small(bytes.TrimSpace(text[:end]))
		if !ok {
			break
		}
		parts[count] = n
		if end == len(text) {
			return parts, count + 1
		}
		text = text[end+1:]
	}
	return parts, 0
}

// partsTick returns the key of a tick in parts: their digits, side by side.
func (f *file) partsTick(parts tickParts) (int64, error) {
	count, bound := partsLayout(f.options.ticks.kind)
	var key int64
	for i, part := range parts[:count] {
		if part < 0 || part >= bound {
			return 0, fmt.Errorf("%d is outside the limit of 0 to %d for each of a tick's %d parts", part, bound-1, count)
		}
		key = key*bound + part
		f.clock.greatest[i] = max(f.clock.greatest[i], part)
	}
	f.clock.keyed = true
	return partsBase + key, nil
}

func keyParts(key int64, kind tickKind) (parts tickParts) {
	count, bound := partsLayout(kind)
	key -= partsBase
	for i := count - 1; i >= 0; i-- {
		parts[i] = key % bound
		key /= bound
	}
	return parts
}

// tickCells says which of a row's cells give its tick.
type tickCells struct {
	at      int  // the cell that is the tick if one is enough, or -1
	sure    bool // its name can hardly mean anything else
	given   bool // the user named it
	timed   bool // its name is that of a time, so it may be a fraction
	message bool // the row wraps a logger's message

	parts   []int // the cells that may be its parts, the slowest first; -1 for one that the row lacks
	names   []string
	inParts bool // the files are being read as having ticks in parts
}

var (
	timeNames = wordSet("t time epoch")
	// rounds start another counter anew. Those of entityRounds may also be an entity's own.
	rounds       = wordSet("epoch episode")
	entityRounds = wordSet("generation gen round")
	// subdivisions count within a tick.
	subdivisions = wordSet("batch batchidx batchindex minibatch substep subtick")
)

// bareName returns a name in lower case, without its unit or punctuation.
func bareName(name string) string {
	name, _, _ = strings.Cut(name, "(")
	return strings.Join(splitName(name), "")
}

// tickCells describes rows that have these names, and their tick in the cell at.
func (o *settings) tickCells(names []string, at int) tickCells {
	c := tickCells{at: at}
	if at < 0 {
		return c
	}
	meanings := o.meanings(names)
	c.sure = meanings[at].rank >= weakRank
	c.given = meanings[at].rank >= givenRank
	c.timed = timeNames[bareName(names[at])]
	c.message = slices.Contains(names, "msg") || slices.Contains(names, "message")
	c.inParts = o.ticks.kind == twoParts || o.ticks.kind == threeParts
	c.parts = o.findParts(names, meanings, at)
	for _, i := range c.parts {
		if i >= 0 {
			c.names = append(c.names, names[i])
		}
	}
	return c
}

func (o *settings) findParts(names []string, meanings []meaning, at int) []int {
	var given []int
	for _, want := range o.Tick {
		i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, want) })
		if i >= 0 && len(given) < maxParts && !slices.Contains(given, i) {
			given = append(given, i)
		}
	}
	if len(given) > 1 {
		return given
	}
	find := func(set map[string]bool) int {
		return slices.IndexFunc(names, func(name string) bool { return set[bareName(name)] })
	}
	round, within := find(rounds), -1
	if best(meanings, entityRole) < 0 { // beside an entity, a generation or a batch may be its own
		within = find(subdivisions)
		if round < 0 {
			round = find(entityRounds)
		}
	}
	switch {
	case round >= 0 && round != at:
		return []int{round, at}
	case within >= 0 && within != at, round == at:
		return []int{at, within}
	}
	return []int{-1, at}
}

// isPart reports whether a cell is taken up by the tick.
func (c *tickCells) isPart(i int) bool { return c.inParts && slices.Contains(c.parts, i) }

// isTick reports whether a cell can be the tick. A whole number always can. Any
// other needs a name that allows it, or else every stray number would pass for one.
func (f *file) isTick(c *tickCells, text []byte) bool {
	const unixTimes = 1e9 // from here on, a time is the wall clock's
	kind, ok := f.kindOf(text)
	switch {
	case !ok:
		return false
	case kind == wholeTicks || c.given:
		return true
	case kind == timeTicks:
		x, _ := parseTime(text, f.options.Decimal)
		return c.timed && x < unixTimes
	}
	return c.sure
}

// rowTick returns the key of a row's tick. One cell is the tick for as long as it
// keeps the rows apart and in order, so that such ticks keep their numbers.
func (f *file) rowTick(c *tickCells, texts [][]byte) (int64, error) {
	complete := len(c.names) == len(c.parts)
	if !complete && !c.inParts {
		return f.tick(texts[c.at])
	}
	before, hadOne := f.clock.last, f.clock.hasLast
	parts, ok := f.readParts(c, texts)
	if !ok {
		return f.tick(texts[c.at])
	}
	f.clock.last, f.clock.hasLast = parts, true
	kind := partsKind(len(c.parts))
	if kind == f.options.ticks.kind {
		if complete {
			f.clock.names = c.names
		}
		return f.partsTick(parts)
	}
	own := slices.Index(c.parts, c.at)
	startsOver := own > 0 && parts[0] > before[0] && parts[own] < before[own]
	standsStill := own == 0 && parts[0] == before[0] && parts != before
	if hadOne && (startsOver || standsStill) && f.options.ticks.kind == wholeTicks {
		return 0, f.needKind(kind, texts[c.at])
	}
	return f.tick(texts[c.at])
}

// readParts returns false unless the parts are whole numbers. A part that the row
// lacks stays as it was, as in the summary that follows an epoch's last batch.
func (f *file) readParts(c *tickCells, texts [][]byte) (parts tickParts, ok bool) {
	advanced := false
	for k, i := range c.parts {
		if i < 0 || len(texts[i]) == 0 {
			if !advanced {
				parts[k] = f.clock.last[k]
			}
			continue
		}
		parts[k], ok = small(texts[i])
		if !ok {
			parts[k], ok = f.parseWholeTick(texts[i])
		}
		if !ok {
			return parts, false
		}
		advanced = advanced || parts[k] != f.clock.last[k]
	}
	return parts, ok && len(texts[c.at]) > 0
}
