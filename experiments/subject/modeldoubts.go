package subject

import (
	"context"
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/internal/nudge"
	"github.com/ulplab/ulplab/sim/fp"
)

// doubts returns the reasons why agreement would not answer what the pair was set up to ask.
func (p modelPair) doubts(ctx context.Context, verdict analysis.Verdict) (doubts []string, err error) {
	a, b := p.a.Simulation, p.b.Simulation
	for _, text := range slices.Concat(p.a.Warnings(), p.b.Warnings()) {
		if !slices.Contains(doubts, text) {
			doubts = append(doubts, text)
		}
	}
	for _, setting := range p.Differing() {
		_, idleInA := p.a.idle(setting.Name)
		idle, idleInB := p.b.idle(setting.Name)
		if idleInA && idleInB && !idle.Doubt {
			doubts = append(doubts, Prefix+idle.Sentence(p.Name))
		}
	}
	if verdict != analysis.Same {
		return doubts, nil
	}
	for _, n := range p.b.nudges {
		doubts = append(doubts, nudge.Doubt(n.Value, n.Name))
	}
	if a.Bodies != b.Bodies {
		doubts = append(doubts, fmt.Sprintf("B's size had no effect on %s: its Init made columns of another length.", p.Name))
	}
	for _, run := range []*modelRun{p.a, p.b} {
		if stats := run.Stats(); stats.Workers > 1 && stats.Shared == 0 && !run.Runner().Scheduled() {
			doubts = append(doubts, fmt.Sprintf("%s had %d workers, but one did all the work, so nothing ran in parallel. The cores may have been busy, or the run too small.", run.Info().Name, stats.Workers))
		}
	}
	_, inA := a.Arith.Control()
	_, inB := b.Arith.Control()
	if !inA && !inB {
		return doubts, nil
	}
	reached, err := feelsRounding(ctx, a)
	if err == nil && !reached {
		doubts = append(doubts, fmt.Sprintf("The arithmetic had nothing to act on: %s ends no step differently even when every operation is rounded up or down. It may round nothing, or compute on goroutines of its own, which the control register does not reach; Env.For's workers are reached.", p.Name))
	}
	return doubts, err
}

// feelsRounding reports whether the control register reaches a run's state, by an
// experiment: rounding up against rounding down.
func feelsRounding(ctx context.Context, s experiments.Simulation) (bool, error) {
	var both [2]*experiments.Live
	for i, arith := range []fp.Arith{fp.RoundUp, fp.RoundDown} {
		s.Arith = arith
		live, err := s.Start(ctx, experiments.Keep{})
		if err != nil {
			return false, err
		}
		defer live.Close()
		both[i] = live
	}
	for _, err := range data.Frames(both[0]) {
		if err == nil {
			_, err = both[1].Next()
		}
		if err != nil || both[0].StateHash() != both[1].StateHash() {
			return err == nil, err
		}
	}
	return false, nil
}
