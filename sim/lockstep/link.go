package lockstep

import (
	"math/rand/v2"
	"slices"
	"time"
)

// Link is a simulated network. It loses nothing, but jitter reorders messages.
type Link struct {
	Latency time.Duration // one way
	Jitter  time.Duration // each message takes up to this much longer
	Seed    uint64
}

// message carries one input or one hash.
type message struct {
	arrives time.Duration
	from    int
	tick    int
	isHash  bool
	value   uint64
}

// size is the payload on a real network: the tick, and the value.
func (m message) size() int64 {
	if m.isHash {
		return 4 + 8
	}
	return 4 + 4
}

type network struct {
	Link
	random  *rand.PCG
	inboxes [][]message // by peer
}

// send gives m to every other peer, and returns the bytes that took.
func (n *network) send(now time.Duration, m message) (bytes int64) {
	for to := range n.inboxes {
		if to != m.from {
			m.arrives = now + n.Latency + time.Duration(n.random.Uint64()%uint64(n.Jitter+1))
			n.inboxes[to], bytes = append(n.inboxes[to], m), bytes+m.size()
		}
	}
	return bytes
}

// receive takes the messages that have reached a peer.
func (n *network) receive(now time.Duration, to int, take func(message)) {
	n.inboxes[to] = slices.DeleteFunc(n.inboxes[to], func(m message) bool {
		if m.arrives <= now {
			take(m)
		}
		return m.arrives <= now
	})
}
