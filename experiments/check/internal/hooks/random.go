package hooks

import (
	"crypto/rand"
	"encoding/base32"
	"io"
	mathrand "math/rand"
	randv2 "math/rand/v2"
	"sync/atomic"
)

// Each way gives a site another seed.

// generator is a source of random numbers for the site with this id.
type generator int

// Uint64 starts an extreme site with a number near each end of the range, since a rare event is usually one of those.
func (g generator) Uint64() uint64 {
	s := at(int(g))
	n := s.next()
	if s.way != Extreme {
		return n
	}
	switch s.draws.Add(1) {
	case 1:
		return n >> 34 &^ 0xFFF
	case 2:
		return ^(n >> 34 &^ 0xFFF)
	}
	return n
}

func (g generator) Int63() int64 { return int64(g.Uint64() >> 1) }
func (generator) Seed(int64)     {}

func (g generator) Read(p []byte) (int, error) {
	s := at(int(g))
	for i := range p {
		p[i] = byte(s.next())
	}
	return len(p), nil
}

// seeded says that math/rand's global generator repeats itself, so that it is no choice of Go's.
// That depends on the go line of the module and on GODEBUG, so it is found by trying.
var seeded atomic.Bool

func init() {
	startsFromOne := mathrand.Int63() == mathrand.New(mathrand.NewSource(1)).Int63()
	if startsFromOne {
		//lint:ignore SA1019 It takes back the number that was just drawn.
		Seed(mathrand.Seed)(1)
	}
}

// Seed wraps math/rand's Seed, which newer programs ignore.
func Seed(seed func(int64)) func(int64) {
	return func(n int64) {
		seed(n)
		seeded.Store(mathrand.Int63() == mathrand.New(mathrand.NewSource(n)).Int63())
		seed(n)
	}
}

// global is math/rand's own generator if that is seeded, and otherwise the site's.
type global struct{ generator }

func (g global) Int63() int64 {
	if seeded.Load() {
		return mathrand.Int63()
	}
	return g.generator.Int63()
}

func (g global) Uint64() uint64 {
	if seeded.Load() {
		return mathrand.Uint64()
	}
	return g.generator.Uint64()
}

// Rand returns a generator whose methods stand for the functions of math/rand.
func Rand[F any](id int, _ F) *mathrand.Rand { return mathrand.New(global{generator(id)}) }

// RandRead wraps math/rand's Read, which keeps unused bytes from one call to the next.
func RandRead(id int, read func([]byte) (int, error)) func([]byte) (int, error) {
	if seeded.Load() {
		return read
	}
	return generator(id).Read
}

// RandV2 returns a generator whose methods stand for the functions of math/rand/v2.
func RandV2[F any](id int, _ F) *randv2.Rand { return randv2.New(generator(id)) }

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// N stands for the function of that name in math/rand/v2.
func N[Int integer](id int, n Int) Int {
	return Int(randv2.New(generator(id)).Uint64N(uint64(max(n, 0))))
}

// Reader wraps crypto/rand's Reader, unless the program has put in its own.
func Reader(id int, current io.Reader) io.Reader {
	if current != systemReader {
		return current
	}
	return generator(id)
}

var systemReader = rand.Reader

// Read wraps crypto/rand's Read.
func Read(id int, _ func([]byte) (int, error)) func([]byte) (int, error) {
	return func(p []byte) (int, error) { return io.ReadFull(Reader(id, rand.Reader), p) }
}

// Text wraps crypto/rand's Text, which has 26 letters and digits.
func Text(id int, _ func() string) func() string {
	return func() string {
		var raw [20]byte
		generator(id).Read(raw[:])
		return base32.StdEncoding.EncodeToString(raw[:])[:26]
	}
}
