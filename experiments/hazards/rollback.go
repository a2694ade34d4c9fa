package hazards

import (
	"encoding/binary"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim/lockstep"
)

// rewindable is collide with a random push each tick, and snapshots.
type rewindable struct {
	*played
	world          world
	generator      uint32
	savesGenerator bool
}

func newRewindable(s *study, name string, savesGenerator bool) *rewindable {
	g := &rewindable{world: s.collide(), generator: s.seed, savesGenerator: savesGenerator}
	g.played = play(s.peer(name, func(int) {
		g.generator = g.generator*1664525 + 1013904223
		g.world.vy[int(g.generator>>8)%s.bodies] += 0.25
		g.world.Step()
	}, g.world.Columns()...))
	return g
}

func (g *rewindable) Save(buf []byte) []byte {
	return g.world.Save(binary.LittleEndian.AppendUint32(buf, g.generator))
}

func (g *rewindable) Restore(snapshot []byte) error {
	if g.savesGenerator {
		g.generator = binary.LittleEndian.Uint32(snapshot)
	}
	err := g.world.Restore(snapshot[4:])
	g.tick = int(g.world.Tick())
	return err
}

func rollback() *hazard {
	link, window := network{50, 20}, 8
	var outcomes [2]*lockstep.Outcome
	match := func(s *study, form int, savesGenerator bool) (peers []*peer) {
		m, a, b := link.match(s), newRewindable(s, "player 1", savesGenerator), newRewindable(s, "player 2", savesGenerator)
		m.Rollback = window
		peers, outcomes[form] = s.playMatch(m, [2]lockstep.Game{a, b}, [2]*played{a.played, b.played})
		return peers
	}
	return &hazard{
		name:   "rollback",
		fault:  "The snapshot that a rollback restores leaves out the random generator",
		fix:    "snapshot all state",
		params: append(link.params(), experiments.Int(&window, "window", "the most ticks that a peer runs ahead on guesses", 1, 600)),
		broken: func(s *study) []*peer { return match(s, 0, false) },
		fixed:  func(s *study) []*peer { return match(s, 1, true) },
		facts: func(s *study) {
			s.fact("the hash exchange, without the generator", "%s", desyncOf(outcomes[0]))
			s.fact("the hash exchange, with it", "%s", desyncOf(outcomes[1]))
			stats := outcomes[1].Peers[0]
			s.fact("player 1", "rolled back %s, and simulated %s again", words.Count(stats.Rollbacks, "time"), words.Count(stats.Resimulated, "tick"))
		},
	}
}
