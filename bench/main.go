// Command bench prints the speed table of docs/performance.md. Most lines are a
// ratio of two times taken in the same run. Its baselines need gcc, and a python3
// with NumPy, pandas, pyarrow and netCDF4.
//
//	go run ./bench [PART...]
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/ulplab/ulplab/analysis/table"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/sim"
)

// bench is what a part measures with.
type bench struct {
	dir     string // empty, for its files
	program string // ulplab
	table   table.Table
}

func (b *bench) add(work, against, format string, figures ...any) {
	b.table.Add(work, against, fmt.Sprintf(format, figures...))
}

type part struct {
	name    string
	measure func(*bench) error
}

// Those that measure a child's memory come first, since the system counts this
// process's peak in with it.
var parts = []part{
	{"scaling", scaling}, {"diff", diffs}, {"logs", logs}, {"arrays", arrays}, {"sweeps", sweeps}, {"launcher", launcher}, {"recording", recording}, {"models", models},
	{"arithmetics", arithmetics}, {"workers", workers}, {"runner", runner}, {"sums", sums}, {"commands", commands}, {"cells", cells},
}

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run(names []string) error {
	var known []string
	for _, p := range parts {
		known = append(known, p.name)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("there is no part %q; there are %v", name, known)
		}
	}
	dir, err := os.MkdirTemp("", "ulplab-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	b := &bench{dir: filepath.Join(dir, "work"), table: table.New("work", "against", "result")}
	b.program, err = buildUlplab(dir)
	if err != nil {
		return err
	}
	var failures []error
	for _, p := range parts {
		if len(names) == 0 || slices.Contains(names, p.name) {
			log.Print("measuring ", p.name)
			if err := errors.Join(os.Mkdir(b.dir, 0o777), p.measure(b), os.RemoveAll(b.dir)); err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", p.name, err))
			}
		}
	}
	host := data.Host()
	fmt.Printf("%s, %d cores, %s, %s\n\n%s", host.CPU, host.Cores, host.Go, sim.CodePath(), b.table)
	return errors.Join(failures...)
}
