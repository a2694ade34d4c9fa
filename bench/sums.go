package main

import (
	"cmp"
	"math/rand/v2"
	"runtime"
	"time"

	"github.com/ulplab/ulplab/sim/sum"
)

func sums(b *bench) error {
	return cmp.Or(exactSum[float32](b, "float32"), exactSum[float64](b, "float64"))
}

func exactSum[F sum.Float](b *bench, name string) error {
	r, terms := rand.New(rand.NewPCG(9, 10)), make([]F, 1e6)
	for i := range terms {
		terms[i] = F(r.Float64())
	}
	timed := func(add func([]F) F) contender {
		return func() (float64, string, error) {
			start := time.Now()
			runtime.KeepAlive(add(terms))
			return time.Since(start).Seconds(), "", nil
		}
	}
	exact := func(terms []F) F {
		var e sum.Exact[F]
		e.Add(terms...)
		return e.Sum()
	}
	best, err := raceFor(100, timed(sum.Ordered), timed(exact))
	if err == nil {
		b.add("the exact sum of a million uniform "+name+" terms", "a plain ordered sum", "%.2f× the time", best[1]/best[0])
	}
	return err
}
