package hazards

import (
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/sim"
	"github.com/ulplab/ulplab/sim/fp"
)

func stateReplication() *hazard {
	every, arith := 20, fp.FMA
	// The client is not deterministic, so it drifts until the server sends its
	// state. The comparison steps the server first.
	both := func(s *study, corrected bool) []*peer {
		server, client := s.collide(), s.world(s.simulation(sim.Collide, arith))
		var packet []byte
		return []*peer{
			s.peer("server", func(tick int) {
				server.Step()
				if corrected && tick%every == 0 {
					packet = server.Save(packet[:0])
				}
			}, server.Columns()...),
			s.peer("client, in "+string(arith), func(tick int) {
				client.Step()
				if corrected && tick%every == 0 {
					s.check(client.Restore(packet))
				}
			}, client.Columns()...),
		}
	}
	return &hazard{
		name:    "state-replication",
		fault:   "Peers that are not deterministic go uncorrected",
		fix:     "corrections from an authority",
		bounded: true,
		params:  experiments.Params{experiments.Int(&every, "every", "the ticks between corrections", 1, maxTicks), arithParam(&arith)},
		broken: func(s *study) []*peer {
			s.emulated()
			return both(s, false)
		},
		fixed: func(s *study) []*peer { return both(s, true) },
		facts: func(s *study) {
			drift := 0.0
			for _, stats := range s.outcome.Fixed.comparison.Growth {
				drift = max(drift, stats.MaxAbs)
			}
			s.fact("the largest drift between corrections", "%.1e", drift)
			s.fact("the corrections take", "%d bytes a second", len(s.collide().Save(nil))*(s.ticks/every)*60/s.ticks)
		},
	}
}
