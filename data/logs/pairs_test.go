package logs_test

// This file judges the verdicts on generated pairs of logs. The other pairs_*
// files make those pairs. To look at one:
//
//	go test ./data/logs -run TestGeneratedPairs -pairs.seed 17 -pairs.out /tmp/pair

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/ulplab/ulplab/internal/testenv"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data/logs"
)

var (
	pairsCount = flag.Int("pairs.count", testenv.Pick(200, 2000), "how many pairs of logs to generate")
	pairsSeed  = flag.Int("pairs.seed", -1, "generate only the pair with this seed")
	pairsOut   = flag.String("pairs.out", "", "write the pair of -pairs.seed to this folder, as a.log and b.log")
	pairsShown = flag.Int("pairs.show", 3, "how many pairs to show for each kind of fault")
)

// A pairOutcome says how an answer compares with the truth.
type pairOutcome string

const (
	decidedRightly   pairOutcome = "right"
	falselySame      pairOutcome = "false same"
	falselyDiverged  pairOutcome = "false diverged"
	divergedTooEarly pairOutcome = "too early"
	divergedTooLate  pairOutcome = "too late"
	leftInconclusive pairOutcome = "inconclusive"
	pairRefused      pairOutcome = "refused"
)

// No pair may have a wrong outcome, and a tenth at most an undecided one.
var (
	wrongOutcomes     = []pairOutcome{falselySame, falselyDiverged, divergedTooEarly, divergedTooLate}
	undecidedOutcomes = []pairOutcome{leftInconclusive, pairRefused}
	faultyOutcomes    = slices.Concat(wrongOutcomes, undecidedOutcomes)
)

// A pairTrial is a pair with the answer that it got: a result or an error.
type pairTrial struct {
	logPair
	folder string // where its files are
	result *analysis.Comparison
	err    error
}

func (t pairTrial) outcome() pairOutcome {
	if t.err != nil {
		return pairRefused
	}
	differs := t.plant.kind != plantNothing
	verdict := t.result.Verdict
	found := t.result.FirstDivergentTick
	switch {
	case verdict == analysis.Inconclusive:
		return leftInconclusive
	case verdict == analysis.Same && differs:
		return falselySame
	case verdict == analysis.Same:
		return decidedRightly
	case !differs:
		return falselyDiverged
	case !found.OK || found.N > int64(t.plant.tick):
		return divergedTooLate
	case found.N < int64(t.plant.tick):
		return divergedTooEarly
	default:
		return decidedRightly
	}
}

// tryPair writes the pair of a seed to a folder, and compares it.
func tryPair(t *testing.T, seed uint64, folder string) pairTrial {
	trial := pairTrial{logPair: newLogPair(seed), folder: folder}
	paths := []string{filepath.Join(folder, "a.log"), filepath.Join(folder, "b.log")}
	for side, path := range paths {
		err := os.WriteFile(path, []byte(trial.logs[side].String()), 0o666)
		if err != nil {
			t.Fatal(err)
		}
	}
	finished := false
	defer func() {
		if !finished {
			t.Errorf("seed %d panics", seed)
		}
	}()
	trial.result, trial.err = diffLogs(t.Context(), logs.Options{}, paths...)
	finished = true
	return trial
}

func TestGeneratedPairs(t *testing.T) {
	if *pairsSeed >= 0 {
		tryOnePair(t, uint64(*pairsSeed), *pairsOut)
		return
	}
	if *pairsOut != "" {
		t.Fatal("-pairs.out needs -pairs.seed")
	}
	folder := t.TempDir()
	tally := newPairTally()
	for seed := range uint64(*pairsCount) {
		tally.add(tryPair(t, seed, folder))
	}
	t.Log(tally.totals())
	wrong := tally.all.of(wrongOutcomes...)
	undecided := tally.all.of(undecidedOutcomes...)
	if wrong > 0 || 10*undecided > *pairsCount {
		t.Errorf("want no wrong verdict and 90%% right\n\n%s\n%s", tally.byFeature(), tally.examples())
	}
}

func tryOnePair(t *testing.T, seed uint64, folder string) {
	if folder == "" {
		folder = t.TempDir()
	}
	err := os.MkdirAll(folder, 0o777)
	if err != nil {
		t.Fatal(err)
	}
	trial := tryPair(t, seed, folder)
	if trial.outcome() != decidedRightly {
		t.Fail()
	}
	t.Log(trial.describe())
}

// The generator's claim about each pair is checked against the lines that it printed.
func TestGeneratedPairsDifferWherePlanted(t *testing.T) {
	for seed := range uint64(500) {
		pair := newLogPair(seed)
		// This noise stands within lines of state, so that those differ at every tick.
		if slices.Contains(pair.features, "timings") || slices.Contains(pair.features, "addresses") {
			continue
		}
		if slices.Contains(pair.features, "rows in any order") && slices.Contains(pair.features, "layout:nested JSON") {
			continue
		}
		first := never
		for _, line := range pair.logs[0] {
			if line.state == "" || line.tick >= first {
				continue
			}
			a := pair.logs[0].stateAt(line.tick)
			b := pair.logs[1].stateAt(line.tick)
			if len(b) > 0 && !slices.Equal(a, b) {
				first = line.tick
			}
		}
		if first != pair.plant.tick {
			t.Errorf("seed %d: the logs first differ at tick %d, want %d", seed, first, pair.plant.tick)
		}
	}
}

// stateAt returns the lines of state that count for a tick, sorted.
func (l printedLog) stateAt(tick int) []string {
	var lines []string
	for _, line := range l {
		if line.tick == tick && line.state != "" {
			lines = append(lines, line.state)
		}
	}
	slices.Sort(lines)
	return lines
}
