package rounding_test

import (
	"context"
	"fmt"
	"log"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/rounding"
	"github.com/ulplab/ulplab/experiments/subject"
	"github.com/ulplab/ulplab/sim"
)

// Another order of a sum is only rounding, and an error of a million ULPs is not.
func ExampleJudge() {
	for _, change := range []string{"b.sum=tree", "b.inject-ulps=1000000"} {
		r, err := rounding.Judge(context.Background(), subject.Models(sim.Pull), experiments.Options{}, "bodies=300", "ticks=20", change)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(change, r.Verdict)
	}
	// Output:
	// b.sum=tree rounding
	// b.inject-ulps=1000000 changed
}

// collide is chaotic, so it loses the seven digits of a float32.
func ExampleDigits() {
	r, err := rounding.Digits(context.Background(), subject.Models(sim.Collide), experiments.Options{}, "bodies=200", "ticks=400")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Outcome, r.Metric("digits"))
	// Output: lost 0
}
