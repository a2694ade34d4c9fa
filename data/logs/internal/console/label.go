package console

import (
	"cmp"
	"slices"

	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/internal/numeral"
)

// candidate is a label that may be that of the ticks, with what its numbers do.
type candidate struct {
	label       string
	rank        int
	firstLine   int
	first, last float64
	forward     int // steps
	backward    int
	restarts    int  // returns to its first number
	afterEntity bool // as an entity's own counter always is
	besideState bool // a checksum, an entity or a value is on its line, or a checksum or an entity after it
}

// chooseTickLabel returns the label whose numbers behave most as ticks do, or "".
func chooseTickLabel(p *parser, lines [][]byte) string {
	found := slices.DeleteFunc(findCandidates(p, lines), func(c *candidate) bool { return !c.isPossible(len(lines)) })
	if len(found) == 0 {
		return ""
	}
	most := slices.MaxFunc(found, func(a, b *candidate) int { return a.forward - b.forward }).forward
	merits := func(c *candidate) []int {
		isInner := slices.ContainsFunc(found, func(outer *candidate) bool { return c.startsOverWith(outer) })
		var list []int
		for _, good := range []bool{c.rank >= record.GivenRank, !c.afterEntity, c.forward > 0, !isInner, c.rank >= record.WeakRank, 4*c.forward >= most} {
			list = append(list, map[bool]int{true: 1}[good])
		}
		return append(list, c.rank)
	}
	return slices.MaxFunc(found, func(a, b *candidate) int { return slices.Compare(merits(a), merits(b)) }).label
}

func (c *candidate) isPossible(lines int) bool {
	switch {
	case c.label == unlabelled: // a rank or an id goes back
		return c.forward > 1 && c.backward == 0
	case c.rank < record.WeakRank: // a timing goes back and forth
		return c.forward > 0 && 4*(c.backward-c.restarts) <= c.forward
	}
	// A log may have one tick. But the lines above one that is only mentioned at the end are no banner.
	return c.forward > 0 || c.besideState && 2*c.firstLine < lines+2
}

// startsOverWith reports whether it counts within each tick of another label, as the iterations of a solver do.
func (c *candidate) startsOverWith(outer *candidate) bool {
	return c.restarts >= 2 && outer.restarts < c.restarts && outer.forward > 0 && 2*c.restarts >= outer.forward
}

func findCandidates(p *parser, lines [][]byte) (found []*candidate) {
	const mostLabels = 64
	for k, text := range lines {
		p.scan(text)
		var mentions []tickMention
		if m := p.leadingNumber(); m.text != nil && len(p.options.Tick) == 0 {
			mentions = append(mentions, m)
		}
		firstEntity, hasState, hasValue := len(p.tokens), false, false
		for i := range p.tokens {
			w := p.tokens[i].word
			isEntity := w.Role == record.EntityRole && (p.tokens[i].stem < p.tokens[i].End || p.gap(i+1).joins && p.tokens[i+1].isNumeric())
			if isEntity && (w.Rank >= record.WeakRank || len(mentions) > 0) {
				firstEntity = min(firstEntity, i)
			}
			hasState = hasState || isEntity || w.IsSure(record.ChecksumRole)
			hasValue = hasValue || w.Role != record.TickRole && p.gap(i+1).has(assigns) && p.tokens[i+1].isNumeric()
			if w.Role != record.TickRole || slices.ContainsFunc(mentions, func(m tickMention) bool { return m.label == w.lower }) {
				continue
			}
			if m := p.mentionAt(i); m.text != nil {
				mentions = append(mentions, m)
			}
		}
		for _, m := range mentions {
			at := slices.IndexFunc(found, func(c *candidate) bool { return c.label == m.label })
			if at < 0 && len(found) == mostLabels {
				continue
			}
			if at < 0 {
				c := &candidate{label: m.label, rank: p.tokens[m.first].word.Rank, firstLine: k, first: numberOf(m), last: numberOf(m), afterEntity: true}
				at, found = len(found), append(found, c)
			}
			found[at].see(numberOf(m), m.first > firstEntity, hasValue)
		}
		for i := 0; hasState && i < len(found); i++ {
			found[i].besideState = true
		}
	}
	return found
}

func numberOf(m tickMention) float64 {
	var n numeral.Number
	if !n.ParseDecimal(m.text) && n.ParseSpecial(m.text) {
		return float64(n.Bits)
	}
	return n.Float()
}

func (c *candidate) see(number float64, afterEntity, hasValue bool) {
	c.afterEntity, c.besideState = c.afterEntity && afterEntity, c.besideState || hasValue
	if c.label == unlabelled {
		c.rank = 0
	}
	switch cmp.Compare(number, c.last) {
	case 1:
		c.forward++
	case -1:
		c.backward++
		if number == c.first {
			c.restarts++
		}
	}
	c.last = number
}
