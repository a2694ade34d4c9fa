package twin

import (
	"context"
	"path/filepath"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/trace"
	"github.com/ulplab/ulplab/experiments"
)

// MeasuringParams names the parameters that decide only how the runs are compared.
func (*job) MeasuringParams() []string { return []string{"threshold", "fields"} }

// Remeasure compares the traces that a job with other such parameters has kept. It returns nil
// if that job has warnings, which come from the live runs.
func (j *job) Remeasure(ctx context.Context, traces string, earlier *experiments.Result) (*experiments.Result, error) {
	p, err := j.pair()
	if err != nil || len(earlier.Warnings) > 0 {
		return nil, err
	}
	dirs := [2]string{filepath.Join(traces, "a"), filepath.Join(traces, "b")}
	var both []data.Stream
	for _, dir := range dirs {
		run, err := trace.Open(ctx, dir)
		if err != nil {
			return nil, err
		}
		defer run.Close()
		both = append(both, run)
	}
	curve := &experiments.Curve{Label: curveLabel}
	eachTick := func(s analysis.TickStats) error {
		if p.isOnCurve(s.Tick) {
			curve.Add(s)
		}
		return nil
	}
	c, err := analysis.Compare(ctx, analysis.Options{Threshold: p.Threshold, Fields: p.Fields, EachTick: eachTick}, both...)
	if err != nil {
		return nil, err
	}
	r := newResult(c, curve)
	if r.Outcome != NotVisible {
		return r.Result, nil
	}
	var last [2][]data.Column
	for side, dir := range dirs {
		for _, f := range both[side].Info().Fields {
			column, err := trace.ReadColumn(ctx, dir, f.Name, c.LastComparedTick.N)
			if err != nil {
				return nil, err
			}
			last[side] = append(last[side], column.Column)
		}
	}
	r.Warnings = unmeasuredWarnings(c, last[0], last[1])
	return r.Result, nil
}
