package check

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tetratelabs/wazero"
	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/golden"
)

type checker struct {
	Options
	result    Result
	scratch   string
	builder   *builder // nil for a command
	legs      []*leg   // the reference first
	outputs   map[xxh3.Uint128]*output
	wasmCache wazero.CompilationCache
	golden    *golden.File // nil unless there is one to compare with
}

// Run checks a simulation. A program that crashes or hangs is a result, not an error.
func Run(ctx context.Context, o Options) (*Result, error) {
	if err := o.prepare(); err != nil {
		return nil, err
	}
	c := &checker{Options: o, outputs: map[xxh3.Uint128]*output{}, wasmCache: wazero.NewCompilationCache()}
	defer c.wasmCache.Close(context.Background())
	c.result = Result{Groups: []Group{}, Causes: []Cause{}, Notes: []string{}, Provenance: data.Host()}
	scratch, err := os.MkdirTemp("", "ulplab-check-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	c.scratch, err = filepath.Abs(scratch)
	if err != nil {
		return nil, err
	}
	for _, step := range []func(context.Context) error{c.readGolden, c.plan, c.runLegs, c.explain, c.group, c.judge, c.settleGolden} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	result := c.result
	return &result, nil
}

func (c *checker) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(c.result.Notes, text) {
		c.result.Notes = append(c.result.Notes, text)
	}
}

// judge gives the verdict on the legs.
func (c *checker) judge(context.Context) error {
	r, reference := &c.result, c.legs[0]
	r.Verdict = analysis.Same
	for _, l := range c.legs {
		r.Legs = append(r.Legs, l.Leg)
		if t := l.FirstDivergentTick; t.OK && (!r.FirstDivergentTick.OK || t.N < r.FirstDivergentTick.N) {
			r.FirstDivergentTick = t
		}
		if l.Outcome != Agrees && (l.Required || l.Status != Skipped) {
			r.Verdict = analysis.Inconclusive
		}
	}
	if r.FirstDivergentTick.OK {
		r.Verdict = analysis.Diverged
	}
	if reference.out != nil && !reference.out.hollow {
		for _, note := range reference.out.notes {
			c.note("%s", note)
		}
	}
	return nil
}
