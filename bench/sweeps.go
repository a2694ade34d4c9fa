package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"time"

	"github.com/ulplab/ulplab/experiments/catalog"
	"github.com/ulplab/ulplab/experiments/program"
	"github.com/ulplab/ulplab/experiments/sweep"
)

// sweeps times whole sweeps, from checking the grid to writing the report.
func sweeps(b *bench) (err error) {
	best := func(name string, parallel int, axes ...string) (least time.Duration) {
		e, _ := catalog.Find(name)
		for round := 0; round < 3 && err == nil; round++ {
			out, start := b.dir+"/sweep", time.Now()
			_, err = sweep.Run(context.Background(), e, sweep.Options{Out: out, Parallel: parallel}, axes...)
			if took := time.Since(start); round == 0 || took < least {
				least = took
			}
			os.RemoveAll(out)
		}
		return least
	}
	few, many := best("run", 0, "bodies=1", "ticks=1", "replicate=1..1000"), best("run", 0, "bodies=1", "ticks=1", "replicate=1..10000")
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.add("a sweep of 10,000 tiny jobs", "1000 jobs", "%.1f× the time; %.2f ms each, in %d MB", many.Seconds()/few.Seconds(), many.Seconds()*1000/10_000, memory.Sys/1e6)
	procs := runtime.GOMAXPROCS(1)
	one := best("ulp-growth", 1, "replicate=1..24")
	runtime.GOMAXPROCS(2)
	two := best("ulp-growth", 2, "replicate=1..24")
	runtime.GOMAXPROCS(procs)
	b.add("a sweep of 24 jobs of ulp-growth, two cores", "one core", "%.2f× as fast", one.Seconds()/two.Seconds())
	return cmp.Or(err, programOverhead(b), largeReport(b))
}

// largeReport times "ulplab report" on a sweep of 10,000 twins in 50 groups.
func largeReport(b *bench) error {
	e, _ := catalog.Find("twin")
	o := sweep.Options{Out: b.dir + "/large"}
	_, err := sweep.Run(context.Background(), e, o, "model=logistic", "r=3.82..4:0.02", "b.inject-ulps=1,10,100,1000,10000", "replicate=1..200")
	if err != nil {
		return err
	}
	start := time.Now()
	r, err := sweep.Open(o.Out)
	if err == nil {
		err = r.Write()
	}
	took := time.Since(start)
	page, _ := os.ReadFile(o.Out + "/report.html") // it was just written
	b.add("the results and the report of 10,000 twins", "", "%.1f s, and a page of %.1f MB", took.Seconds(), float64(len(page))/1e6)
	return err
}

// programOverhead times a sweep of a program that prints a hundred ticks, against running it as often.
func programOverhead(b *bench) error {
	const jobs = 500
	line := []string{"awk", "-v", "seed={seed}", `BEGIN { for (t = 0; t < 100; t++) printf "tick=%d x=%.17g\n", t, t / (seed + 0.1) }`}
	e, err := program.Program{Command: line}.Experiment()
	if err != nil {
		return err
	}
	start := time.Now()
	_, err = sweep.Run(context.Background(), e, sweep.Options{Out: b.dir + "/program", Parallel: 1}, fmt.Sprint("seed=1..", jobs))
	swept := time.Since(start)
	start = time.Now()
	for i := 0; i < 2*jobs && err == nil; i++ {
		_, err = exec.Command(line[0], "-v", "seed=1", line[3]).Output()
	}
	alone := time.Since(start)
	b.add("a sweep of 500 jobs of a small program, one core", "the program's 1000 runs alone", "%.1f ms more a run, with its comparison", (swept-alone).Seconds()*1000/(2*jobs))
	return err
}
