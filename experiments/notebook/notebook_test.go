//go:build unix

package notebook_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/experiments/notebook"
	"github.com/ulplab/ulplab/experiments/sweep"
)

// The notebook has a parameters cell that declares n, and a cell that calls kernel.Metric("square", n*n).
func ExampleExperiment() {
	ctx := context.Background()
	grid, err := sweep.Grid("n=3,4")
	if err != nil {
		log.Fatal(err)
	}
	e, err := notebook.Experiment(ctx, "testdata/square.ipynb", grid, nil)
	if err != nil {
		log.Fatal(err)
	}
	out, _ := os.MkdirTemp("", "squares")
	defer os.RemoveAll(out)
	results, err := sweep.Run(ctx, e, sweep.Options{Out: out}, "n=3,4")
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range results.Rows {
		fmt.Println(row.Param("n"), row.Metric("square"), row.Metric("past_ten"))
	}
	// Output:
	// 3 9 none
	// 4 16 4
}

func TestAGridIsCheckedAgainstTheNotebook(t *testing.T) {
	for axis, want := range map[string]string{"n=1.5": "1.5", "m=1": `"m"`, "replicate=1..3": "seed"} {
		grid, _ := sweep.Grid(axis, "repeats=2")
		_, err := notebook.Experiment(t.Context(), "testdata/square.ipynb", grid, nil)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", axis, err)
		}
	}
}
