package hazards_test

import (
	"context"
	"fmt"
	"log"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/hazards"
)

func ExampleSurvey() {
	r, err := hazards.Survey(context.Background(), experiments.Options{}, []string{"shared-rng"}, "at=7", "ticks=20")
	if err != nil {
		log.Fatal(err)
	}
	outcomes, err := hazards.Outcomes(r)
	if err != nil {
		log.Fatal(err)
	}
	o := outcomes[0]
	fmt.Println(o.Name, "splits at tick", o.Broken.FirstDivergentTick, "and its fix holds:", o.Held)
	// Output: shared-rng splits at tick 7 and its fix holds: true
}
