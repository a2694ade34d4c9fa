package probe_test

import (
	"context"
	"fmt"
	"log"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/probe"
)

// In a notebook, kernel.Show(r) shows the whole report. Options.Out writes it into a folder.
func ExampleExperiment() {
	r, err := probe.Experiment().Run(context.Background(), experiments.Options{}, "bodies=300", "ticks=40")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("the three runs of bounce agree:", r.Metric("checksum_stable_runs").Value == 1)
	// Output: the three runs of bounce agree: true
}
