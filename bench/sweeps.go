package main

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"time"

	"github.com/ulplab/ulplab/analysis/table"
	"github.com/ulplab/ulplab/experiments/catalog"
	"github.com/ulplab/ulplab/experiments/sweep"
)

// sweeps times whole sweeps, from checking the grid to writing the report.
func sweeps(dir string) (err error) {
	best := func(name string, parallel int, axes ...string) (least time.Duration) {
		e, _ := catalog.Find(name)
		for round := 0; round < 3 && err == nil; round++ {
			out, start := dir+"/sweep", time.Now()
			_, err = sweep.Run(context.Background(), e, sweep.Options{Out: out, Parallel: parallel}, axes...)
			if took := time.Since(start); round == 0 || took < least {
				least = took
			}
			os.RemoveAll(out)
		}
		return least
	}
	t := table.New("sweep", "result")
	few, many := best("run", 0, "bodies=1", "ticks=1", "replicate=1..1000"), best("run", 0, "bodies=1", "ticks=1", "replicate=1..10000")
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	t.Add("10,000 tiny jobs", fmt.Sprintf("%.3f ms each, in %d MB", many.Seconds()*1000/10_000, memory.Sys/1e6))
	t.Add("10,000 against 1000", fmt.Sprintf("%.1f× the time", many.Seconds()/few.Seconds()))
	procs := runtime.GOMAXPROCS(1)
	one := best("ulp-growth", 1, "replicate=1..24")
	runtime.GOMAXPROCS(2)
	two := best("ulp-growth", 2, "replicate=1..24")
	runtime.GOMAXPROCS(procs)
	t.Add("24 of ulp-growth, two cores against one", fmt.Sprintf("%.2f× as fast", one.Seconds()/two.Seconds()))
	fmt.Print("\n", t)
	return err
}
