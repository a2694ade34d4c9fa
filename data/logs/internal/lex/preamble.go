package lex

import (
	"bytes"
	"strings"

	"github.com/ulplab/ulplab/data/logs/internal/numeral"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
)

// preamble is what a logger puts before a message: a timestamp, a level, the ids of a
// process and a thread, and tags such as [Net]. None of it is an entity or a value.
type preamble struct {
	Asides []aside
	End    int // the first token of the message
	Indent int // of the message
}

// aside is a part of a line that is not compared.
type aside struct {
	Name string
	Extent
}

var (
	calendarWords = vocab.WordSet("jan feb mar apr may jun jul aug sep oct nov dec mon tue wed thu fri sat sun am pm utc gmt")
	threadWords   = vocab.WordSet("thread worker pool goroutine tid pid exec executor threadid")
)

// findPreamble marks the tokens at the start of the line that are a logger's.
func (z *Tokeniser) findPreamble() {
	p := &z.Preamble
	p.Asides, p.End = p.Asides[:0], 0
	for p.End < len(z.Tokens) {
		next := z.loggersPart(p.End)
		if next == p.End {
			break
		}
		p.End = next
	}
	from := 0
	if p.End > 0 {
		from = int(z.Tokens[p.End-1].After)
		from += len(z.Text[from:]) - len(bytes.TrimLeft(z.Text[from:], "]):"))
		from = min(from+1, len(z.Text))
	}
	p.Indent = len(z.Text[from:]) - len(bytes.TrimLeft(z.Text[from:], " \t"))
}

// putAside takes the tokens from i up to a byte, and returns the token after them.
func (z *Tokeniser) putAside(name string, i int, end int32) int {
	z.Preamble.Asides = append(z.Preamble.Asides, aside{name, Extent{z.Tokens[i].Start, end}})
	for ; i < len(z.Tokens) && z.Tokens[i].Start < end; i++ {
		z.Tokens[i].Used = true
	}
	return i
}

// loggersPart returns the token after the part of a preamble that starts at token i, or i.
func (z *Tokeniser) loggersPart(i int) int {
	t := &z.Tokens[i]
	if t.Number {
		return z.loggersNumber(i)
	}
	w, text, next := t.Word, z.Bytes(i), z.Gap(i+1)
	follows := i+1 < len(z.Tokens)
	standsOut := text[len(text)-1] < 'a' || strings.HasPrefix(next.Text, ":") || next.Has(IsClose) || i > 0
	switch {
	case !follows || strings.Contains(next.Text, "="):
	case w.level && standsOut:
		return z.putAside(AsideLevels, i, t.End)
	case len(text) == 5 && t.Stem == t.Start+1 && HasTimeOfDay(z.Text[z.Tokens[i+1].Start:]): // glog's I0102
		return z.putAside(AsideTimestamps, i, t.End)
	case w.Calendar && (z.afterAside(i) || z.Tokens[i+1].Number || z.Tokens[i+1].Word.Calendar):
		return z.putAside(AsideTimestamps, i, t.End)
	case z.opensBracket(i):
		return z.loggersTag(i)
	case w.thread && z.Tokens[i+1].Number && (next.Text == "-" || z.afterAside(i) && strings.HasPrefix(z.Gap(i+2).Text, ":")):
		return z.putAside(AsideIDs, i, z.Tokens[i+1].End)
	case w.Role != vocab.Plain || w.Axis:
	case z.isSyslogName(i), next.Text == " " && z.afterAside(i) && z.isSyslogName(i+1):
		return i + 1
	case strings.HasPrefix(next.Text, ": ") && (z.Tokens[i+1].Word.level || i > 0 && z.isLoggersName(i)):
		return i + 1
	}
	return i
}

func (z *Tokeniser) isLevel(i int) bool { return i < len(z.Tokens) && z.Tokens[i].Word.level }

func (z *Tokeniser) afterAside(i int) bool { return i > 0 && z.Tokens[i-1].Used }

// isSyslogName reports whether token i is the program in "game[123]:".
func (z *Tokeniser) isSyslogName(i int) bool {
	return z.Gap(i+1).Text == "[" && z.Tokens[i+1].Number && strings.HasPrefix(z.Gap(i+2).Text, "]:")
}

// isLoggersName reports whether the word before a colon stands before a message, and not a value.
func (z *Tokeniser) isLoggersName(i int) bool {
	if z.Gap(i).Text != " " && z.Gap(i).Text != "] " {
		return false
	}
	return !z.Tokens[i+1].Number || z.opensBracket(i+1) && z.closesBracket(i+1) || z.Tokens[i+1].Word.Role != vocab.Plain
}

func (z *Tokeniser) opensBracket(i int) bool {
	before := bytes.TrimRight(z.Text[:z.Tokens[i].Start], " +")
	return len(before) > 0 && (before[len(before)-1] == '[' || before[len(before)-1] == '(')
}

func (z *Tokeniser) closesBracket(i int) bool {
	after := int(z.Tokens[i].After)
	return after < len(z.Text) && (z.Text[after] == ']' || z.Text[after] == ')')
}

// loggersTag takes the brackets that open at token i, if they hold a thread's name or only words.
func (z *Tokeniser) loggersTag(i int) int {
	const mostTokens = 8
	isThread, hasNumber := false, false
	for last := i; last < min(len(z.Tokens), i+mostTokens); last++ {
		t := &z.Tokens[last]
		if t.Word.Role == vocab.TickRole && t.Word.Rank >= vocab.WeakRank || t.Word.Role == vocab.ChecksumRole && t.Word.Rank >= vocab.WeakRank {
			break
		}
		isThread, hasNumber = isThread || t.Word.thread, hasNumber || t.Number || t.Stem < t.End
		if !z.closesBracket(last) {
			continue
		}
		if isThread {
			return z.putAside(AsideIDs, i, t.End)
		}
		isProcess := z.Gap(last).Text == "-" && z.isLevel(last+1) // as in ROS: [sim-1] [INFO]
		if hasNumber && !isProcess {
			break
		}
		for k := i; k <= last; k++ {
			z.Tokens[k].Tag = true
		}
		return last + 1
	}
	return i
}

func (z *Tokeniser) loggersNumber(i int) int {
	const epochDigits = 10
	t := &z.Tokens[i]
	text, rest := z.Bytes(i), z.Text[t.Start:]
	if HasDate(rest) || HasTimeOfDay(rest) || hasShape(rest, "00:00") {
		return z.putAside(AsideTimestamps, i, EndOfClock(z.Text, t.Start))
	}
	_, isWhole := numeral.Small(text)
	isClock := !isWhole && bytes.IndexByte(text, '.') > 0 || isWhole && len(text) >= epochDigits && text[0] == '1'
	bracketed := z.opensBracket(i) && z.closesBracket(i)
	beforeWord := i+1 < len(z.Tokens) && !z.Tokens[i+1].Number
	switch {
	case i+1 == len(z.Tokens):
	case isClock && (bracketed || i == 0 && beforeWord):
		return z.putAside(AsideTimestamps, i, t.After)
	case !isWhole:
	case i == 0 && z.Gap(1).Text == " [" && z.isLevel(2): // log4j counts milliseconds: 42 [main] INFO
		return z.putAside(AsideTimestamps, i, t.End)
	case z.afterAside(i) && (z.Tokens[i-1].Word.Calendar || strings.HasPrefix(z.Gap(i).Text, "][")):
		return z.putAside(AsideTimestamps, i, t.End)
	case bracketed, z.afterAside(i) && len(text) >= 3 && beforeWord && z.Gap(i+1).Text == " ":
		return z.putAside(AsideIDs, i, t.End)
	}
	return i
}
