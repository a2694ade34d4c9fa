package sim

import (
	"errors"
	"math/rand/v2"
)

// randomness hands out generators whose draws depend only on the seed and on where
// they are used: the tick, and inside For the loop and the chunk. So they are the
// same for any workers, and a snapshot needs to keep nothing of them.
type randomness struct {
	stage   *stage
	epoch   uint64 // counts all steps, also those that are taken again after a restore
	loop    uint64 // counts the calls of For in this step
	shared  generator
	workers []generator
}

// place says where a generator is used.
type place struct{ epoch, loop, chunk uint64 }

// generator is a [rand.Source] that starts afresh in each place.
type generator struct {
	owner  *randomness
	rand   *rand.Rand // draws from this generator
	shared bool
	chunk  uint64 // the first item of the one that is using it
	seeded place
	pcg    rand.PCG
	_      [64]byte // keeps each worker's generator on a cache line of its own
}

func (r *randomness) start(s *stage, workers int) {
	r.stage, r.epoch, r.workers = s, 1, make([]generator, workers)
	r.shared = generator{owner: r, rand: rand.New(&r.shared), shared: true}
	for i := range r.workers {
		r.workers[i] = generator{owner: r, rand: rand.New(&r.workers[i])}
	}
}

func (r *randomness) beginStep() { r.epoch, r.loop = r.epoch+1, 0 }

var errSharedRand = errors.New("the generator of Env.Rand was used inside For, where its draws would depend on the workers; use the chunk's Rand")

// Uint64 implements [rand.Source].
func (g *generator) Uint64() uint64 {
	now := place{epoch: g.owner.epoch}
	if !g.shared {
		now.loop, now.chunk = g.owner.loop, g.chunk
	} else if g.owner.stage.crew.inFor {
		panic(errSharedRand)
	}
	if now != g.seeded {
		g.seed(now)
	}
	return g.pcg.Uint64()
}

func (g *generator) seed(now place) {
	s := g.owner.stage
	s.usage.seed.raise()
	mix := splitMix64(s.settings.Seed)
	for _, part := range [...]uint64{uint64(s.tick), now.loop, now.chunk} {
		mix = splitMix64(mix.draw() ^ part)
	}
	g.pcg.Seed(mix.draw(), mix.draw())
	g.seeded = now
}
