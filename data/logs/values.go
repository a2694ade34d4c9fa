package logs

import (
	"bytes"
	"slices"
	"strings"
)

// valueAt takes the value that the name at token i introduces, and returns its
// last token, or -1. A name before brackets of named values goes into within.
func (p *phrases) valueAt(i int, within *[]byte) int {
	end := i
	for g := p.gap(end + 1); g.text == "." && !p.tokens[end+1].number; g = p.gap(end + 1) {
		end++
	}
	if end > i && p.tokens[end].word.role == checksumRole {
		return end - 1
	}
	indexed := p.gap(end+1).text == "[" && p.gap(end+2).has(isAssign) && p.gap(end + 2).text[0] == ']'
	if indexed {
		end++
	}
	at, g := end+1, p.gap(end+1)
	if !g.joins || p.tokens[at].used || p.tokens[i].word == noWord && end == i && !g.has(isAssign) {
		return -1
	}
	it := item{owner: p.owner, word: p.tokens[i].word, labelAt: i, assigned: g.has(isAssign)}
	it.wanted, it.meaning = it.word.given, p.tokens[end].word.meaning
	if it.meaning.role != incidental {
		it.meaning = meaning{}
	}
	start := len(p.names)
	p.names = append(append(p.names, *within...), p.text[p.tokens[i].start:p.tokens[end].end]...)
	if indexed {
		p.names = append(p.names, ']')
	}
	axis := it.word.axis
	if it.name = p.names[start:]; end > i || *within != nil || p.tokens[i].stem < p.tokens[i].end || it.word == noWord {
		it.word = nil
	}
	// A type's name, as in Vec3(…), says nothing.
	if !p.isNumber(at) && p.gap(at+1).has(isOpen) && p.gap(at+1).joins && (it.assigned || axis) {
		at, g = at+1, p.gap(at+1)
	}
	switch {
	case it.meaning.role == incidental && !it.wanted && it.word != nil, isAddress(p.bytes(at)) && !it.wanted:
		return at // the masker takes it, with all of its value
	case p.isNumber(at):
		return p.numbersAt(at, it, axis)
	case g.has(isOpen) && p.gap(at+1).has(isAssign) && p.tokens[at].word.role != entityRole && (it.assigned || axis):
		p.names = append(p.names, '.')
		*within = p.names[start:]
		return at - 1
	case strings.Contains(g.text, "=") && !p.gap(at+1).has(isAssign) && (p.owner.label != nil || it.wanted) && !p.tokens[at].number:
		it.text, it.at = p.bytes(at), p.extent(at, at)
		p.items = append(p.items, it)
		return at
	}
	return -1
}

// unnamedAt takes the floats that follow an entity with no name, and returns
// the last token used.
func (p *phrases) unnamedAt(i int) int {
	if g := p.gap(i); g.text == ":" && p.gap(i+1).has(isClose) {
		i++ // a version, as in Entity(3:1)
	}
	if i >= len(p.tokens) || !p.isNumber(i) || bytes.IndexByte(p.bytes(i), '.') < 0 && !p.gap(i).has(isOpen) {
		return i - 1
	}
	return max(p.numbersAt(i, item{owner: p.owner, assigned: true, labelAt: i}, true), i-1)
}

func (p *phrases) isNumber(i int) bool {
	t := &p.tokens[i]
	if t.used {
		return false
	}
	text := p.bytes(i)
	if isBitPattern(text) || t.word.numeric {
		return true
	}
	var n number
	return t.number && (n.parseDecimal(text) || n.parseSpecial(text))
}

// mayGiveBits reports whether token i stands in brackets straight after a number.
func (p *phrases) mayGiveBits(i int) bool {
	g := p.gap(i)
	return g.joins && g.has(isOpen) && !g.has(isClose) && (p.tokens[i-1].number || p.tokens[i-1].word.numeric)
}

func isBitPattern(text []byte) bool {
	text = bytes.TrimPrefix(text, []byte("0x"))
	if len(text) != 8 && len(text) != 16 {
		return false
	}
	_, kinds := scanHex(text)
	return kinds&notHex == 0
}

var timeUnits = wordSet("ms us ns msec s sec fps")

// numbersAt takes the number at token i, or the vector that starts there.
func (p *phrases) numbersAt(i int, it item, axis bool) int {
	last, tight, loose, points := i, 0, 0, bytes.IndexByte(p.bytes(i), '.') >= 0
	between := " \t,;"
	if start := p.gap(i).text; strings.Count(start, "[")+strings.Count(start, "(") > 1 { // a matrix
		between += "[]()"
	}
	for pairs := true; ; last++ {
		g := p.gap(last + 1)
		if g.text == "" || strings.Trim(g.text, between) != "" || !p.isNumber(last+1) {
			if !pairs {
				tight = 0
			}
			break
		}
		if points = points || bytes.IndexByte(p.bytes(last+1), '.') >= 0; g.text == "," {
			tight, pairs = tight+1, pairs && (last == i || p.gap(last).text != ",")
		} else {
			loose++
		}
	}
	if p.hasTimeUnit(last) && p.tokens[last+1].word.timeUnit && !it.wanted {
		return last // a duration is left over with its unit
	}
	// 1,5 and (1,5; 2,5) have decimal commas, but (1,5) and 1,2,3 are vectors.
	decimal := p.options.Decimal
	commas := tight > 0 && !points && decimal != "point" && (loose > 0 || !p.gap(i).has(isOpen) || decimal == "comma")
	size := last - i + 1
	if commas {
		size -= tight
	}
	name := it.name
	for k := 0; i <= last; i, k = i+1, k+1 {
		start := p.tokens[i].start
		if commas && i < last && p.gap(i+1).text == "," {
			i++
		}
		it.text, it.at = p.text[start:p.tokens[i].end], extent{start, p.tokens[i].end}
		it.float = p.tokens[i].word.numeric || bytes.ContainsAny(it.text, ".,xe")
		if size == 1 && it.float && p.mayGiveBits(i+1) && isBitPattern(p.bytes(i+1)) {
			i, last, it.text = i+1, last+1, p.bytes(i+1) // 1.5 (0x3FC00000): the bits say more
			it.at = p.extent(i, i)
		}
		if size > 1 || name == nil {
			from := len(p.names)
			if p.names = append(p.names, name...); name != nil {
				p.names = append(p.names, '.')
			}
			p.names = append(p.names, component(k, size)...)
			it.name, it.word = p.names[from:], nil
		}
		if it.wanted = it.wanted || axis && it.float; it.assigned || it.float || axis || it.word == nil || !it.word.filler {
			p.items = append(p.items, it)
		}
	}
	return last
}

// keepEvidence drops the items that are more likely chatter than state: those of
// an entity that has no float, checksum or assignment, and most of those of none.
func (p *phrases) keepEvidence(worldValues bool) {
	kept := p.items[:0]
	for from := 0; from < len(p.items); {
		o, to, convincing := p.items[from].owner, from, false
		loose := p.leeway&looseValues != 0
		for ; to < len(p.items) && p.items[to].owner.is(&o); to++ {
			it := &p.items[to]
			loose = loose || it.wanted && it.float && p.hasTick && len(p.options.Values) == 0 // what stands beside a position is state too
			convincing = convincing || it.meaning.role == plain && o.label != nil && (it.float || it.assigned && (o.label.rank >= weakRank || it.word != nil && it.word.axis))
		}
		for _, it := range p.items[from:to] {
			world := o.label == nil && worldValues && (it.wanted || loose && (it.assigned || it.float))
			if it.isChecksum() || convincing || world || it.meaning.role == incidental && it.meaning.rank == weakRank {
				kept = append(kept, it)
			} else if o.label == nil && p.hasTick && it.assigned && it.word != nil {
				p.passedOver(it.word)
			}
		}
		from = to
	}
	p.items = kept
}

func (o *owner) is(other *owner) bool {
	return o == other || o.label == other.label && bytes.Equal(o.text, other.text)
}

// passedOver remembers a value that the user may want after all.
func (p *phrases) passedOver(w *word) {
	const most = 20
	if !w.passed && len(p.passed) < most && !slices.Contains(p.passed, w.lower) {
		p.passed = append(p.passed, w.lower)
	}
	w.passed = true
}
