//go:build unix

package notebook_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/experiments/notebook"
	"github.com/ulplab/ulplab/experiments/sweep"
	"github.com/ulplab/ulplab/internal/testuser"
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

func TestANotebookRunsInACopyAndAgainWhenAFileThatItReadsChanges(t *testing.T) {
	t.Chdir(t.TempDir())
	const measure = `%%
kernel.Metric("size", float64(n*len(kernel.Must(os.ReadFile("data.txt")))))
os.WriteFile("data.txt", []byte("spoiled"), 0o666)`
	os.WriteFile("book.ipynb", []byte(testuser.Notebook("var n = 1", measure)), 0o666)
	grid, _ := sweep.Grid("n=2")
	e, err := notebook.Experiment(t.Context(), "book.ipynb", grid, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		data, size string
		ran        int
	}{{"abc", "6", 1}, {"abc", "6", 0}, {"abcde", "10", 1}} {
		os.WriteFile("data.txt", []byte(step.data), 0o666)
		r, err := sweep.Run(t.Context(), e, sweep.Options{Out: "out", Traces: sweep.All}, "n=2")
		if err != nil {
			t.Fatal(err)
		}
		own, _ := os.ReadFile("data.txt")
		kept, _ := os.ReadFile(filepath.Join("out", "traces", r.Rows[0].ID(), "data.txt"))
		if r.Rows[0].Metric("size").String() != step.size || r.Ran != step.ran || string(own) != step.data || string(kept) != "spoiled" {
			t.Errorf("%+v: %d ran, gave %v, and left %q and %q; %q", step, r.Ran, r.Rows[0].Metric("size"), own, kept, r.Warnings)
		}
	}
}
