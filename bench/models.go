package main

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/sim"
)

//go:embed testdata/baseline.c
var baselineSource []byte

// rounds is how often each side runs, turn about. The best time counts.
const rounds = 9

func models(dir string) error {
	baseline, err := buildBaseline(dir)
	if err != nil {
		return err
	}
	table := report.Table{Columns: []string{"model", "C ns", "ulplab ns", "speed-up", "portable ns", "speed-up"}}
	for _, model := range sim.Models() {
		tuned := experiments.DefaultSimulation(model)
		tuned.Workers = 1
		portable := tuned
		portable.Portable = true
		best, err := race(baseline.timer(tuned), timer(tuned), timer(portable))
		if err != nil {
			return fmt.Errorf("%s: %w", model, err)
		}
		ns := func(i int) string { return fmt.Sprintf("%.2f", best[i]) }
		ratio := func(i int) string { return fmt.Sprintf("%.1f×", best[0]/best[i]) }
		table.Add(string(model), ns(0), ns(1), ratio(1), ns(2), ratio(2))
	}
	host := data.Host()
	fmt.Printf("Step and checksum, 4096 bodies, one worker, per body and tick\n%s, %s, %s\n\n%s", host.CPU, host.Go, sim.CodePath(), table.String())
	return nil
}

// A contender returns its nanoseconds a body and tick, and its final checksum.
type contender func() (ns float64, checksum string, err error)

// race returns the best time of each contender, if they all compute the same.
func race(contenders ...contender) ([]float64, error) {
	best, want := make([]float64, len(contenders)), ""
	for round := range rounds {
		for i, c := range contenders {
			ns, checksum, err := c()
			if err != nil {
				return nil, err
			}
			if want = cmp.Or(want, checksum); checksum != want {
				return nil, fmt.Errorf("the checksums %s and %s differ", want, checksum)
			}
			if round == 0 || ns < best[i] {
				best[i] = ns
			}
		}
	}
	return best, nil
}

func timer(s experiments.Simulation) contender {
	return func() (float64, string, error) {
		w, err := sim.New(s.Params)
		if err != nil {
			return 0, "", err
		}
		defer w.Close()
		start := time.Now()
		checksum := w.Checksum()
		for range s.Ticks {
			w.Step()
			checksum = w.Checksum()
		}
		return float64(time.Since(start)) / float64(s.Bodies) / float64(s.Ticks), data.NewDigest(checksum).String(), nil
	}
}

// baseline is the path of the compiled C program.
type baseline string

func buildBaseline(dir string) (baseline, error) {
	program := filepath.Join(dir, "baseline")
	gcc := exec.Command("gcc", "-O3", "-march=native", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math", "-x", "c", "-", "-lm", "-o", program)
	gcc.Stdin = bytes.NewReader(baselineSource)
	if out, err := gcc.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the C baseline: %w %s", err, out)
	}
	return baseline(program), nil
}

func (b baseline) timer(s experiments.Simulation) contender {
	return func() (ns float64, checksum string, err error) {
		var speed strings.Builder
		cmd := exec.Command(string(b), string(s.Model), fmt.Sprint(s.Seed), fmt.Sprint(s.Bodies), fmt.Sprint(s.Ticks))
		cmd.Stderr = &speed
		rows, err := cmd.Output()
		if err == nil {
			_, err = fmt.Sscan(speed.String(), &ns)
		}
		return ns, string(bytes.TrimSpace(rows[bytes.LastIndexByte(rows, ',')+1:])), err
	}
}
