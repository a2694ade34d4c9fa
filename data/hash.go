package data

import (
	"slices"
	"sync/atomic"

	"github.com/zeebo/xxh3"
	"golang.org/x/sys/cpu"
)

// Hashes together cover all of a frame's state. Both are XXH3-64 with seed 0.
type Hashes struct {
	// State hashes the columns in order, each little-endian, entities ascending.
	State Digest
	// Entities hashes the entities as little-endian int64.
	Entities Digest
}

// Hashes returns the stored hashes, or else computes them from the state. With
// neither it returns none.
func (f *Frame) Hashes() Hashes {
	if f.Stored.State.IsSet() || !f.HasState() {
		return f.Stored
	}
	h := Hashes{State: hashColumns(f.Columns...)}
	if f.Entities == nil {
		h.Entities = hashCount(f.Len())
	} else {
		h.Entities = hashColumns(NewColumn("", f.Entities))
	}
	return h
}

func hashColumns(columns ...Column) Digest {
	var h xxh3.Hasher
	for _, c := range columns {
		raw := c.raw
		if cpu.IsBigEndian {
			raw = slices.Clone(raw)
			for value := range slices.Chunk(raw, c.Type.Size()) {
				slices.Reverse(value)
			}
		}
		h.Write(raw)
	}
	return NewDigest(h.Sum64())
}

// lastCount remembers the latest answer of hashCount, since most runs ask the
// same question every tick.
var lastCount atomic.Pointer[countHash]

type countHash struct {
	n    int
	hash Digest
}

// hashCount hashes the entities 0 to n-1.
func hashCount(n int) Digest {
	if last := lastCount.Load(); last != nil && last.n == n {
		return last.hash
	}
	entities := make([]int64, n)
	for i := range entities {
		entities[i] = int64(i)
	}
	hash := hashColumns(NewColumn("", entities))
	lastCount.Store(&countHash{n, hash})
	return hash
}
