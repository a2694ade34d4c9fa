package lockstep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"
)

// Match is a game among peers, one a player, who send each other only inputs
// and hashes.
type Match struct {
	Link  Link
	Step  time.Duration // the length of a tick, and of a frame
	Ticks int
	// Input says what a player does in the step that leaves a tick.
	Input func(player, tick int) Input
	// Delay is how many ticks ahead a peer sends its input, to hide the latency.
	Delay int
	// Rollback is how many ticks a peer may run ahead on guessed inputs, going
	// back when a guess was wrong. With 0 it waits, which is plain lockstep.
	// Otherwise every game must be [Rewindable].
	Rollback int
	Seed     uint64 // goes into the outcome's replay
}

// Outcome is what happened in a match.
type Outcome struct {
	// Desync is the first tick for which a peer received a hash unlike its own,
	// or nil. The match goes on after it.
	Desync  *DesyncError
	Noticed time.Duration // when any peer first noticed a desync
	Elapsed time.Duration // until every peer had finished
	Peers   []PeerStats
	Replay  *Replay // as peer 0 saw it
}

// PeerStats counts what one peer did.
type PeerStats struct {
	BytesSent   int64 // payload only
	Stalls      int   // frames spent waiting for input
	Rollbacks   int
	Resimulated int // ticks
}

// Play runs the match to its end on a virtual clock. The games must be at tick 0.
func (m Match) Play(ctx context.Context, games ...Game) (*Outcome, error) {
	const mostDelay = time.Hour
	switch {
	case len(games) < 2 || len(games) > MaxPlayers:
		return nil, fmt.Errorf("a match takes 2 to %d games, not %d", MaxPlayers, len(games))
	case m.Step <= 0 || m.Step > mostDelay || m.Input == nil || slices.Contains(games, nil):
		return nil, errors.New("a match needs its games, an Input, and a Step of up to an hour")
	case (m.Link.Latency+m.Link.Jitter)/m.Step > 100_000:
		return nil, fmt.Errorf("a message would take more than 100,000 ticks of %v to arrive", m.Step)
	case min(m.Ticks, m.Delay, m.Rollback) < 0 || min(m.Link.Latency, m.Link.Jitter) < 0 || max(m.Link.Latency, m.Link.Jitter) > mostDelay:
		return nil, errors.New("a match's counts cannot be negative, and its latency and jitter are from 0 to an hour")
	}
	net := &network{m.Link, rand.NewPCG(m.Link.Seed, 0), make([][]message, len(games))}
	outcome := &Outcome{Peers: make([]PeerStats, len(games))}
	var peers []*peer
	for id, g := range games {
		if _, ok := g.(Rewindable); m.Rollback > 0 && !ok {
			return nil, fmt.Errorf("rollback needs Save and Restore, which game %d lacks", id)
		}
		peers = append(peers, newPeer(m, id, g, net, outcome))
	}
	busy := func() bool { return slices.ContainsFunc(peers, func(p *peer) bool { return p.hashesSent <= m.Ticks }) }
	for now := time.Duration(0); busy() || len(slices.Concat(net.inboxes...)) > 0; now += m.Step {
		if busy() {
			outcome.Elapsed = now + m.Step
		}
		for _, p := range peers {
			if err := cmp.Or(ctx.Err(), p.frame(now)); err != nil {
				return nil, err
			}
		}
	}
	outcome.Replay = &Replay{m.Seed, peers[0].inputs, peers[0].hashes}
	return outcome, nil
}
