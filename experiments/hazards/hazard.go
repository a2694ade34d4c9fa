// Package hazards is the catalogue of ways to break determinism. Each hazard
// really runs a broken and a fixed form, as two or more peers, and the one
// comparison of package analysis judges both.
//
// Each hazard is one short file. reassociation.go is a good first one to read.
//
// Start with [Survey], which runs some or all of them, and read its result with [Outcomes].
package hazards

import (
	"github.com/ulplab/ulplab/experiments"
)

// hazard is one row of the catalogue.
type hazard struct {
	name   string
	fault  string // what the broken form does
	fix    string
	params experiments.Params // beyond those that all share
	bodies int                // the default, if not defaultBodies

	// Each form returns peers that ought to agree. The control has no broken one.
	broken, fixed func(*study) []*peer
	// facts measures whatever else the hazard has to show.
	facts func(*study)
	// bounded means that the peers count as diverged only if that is visible.
	bounded bool
	// threaded means that unless it is seeded, the broken form needs workers that
	// really overlap. If they do not, it is run again from the seed.
	threaded bool
}

// A row returns a hazard with its parameters at their defaults.
type row func() *hazard

// local lists the hazards that one machine can have by itself.
var local = []row{
	basicOps, roundingMode, denormals, reassociation, intermediatePrecision, x87, fma, estimates,
	transcendentals, cpuDispatch, textRoundTrip, floatToInt, uninitialised, epsilon, fixedPoint,
	parallelSum, workerCount, variableTimestep, interpolationFeedback, iterationOrder, sharedRNG, checksumBlindSpot,
}

func rows() []row {
	return append(local[:len(local):len(local)], lockstepHazard, replay, rollback, stateReplication)
}

// Experiments lists the hazards, for the registry.
func Experiments() []experiments.Experiment {
	var list []experiments.Experiment
	for _, r := range rows() {
		h := r()
		list = append(list, experiments.Experiment{Name: h.name, Summary: h.fault, Runs: 4, New: func() experiments.Job { return newStudy(r()) }})
	}
	return list
}
