package experiments_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/sim"
)

// Record two runs as traces, and compare those. Diff takes logs in the same way.
func Example() {
	ctx := context.Background()
	dir, _ := os.MkdirTemp("", "runs")
	defer os.RemoveAll(dir)
	a, b := filepath.Join(dir, "a"), filepath.Join(dir, "b")
	_, errA := experiments.Record(ctx, sim.Bounce, a, "bodies=10", "ticks=20")
	_, errB := experiments.Record(ctx, sim.Bounce, b, "bodies=10", "ticks=20", "inject-ulps=1", "inject-tick=7")
	c, err := experiments.Diff(ctx, analysis.Options{}, a, b)
	if errors.Join(errA, errB, err) != nil {
		log.Fatal(errA, errB, err)
	}
	fmt.Println(c.Headline())
	// Output: Diverged at tick 7
}

// Two runs are compared as they go, and nothing is written.
func ExampleCompare() {
	a := experiments.DefaultSimulation(sim.Bounce)
	b := a
	b.Workers = 4
	c, err := experiments.Compare(context.Background(), analysis.Options{}, a, b)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.Verdict, "over", c.TicksCompared, "ticks")
	// Output: same over 601 ticks
}
