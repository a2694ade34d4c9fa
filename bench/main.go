// Command bench prints the speed tables of docs/performance.md. Each line is a
// ratio of two times taken in the same run. Its baselines need gcc, and a python3
// with NumPy, pandas and pyarrow.
//
//	go run ./bench [PART...]
package main

import (
	"fmt"
	"log"
	"os"
	"slices"
)

// part prints one table. It gets an empty folder for its files.
type part struct {
	name  string
	print func(dir string) error
}

// Those that measure a child's memory come first, since the system counts this
// process's peak in with it.
var parts = []part{{"logs", logs}, {"models", models}, {"sweeps", sweeps}}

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
	for _, p := range parts {
		if len(names) > 0 && !slices.Contains(names, p.name) {
			continue
		}
		dir, err := os.MkdirTemp("", "ulplab-bench-")
		if err != nil {
			return err
		}
		err = p.print(dir)
		if os.RemoveAll(dir); err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
	}
	return nil
}
