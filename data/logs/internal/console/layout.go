package console

import (
	"bytes"
	"cmp"
	"maps"
	"regexp"
	"slices"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/internal/lex"
	"github.com/ulplab/ulplab/internal/numeral"
)

// layout is how a console log is laid out, as far as its start shows. It decides how lines are
// lined up and what their values are called. Every part of a line is compared under any layout.
type layout struct {
	tickLabel string // "" if the log has no ticks
	lead      uint32 // the shape of the lines that begin a tick
	leadEnds  bool   // they end it instead, as "end of tick 5" does
	tag       []byte // such as "[client] ", which all those lines begin with

	nouns         map[string]bool // for entities, such as ship
	mainEntity    string          // the label of the entities that are known by their number alone
	weakChecksums map[string]bool // labels such as h or state, before nothing but checksums
	bareChecksums bool            // a checksum follows the tick with no label
	crowded       map[string]bool // names that most ticks give on several lines
	decimalCommas bool
	ignoresLoose  bool // the user leaves out the lines with neither a tick nor an entity, and so the values on them

	// recurring has the first line of each kind after the first tick.
	recurring map[lex.Kind]string
}

// survey works out the layout of a log from its first lines, which are without their preambles.
// whole says that they are all it has.
func survey(o *record.Settings, lines [][]byte, whole bool) *layout {
	l := &layout{nouns: map[string]bool{}, recurring: map[lex.Kind]string{}, ignoresLoose: o.Ignore.Cover(data.OtherLines.String())}
	p := &parser{scanner: scanner{options: o}, layout: l}
	l.tickLabel = chooseTickLabel(p, lines)
	if l.tickLabel == "" {
		return l
	}
	l.findWords(p, lines)
	l.findLead(p, lines, whole)
	return l
}

var longFraction = regexp.MustCompile(`\d,\d{4}`)

// findWords finds the log's own nouns and labels of checksums. A noun is a word that comes again
// with one number, as in "ship 1 x=…", or in "ship 1" above indented lines.
func (l *layout) findWords(p *parser, lines [][]byte) {
	seen, isHash := map[[2]string]bool{}, map[string]bool{}
	hasSureChecksum, bare := false, 0
	l.decimalCommas = p.options.Decimal == "comma"
	for k, text := range lines {
		p.scan(text)
		p.reading = reading{}
		p.findTick()
		if p.endsInBareHash() && len(p.bytes(len(p.tokens)-1)) >= leastBareDigits {
			bare++
		}
		l.decimalCommas = l.decimalCommas || p.options.Decimal == "" && bytes.IndexByte(text, ',') >= 0 && longFraction.Match(text) && !bytes.Contains(text, []byte("."))
		for i := 0; i+1 < len(p.tokens); i++ {
			w := p.tokens[i].word
			hasSureChecksum = hasSureChecksum || w.IsSure(record.ChecksumRole)
			if w.Role == record.ChecksumRole && p.gap(i+1).joins {
				h, ok := numeral.ParseHash(p.bytes(i + 1))
				before, isKnown := isHash[w.lower]
				isHash[w.lower] = ok && len(h.Digits) >= leastBareDigits && (before || !isKnown)
			}
			if w.Role == record.EntityRole {
				break // a later word with a number is one of its values
			}
			heads := i == 0 && len(p.tokens) == 2 && k+1 < len(lines) && indentOf(lines[k+1]) > p.indent
			namesValue := p.isFree(i+2) && !p.tokens[i+2].isNumeric() && (p.gap(i+3).has(assigns) || p.tokens[i+2].word.isAxis)
			if (heads || namesValue) && p.isNumbered(i) && !lex.NamesClock(w.text) {
				key := [2]string{w.lower, string(p.bytes(i + 1))}
				l.nouns[w.lower], seen[key] = l.nouns[w.lower] || seen[key], true
				break
			}
		}
	}
	maps.DeleteFunc(l.nouns, func(_ string, isNoun bool) bool { return !isNoun })
	if !hasSureChecksum {
		l.weakChecksums, l.bareChecksums = isHash, bare > 1
	}
}

func indentOf(text []byte) int { return len(text) - len(bytes.TrimLeft(text, " \t")) }

// shapeScore is how well the lines of one shape do at beginning a tick.
type shapeScore struct {
	served   int // ticks for which it is the last before a line of state
	ticks    int // that it names, leaving out immediate repeats
	hasState bool
	lastTick string
	saysEnd  bool
	tag      []byte
}

// findLead finds the lines that begin or end a tick, the main entity, and the names that a tick gives several times.
func (l *layout) findLead(p *parser, lines [][]byte, whole bool) {
	scores := map[uint32]*shapeScore{}
	var waiting *shapeScore // the latest that has named a new tick
	var main *word
	var early []lex.Kind // of the lines with values before the first tick
	var crowding crowding
	stateFirst, endsInTick := false, false
	for _, text := range lines {
		p.read(text)
		if p.tick.text != nil {
			if scores[p.tick.shape] == nil {
				scores[p.tick.shape] = &shapeScore{saysEnd: p.saysEnd(), tag: p.leadingTags()}
			}
			waiting = cmp.Or(scores[p.tick.shape].see(p), waiting)
		} else if p.hasState && waiting != nil {
			waiting.served, waiting = waiting.served+1, nil
		} else if p.hasState && len(scores) == 0 {
			stateFirst = true
		}
		if len(scores) == 0 && len(p.items) > 0 {
			early = append(early, lex.KindOf(text, p.plain))
		}
		if p.tick.text != nil || p.hasState {
			endsInTick = p.tick.text != nil
		}
		if kind := lex.KindOf(text, p.plain); len(scores) > 0 && p.tick.text == nil && l.recurring[kind] == "" {
			l.recurring[kind] = string(text)
		}
		for _, it := range p.items {
			if w := it.owner.label; w != nil && (main == nil || cmp.Or(w.Rank-main.Rank, cmp.Compare(main.lower, w.lower)) > 0) {
				main, l.mainEntity = w, w.lower
			}
		}
		crowding.see(p)
	}
	l.crowded = crowding.names()
	l.lead = slices.MaxFunc(slices.Sorted(maps.Keys(scores)), func(a, b uint32) int { return scores[a].compare(scores[b]) })
	lead := scores[l.lead]
	stateFirst = stateFirst || lead.saysEnd && slices.ContainsFunc(early, func(kind lex.Kind) bool { return l.recurring[kind] != "" })
	l.leadEnds, l.tag = stateFirst && (lead.saysEnd || whole && endsInTick && !lead.hasState), lead.tag
}

// see takes a line of the shape, and returns the score if its tick is a new one.
func (s *shapeScore) see(p *parser) *shapeScore {
	s.hasState = s.hasState || p.hasState
	if !bytes.Equal(s.tag, p.leadingTags()) {
		s.tag = nil
	}
	if s.lastTick == string(p.tick.text) {
		return nil
	}
	s.lastTick, s.ticks = string(p.tick.text), s.ticks+1
	return s
}

func (s *shapeScore) compare(other *shapeScore) int {
	merit := func(s *shapeScore) int {
		if s.hasState {
			return max(s.served, s.ticks)
		}
		return s.served
	}
	return cmp.Or(merit(s)-merit(other), s.ticks-other.ticks)
}

var endWords = lex.WordSet("end ended done complete completed finished")

// saysEnd reports whether a line says that its tick is over.
func (p *parser) saysEnd() bool {
	return slices.ContainsFunc(p.tokens, func(t token) bool { return endWords[t.word.lower] })
}

// leadingTags returns the words in brackets that begin a line, such as "[Net] ".
func (p *parser) leadingTags() []byte {
	end := 0
	for i := 0; p.isFree(i) && p.tokens[i].Class == lex.Word && p.tokens[i].Start == int32(end+1) && p.text[end] == '['; i++ {
		after := p.text[p.tokens[i].End:]
		if !bytes.HasPrefix(after, []byte("]")) {
			break
		}
		end = len(p.text) - len(bytes.TrimPrefix(after[1:], []byte(" ")))
	}
	return bytes.Clone(p.text[:end])
}

// crowding counts the ticks at which a name is given, and those at which it is given again for one entity.
type crowding struct {
	tick           string
	given          map[[2]string]int
	ticks, crowded map[string]int
}

func (c *crowding) see(p *parser) {
	if c.ticks == nil {
		c.given, c.ticks, c.crowded = map[[2]string]int{}, map[string]int{}, map[string]int{}
	}
	if p.tick.text != nil && c.tick != string(p.tick.text) {
		c.tick, c.given = string(p.tick.text), map[[2]string]int{}
	}
	onLine := map[[2]string]bool{}
	for _, it := range p.items {
		key := [2]string{string(it.name), string(it.owner.text)}
		if it.owner.label != nil {
			key[1] += it.owner.label.lower
		}
		if onLine[key] {
			continue
		}
		onLine[key] = true
		c.given[key]++
		switch c.given[key] {
		case 1:
			c.ticks[key[0]]++
		case 2:
			c.crowded[key[0]]++
		}
	}
}

func (c *crowding) names() map[string]bool {
	names := map[string]bool{}
	for name, n := range c.crowded {
		if n > 1 && 2*n > c.ticks[name] {
			names[name] = true
		}
	}
	return names
}
