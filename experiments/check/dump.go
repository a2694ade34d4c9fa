package check

import (
	"context"
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
)

// These ask a program for its state, from one tick to another.
const (
	dumpFrom = "ULPLAB_DUMP_FROM"
	dumpTo   = "ULPLAB_DUMP_TO"
)

// compareInDetail compares some outputs. If only their checksums differ, it asks for the state too.
func (m *matrix) compareInDetail(ctx context.Context, run int, sides []runs.Side) (*analysis.Comparison, error) {
	c := m.Comparison(ctx, run, sides)
	if c == nil || c.DumpTicks == nil {
		return c, ctx.Err()
	}
	dumps := slices.Clone(sides)
	for i, s := range sides {
		m.Progress("asking " + s.Name + " for its state")
		out, failed, err := m.Attempt(ctx, s.Program.With(fmt.Sprint(dumpFrom, "=", c.DumpTicks[0]), fmt.Sprint(dumpTo, "=", c.DumpTicks[1])))
		printsNoMore := out == s.Output
		if err != nil || failed != nil || printsNoMore {
			return c, err
		}
		dumps[i].Output = out
	}
	detailed := m.Comparison(ctx, run, dumps)
	if detailed == nil || len(detailed.Differences) == 0 || detailed.FirstDivergentTick.N > c.FirstDivergentTick.N {
		return c, ctx.Err()
	}
	m.Note("The state is from further runs, with %s=%d and %s=%d.", dumpFrom, c.DumpTicks[0], dumpTo, c.DumpTicks[1])
	return detailed, nil
}

// nextSteps says how to get from a checksum to a field.
func nextSteps(c *analysis.Comparison) []string {
	if c.DumpTicks == nil {
		return []string{}
	}
	return append(orEmpty(c.Next), fmt.Sprintf("If the program prints its state from tick $%s to tick $%s, check does that by itself.", dumpFrom, dumpTo))
}
