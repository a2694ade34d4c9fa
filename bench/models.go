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

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/sim"
	"github.com/ulplab/ulplab/sim/fp"
)

//go:embed testdata/baseline.c
var baselineSource []byte

// rounds is how often each side runs, turn about. The best time counts.
const rounds = 9

func models(b *bench) error {
	baseline, err := buildBaseline(b.dir)
	if err != nil {
		return err
	}
	for _, model := range sim.Models() {
		tuned := experiments.DefaultSimulation(model)
		tuned.Workers = 1
		portable := tuned
		portable.Portable = true
		best, err := race(baseline.timer(tuned), timer(tuned), timer(portable))
		if err != nil {
			return fmt.Errorf("%s: %w", model, err)
		}
		b.add(fmt.Sprint(model, ", step and checksum, 4096 bodies, one worker"), fmt.Sprintf("C, at %.3g ns a body and tick", best[0]), "%.1f× as fast; portable %.1f×", best[0]/best[1], best[0]/best[2])
	}
	return pullAsAProcess(b, baseline)
}

// pullAsAProcess times both programs from start to exit, each printing every checksum.
func pullAsAProcess(b *bench, c baseline) error {
	s := experiments.DefaultSimulation(sim.Pull)
	s.Ticks = 60_000
	_, last, err := timer(s)()
	if err != nil {
		return err
	}
	costs, err := compete(rounds, job{last, c.command(s)}, b.ulplab(last, "run", "--model", "pull", "--ticks", fmt.Sprint(s.Ticks), "--csv"))
	if err == nil {
		b.add("pull, 60,000 ticks, as a whole process", "C", "%.2f× as fast", costs[0].seconds/costs[1].seconds)
	}
	return err
}

// arithmetics times each model in each other arithmetic. The checksums differ by design;
// the tests compare them with the emulation.
func arithmetics(b *bench) error {
	others := fp.Ariths()[1:]
	for _, model := range sim.Models() {
		var contenders []contender
		for _, arith := range fp.Ariths() {
			s := experiments.DefaultSimulation(model)
			s.Workers, s.Arith = 1, arith
			contenders = append(contenders, func() (float64, string, error) {
				ns, _, err := timer(s)()
				return ns, "", err
			})
		}
		best, err := race(contenders...)
		if err != nil {
			return err
		}
		var ratios []string
		for i, arith := range others {
			ratios = append(ratios, fmt.Sprintf("%s %.2f×", arith, best[i+1]/best[0]))
		}
		b.add(fmt.Sprint(model, " in other arithmetics, 4096 bodies"), "the time of strict", "%s", strings.Join(ratios, ", "))
	}
	return nil
}

func workers(b *bench) error {
	against := func(work string, s experiments.Simulation) error {
		one := s
		one.Workers = 1
		best, err := race(timer(one), timer(s))
		if err == nil {
			b.add(work, "one worker", "%.2f× as fast", best[0]/best[1])
		}
		return err
	}
	large := experiments.DefaultSimulation(sim.Collide)
	large.Bodies, large.Ticks, large.Workers = 262_144, 60, 2
	err := against("collide, 262,144 bodies, two workers", large)
	for _, model := range sim.Models() {
		err = cmp.Or(err, against(fmt.Sprint(model, ", 4096 bodies, default workers"), experiments.DefaultSimulation(model)))
	}
	return err
}

// A contender returns its time, and its final checksum if it has one.
type contender func() (time float64, checksum string, err error)

// race returns the best time of each contender, if they all compute the same.
func race(contenders ...contender) ([]float64, error) { return raceFor(rounds, contenders...) }

// raceFor is race with any number of rounds. Many short ones get between the bursts of a busy host.
func raceFor(rounds int, contenders ...contender) ([]float64, error) {
	best, want := make([]float64, len(contenders)), ""
	for round := range rounds {
		for i, c := range contenders {
			ns, checksum, err := c()
			if err != nil {
				return nil, err
			}
			want = cmp.Or(want, checksum)
			if checksum != want {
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
		w, err := sim.Start(s.Model, s.Settings)
		if err != nil {
			return 0, "", err
		}
		defer w.Close()
		start := time.Now()
		checksum := w.Frame().Checksum
		for range s.Ticks {
			w.Step()
			checksum = w.Frame().Checksum
		}
		return float64(time.Since(start)) / float64(s.Bodies) / float64(s.Ticks), checksum.String(), nil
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

func (b baseline) command(s experiments.Simulation) []string {
	return []string{string(b), fmt.Sprint(s.Model), fmt.Sprint(s.Seed), fmt.Sprint(s.Bodies), fmt.Sprint(s.Ticks)}
}

func (b baseline) timer(s experiments.Simulation) contender {
	return func() (ns float64, checksum string, err error) {
		var speed strings.Builder
		args := b.command(s)
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Stderr = &speed
		rows, err := cmd.Output()
		if err == nil {
			_, err = fmt.Sscan(speed.String(), &ns)
		}
		return ns, string(bytes.TrimSpace(rows[bytes.LastIndexByte(rows, ',')+1:])), err
	}
}
