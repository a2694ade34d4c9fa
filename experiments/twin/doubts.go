package twin

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim"
	"github.com/ulplab/ulplab/sim/fp"
)

// warnings returns what could mislead a reader, though it leaves the verdict alone.
func (both runs) warnings(c *analysis.Comparison) []string {
	var warnings []string
	seed, unused := idleSetting(both[0], "seed")
	if unused && seed.Value != fmt.Sprint(sim.DefaultSeed) {
		warnings = append(warnings, seed.Sentence(both.model())+" Every seed and replicate is the same sample.")
	}
	return append(warnings, unmeasuredWarnings(c, both[0].Runner().Columns(), both[1].Runner().Columns())...)
}

// unmeasuredWarnings names the columns that were not measured, yet end visibly apart. It is given those of A and B at the end.
func unmeasuredWarnings(c *analysis.Comparison, as, bs []data.Column) []string {
	var hidden []string
	for i, a := range as {
		apart := false
		for row := 0; row < min(a.Len(), bs[i].Len()) && !apart; row++ {
			apart = math.Abs(a.At(row).Float()-bs[i].At(row).Float()) > c.Threshold
		}
		if apart && !slices.Contains(c.MeasuredFields, a.Name) {
			hidden = append(hidden, a.Name)
		}
	}
	if len(hidden) == 0 || c.FirstVisibleTick.OK {
		return nil
	}
	const format = "Only %s was measured, but at the end %s is more than %g off. Give fields=%s to follow that."
	return []string{fmt.Sprintf(format, words.List(c.MeasuredFields), words.List(hidden), c.Threshold, strings.Join(hidden, "+"))}
}

func (both runs) model() string { return both[0].Info().Params.Get("model") }

func idleSetting(run *experiments.Live, name string) (sim.Idle, bool) {
	all := run.Runner().Idle()
	i := slices.IndexFunc(all, func(idle sim.Idle) bool { return idle.Name == name })
	if i < 0 {
		return sim.Idle{}, false
	}
	return all[i], true
}

// doubts returns the reasons why agreement would not answer what
// the pair was set up to ask.
func (p Pair) doubts(ctx context.Context, both runs, verdict analysis.Verdict) (doubts []string, err error) {
	for _, text := range slices.Concat(both[0].Runner().Info().Doubts, both[1].Runner().Info().Doubts) {
		if !slices.Contains(doubts, text) {
			doubts = append(doubts, text)
		}
	}
	if p.A.Ticks == 0 {
		doubts = append(doubts, "No step was taken, so the runs' agreement says nothing about the model.")
	}
	if verdict == analysis.Same && p.A.Entities != p.B.Entities {
		doubts = append(doubts, fmt.Sprintf("B's size had no effect on %s: its Init made columns of another length.", both.model()))
	}
	for _, setting := range both.differences() {
		_, idleInA := idleSetting(both[0], setting.Name)
		idle, idleInB := idleSetting(both[1], setting.Name)
		if idleInA && idleInB && !idle.Doubt {
			doubts = append(doubts, Prefix+idle.Sentence(both.model()))
		}
	}
	for _, run := range both {
		stats := run.Stats()
		_, known := idleSetting(run, "workers")
		neverShared := stats.Workers > 1 && stats.Shared == 0 && !run.Runner().Scheduled()
		if neverShared && !known && verdict == analysis.Same {
			doubts = append(doubts, fmt.Sprintf("%s had %d workers, but one did all the work, so nothing ran in parallel. The cores may have been busy, or the run too small.", run.Info().Name, stats.Workers))
		}
	}
	_, inA := p.A.Arith.Control()
	_, inB := p.B.Arith.Control()
	if verdict != analysis.Same || !inA && !inB {
		return doubts, nil
	}
	reached, err := feelsRounding(ctx, p.A)
	if err == nil && !reached {
		doubts = append(doubts, fmt.Sprintf("The arithmetic had nothing to act on: %s ends no step differently even when every operation is rounded up or down. It may round nothing, or compute on goroutines of its own, which the control register does not reach; Env.For's workers are reached.", both.model()))
	}
	return doubts, err
}

// feelsRounding reports whether the control register reaches a run's state, by an
// experiment: rounding up against rounding down.
func feelsRounding(ctx context.Context, s experiments.Setup) (bool, error) {
	var both runs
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
