package main

import (
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
	"time"
)

func buildUlplab(dir string) (string, error) {
	program := filepath.Join(dir, "ulplab.exe")
	if out, err := exec.Command("go", "build", "-o", program, "github.com/ulplab/ulplab").CombinedOutput(); err != nil {
		return "", fmt.Errorf("building ulplab: %w %s", err, out)
	}
	return program, nil
}

// job is a command, and what its output must hold to count.
type job struct {
	want    string
	command []string
}

func (b *bench) ulplab(want string, args ...string) job {
	return job{want, append([]string{b.program}, args...)}
}

// cost is a job's best time and its greatest memory.
type cost struct {
	seconds   float64
	megabytes int64
	output    []byte
}

// compete runs jobs turn about.
func compete(rounds int, jobs ...job) ([]cost, error) {
	costs := make([]cost, len(jobs))
	for round := range rounds {
		for i, j := range jobs {
			cmd, start := exec.Command(j.command[0], j.command[1:]...), time.Now()
			out, err := cmd.CombinedOutput()
			seconds, c := time.Since(start).Seconds(), &costs[i]
			if cmd.ProcessState == nil || !bytes.Contains(out, []byte(j.want)) {
				return nil, fmt.Errorf("%s did not print %q: %v\n%s", j.command[0], j.want, err, out)
			}
			c.output, c.megabytes = out, max(c.megabytes, peakBytes(cmd.ProcessState)/1e6)
			if round == 0 || seconds < c.seconds {
				c.seconds = seconds
			}
		}
	}
	return costs, nil
}
