package lockstep

import (
	"slices"
	"time"
)

// peer is one player's machine.
type peer struct {
	Match
	id      int
	game    Game
	net     *network
	outcome *Outcome
	stats   *PeerStats

	tick      int
	inputs    [][]Input // by step and player: known, or else as last guessed
	known     [][]bool
	confirmed int      // every input before this step is known
	wrongFrom int      // the first step that ran on a wrong guess, or tick
	snapshots [][]byte // by tick, in a ring
	hashes    []uint64 // by tick; final up to confirmed

	inputsSent, hashesSent int
	unchecked              []message // others' hashes, for ticks that are not final here
}

func newPeer(m Match, id int, g Game, net *network, outcome *Outcome) *peer {
	p := &peer{Match: m, id: id, game: g, net: net, outcome: outcome, stats: &outcome.Peers[id]}
	for range m.Ticks {
		p.inputs, p.known = append(p.inputs, make([]Input, len(net.inboxes))), append(p.known, make([]bool, len(net.inboxes)))
	}
	p.snapshots, p.hashes = make([][]byte, min(m.Rollback, m.Ticks)+1), make([]uint64, m.Ticks+1)
	p.hashes[0] = g.Hash()
	return p
}

func (p *peer) frame(now time.Duration) error {
	for ; p.inputsSent < p.Ticks && p.inputsSent-p.tick <= p.Delay; p.inputsSent++ {
		m := message{from: p.id, tick: p.inputsSent, value: uint64(p.Input(p.id, p.inputsSent))}
		p.take(m)
		p.stats.BytesSent += p.net.send(now, m)
	}
	p.net.receive(now, p.id, p.take)
	if err := p.rollBack(); err != nil {
		return err
	}
	if p.tick < p.Ticks && p.tick-p.confirmed < p.Rollback {
		p.step()
	} else if p.tick < p.Ticks {
		p.stats.Stalls++
	}
	for ; p.hashesSent <= min(p.confirmed, p.tick); p.hashesSent++ {
		p.stats.BytesSent += p.net.send(now, message{from: p.id, tick: p.hashesSent, isHash: true, value: p.hashes[p.hashesSent]})
	}
	p.checkHashes(now)
	return nil
}

func (p *peer) take(m message) {
	if m.isHash {
		p.unchecked = append(p.unchecked, m)
		return
	}
	if p.inputs[m.tick][m.from] != Input(m.value) {
		p.wrongFrom = min(p.wrongFrom, m.tick)
	}
	p.inputs[m.tick][m.from], p.known[m.tick][m.from] = Input(m.value), true
	for p.confirmed < p.Ticks && !slices.Contains(p.known[p.confirmed], false) {
		p.confirmed++
	}
}

// rollBack goes back to before the first wrong guess, and simulates again.
func (p *peer) rollBack() error {
	now := p.tick
	if p.wrongFrom == now {
		return nil
	}
	p.tick = p.wrongFrom
	p.stats.Rollbacks, p.stats.Resimulated = p.stats.Rollbacks+1, p.stats.Resimulated+now-p.tick
	if err := p.game.(Rewindable).Restore(p.snapshots[p.tick%len(p.snapshots)]); err != nil {
		return err
	}
	for p.tick < now {
		p.step()
	}
	return nil
}

// step guesses that a player who has not been heard from does as before.
func (p *peer) step() {
	if p.tick >= p.confirmed {
		slot := &p.snapshots[p.tick%len(p.snapshots)]
		*slot = p.game.(Rewindable).Save((*slot)[:0])
	}
	for player, known := range p.known[p.tick] {
		if !known && p.tick > 0 {
			p.inputs[p.tick][player] = p.inputs[p.tick-1][player]
		}
	}
	p.game.Step(slices.Clone(p.inputs[p.tick]))
	p.tick++
	p.hashes[p.tick], p.wrongFrom = p.game.Hash(), p.tick
}

func (p *peer) checkHashes(now time.Duration) {
	p.unchecked = slices.DeleteFunc(p.unchecked, func(m message) bool {
		final, o := m.tick < p.hashesSent, p.outcome
		if final && m.value != p.hashes[m.tick] && (o.Desync == nil || int64(m.tick) < o.Desync.Tick) {
			if o.Desync == nil {
				o.Noticed = now
			}
			o.Desync = &DesyncError{int64(m.tick), m.value, p.hashes[m.tick]}
		}
		return final
	})
}
