package logs

import (
	"bytes"
	"slices"
	"strings"
)

// learn makes a template of the line that p has just parsed, if its parse
// cannot depend on more than the kinds of its tokens.
func (ts *templates) learn(p *phrases, inBlock *word) {
	if ts.last, ts.credit = nil, ts.credit+1; ts.credit < learningCost || len(p.text) > 1024 || p.byNumbers || p.leeway&^(weakTicks|looseValues) != 0 {
		return
	}
	ts.credit -= learningCost
	text := bytes.Clone(p.text)
	t := &template{inBlock: inBlock, reading: *p.reading, tickSlot: -1}
	var spans [][2]int
	at := 0
	for i := range p.tokens {
		for _, s := range p.slots(i) {
			t.parts, spans, at = append(t.parts, part{string(text[at:s.start]), s.slot}), append(spans, [2]int{s.start, s.end}), s.end
			if i == p.tickAt {
				t.tickSlot = len(spans) - 1
			}
		}
	}
	sound := len(spans) <= mostSlots && (!p.hasTick || t.tickSlot >= 0 && t.parts[t.tickSlot].slot == digitsSlot && isWhole(text, spans[t.tickSlot], p.tick))
	// A text is either all of one slot, or has none in it and is kept.
	locate := func(piece *[]byte) int {
		if len(*piece) == 0 {
			return -1
		}
		start := cap(p.text) - cap(*piece)
		end := start + len(*piece)
		i := slices.IndexFunc(spans, func(s [2]int) bool { return s[0] < end && start < s[1] })
		sound, *piece = sound && (i < 0 || spans[i] == [2]int{start, end}), text[start:end]
		return i
	}
	t.end, t.ownerSlot, t.reading.items = string(text[at:]), locate(&t.reading.owner.text), slices.Clone(p.items)
	for i := range t.reading.items {
		it := &t.reading.items[i]
		sound = sound && !bytes.ContainsAny(it.name, "[")
		if p.continues {
			it.owner = owner{}
		}
		it.name, t.textSlots, t.ownedBy = bytes.Clone(it.name), append(t.textSlots, locate(&it.text)), append(t.ownedBy, locate(&it.owner.text))
	}
	if bucket := ts.bucket(text); sound && ts.fits(t, text, inBlock) {
		*bucket = append((*bucket)[:min(len(*bucket), mostInBucket-1)], t)
	}
}

func isWhole(text []byte, span [2]int, n int64) bool {
	read, ok := small(text[span[0]:span[1]])
	return ok && read == n
}

type slotSpan struct {
	slot       slot
	start, end int
}

// slots returns the parts of token i that may vary.
func (p *phrases) slots(i int) []slotSpan {
	t := &p.tokens[i]
	start, end := int(t.start), int(t.end)
	// Around a comma, the lengths of numbers tell groups of thousands from lists.
	if p.gap(i+1).text == "," && p.tokens[i+1].number && bytes.IndexByte(p.bytes(i), '.') < 0 || p.gap(i).text == "," && p.tokens[i-1].number && bytes.IndexByte(p.bytes(i), '.') < 0 {
		return nil
	}
	fills := func(s slot) bool { return s.end(p.text[:end], start) == end }
	signed := start == 0 || byteClass[p.text[start-1]]&(isWordByte|isClose) == 0
	// After a space, their lengths tell whether a number is a further group of a checksum.
	endsChecksum := func(it item) bool { return it.isChecksum() && &it.text[len(it.text)-1] == &p.text[p.tokens[i-1].end-1] }
	if p.gap(i).text == " " && slices.ContainsFunc(p.items, endsChecksum) {
		return nil
	}
	item := slices.IndexFunc(p.items, func(it item) bool { return len(it.text) > 0 && &it.text[0] == &p.text[start] })
	switch isChecksum := item >= 0 && p.items[item].isChecksum(); {
	case isChecksum && p.gap(i+1).text == " " && (p.tokens[i+1].number || p.tokens[i+1].word == noWord):
		return nil
	case isChecksum && p.gap(i+1).text != "" && strings.Trim(p.gap(i+1).text, ".#+-") == "": // with other digits it might run on, as a float does
		return nil
	case isChecksum && fills(hashSlot) && signed:
		return []slotSpan{{hashSlot, start, end}}
	case isChecksum && end-start > 2 && string(p.text[start:start+2]) == "0x" && prefixedSlot.end(p.text[:end], start) == end:
		return []slotSpan{{prefixedSlot, start, end}}
	case isChecksum:
		return nil
	case !t.number && t.stem < t.end && (t.used || p.namesOwner(t.stem)): // but not a field such as f0
		return []slotSpan{{digitsSlot, int(t.stem), end}}
	case !t.number:
		return nil
	case item < 0 && !t.used && p.promisesChecksum(i):
		return nil
	case !t.used && p.mayGiveBits(i) && bytes.IndexByte(p.bytes(i), '.') < 0: // it depends on how many digits it has
		return nil
	case item >= 0 && signed && fills(intSlot):
		return []slotSpan{{intSlot, start, end}}
	case signed && fills(floatSlot):
		return []slotSpan{{floatSlot, start, end}}
	case item >= 0:
		return nil
	}
	// What is left is a tick, an entity, or chatter such as a time of day.
	if bytes.ContainsAny(p.bytes(i), "xXeEdDpP") { // with other digits it might be a value
		return nil
	}
	var runs []slotSpan
	for j := start; j < end; j++ {
		if to := digitsEnd(p.text[:end], j); to > j {
			runs, j = append(runs, slotSpan{digitsSlot, j, to}), to
		}
	}
	return runs
}

// promisesChecksum reports whether token i follows a checksum's label that got no
// checksum. With other digits it might be one, or count as a garbled one.
func (p *phrases) promisesChecksum(i int) bool {
	for i--; i >= 0; i-- {
		taken := func(it item) bool { return it.isChecksum() && &it.text[0] == &p.text[p.tokens[i].start] }
		if slices.ContainsFunc(p.items, taken) {
			return false
		} else if p.tokens[i].word.role == checksumRole {
			return true
		}
	}
	return false
}

// namesOwner reports whether an entity's number starts at an offset of the line.
func (p *phrases) namesOwner(at int32) bool {
	starts := func(o owner) bool { return len(o.text) > 0 && &o.text[0] == &p.text[at] }
	return starts(p.owner) || slices.ContainsFunc(p.items, func(it item) bool { return starts(it.owner) })
}
