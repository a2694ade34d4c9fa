package sweep_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/ulplab/ulplab/experiments/sweep"
	"github.com/ulplab/ulplab/experiments/twin"
	"github.com/ulplab/ulplab/sim/models"
)

// How soon does an error show in the logistic map, if it is one ULP or a million? At r = 4
// it doubles at each tick, and a million is about 2²⁰.
func Example() {
	out, _ := os.MkdirTemp("", "sweep")
	defer os.RemoveAll(out)
	results, err := sweep.Run(context.Background(), twin.Experiment(models.All()...), sweep.Options{Out: out},
		"model=logistic", "r=4", "b.inject-ulps=1,1000000", "replicate=1..21")
	if err != nil {
		log.Fatal(err)
	}
	groups, err := results.GroupBy("b.inject-ulps")
	if err != nil {
		log.Fatal(err)
	}
	for _, jobs := range groups {
		estimate, _ := jobs.Median(twin.FirstVisibleTick)
		fmt.Println(jobs.Params, "shows at tick", estimate.Median)
	}
	// Output:
	// b.inject-ulps=1 shows at tick 47
	// b.inject-ulps=1000000 shows at tick 27
}
