package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/launch/mirror"
	"github.com/ulplab/ulplab/internal/launch/tracer"
)

// launcher times runs in a private copy, confined and watched, against plain ones in the folder itself.
func launcher(b *bench) error {
	dir := filepath.Join(b.dir, "project")
	input, errInput := os.ReadFile("examples/lammps/in.melt")
	l, errLauncher := launch.New(launch.Options{})
	if err := cmp.Or(errInput, errLauncher, writeAssets(dir), os.WriteFile(filepath.Join(dir, "in.melt"), input, 0o666)); err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	defer l.Close()
	f, err := l.NewFolder(mirror.Options{Source: dir})
	if err != nil {
		return err
	}
	const melt = "lmp -in in.melt -log none -var temp 3 -var seed 1 -var newton on -var out dump -var steps "
	for _, c := range []struct {
		name, command string
		rounds        int
	}{
		{"a small program, beside 2 GB of assets", "wc -l in.melt", 200},
		{"a program that reads all 2 GB, in 200 files", "find assets -type f -exec cksum {} +", 5},
		{"LAMMPS, 256 atoms × 3000 steps", melt + "3000", 10},
		{"LAMMPS, 256 atoms × 30,000 steps", melt + "30000", 12},
	} {
		plain, launched, err := timeBothWays(l, launch.Command{Line: strings.Fields(c.command), Folder: f}, c.rounds)
		if err != nil {
			return err
		}
		more := (launched - plain).Seconds()
		b.add("launching "+c.name, "a plain run", "%+.1f ms on %.0f ms", more*1000, plain.Seconds()*1000)
	}
	roundingUp := launch.Arithmetic{Mode: tracer.RoundUp, AfterBytes: 1, Output: filepath.Join(f.Dir, "dump")}
	plain, launched, err := timeBothWays(l, launch.Command{Line: strings.Fields(melt + "30000"), Folder: f, Arithmetic: roundingUp}, 12)
	b.add("LAMMPS rounding up, 256 atoms × 30,000 steps", "a plain run", "%.2f× the time", launched.Seconds()/plain.Seconds())
	return err
}

func writeAssets(dir string) error {
	content := make([]byte, 10e6)
	rand.Read(content)
	err := os.MkdirAll(filepath.Join(dir, "assets"), 0o777)
	for i := 0; i < 200 && err == nil; i++ {
		err = os.WriteFile(filepath.Join(dir, "assets", rand.Text()), content, 0o666)
	}
	return err
}

// timeBothWays returns the best time of each. That of the launcher includes undoing what the run wrote.
func timeBothWays(l *launch.Launcher, c launch.Command, rounds int) (plain, launched time.Duration, err error) {
	f, line := c.Folder, c.Line
	c.Env = os.Environ()
	plain, launched = math.MaxInt64, math.MaxInt64
	for i := 0; i < rounds && err == nil; i++ {
		cmd := exec.Command(line[0], line[1:]...)
		cmd.Dir, cmd.Stdout, cmd.Stderr = f.Source, io.Discard, io.Discard
		start := time.Now()
		errPlain := cmd.Run()
		plain = min(plain, time.Since(start))
		os.Remove(filepath.Join(f.Source, "dump"))

		start = time.Now()
		end, errRun := l.Run(context.Background(), c)
		err = cmp.Or(errPlain, errRun, end.Err, f.Reset())
		launched = min(launched, time.Since(start))
	}
	return plain, launched, err
}
