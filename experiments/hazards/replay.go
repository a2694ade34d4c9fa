package hazards

import (
	"cmp"
	"errors"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/sim"
	"github.com/ulplab/ulplab/sim/fp"
	"github.com/ulplab/ulplab/sim/lockstep"
)

func replay() *hazard {
	arith := fp.FMA
	var size int
	var verdicts [2]error
	// A game is played and saved as a file, which another machine then plays.
	watch := func(s *study, form int, arith fp.Arith) []*peer {
		original := play(s.model("as played", s.simulation(sim.Collide, fp.Strict)))
		log := lockstep.NewReplay(uint64(s.seed), original)
		for tick := 0; tick < s.ticks && s.check(s.ctx.Err()); tick++ {
			log.Step(original, []lockstep.Input{s.input(0, tick), s.input(1, tick)})
		}
		file, err := log.MarshalBinary()
		var loaded lockstep.Replay
		size = len(file)
		if !s.check(errors.Join(s.err, err, loaded.UnmarshalBinary(file))) {
			return nil
		}
		if s.lab.Keeps() {
			s.check(outdir.WriteFile(s.lab.TraceDir("replay/game.replay"), file))
		}
		p := s.simulation(sim.Collide, arith)
		p.Seed = uint32(loaded.Seed)
		again := play(s.model("replayed in "+string(arith), p))
		verdicts[form] = loaded.Play(again)
		return []*peer{original.replayed(s), again.replayed(s)}
	}
	return &hazard{
		name:   "replay",
		fault:  "A replay, which is a seed and inputs, is played in another arithmetic",
		fix:    "the same arithmetic",
		params: experiments.Params{arithParam(&arith)},
		broken: func(s *study) []*peer {
			s.emulated()
			return watch(s, 0, arith)
		},
		fixed: func(s *study) []*peer { return watch(s, 1, fp.Strict) },
		facts: func(s *study) {
			for i, name := range []fp.Arith{arith, fp.Strict} {
				s.fact("the player, in "+string(name), "%v", cmp.Or(verdicts[i], errors.New("reproduces every hash")))
			}
			s.fact("the file", "%d bytes, against %d for the positions", size, (s.ticks+1)*s.bodies*positionBytes)
		},
	}
}

func arithParam(arith *fp.Arith) experiments.Param {
	return experiments.Choice(arith, "arith", "the other machine's arithmetic", fp.Ariths()...)
}
