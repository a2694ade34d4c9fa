package logs

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/leftover"
)

// remark is a part of a file that is compared as text, on its way into the spool.
type remark struct {
	class    leftover.Class
	flags    remarkFlags
	tick     int64
	entity   int64
	line     int64
	layout   uint64
	column   *column // if set, the remark counts only if this ends up left out
	name     string
	text     []byte
	source   []byte
	headSize int // of the text before its tick, entity and values
}

type remarkFlags uint8

const (
	ofEntity remarkFlags = 1 << iota
	mayBeCut
	onlyNamesTick
	holdsState
)

// The spool of remarks also has marks. A visit is a stretch of rows with one tick.
const (
	visitMark    leftover.Class = 254 // its entity is the row's number, its layout the first column
	entitiesMark leftover.Class = 255 // the visit has entities
)

// remarks keeps what a file has beside its values, in the file's order.
type remarks struct {
	spool   spool
	digest  uint64
	any     bool
	banner  []leftover.Remark
	aside   map[string]uint64
	layouts map[uint64]int64
	names   map[string]bool
	prefix  commonPrefix

	started     bool
	tick        int64 // of the visit
	hasEntities bool
	waiting     []remark // of other ticks, until the next visit shows where they belong
	final       int64
	err         error
}

func newRemarks() remarks {
	return remarks{aside: map[string]uint64{}, layouts: map[uint64]int64{}, names: map[string]bool{}}
}

// setAside accounts for text that is not compared.
func (r *remarks) setAside(name string, text []byte) {
	r.aside[name] = mix(r.aside[name], xxh3.Hash(text)) | 1
}

func mix(digest, more uint64) uint64 {
	digest = (digest ^ more) * 0x9E3779B97F4A7C15
	return digest ^ digest>>32
}

// seeRow follows the rows of the file. number counts them from 0.
func (r *remarks) seeRow(number, tick, entity int64, column int) {
	if !r.started || tick != r.tick {
		r.placeWaiting(tick)
		r.started, r.tick, r.hasEntities, r.final = true, tick, false, tick
		r.write(&remark{class: visitMark, tick: tick, entity: number, layout: uint64(column)})
		for i := range r.waiting {
			r.write(&r.waiting[i])
		}
		r.waiting = r.waiting[:0]
	}
	if entity != data.World && !r.hasEntities {
		r.hasEntities = true
		r.write(&remark{class: entitiesMark, tick: tick})
	}
}

// placeWaiting writes the remarks that wait for a tick other than next. One that
// lies on the way there keeps its tick. Any other only speaks of its tick, as
// "input for frame 9" does, and is an other line of the last visit.
func (r *remarks) placeWaiting(next int64) {
	r.waiting = slices.DeleteFunc(r.waiting, func(w remark) bool {
		onTheWay := w.tick < next && (!r.started || w.tick > r.tick)
		switch {
		case w.tick == next:
			return false
		case onTheWay:
			r.final = w.tick
			r.write(&w)
		case r.started:
			w.class, w.tick = leftover.Other, r.tick
			r.write(&w)
		default:
			r.addBanner(&w)
		}
		return true
	})
}

// add takes a remark that has a tick.
func (r *remarks) add(m *remark) {
	const mostWaiting = 1 << 16
	if r.started && m.tick == r.tick {
		r.write(m)
		return
	}
	if len(r.waiting) == mostWaiting {
		r.placeWaiting(r.waiting[mostWaiting-1].tick + 1)
	}
	kept := *m
	kept.text, kept.source = slices.Clone(m.text), slices.Clone(m.source)
	r.waiting = append(r.waiting, kept)
}

// addOther takes a line that has no tick. It goes with the last row.
func (r *remarks) addOther(m *remark) {
	m.class, m.tick, m.entity = leftover.Other, r.tick, data.World
	if r.started {
		r.write(m)
	} else {
		r.addBanner(m)
	}
}

func (r *remarks) addBanner(m *remark) {
	const mostLines = 10_000
	if len(r.banner) >= mostLines && m.flags&holdsState == 0 || len(r.banner) >= 10*mostLines {
		r.setAside("the rest of a long banner", m.text)
		return
	}
	r.banner = append(r.banner, leftover.Remark{
		Class: leftover.Other, Line: m.line, Text: string(m.text), Source: string(m.source), Stateful: m.flags&holdsState != 0,
	})
}

// finish places what still waits at the file's end.
func (r *remarks) finish() error {
	r.placeWaiting(maxTick * 2)
	return r.err
}

// write spools a remark as a row whose cells are its class, flags, layout and
// column, then its name and its text after their lengths, and its source.
func (r *remarks) write(m *remark) {
	if m.class < visitMark {
		r.any = true
		r.digest = mix(mix(r.digest, uint64(m.entity)+uint64(m.class)), xxh3.Hash(m.text)+xxh3.HashString(m.name))
	}
	r.digest = mix(r.digest, uint64(m.tick)+uint64(m.class)<<56)
	column := 0
	if m.column != nil {
		column = m.column.index + 1
	}
	start := r.spool.begin(m.tick, m.entity, m.line)
	b := binary.LittleEndian.AppendUint64(append(r.spool.current, byte(m.class), byte(m.flags)), m.layout)
	b = binary.AppendUvarint(b, uint64(column))
	b = append(binary.AppendUvarint(b, uint64(len(m.name))), m.name...)
	b = append(binary.AppendUvarint(b, uint64(len(m.text))), m.text...)
	r.spool.current = append(b, m.source...)
	if r.err == nil {
		r.err = r.spool.end(start)
	}
}

// decodeRemark is the reverse of write. column is -1 for none.
func decodeRemark(at *row) (m leftover.Remark, column int) {
	const fixed = 10
	cells, flags := at.cells, remarkFlags(at.cells[1])
	m = leftover.Remark{
		Class: leftover.Class(cells[0]), Entity: at.entity, Line: at.line, Layout: binary.LittleEndian.Uint64(cells[2:]),
		HasEntity: flags&ofEntity != 0, Open: flags&mayBeCut != 0, Bare: flags&onlyNamesTick != 0, Stateful: flags&holdsState != 0,
	}
	if m.Class >= visitMark {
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
	text string
}

func (p *commonPrefix) see(head []byte) {
	if !p.seen {
		p.seen, p.text = true, string(head)
	}
	for !strings.HasPrefix(view(head), p.text) {
		words := strings.TrimRightFunc(p.text, func(r rune) bool { return !isWordRune(r) })
		p.text = strings.TrimRightFunc(words, isWordRune)
	}
}

func isWordRune(r rune) bool { return r >= 0x80 || byteClass[r]&isWordByte != 0 }
