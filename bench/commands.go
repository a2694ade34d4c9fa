package main

import (
	"os"
	"path/filepath"
)

// commands times whole commands, as a user waits for them. The first round fills Go's build cache.
func commands(b *bench) error {
	work := func(name string) string { return filepath.Join(b.dir, name) }
	const notebook = "notebooks/02-one-ulp.ipynb"
	_, err := os.Stat(notebook)
	if err != nil {
		return err // it is not run from the top of a clone
	}
	for _, c := range []struct {
		name string
		job  job
	}{
		{"`ulplab probe`", b.ulplab("ulp_growth_ticks", "probe", "--out", work("probe"))},
		{"`ulplab hazards`", b.ulplab("fixed forms held", "hazards")},
		{"`ulplab check ./examples/fma`, on all platforms, down to its two lines", b.ulplab("main.go:10", "check", "./examples/fma")},
		{"`ulplab check --build` of a small C program, on all legs", b.ulplab("Same", "check", "--build", "cc -O2 -ffp-contract=off examples/native/clean/sim.c -o small -lm", "--", "./small")},
		{"`ulplab notebook run` of notebook 02", b.ulplab("visible in collide", "notebook", "run", notebook, "--cwd", b.dir)},
	} {
		costs, err := compete(3, c.job)
		if err != nil {
			return err
		}
		b.add(c.name, "", "%.1f s", costs[0].seconds)
	}
	return nil
}
