package models_test

import (
	"fmt"
	"log"

	"github.com/ulplab/ulplab/sim"
	"github.com/ulplab/ulplab/sim/models"
)

// The state does not depend on the number of workers.
func ExampleLorenz() {
	hashWith := func(workers int) string {
		r, err := sim.Start(models.Lorenz(), sim.Settings{Bodies: 1000, Workers: workers})
		if err != nil {
			log.Fatal(err)
		}
		defer r.Close()
		for range 100 {
			r.Step()
		}
		return fmt.Sprint(r.StateHash())
	}
	fmt.Println(hashWith(1) == hashWith(4))
	// Output: true
}
