package logs

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// template is a console line that was parsed, with a slot for each of its
// numbers. A log repeats a few kinds of line, and one that fits a template is
// known to parse alike, which takes a fraction of the time to find out.
type template struct {
	parts []part
	end   string
	// What the parse gave, with the slots that hold its texts:
	inBlock            *word // as in block
	reading            reading
	tickSlot           int // or -1
	ownerSlot          int
	textSlots, ownedBy []int     // by item
	next               *template // that followed it last time
}

type part struct {
	before string
	slot   slot
}

// slot is a kind of token. The parse treats all tokens of a kind alike.
type slot uint8

const (
	digitsSlot   slot = iota // up to 18 digits
	intSlot                  // the same, perhaps negative
	floatSlot                // with a point, and perhaps an exponent
	hashSlot                 // 6 hexadecimal digits or more, perhaps negative
	prefixedSlot             // the same after 0x
)

// end returns where a token of this kind that starts at i ends, or -1.
func (s slot) end(text []byte, i int) int {
	if s == prefixedSlot {
		if i+2 >= len(text) || text[i] != '0' || text[i+1] != 'x' || text[i+2] == '-' {
			return -1
		}
		s, i = hashSlot, i+2
	}
	if s != digitsSlot && i < len(text) && text[i] == '-' {
		i++
	}
	start := i
	if s == hashSlot {
		for ; i+8 <= len(text); i += 8 {
			if digits, letters := hexBytes(binary.LittleEndian.Uint64(text[i:])); digits|letters != highBits {
				break
			}
		}
		for i < len(text) && nibbles[text[i]] != notHex {
			i++
		}
		if i-start < 6 {
			return -1
		}
		return i
	}
	if i = digitsEnd(text, i); i == start || i-start > 18 {
		return -1
	}
	if s != floatSlot {
		return i
	}
	if i+1 >= len(text) || text[i] != '.' || text[i+1]-'0' > 9 {
		return -1
	}
	i = digitsEnd(text, i+1)
	if i+3 < len(text) && text[i]|0x20 == 'e' && (text[i+1] == '-' || text[i+1] == '+') && digitsEnd(text, i+2) == i+4 {
		i += 4
	}
	return i
}

func digitsEnd(text []byte, i int) int {
	for ; i+8 <= len(text); i += 8 {
		if digits, _ := hexBytes(binary.LittleEndian.Uint64(text[i:])); digits != highBits {
			return i + bits.TrailingZeros64(digits^highBits)/8
		}
	}
	for i < len(text) && text[i]-'0' <= 9 {
		i++
	}
	return i
}

// templates remembers the kinds of line that a log has had.
type templates struct {
	buckets [1024][]*template
	last    *template
	spans   [mostSlots][2]int // of the slots in the line that was matched
	// credit rations the learning, for a log whose lines never repeat.
	credit int
}

const (
	mostSlots      = 64
	mostInBucket   = 12
	learningCost   = 16
	startingCredit = 1 << 14
)

// bucket goes by a line's first bytes, as far as no slot can hold them.
func (ts *templates) bucket(text []byte) *[]*template {
	var hash uint64
	for _, c := range text[:min(len(text), 4)] {
		if nibbles[c] != notHex || c <= '-' {
			break
		}
		hash = hash<<8 | uint64(c)
	}
	return &ts.buckets[hash*0x9E3779B97F4A7C15>>54]
}

// match sets p's reading if the line fits a template.
func (ts *templates) match(p *phrases, text []byte, inBlock *word) bool {
	var t *template
	if ts.last != nil && ts.last.next != nil && ts.fits(ts.last.next, text, inBlock) {
		t = ts.last.next
	} else {
		bucket := *ts.bucket(text)
		i := slices.IndexFunc(bucket, func(t *template) bool { return ts.fits(t, text, inBlock) })
		if i < 0 {
			return false
		}
		t = bucket[i]
		bucket[i], bucket[i/2] = bucket[i/2], t
		if ts.last != nil {
			ts.last.next = t
		}
	}
	ts.last, p.reading = t, &t.reading
	slot := func(i int) []byte { return text[ts.spans[i][0]:ts.spans[i][1]] }
	if t.tickSlot >= 0 {
		p.tick = wholeOf(slot(t.tickSlot))
	}
	if t.ownerSlot >= 0 {
		p.owner.text = slot(t.ownerSlot)
	}
	for i := range p.items {
		if at := t.textSlots[i]; at >= 0 {
			p.items[i].text = slot(at)
		}
		if at := t.ownedBy[i]; at >= 0 {
			p.items[i].owner.text = slot(at)
		}
	}
	return true
}

func (ts *templates) fits(t *template, text []byte, inBlock *word) bool {
	if t.inBlock != inBlock {
		return false
	}
	at, spans := 0, ts.spans[:len(t.parts)]
	for i := range t.parts {
		part := &t.parts[i]
		start := at + len(part.before)
		if start >= len(text) || string(text[at:start]) != part.before {
			return false
		}
		if at = part.slot.end(text, start); at < 0 {
			return false
		}
		spans[i][0], spans[i][1] = start, at
	}
	return string(text[at:]) == t.end
}

// wholeOf is small for text that is known to be digits. It reads on into the
// line where it can, to take eight bytes at once.
func wholeOf(digits []byte) int64 {
	if n := len(digits); n <= 8 && cap(digits) >= 8 {
		b := binary.LittleEndian.Uint64(digits[:8])
		whole, _ := eightDigits((b^'0'*ones)<<(64-8*n) ^ '0'*ones)
		return int64(whole)
	}
	whole, _ := small(digits)
	return whole
}
