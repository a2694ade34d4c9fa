//go:build unix

package program_test

import (
	"context"
	"fmt"
	"log"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/program"
	"github.com/ulplab/ulplab/experiments/twin"
)

// The program prints a value that doubles at each tick. B starts it 2⁻²⁰ higher, so it is 0.01 off from tick 14.
func ExampleProgram() {
	const script = `BEGIN { for (t = 0; t <= 20; t++) printf "tick %d body 0 x=%.17g\n", t, (1/3 + off/2^20) * 2^t }`
	p := program.Program{Command: []string{"awk", "-v", "off={off}", script}}
	e, err := p.Experiment()
	if err != nil {
		log.Fatal(err)
	}
	r, err := e.Run(context.Background(), experiments.Options{}, "off=0", "b.off=1") // or give e to sweep.Run
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Outcome, "at tick", r.Metric(twin.FirstVisibleTick))
	// Output: visible at tick 14
}
