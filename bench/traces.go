package main

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/sim"
)

//go:embed testdata/diff.py
var numpyDiff string

// recording times a whole run of bounce into a trace. Neither side syncs.
func recording(b *bench) error {
	s, trace, plain := experiments.DefaultSimulation(sim.Bounce), filepath.Join(b.dir, "trace"), filepath.Join(b.dir, "plain")
	s.Ticks = 6000
	var size int64
	record := func() (float64, string, error) {
		defer os.RemoveAll(trace)
		start := time.Now()
		_, err := s.Record(context.Background(), experiments.Keep{Dir: trace})
		took := time.Since(start)
		info, errSize := os.Stat(filepath.Join(trace, "state.arrow"))
		if errSize == nil {
			size = info.Size()
		}
		return took.Seconds(), "", cmp.Or(err, errSize)
	}
	write := func() (float64, string, error) {
		defer os.Remove(plain)
		block, start := make([]byte, 1<<20), time.Now()
		for i := range block {
			block[i] = byte(i)
		}
		f, err := os.Create(plain)
		for left := size; left > 0 && err == nil; left -= int64(len(block)) {
			_, err = f.Write(block[:min(left, int64(len(block)))])
		}
		err = cmp.Or(err, f.Close())
		return time.Since(start).Seconds(), "", err
	}
	best, err := race(record, write)
	if err == nil {
		b.add("recording all state, 4096 bodies × 6000 ticks", fmt.Sprintf("a plain write, at %.1f GB/s", float64(size)/1e9/best[1]), "%.2f× the time", best[0]/best[1])
	}
	return err
}

func diffs(b *bench) error {
	paths := []string{filepath.Join(b.dir, "a"), filepath.Join(b.dir, "b")}
	run := func(args ...string) job {
		return b.ulplab("checksum", append([]string{"run", "--json", "--model", "collide", "--ticks", "6000", "--out"}, args...)...)
	}
	if _, err := compete(1, run(paths[0]), run(paths[1], "--inject")); err != nil {
		return err
	}
	costs, err := compete(5, b.ulplab("diverged", "diff", "--json", paths[0], paths[1]), job{"final", []string{"python3", "-c", numpyDiff, paths[0], paths[1]}})
	if err != nil {
		return err
	}
	var answers [2]struct {
		Final struct {
			Differing, Visible int
			ULPs               struct{ Median, P99, Max uint64 }
		}
	}
	if err := cmp.Or(json.Unmarshal(costs[0].output, &answers[0]), json.Unmarshal(costs[1].output, &answers[1])); err != nil || answers[0] != answers[1] {
		return fmt.Errorf("ulplab and NumPy disagree: %+v (%v)", answers, err)
	}
	b.add("diff of two traces of collide, 4096 bodies × 6000 ticks", "pyarrow and NumPy", "%.1f× as fast, in %d MB", costs[1].seconds/costs[0].seconds, costs[0].megabytes)
	return nil
}

// scaling times whole commands, without their start-up.
func scaling(b *bench) error {
	for _, model := range sim.Models() {
		ticks := map[sim.Model]int{sim.Bounce: 60_000, sim.Pull: 18_000, sim.Collide: 600}[model]
		run := func(bodies, ticks int) job {
			return b.ulplab("checksum", "run", "--json", "--model", string(model), "--bodies", fmt.Sprint(bodies), "--ticks", fmt.Sprint(ticks))
		}
		c, err := compete(5, run(1, 0), run(4096, ticks), run(40960, ticks), run(4096, 10*ticks))
		if err != nil {
			return err
		}
		times := func(i int) float64 { return (c[i].seconds - c[0].seconds) / (c[1].seconds - c[0].seconds) }
		b.add(fmt.Sprint(model, ", ten times the bodies"), "4096 bodies", "%.1f× the time", times(2))
		b.add(fmt.Sprint(model, ", ten times the ticks"), fmt.Sprint(ticks, " ticks"), "%.1f× the time, in %d MB against %d MB", times(3), c[3].megabytes, c[1].megabytes)
	}
	record := func(ticks string) job {
		return b.ulplab("checksum", "run", "--json", "--ticks", ticks, "--out", filepath.Join(b.dir, ticks))
	}
	c, err := compete(1, record("600"), record("6000"), b.ulplab("checksum", "run", "--json", "--model", "collide", "--bodies", "1000000", "--ticks", "60"))
	if err == nil {
		b.add("recording, ten times the ticks", "600 ticks", "%d MB against %d MB", c[1].megabytes, c[0].megabytes)
		b.add("collide, a million bodies, 60 ticks", "", "%.1f s, in %d MB", c[2].seconds, c[2].megabytes)
	}
	return err
}
