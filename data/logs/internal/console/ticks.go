package console

import (
	"bytes"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data/logs/internal/lex"
	"github.com/ulplab/ulplab/data/logs/internal/numeral"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
)

// time reads the fraction that follows label i, if that is a label for a time.
func (p *phrases) time(i int) (key int64, ok bool) {
	w := p.Tokens[i].Word
	isLabel := w.Rank >= vocab.GivenRank || slices.Contains([]string{"time", "t", "epoch"}, w.Lower)
	var n numeral.Number
	if !isLabel || !p.Gap(i+1).Joins || !n.ParseDecimal(p.Bytes(i+1)) || n.Tag != numeral.TagFloat || n.Float() < 0 {
		return 0, false
	}
	return int64(n.Bits), true
}

// whole reads the number that follows label i or ends it, and returns its last token.
func (p *phrases) whole(i int) (n int64, last int, ok bool) {
	t := &p.Tokens[i]
	if t.Stem < t.End {
		n, ok = numeral.Small(p.Text[t.Stem:t.End])
		return n, i, ok
	}
	if p.Gap(i+1).Joins && continuesLabel(t.Word, p.Tokens[i+1].Word) {
		i++
	}
	last = i + 1
	if !p.Gap(last).Joins {
		return 0, 0, false
	}
	const mostHexDigits = 8
	n, ok = numeral.Small(p.Bytes(last))
	digits, isHex := bytes.CutPrefix(p.Bytes(last), []byte("0x"))
	if isHex && len(digits) <= mostHexDigits {
		low, kinds := numeral.ScanHex(digits)
		n, ok = int64(low), kinds&numeral.NotHex == 0
	}
	for grouped := len(p.Bytes(last)) <= 3; ok && grouped && n < 1e15 && p.Gap(last+1).Text == ","; last++ {
		group, isGroup := numeral.Small(p.Bytes(last + 1))
		if !isGroup || len(p.Bytes(last+1)) != 3 {
			break
		}
		n = n*1000 + group
	}
	return n, last, ok
}

// continuesLabel reports whether a word stands between a tick's label and its
// number, as in "frame number 5", "frame: Frame(5)", "frame: Some(5)" and <frame n="5">.
func continuesLabel(label, next *lex.Word) bool {
	return next.Counting || next.Role == label.Role || next.Lower == "some" || next.Lower == "info" || next.Lower == "n"
}

// findTick takes the tick with the best label, and marks all as used.
func (p *phrases) findTick() {
	bestRank, shape := 0, uint32(0)
	afterEntity := false
	for i := 0; i < len(p.Tokens); i++ {
		w := p.Tokens[i].Word
		afterEntity = afterEntity || p.namesEntity(&p.Tokens[i])
		if w.Role != vocab.TickRole || w.Rank < vocab.WeakRank && p.leeway&weakTicks == 0 {
			continue
		}
		n, last, ok := p.whole(i)
		fraction := false
		if !ok {
			n, ok = p.time(i)
			last, fraction = i+1, true
		}
		if !ok || w.Rank < vocab.WeakRank && p.isDoubtfulTick(i, last) {
			continue
		}
		rank := w.Rank
		if p.Before(i).Elsewhere && rank < vocab.GivenRank {
			rank = min(rank, vocab.WeakRank)
		}
		shape = w.Hash
		if i > 0 && p.Tokens[i-1].Stem == p.Tokens[i-1].End {
			shape = shape*31 + p.Tokens[i-1].Word.Hash
		}
		if last+1 < len(p.Tokens) {
			shape = shape*31 + p.Tokens[last+1].Word.Hash
		}
		entitysOwn := rank < vocab.GivenRank && p.isEntitysCounter(w, afterEntity)
		if rank > bestRank && !entitysOwn {
			bestRank, p.hasTick, p.tick, p.tickLabel, p.tickAt, p.shape = rank, true, n, w.Lower, last, shape
			p.tickLabelAt, p.tickSpan, p.fraction, p.trailing = i, p.numberExtent(i, last), fraction, afterEntity
		} else if fraction {
			continue
		}
		for ; i <= last; i++ {
			p.Tokens[i].Used = true
		}
		i = last
	}
}

// namesEntity reports whether a token is likely the label of an entity.
func (p *phrases) namesEntity(t *lex.Token) bool {
	w := t.Word
	isLabel := w.Role == vocab.EntityRole && !t.Tag && (w.Rank >= vocab.WeakRank || p.hasTick)
	return isLabel || len(p.nouns) > 0 && p.nouns[w.Lower]
}

// isDoubtfulTick reports whether the number after a weak label is a time of day, or follows a lone letter.
func (p *phrases) isDoubtfulTick(label, last int) bool {
	afterLetter := last > label && len(p.Tokens[label].Word.Lower) == 1 && !p.Gap(last).Has(lex.IsAssign)
	return afterLetter || p.Gap(last+1).Text == ":"
}

// isEntitysCounter reports whether a label such as step counts something of an entity, and not the ticks.
func (p *phrases) isEntitysCounter(w *lex.Word, afterEntity bool) bool {
	isUnusual := p.leading != "" && w.Lower != p.leading
	if isUnusual {
		return afterEntity || p.Preamble.Indent > p.leadingIndent
	}
	return afterEntity && p.hasTick && !p.trailing
}

// numberExtent returns the digits that end at token last, and belong to label i.
func (p *phrases) numberExtent(i, last int) lex.Extent {
	if i == last {
		return lex.Extent{Start: p.Tokens[i].Stem, End: p.Tokens[i].End}
	}
	first := last
	for first > i+1 && p.Tokens[first-1].Number {
		first--
	}
	return p.Extent(first, last)
}

// findBareTick takes a line's only whole number, apart from a checksum at its end.
func (p *phrases) findBareTick() {
	found := 0
	for i := 0; i < len(p.Tokens)-1; i++ {
		isChecksum := i > 0 && p.Tokens[i-1].Word.Role == vocab.ChecksumRole && !p.Gap(i).Has(lex.IsOpen)
		if n, ok := numeral.Small(p.Bytes(i)); ok && !isChecksum {
			found, p.tick, p.tickAt = found+1, n, i
		}
	}
	if found == 1 && (p.HasRole(vocab.ChecksumRole) || len(p.Tokens) == 2) {
		p.takeUnlabelled(p.tickAt, "the line's only whole number")
	}
}

// findLeadingTick takes the number that begins "[12] loss=…" or "12: loss=…".
func (p *phrases) findLeadingTick() {
	if len(p.Tokens) < 2 {
		return
	}
	n, ok := numeral.Small(p.Bytes(0))
	after := p.Gap(1).Text
	if ok && (strings.HasPrefix(after, "]") || strings.HasPrefix(after, ":") && len(after) > 1) {
		p.tick = n
		p.takeUnlabelled(0, "the number that begins the line")
	}
}

func (p *phrases) takeUnlabelled(i int, source string) {
	p.hasTick, p.tickLabel, p.shape = true, source, 0
	p.tickAt, p.tickLabelAt, p.tickSpan = i, i, p.Extent(i, i)
	p.Tokens[i].Used = true
}

// doneWords say that a tick is over, though its values may still follow.
var doneWords = vocab.WordSet("done complete completed finished ended")

// saysDone reports whether the line ends as "tick 5 done" does.
func (p *phrases) saysDone() bool {
	return p.tickAt+1 < len(p.Tokens) && doneWords[p.Tokens[p.tickAt+1].Word.Lower]
}

// endsTick reports whether the line says that its tick is over, as "end of tick 5" does.
func (p *phrases) endsTick() bool {
	isEnd := func(t lex.Token) bool { return t.Word.Lower == "end" && !t.Tag }
	isLastWord := p.tickAt+2 == len(p.Tokens) && isEnd(p.Tokens[p.tickAt+1])
	return isLastWord || slices.ContainsFunc(p.Tokens[max(p.tickLabelAt-2, 0):p.tickLabelAt], isEnd)
}
