//go:build unix

package check_test

import (
	"context"
	"fmt"
	"log"

	"github.com/ulplab/ulplab/experiments/check"
)

// This program's output depends on its number of workers. For a Go program, set Package in place of Command.
func ExampleRun() {
	const script = "echo tick 0 hash 0xAB12; echo tick 1 hash 0xAB1{workers}"
	r, err := check.Run(context.Background(), check.Options{Command: []string{"sh", "-c", script}, Workers: []int{1, 2}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Verdict, "at tick", r.FirstDivergentTick, "because of", r.Causes[0].Kind)
	// Output: diverged at tick 1 because of workers
}
