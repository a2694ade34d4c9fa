package hazards

import (
	"fmt"
	"time"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/sim/lockstep"
)

// played turns a peer into a game: before each step, each player's input pushes
// one body along x, if the peer has float velocities of its own to push. It tapes the states, the last at each tick counting.
type played struct {
	*peer
	tick int
	tape tape
}

func play(p *peer) *played {
	g := &played{peer: p}
	g.tape.keep(0, p.frame.Columns)
	return g
}

func (g *played) Step(inputs []lockstep.Input) {
	for _, c := range g.frame.Columns {
		if vx := data.Values[float32](c); c.Name == "vx" && len(vx) >= len(inputs) {
			for player, in := range inputs {
				vx[player] += float32(in)/8 - 0.125
			}
		}
	}
	g.tick++
	g.timedStep(g.tick)
	g.tape.keep(g.tick, g.frame.Columns)
}

func (g *played) replayed(s *study) *peer { return s.playBack(g.name, g.tape, g.spent) }

func (g *played) Hash() uint64 { return hashOf(g.frame.Columns) }

// input is a player who holds left, nothing or right for a while.
func (s *study) input(player, tick int) lockstep.Input {
	return lockstep.Input(s.random(uint64(player)<<32 + uint64(tick/(17+player))).Uint32N(3))
}

// network is the link between two peers.
type network struct{ latency, jitter int }

func (n *network) params() experiments.Params {
	return experiments.Params{
		experiments.Int(&n.latency, "latency", "of the link, one way, in milliseconds", 0, 2000),
		experiments.Int(&n.jitter, "link-jitter", "how much longer a message may take, in milliseconds", 0, 2000),
	}
}

func (n network) match(s *study) lockstep.Match {
	link := lockstep.Link{Latency: time.Duration(n.latency) * time.Millisecond, Jitter: time.Duration(n.jitter) * time.Millisecond, Seed: uint64(s.seed)}
	return lockstep.Match{Link: link, Step: tickLength, Ticks: s.ticks, Input: s.input, Seed: uint64(s.seed)}
}

// playMatch plays two games against each other, and returns them as peers. taped
// gives the tapes of the games.
func (s *study) playMatch(m lockstep.Match, games [2]lockstep.Game, taped [2]*played) ([]*peer, *lockstep.Outcome) {
	outcome, err := m.Play(s.ctx, games[:]...)
	if !s.check(err) {
		return nil, nil
	}
	return []*peer{taped[0].replayed(s), taped[1].replayed(s)}, outcome
}

// desyncOf says what the exchange of hashes found.
func desyncOf(o *lockstep.Outcome) string {
	if o.Desync == nil {
		return "every hash matches"
	}
	return fmt.Sprintf("names tick %d, after %.2f s of play", o.Desync.Tick, o.Noticed.Seconds())
}
