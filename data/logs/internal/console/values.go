package console

import (
	"bytes"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data/logs/internal/lex"
	"github.com/ulplab/ulplab/data/logs/internal/numeral"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
)

// valueAt takes the value that the name at token i introduces, and returns its
// last token, or -1. A name before brackets of named values goes into within.
func (p *phrases) valueAt(i int, within *[]byte) int {
	end := i
	for g := p.Gap(end + 1); g.Text == "." && !p.Tokens[end+1].Number; g = p.Gap(end + 1) {
		end++
	}
	if end > i && p.Tokens[end].Word.Role == vocab.ChecksumRole {
		return end - 1
	}
	indexed := p.Gap(end+1).Text == "[" && p.Gap(end+2).Has(lex.IsAssign) && p.Gap(end + 2).Text[0] == ']'
	if indexed {
		end++
	}
	at, g := end+1, p.Gap(end+1)
	if !g.Joins || p.Tokens[at].Used || p.Tokens[i].Word == lex.NoWord && end == i && !g.Has(lex.IsAssign) {
		return -1
	}
	it := item{owner: p.owner, word: p.Tokens[i].Word, labelAt: i, assigned: g.Has(lex.IsAssign)}
	it.wanted, it.meaning = it.word.Given, p.Tokens[end].Word.Meaning
	if it.meaning.Role != vocab.Incidental {
		it.meaning = vocab.Meaning{}
	}
	start := len(p.names)
	p.names = append(append(p.names, *within...), p.Text[p.Tokens[i].Start:p.Tokens[end].End]...)
	if indexed {
		p.names = append(p.names, ']')
	}
	axis := it.word.Axis
	it.name = p.names[start:]
	if end > i || *within != nil || p.Tokens[i].Stem < p.Tokens[i].End || it.word == lex.NoWord {
		it.word = nil
	}
	// A type's name, as in Vec3(…), says nothing.
	if !p.isNumber(at) && p.Gap(at+1).Has(lex.IsOpen) && p.Gap(at+1).Joins && (it.assigned || axis) {
		at, g = at+1, p.Gap(at+1)
	}
	isIncidental := it.meaning.Role == vocab.Incidental && it.word != nil
	isAddress := lex.IsAddress(p.Bytes(at)) && !p.Tokens[end].Word.Random
	switch {
	case !it.wanted && (isIncidental || isAddress || p.IsMeter(i) || p.IsTimeOfDay(at)):
		return at // the masker takes it, with all of its value
	case p.isNumber(at):
		return p.numbersAt(at, it, axis)
	case g.Has(lex.IsOpen) && p.Gap(at+1).Has(lex.IsAssign) && p.Tokens[at].Word.Role != vocab.EntityRole && (it.assigned || axis):
		p.names = append(p.names, '.')
		*within = p.names[start:]
		return at - 1
	case strings.Contains(g.Text, "=") && !p.Gap(at+1).Has(lex.IsAssign) && (p.owner.label != nil || it.wanted) && !p.Tokens[at].Number:
		it.text, it.at = p.Bytes(at), p.Extent(at, at)
		p.items = append(p.items, it)
		return at
	}
	return -1
}

// unnamedAt takes the floats that follow an entity with no name, and returns
// the last token used.
func (p *phrases) unnamedAt(i int) int {
	if g := p.Gap(i); g.Text == ":" && p.Gap(i+1).Has(lex.IsClose) {
		i++ // a version, as in Entity(3:1)
	}
	if i >= len(p.Tokens) || !p.isNumber(i) || bytes.IndexByte(p.Bytes(i), '.') < 0 && !p.Gap(i).Has(lex.IsOpen) {
		return i - 1
	}
	return max(p.numbersAt(i, item{owner: p.owner, assigned: true, labelAt: i}, true), i-1)
}

func (p *phrases) isNumber(i int) bool {
	t := &p.Tokens[i]
	if t.Used {
		return false
	}
	text := p.Bytes(i)
	if isBitPattern(text) || t.Word.Numeric {
		return true
	}
	var n numeral.Number
	return t.Number && (n.ParseDecimal(text) || n.ParseSpecial(text))
}

// mayGiveBits reports whether token i stands in brackets straight after a number.
func (p *phrases) mayGiveBits(i int) bool {
	g := p.Gap(i)
	return g.Joins && g.Has(lex.IsOpen) && !g.Has(lex.IsClose) && (p.Tokens[i-1].Number || p.Tokens[i-1].Word.Numeric)
}

func isBitPattern(text []byte) bool {
	text = bytes.TrimPrefix(text, []byte("0x"))
	if len(text) != 8 && len(text) != 16 {
		return false
	}
	_, kinds := numeral.ScanHex(text)
	return kinds&numeral.NotHex == 0
}

// numbersAt takes the number at token i, or the vector that starts there.
func (p *phrases) numbersAt(i int, it item, axis bool) int {
	last, tight, loose, points := i, 0, 0, bytes.IndexByte(p.Bytes(i), '.') >= 0
	between := " \t,;"
	if start := p.Gap(i).Text; strings.Count(start, "[")+strings.Count(start, "(") > 1 { // a matrix
		between += "[]()"
	}
	for pairs := true; ; last++ {
		g := p.Gap(last + 1)
		if g.Text == "" || strings.Trim(g.Text, between) != "" || !p.isNumber(last+1) {
			if !pairs {
				tight = 0
			}
			break
		}
		points = points || bytes.IndexByte(p.Bytes(last+1), '.') >= 0
		if g.Text == "," {
			tight, pairs = tight+1, pairs && (last == i || p.Gap(last).Text != ",")
		} else {
			loose++
		}
	}
	if p.HasTimeUnit(last) && (p.Tokens[last+1].Word.TimeUnit || p.Tokens[last+1].Word.Rate) && !it.wanted {
		return last // a duration is left over with its unit
	}
	// 1,5 and (1,5; 2,5) have decimal commas, but (1,5) and 1,2,3 are vectors.
	decimal := p.Options.Decimal
	commas := tight > 0 && !points && decimal != "point" && (loose > 0 || !p.Gap(i).Has(lex.IsOpen) || decimal == "comma")
	size := last - i + 1
	if commas {
		size -= tight
	}
	name := it.name
	for k := 0; i <= last; i, k = i+1, k+1 {
		start := p.Tokens[i].Start
		if commas && i < last && p.Gap(i+1).Text == "," {
			i++
		}
		it.text, it.at = p.Text[start:p.Tokens[i].End], lex.Extent{Start: start, End: p.Tokens[i].End}
		it.float = p.Tokens[i].Word.Numeric || bytes.ContainsAny(it.text, ".,xe")
		if size == 1 && it.float && p.mayGiveBits(i+1) && isBitPattern(p.Bytes(i+1)) {
			i, last, it.text = i+1, last+1, p.Bytes(i+1) // 1.5 (0x3FC00000): the bits say more
			it.at = p.Extent(i, i)
		}
		if size > 1 || name == nil {
			from := len(p.names)
			p.names = append(p.names, name...)
			if name != nil {
				p.names = append(p.names, '.')
			}
			p.names = append(p.names, vocab.Component(k, size)...)
			it.name, it.word = p.names[from:], nil
		}
		it.wanted = it.wanted || axis && it.float
		if it.assigned || it.float || axis || it.word == nil || !it.word.Filler {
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
			loose = loose || it.wanted && it.float && p.hasTick && len(p.Options.Values) == 0 // what stands beside a position is state too
			convincing = convincing || p.showsEntity(it)
		}
		for _, it := range p.items[from:to] {
			world := o.label == nil && worldValues && (it.wanted || loose && (it.assigned || it.float))
			if it.isChecksum() || convincing || world || it.meaning.Role == vocab.Incidental && it.meaning.Rank == vocab.WeakRank {
				kept = append(kept, it)
			} else if o.label == nil && p.hasTick && it.assigned && it.word != nil {
				p.passedOver(it.word)
			}
		}
		from = to
	}
	p.items = kept
}

// showsEntity reports whether an item is evidence that its owner is an entity of the simulation.
func (p *phrases) showsEntity(it *item) bool {
	if it.owner.label == nil || it.meaning.Role != vocab.Plain {
		return false
	}
	isSure := it.owner.label.Rank >= vocab.WeakRank || it.word != nil && it.word.Axis
	isLoose := p.leeway&looseValues != 0 && p.hasTick
	return it.float || it.assigned && (isSure || isLoose)
}

// passedOver remembers a value that the user may want after all.
func (p *phrases) passedOver(w *lex.Word) {
	const most = 20
	if !w.Passed && len(p.passed) < most && !slices.Contains(p.passed, w.Lower) {
		p.passed = append(p.passed, w.Lower)
	}
	w.Passed = true
}
