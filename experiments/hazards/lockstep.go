package hazards

import (
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/sim"
	"github.com/ulplab/ulplab/sim/fp"
	"github.com/ulplab/ulplab/sim/lockstep"
)

func lockstepHazard() *hazard {
	link, delay, chosen := network{50, 20}, 5, "fma"
	var names []string
	for _, r := range local[1:] { // the first is the control
		names = append(names, r().name)
	}
	var outcomes [2]*lockstep.Outcome
	// The match is between the first two peers of one form of the chosen hazard.
	match := func(s *study, form int) (peers []*peer) {
		h := local[1+slices.Index(names, chosen)]()
		both := [...]func(*study) []*peer{h.broken, h.fixed}[form](s)
		if s.err != nil {
			return nil
		}
		m, a, b := link.match(s), play(both[0]), play(both[1])
		m.Delay = delay
		peers, outcomes[form] = s.playMatch(m, [2]lockstep.Game{a, b}, [2]*played{a, b})
		return peers
	}
	return &hazard{
		name:  "lockstep",
		fault: "Peers send only inputs and hashes over a simulated link, and one has another hazard",
		fix:   "that hazard's fix",
		params: append(link.params(),
			experiments.Int(&delay, "delay", "the ticks by which input is sent ahead", 0, 600),
			experiments.Choice(&chosen, "hazard", "the hazard that one peer has", names...)),
		broken: func(s *study) []*peer { return match(s, 0) },
		fixed:  func(s *study) []*peer { return match(s, 1) },
		facts: func(s *study) {
			s.fact("the hash exchange, with "+chosen, "%s", desyncOf(outcomes[0]))
			s.fact("the hash exchange, with its fix", "%s", desyncOf(outcomes[1]))
			s.fact("frames spent waiting for input", "%d", outcomes[1].Peers[0].Stalls)
			for _, units := range []int{10, 100, 1500, 10_000} {
				p, second := s.simulation(sim.Bounce, fp.Strict), link.match(s)
				p.Bodies, second.Ticks, second.Delay = units, 60, delay
				if o, err := second.Play(s.ctx, play(s.model("", p)), play(s.model("", p))); s.check(err) {
					s.fact(fmt.Sprintf("bytes sent in a second's play with %d units", units), "%d in lockstep, against %d for their positions", o.Peers[0].BytesSent, units*positionBytes*60)
				}
			}
			const modem = 28_800 / 8
			s.fact("a 28.8 kbit/s modem, by arithmetic", "carries %d bytes a second: the positions of 1500 units once every %.0f s", modem, 1500.0*positionBytes/modem)
		},
	}
}

const positionBytes = 3 * 4
