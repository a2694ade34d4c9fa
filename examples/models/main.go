// Command models prints a hash of all state of ulplab's own models, for ulplab check.
// Each model is one run.
package main

import (
	"flag"
	"fmt"
	"log"
	"runtime"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/sim"
	"github.com/ulplab/ulplab/sim/models"
)

func main() {
	s := sim.Settings{Workers: runtime.GOMAXPROCS(0)}
	flag.IntVar(&s.Bodies, "bodies", 0, "the number of bodies or points; 0 is each model's default")
	ticks := flag.Int64("ticks", 600, "the number of steps")
	flag.Parse()
	for _, model := range models.All() {
		r, err := sim.Start(model, s)
		if err != nil {
			log.Fatal(err)
		}
		for f, err := range data.Frames(data.Steps(r, *ticks)) {
			if err != nil {
				log.Fatal(err)
			}
			fmt.Printf("tick %d hash %v\n", f.Tick, r.StateHash())
		}
		r.Close()
	}
}
