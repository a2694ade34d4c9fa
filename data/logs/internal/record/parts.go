package record

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/internal/lex"
	"github.com/ulplab/ulplab/internal/numeral"
)

// MaxParts is the most parts that a tick may have.
const MaxParts = 3

// Parts is a tick such as epoch 3, iteration 120, the slowest part first.
type Parts [MaxParts]int64

func partsKind(count int) TickKind {
	if count == 3 {
		return ThreeParts
	}
	return TwoParts
}

// PartsLayout returns how many parts a kind of tick has, and the bound on each.
func PartsLayout(kind TickKind) (count int, bound int64) {
	switch kind {
	case TwoParts:
		return 2, 1e9
	case ThreeParts:
		return 3, 1e6
	}
	return 0, 0
}

// parseParts reads whole numbers with a mark between them: 3:120, 3/120 or 3-120.
// count is 0 for any other text.
func parseParts(text []byte) (parts Parts, count int) {
	for ; count < MaxParts; count++ {
		end := bytes.IndexAny(text, ":/-_;")
		if end < 0 {
			end = len(text)
		}
		n, ok := numeral.Small(bytes.TrimSpace(text[:end]))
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
func (k *Clock) partsTick(parts Parts) (int64, error) {
	count, bound := PartsLayout(k.options.Ticks.Kind)
	var key int64
	for i, part := range parts[:count] {
		if part < 0 || part >= bound {
			return 0, fmt.Errorf("%d is outside the limit of 0 to %d for each of a tick's %d parts", part, bound-1, count)
		}
		key = key*bound + part
		k.Greatest[i] = max(k.Greatest[i], part)
	}
	k.Keyed = true
	return key, nil
}

// KeyParts returns the parts that a key stands for.
func KeyParts(key int64, kind TickKind) (parts Parts) {
	count, bound := PartsLayout(kind)
	for i := count - 1; i >= 0; i-- {
		parts[i] = key % bound
		key /= bound
	}
	return parts
}

// TickCells says which of a row's cells give its tick.
type TickCells struct {
	at      int  // the cell that is the tick if one is enough, or -1
	Sure    bool // its name can hardly mean anything else
	given   bool // the user named it
	timed   bool // its name is that of a time, so it may be a fraction
	Message bool // the row wraps a logger's message

	parts   []int // the cells that may be its parts, the slowest first; -1 for one that the row lacks
	names   []string
	inParts bool // the files are being read as having ticks in parts
}

var (
	// TimeNames may stand before a tick that is a fraction.
	TimeNames = lex.WordSet("t time epoch")
	// rounds start another counter anew. Those of entityRounds may also be an entity's own.
	rounds       = lex.WordSet("epoch episode")
	entityRounds = lex.WordSet("generation gen round")
	// subdivisions count within a tick.
	subdivisions = lex.WordSet("batch batchidx batchindex minibatch substep subtick")
)

// BareName returns a name in lower case, without its unit or punctuation.
func BareName(name string) string { return strings.Join(lex.SplitName(withoutUnit(name)), "") }

// FindTickCells describes rows that have these names, and their tick in the cell at.
func FindTickCells(o *Settings, names []string, at int) TickCells {
	c := TickCells{at: at}
	if at < 0 {
		return c
	}
	meanings := o.Meanings(names)
	c.Sure = meanings[at].Rank >= WeakRank
	c.given = meanings[at].Rank >= GivenRank
	c.timed = TimeNames[BareName(names[at])]
	c.Message = slices.Contains(names, "msg") || slices.Contains(names, "message")
	c.inParts = o.Ticks.Kind == TwoParts || o.Ticks.Kind == ThreeParts
	c.parts = findParts(o, names, meanings, at)
	for _, i := range c.parts {
		if i >= 0 {
			c.names = append(c.names, names[i])
		}
	}
	return c
}

func findParts(o *Settings, names []string, meanings []Meaning, at int) []int {
	var given []int
	for _, want := range o.Tick {
		i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, want) })
		if i >= 0 && len(given) < MaxParts && !slices.Contains(given, i) {
			given = append(given, i)
		}
	}
	if len(given) > 1 {
		return given
	}
	find := func(set map[string]bool) int {
		return slices.IndexFunc(names, func(name string) bool { return set[BareName(name)] })
	}
	round, within := find(rounds), -1
	if Best(meanings, EntityRole) < 0 { // beside an entity, a generation or a batch may be its own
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

// IsPart reports whether a cell is taken up by the tick.
func (c *TickCells) IsPart(i int) bool { return c.inParts && slices.Contains(c.parts, i) }

// IsTick reports whether a cell can be the tick. A whole number always can. Any
// other needs a name that allows it, or else every stray number would pass for one.
func (k *Clock) IsTick(c *TickCells, text []byte) bool {
	const unixTimes = 1e9 // from here on, a time is the wall clock's
	kind, ok := k.kindOf(text)
	switch {
	case !ok:
		return false
	case kind == WholeTicks || c.given:
		return true
	case kind == TimeTicks:
		x, _ := parseTime(text, k.options.Decimal)
		return c.timed && x < unixTimes
	}
	return c.Sure
}

// RowTick returns the key of a row's tick. One cell is the tick for as long as it
// keeps the rows apart and in order, so that such ticks keep their numbers.
func (k *Clock) RowTick(c *TickCells, texts [][]byte) (int64, error) {
	complete := len(c.names) == len(c.parts)
	if !complete && !c.inParts {
		return k.Tick(texts[c.at])
	}
	before, hadOne := k.last, k.hasLast
	parts, ok := k.readParts(c, texts)
	if !ok {
		return k.Tick(texts[c.at])
	}
	k.last, k.hasLast = parts, true
	kind := partsKind(len(c.parts))
	if kind == k.options.Ticks.Kind {
		if complete {
			k.Names = c.names
		}
		return k.partsTick(parts)
	}
	own := slices.Index(c.parts, c.at)
	startsOver := own > 0 && parts[0] > before[0] && parts[own] < before[own]
	standsStill := own == 0 && parts[0] == before[0] && parts != before
	if hadOne && (startsOver || standsStill) && k.options.Ticks.Kind == WholeTicks {
		return 0, k.needKind(kind, texts[c.at])
	}
	return k.Tick(texts[c.at])
}

// readParts returns false unless the parts are whole numbers. A part that the row
// lacks stays as it was, as in the summary that follows an epoch's last batch.
func (k *Clock) readParts(c *TickCells, texts [][]byte) (parts Parts, ok bool) {
	advanced := false
	for n, i := range c.parts {
		if i < 0 || len(texts[i]) == 0 {
			if !advanced {
				parts[n] = k.last[n]
			}
			continue
		}
		parts[n], ok = numeral.Small(texts[i])
		if !ok {
			parts[n], ok = k.parseWholeTick(texts[i])
		}
		if !ok {
			return parts, false
		}
		advanced = advanced || parts[n] != k.last[n]
	}
	return parts, ok && len(texts[c.at]) > 0
}
