package record

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/lex"
	"github.com/ulplab/ulplab/data/logs/internal/numeral"
	"github.com/ulplab/ulplab/data/logs/internal/spool"
	"github.com/ulplab/ulplab/internal/leftover"
)

// Remark is a part of a file that is compared as text, on its way into the spool.
type Remark struct {
	Class    leftover.Class
	Flags    remarkFlags
	Tick     int64
	Entity   int64
	Line     int64
	Layout   uint64
	column   *Column // if set, the remark counts only if this ends up left out
	name     string
	Text     []byte
	Source   []byte
	HeadSize int // of the text before its tick, entity and values
}

type remarkFlags uint8

// The flags of a remark, as [leftover.Remark] describes them.
const (
	OfEntity remarkFlags = 1 << iota
	MayBeCut
	OnlyNamesTick
	HoldsState
	isDuration
	isAmbiguous
)

// The spool of remarks also has marks. A visit is a stretch of rows with one tick.
const (
	VisitMark    leftover.Class = 254 // its entity is the row's number, its layout the first column
	EntitiesMark leftover.Class = 255 // the visit has entities
)

// remarks keeps what a file has beside its values, in the file's order.
type remarks struct {
	Spool   spool.Spool
	Digest  uint64
	Any     bool
	Banner  []leftover.Remark
	Aside   map[string]uint64
	Layouts map[uint64]int64
	Names   map[string]bool
	Prefix  commonPrefix

	started     bool
	tick        int64 // of the visit
	hasEntities bool
	waiting     []Remark // of other ticks, until the next visit shows where they belong
	Final       int64
	err         error
}

func newRemarks() remarks {
	return remarks{Aside: map[string]uint64{}, Layouts: map[uint64]int64{}, Names: map[string]bool{}}
}

// SetAside accounts for text that is not compared.
func (r *remarks) SetAside(name string, text []byte) {
	r.Aside[name] = Mix(r.Aside[name], xxh3.Hash(text)) | 1
}

// Mix adds a hash to a digest.
func Mix(digest, more uint64) uint64 {
	digest = (digest ^ more) * 0x9E3779B97F4A7C15
	return digest ^ digest>>32
}

// seeRow follows the rows of the file. number counts them from 0.
func (r *remarks) seeRow(number, tick, entity int64, column int) {
	if !r.started || tick != r.tick {
		r.placeWaiting(tick)
		r.started, r.tick, r.hasEntities, r.Final = true, tick, false, tick
		r.write(&Remark{Class: VisitMark, Tick: tick, Entity: number, Layout: uint64(column)})
		for i := range r.waiting {
			r.write(&r.waiting[i])
		}
		r.waiting = r.waiting[:0]
	}
	if entity != data.World && !r.hasEntities {
		r.hasEntities = true
		r.write(&Remark{Class: EntitiesMark, Tick: tick})
	}
}

// placeWaiting writes the remarks that wait for a tick other than next. One that
// lies on the way there keeps its tick. Any other only speaks of its tick, as
// "input for frame 9" does, and is an other line of the last visit.
func (r *remarks) placeWaiting(next int64) {
	r.waiting = slices.DeleteFunc(r.waiting, func(w Remark) bool {
		onTheWay := w.Tick < next && (!r.started || w.Tick > r.tick)
		switch {
		case w.Tick == next:
			return false
		case onTheWay:
			r.Final = w.Tick
			r.write(&w)
		case r.started:
			w.Class, w.Tick = leftover.Other, r.tick
			r.write(&w)
		default:
			r.addBanner(&w)
		}
		return true
	})
}

// Add takes a remark that has a tick.
func (r *remarks) Add(m *Remark) {
	const mostWaiting = 1 << 16
	if r.started && m.Tick == r.tick {
		r.write(m)
		return
	}
	if len(r.waiting) == mostWaiting {
		r.placeWaiting(r.waiting[mostWaiting-1].Tick + 1)
	}
	kept := *m
	kept.Text, kept.Source = slices.Clone(m.Text), slices.Clone(m.Source)
	r.waiting = append(r.waiting, kept)
}

// AddOther takes a line that has no tick. It goes with the last row.
func (r *remarks) AddOther(m *Remark) {
	m.Class, m.Tick, m.Entity = leftover.Other, r.tick, data.World
	if r.started {
		r.write(m)
	} else {
		r.addBanner(m)
	}
}

func (r *remarks) addBanner(m *Remark) {
	const mostLines = 10_000
	if len(r.Banner) >= mostLines && m.Flags&HoldsState == 0 || len(r.Banner) >= 10*mostLines {
		r.SetAside("the rest of a long banner", m.Text)
		return
	}
	r.Banner = append(r.Banner, leftover.Remark{
		Class: leftover.Other, Line: m.Line, Text: string(m.Text), Source: string(m.Source), Stateful: m.Flags&HoldsState != 0,
	})
}

// Finish places what still waits at the file's end.
func (r *remarks) Finish() error {
	r.placeWaiting(numeral.MaxTick * 2)
	return r.err
}

// write spools a remark as a row whose cells are its class, flags, layout and
// column, then its name and its text after their lengths, and its source.
func (r *remarks) write(m *Remark) {
	if m.Class < VisitMark {
		r.Any = true
		r.Digest = Mix(Mix(r.Digest, uint64(m.Entity)+uint64(m.Class)), xxh3.Hash(m.Text)+xxh3.HashString(m.name))
	}
	r.Digest = Mix(r.Digest, uint64(m.Tick)+uint64(m.Class)<<56)
	column := 0
	if m.column != nil {
		column = m.column.Index + 1
	}
	start := r.Spool.Begin(m.Tick, m.Entity, m.Line)
	b := binary.LittleEndian.AppendUint64(append(r.Spool.Current, byte(m.Class), byte(m.Flags)), m.Layout)
	b = binary.AppendUvarint(b, uint64(column))
	b = append(binary.AppendUvarint(b, uint64(len(m.name))), m.name...)
	b = append(binary.AppendUvarint(b, uint64(len(m.Text))), m.Text...)
	r.Spool.Current = append(b, m.Source...)
	if r.err == nil {
		r.err = r.Spool.End(start)
	}
}

// DecodeRemark is the reverse of write. column is -1 for none.
func DecodeRemark(at *spool.Row) (m leftover.Remark, column int) {
	const fixed = 10
	cells, flags := at.Cells, remarkFlags(at.Cells[1])
	m = leftover.Remark{
		Class: leftover.Class(cells[0]), Entity: at.Entity, Line: at.Line, Layout: binary.LittleEndian.Uint64(cells[2:]),
		HasEntity: flags&OfEntity != 0, Open: flags&MayBeCut != 0, Bare: flags&OnlyNamesTick != 0, Stateful: flags&HoldsState != 0,
		Duration: flags&isDuration != 0, Ambiguous: flags&isAmbiguous != 0,
	}
	if m.Class >= VisitMark {
		return m, -1
	}
	all, next := string(cells), fixed
	number := func() int {
		n, size := binary.Uvarint(cells[next:])
		next += size
		return int(n)
	}
	text := func() string {
		size := number()
		next += size
		return all[next-size : next]
	}
	column = number() - 1
	m.Name = text()
	m.Text = text()
	m.Source = all[next:]
	return m, column
}

// commonPrefix is the whole words that all lines of state begin with.
type commonPrefix struct {
	seen bool
	Text string
}

func (p *commonPrefix) See(head []byte) {
	if !p.seen {
		p.seen, p.Text = true, string(head)
	}
	for !strings.HasPrefix(numeral.View(head), p.Text) {
		words := strings.TrimRightFunc(p.Text, func(r rune) bool { return !isWordRune(r) })
		p.Text = strings.TrimRightFunc(words, isWordRune)
	}
}

func isWordRune(r rune) bool { return r >= 0x80 || lex.ByteClass[r]&lex.IsWordByte != 0 }
