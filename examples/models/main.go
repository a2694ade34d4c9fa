// Command models prints a hash of all state of ulplab's own models, for ulplab check.
// Each model is one run.
package main

import (
	"flag"
	"fmt"
	"hash/fnv"
	"log"
	"runtime"

	"github.com/ulplab/ulplab/sim"
)

func main() {
	p := sim.DefaultParams()
	flag.IntVar(&p.Bodies, "bodies", p.Bodies, "the number of bodies")
	ticks := flag.Int64("ticks", 600, "the number of steps")
	flag.Parse()
	p.Workers = runtime.GOMAXPROCS(0)
	for _, p.Model = range sim.Models() {
		w, err := sim.New(p)
		if err != nil {
			log.Fatal(err)
		}
		for state := []byte(nil); w.Tick() <= *ticks; w.Step() {
			hash := fnv.New64a()
			state = w.Save(state[:0])
			hash.Write(state)
			fmt.Printf("tick %d hash %016X\n", w.Tick(), hash.Sum64())
		}
		w.Close()
	}
}
