package catalog_test

import (
	"context"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/catalog"
)

func ExampleFind() {
	e, err := catalog.Find("ulp-growth")
	if err != nil {
		log.Fatal(err)
	}
	r, err := e.Run(context.Background(), experiments.Options{}, "model=collide", "ticks=160")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Outcome, "at tick", r.Metrics[0])
	// Output: visible at tick 154
}

func TestEachExperimentIsFoundByItsOwnNameAndHasValidDefaults(t *testing.T) {
	for _, e := range catalog.All() {
		found, err := catalog.Find(strings.ToUpper(e.Name))
		if err != nil || found.Summary != e.Summary || e.Version != experiments.BuiltIn || experiments.Validate(e.New()) != nil {
			t.Errorf("%s: found %q, %v", e.Name, found.Summary, err)
		}
	}
	_, err := catalog.Find("twim")
	if err == nil || !strings.Contains(err.Error(), "nearest is twin") {
		t.Error(err)
	}
}
